"""From bytes to text."""

from contextlib import suppress
from typing import NamedTuple

import chardet

from engine.errors import InputError, Remark, Remedy

_WESTERN = "fr de es it pt nl ca da sv no fi et"
# What can be guessed or chosen, with the languages of each. Rarer code pages would only attract wrong guesses.
CODE_PAGES = {
    "cp1252": _WESTERN,
    "cp1250": "pl cs sk sl hr hu ro",
    "cp1251": "ru uk bg",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar fa",
    "cp1257": "lt lv",
    "cp874": "th",
    "gb18030": "zh",
    "cp932": "ja",
    "cp949": "ko",
    "cp950": "zh_Hant",
    "mac-roman": _WESTERN,
    "cp850": _WESTERN,
    "iso8859-2": "pl cs sk sl hr hu ro",
    "koi8-r": "ru",
    "cp866": "ru",
    "euc-jp": "ja",
    "utf-8": "mul",
}
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CANDIDATES = (*CODE_PAGES, "utf-8-sig", *_WIDE)
# The first accent of an English archive may come late.
_SAMPLE_BYTES = 64 * 1024**2


class Decoded(NamedTuple):
    text: str
    guess: str | None = None  # the code page, if it had to be guessed
    strays: int = 0  # bytes that the encoding has no character for


def decode(name: str, content: bytes, chosen: str | None = None) -> Decoded:
    """Decode a file. Sound Unicode is read as it is, even if an encoding was `chosen` for the files beside it."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in content[:100]:  # UTF-16 can pass for UTF-8
            return Decoded(content.decode("utf-8-sig").rstrip("\0\x1a"))  # old programs pad a file's end
    found = chardet.detect(content, max_bytes=_SAMPLE_BYTES, include_encodings=_CANDIDATES, compat_names=False)
    encoding = found["encoding"] if found["encoding"] in _WIDE else chosen or found["encoding"]
    if encoding is None:
        raise InputError.about(
            name, "is not a kind of file that can be read", "Save it as CSV, Excel, Word or plain text."
        )
    try:
        text = content.decode(encoding, "replace").lstrip("\ufeff").rstrip("\0\x1a")
    except (LookupError, UnicodeError):
        raise InputError.about(name, f"cannot be read as “{encoding}”", Remedy("Try another", "encoding")) from None
    guessed = not chosen and not encoding.startswith("utf")
    return Decoded(text, encoding if guessed else None, text.count("\ufffd"))


def guessed_encoding_remark(names: list[str], encoding: str) -> Remark:
    others = f" (like {len(names) - 1:,} more)" if len(names) > 1 else ""
    remedy = Remedy("If letters look wrong, choose another", "encoding")
    return Remark(f"{names[0]}{others} is not plain UTF-8 and was read as {encoding}.", remedy, kind="guess")


def stray_bytes_remark(name: str, strays: int) -> Remark:
    cause = f"{name} has bytes that do not fit its encoding ({strays:,}). Each was replaced with “\ufffd”."
    return Remark(cause, Remedy("If there are many, choose another", "encoding"))
