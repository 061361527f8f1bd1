"""From bytes to text."""

from collections.abc import Iterator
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
# These can only be chosen: offered as guesses, they win English text in Latin-1, and turn its £ into ú.
_RARE = ("mac-roman", "cp850", "iso8859-2", "cp866")
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CANDIDATES = ("ascii", *_UNICODE, *(page for page in CODE_PAGES if page not in _RARE))


class Decoded(NamedTuple):
    text: str
    guess: str | None = None  # the code page, if it had to be guessed
    strays: int = 0  # bytes that the encoding has no character for


def decode(name: str, content: bytes, chosen: str | None = None) -> Decoded:
    """Decode a file. Sound Unicode is read as it is, even if an encoding was `chosen` for the files beside it."""
    # The first accent of an English archive may come late, so all of it is examined.
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_CANDIDATES, compat_names=False)
    is_unicode = found["encoding"] in ("ascii", *_UNICODE)
    encoding = found["encoding"] if is_unicode else chosen or found["encoding"]
    try:
        text = content.decode(encoding or "utf-8", "replace" if chosen else "strict")
    except (LookupError, UnicodeError):
        if chosen:
            raise InputError.about(name, f"cannot be read as “{chosen}”", Remedy("Try another", "encoding")) from None
        advice = "Save it as CSV, Excel, Word or plain text."
        raise InputError.about(name, "is not a kind of file that can be read", advice) from None
    if is_unicode or text.isascii():
        return Decoded(text)
    return Decoded(text, None if chosen else encoding, text.count("\ufffd"))


def guessed_encoding_remarks(guesses: dict[str, str]) -> Iterator[Remark]:
    """Write a remark for each encoding that was guessed. `guesses` is by the file's name."""
    remedy = Remedy("If letters look wrong, choose another", "encoding")
    for encoding in dict.fromkeys(guesses.values()):
        first, *more = (name for name in guesses if guesses[name] == encoding)
        others = f" (like {len(more):,} more)" if more else ""
        yield Remark(f"{first}{others} is not plain UTF-8 and was read as {encoding}.", remedy, kind="guess")


def stray_bytes_remark(name: str, strays: int) -> Remark:
    cause = f"{name} has bytes that do not fit its encoding ({strays:,}). Each was replaced with “\ufffd”."
    return Remark(cause, Remedy("If there are many, choose another", "encoding"))
