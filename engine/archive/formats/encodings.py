"""From bytes to text."""

import codecs
import re
import unicodedata
from collections import Counter
from functools import cache

import stopwordsiso

from engine.errors import InputError, Remark, Remedy

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WESTERN = "fr de es it pt nl ca da sv no fi et"
# The commonest first, since it wins a tie. Each has the languages that are written in it.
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
}
# The stop words of these lack some of their letters, or hold stray ones.
_LETTERS = {
    **{"fr": "àâçéèêëîïôùûüœ", "de": "äöüß", "es": "áéíñóúü¿¡", "it": "àèéìòù", "pt": "áàâãçéêíóôõúü", "nl": "éëïö"},
    **{"ca": "àçèéíïòóúü", "da": "æøåé", "no": "æøåé", "sv": "åäöé", "fi": "äö", "et": "äöõüšž", "pl": "ąćęłńóśźż"},
    **{"cs": "áčďéěíňóřšťúůýž", "sk": "áäčďéíĺľňóôŕšťúýž", "sl": "čšž", "hr": "čćđšž", "hu": "áéíóöőúüű"},
    **{"ro": "ăâîşţ", "tr": "âçğıöşü\u0307", "lt": "ąčęėįšųūž", "lv": "āčēģīķļņšūž"},
}
_PUNCTUATION = frozenset("’‘“”„«»–—…£°§€\xa0，。、")
_SAMPLE_BYTES = 60_000
_STRAY = "capsule-stray-bytes"


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY, _as_western)


def decode(name: str, content: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """The text, and its encoding if that had to be guessed. The reader's choice yields only to sound UTF-8."""
    if wide := _wide_encoding(content):
        return content.decode(wide, "replace").lstrip("\ufeff"), None
    content = content.rstrip(b"\0\x1a")  # old programs pad a file's end
    head = content[:4096]
    if len(re.findall(rb"[\0-\x08\x0e-\x19]", head)) > 4 + len(head) / 50:
        raise InputError(f"{name} is not a kind of file that can be read. Save it as CSV, Excel, Word or plain text.")
    try:
        return content.decode("utf-8-sig"), None
    except UnicodeDecodeError:
        pass
    if encoding:
        try:
            return content.decode(encoding), None
        except (LookupError, UnicodeError):
            raise InputError(f"{name} cannot be read as “{encoding}”.", Remedy("Try another", "encoding")) from None
    sample = b"\n".join(re.findall(rb"[^\n\x80-\xff]{0,40}[\x80-\xff][^\n]{0,400}", content[: 100 * _SAMPLE_BYTES]))
    as_unicode = content.decode("utf-8", "replace")
    # Files that were pasted together, or cut off inside a letter.
    if len(re.findall(r"[^\0-\x7f\ufffd]", as_unicode)) >= 2 * as_unicode.count("\ufffd"):
        return content.decode("utf-8-sig", _STRAY), "UTF-8 with a few stray bytes"
    guess = max(CODE_PAGES, key=lambda page: _plausibility(sample[:_SAMPLE_BYTES].decode(page, "replace"), page))
    return content.decode(guess, "replace"), guess


def guessed_encoding_remark(name: str, encoding: str) -> Remark:
    remedy = Remedy("If letters look wrong, choose another", "encoding")
    return Remark(f"{name} is not plain UTF-8 and was read as {encoding}.", remedy, kind="guess")


def _wide_encoding(content: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _MARKS.items() if content.startswith(mark)), None):
        return marked
    even, odd = content[:200:2], content[1:200:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > len(zeros) / 5 and letters.count(0) <= len(letters) / 50 and len(content) > 20:
            return encoding
    return None


def _plausibility(text: str, page: str) -> float:
    """How like one of the page's languages the text is. It loses for what no language writes."""
    odd = len(re.findall(r"[\x80-\x9f\ufffd]|[a-z][^\0-\x7f\w’‘´–—…“”\xa0\xad·]+[a-z]", text))
    odd += sum(a.islower() and b.isupper() for a, b in re.findall(r"(?=(\w[^\0-\x7f]|[^\0-\x7f]\w))", text))
    odd += len(re.findall(r"[a-zA-Z][\u0370-\u1fff\u3040-\ud7ff]|[\u0370-\u1fff\u3040-\ud7ff][a-z]", text))
    odd += len(re.findall(r"[\xc0-\u024f]{4}", text))
    words = Counter(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", text).lower()))
    foreign = Counter(c for c in text.lower() if not c.isascii() and c not in _PUNCTUATION)
    punctuation = sum(len(c.encode(page, "ignore")) for c in text if c in _PUNCTUATION)

    def likeness(language: str) -> float:
        common, letters = _language(language)
        familiar = sum(
            count * len(letter.encode(page, "ignore")) * (1 if letter in letters else -0.2 if letter.isalpha() else -1)
            for letter, count in foreign.items()
        )
        return familiar + sum(words[word] * (1 if word.isascii() else len(word)) for word in common & words.keys()) / 2

    return max(map(likeness, CODE_PAGES[page].split())) + punctuation - 3 * odd


@cache
def _language(language: str) -> tuple[frozenset[str], frozenset[str]]:
    """Its commonest words, and its letters."""
    words = stopwordsiso.stopwords(language[:2])
    letters = frozenset(_LETTERS.get(language) or "".join(words))
    return frozenset(word for word in words if len(word) > 1), letters
