"""From the bytes of a mail's header or body to its text, as mail programs really write them."""

import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header

from engine.archive.formats.encodings import decode

# Mail programs name a standard character set, and write their own system's larger one.
_SUPERSETS = {
    "iso-8859-1": "cp1252",
    "latin1": "cp1252",
    "iso-8859-9": "cp1254",
    "tis-620": "cp874",
    "shift_jis": "cp932",
    "euc-jp": "euc_jis_2004",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc-kr": "cp949",
    "ks_c_5601-1987": "cp949",
}
_JIS_RUN = re.compile(rb"\x1b(\$[B@]|\([BJI])([^\x1b]*)")
_ENCODED_WORD = r"=\?[^?\s]{1,40}\?[bBqQ]\?[^?]{0,4000}\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")


def as_text(content: bytes, charset: str | None = None) -> str:
    if charset == "iso-2022-jp":
        content = _JIS_RUN.sub(_as_euc, content)
        charset = "euc-jp"
    charset = charset or "utf-8"
    with suppress(LookupError, ValueError):
        return content.decode(_SUPERSETS.get(charset, charset))
    return decode("", content).text


def header_text(header: str) -> str:
    """A header on one line, with its encoded words decoded."""

    def decoded(words: re.Match[str]) -> str:
        with suppress(HeaderParseError):
            parts = decode_header(" ".join(words[0].split()))
            return "".join(as_text(part, charset) if isinstance(part, bytes) else part for part, charset in parts)
        return words[0]

    return " ".join(_ENCODED_WORDS.sub(decoded, header).split())


def unflowed(text: str, *, delete_space: bool) -> str:
    """Join the lines of format=flowed (RFC 3676): one that ends in a space goes on in the next, if quoted as deeply."""
    paragraphs: list[list[str]] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        is_signature = words == "-- "
        if depth != open_depth or is_signature:
            paragraphs.append([">" * depth + " " if depth else ""])
        flows = words.endswith(" ") and not is_signature
        paragraphs[-1].append(words[:-1] if flows and delete_space else words)
        open_depth = depth if flows else None
    return "\n".join(map("".join, paragraphs))


def _as_euc(run: re.Match[bytes]) -> bytes:
    """Python's ISO-2022-JP lacks Windows' ① and half-width kana. EUC has them, with each byte's top bit set."""
    if run[1] in (b"(B", b"(J"):
        return run[2]
    lead = b"\x8e" if run[1] == b"(I" else b""
    return b"".join(lead + bytes([byte | 0x80]) if byte > 0x20 else bytes([byte]) for byte in run[2])
