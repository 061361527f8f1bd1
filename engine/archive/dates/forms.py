"""The ways in which one date can be written. What the column must decide is left open."""

import re
from typing import NamedTuple

from engine.archive.dates.names import fold, is_month, is_weekday

# "year", and "month" and "day" where known, or "first" and "second" where their order is open.
Parts = dict[str, str]

_LONGEST = 100
_ISO = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)(?:[T ]\d\d:.*)?")
_ABOUT = "c|ca|circa|about|approx|um|vers|probably|prob"
_UNCERTAIN = re.compile(rf"[?~]|(?<![^\W\d])(?:{_ABOUT})(?![^\W\d])")
_NOT_A_DAY = re.compile(r"\b(?:before|after|between|ante|post|avant|apres|vor|nach|received|rec'?d|recd)\b")
# The time of day is ignored, so a message keeps its sender's own day.
_TIME = re.compile(
    r"(?<=[\d.)])(?:t(?=\d{4})|(?:t|[\s,—–-]+(?:(?:at|a|um|a las)\s+)?)"
    r"(?:\d{1,2}(?::|\s?h\s?)\d\d|\d{1,2}(?:\.\d\d)?\s*(?:[ap]\.?\s?m|uhr|h)\b|\d{4}(?:z|\s?hrs)\b|noon|midnight)).*"
)
# C, Twitter and mail envelopes put the year after the time: Mon Jan 05 19:44:30 +0000 2015.
_YEAR_AFTER_TIME = re.compile(
    r"(?<=[a-z] )(\d\d?) \d\d?:\d\d(?::\d\d)?(?: [a-z]{1,5}| (?:gmt)?[+-][\d:]{2,5}){0,2} (\d{4})\b.*"
)
# A letter or two within a number make a code, such as the colour 4183C4.
_CODE = re.compile(r"\d[a-z]{1,2}\d")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(\d+)\s*[年년]\s*(?:(\d+)\s*[月월]\s*(?:(\d+)\s*[日일号])?)?", r"\1-\2-\3"),
        (r"^(?:[oprz] )?(\d\d)\d{4}[a-z] ?(?=[a-z]{3} ?\d)", r"\1 "),  # a cable's date-time group
        (r"\b[il](?=\d{3}\b)", "1"),  # typewriters had no figure 1
        (r"\b(7|8|9|10|x)(?:bre|ber|bris)\b", lambda m: {"7": "sep", "8": "oct", "9": "nov"}.get(m[1], "dec")),
        (r"(?<=\d)(?:st|nd|rd|th|d|er|ere|re|e|o|ten|-?го)\b(?!\d)", ""),
        (r"(?<=[-./])(?:\d?[?xu]{2}|\d\?|\?)(?=[-./]|$)|^(?:[?x]{2}|\d\?|\?)(?=[-./]\d)", "00"),
        (
            r"\b(?:a\.? ?d\b\.?|anno domini)\s*(\d{1,3})\b|\b(\d{1,3}) ?(?:a\.? ?d|ce)\b",
            lambda m: f"{m[1] or m[2]:0>4}",
        ),
        (r"-feira|\bd['’]|\b[on]\. ?s\.|[()?~]", " "),
    )
]
_FILLERS = re.compile(
    "the|of|on|le|de|del|den|der|dem|am|im|vom|el|il|di|do|dia|em|en|ano|anno|die|r|roku|г|р|года|" + _ABOUT
)
_WORD = re.compile(r"[^\W\d_]+")
_GAP = r"[\s.,/_-]+"
_NAME = r"[\s.,/_-]*(?P<month>[^\W\d_]+)[\s.,/_'’-]*"
# Before 1752 an English year began on 25 March, and editors give both: 12 February 1720/1.
_YEAR = r"(?P<year>\d{2,4})(?:/(?P<new_style>\d{1,2}))?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?P<year>\d{{4}}){_GAP}(?P<month>\d{{1,2}})(?:{_GAP}(?P<day>\d{{1,2}}))?",
        # A bare number beyond 2099 is no year, but perhaps a spreadsheet's count of days.
        r"(?P<year>[01]\d{3}|20\d\d)(?:(?P<month>[01]\d)(?P<day>[0-3]\d)(?:\d{4}|\d{6})?)?",
        rf"(?P<first>\d{{1,2}}){_GAP}(?P<second>\d{{1,2}}){_GAP}(?P<year>\d{{2,4}})",
        r"(?P<month>\d{1,2})[-/.](?P<year>\d{4})",
        rf"(?P<day>\d{{1,2}}){_NAME}{_YEAR}",
        rf"{_NAME}(?P<day>\d{{1,2}})[\s.,/_'’-]+{_YEAR}",
        rf"{_NAME}(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}}){_NAME}(?P<day>\d{{1,2}})?",
    )
]
_DASH = r"\s*(?:[-–—/&]|to|and|au|bis)\s*"
_DAY_RANGE = re.compile(rf"(?<![\d./-])\d{{1,2}}\.?{_DASH}\d{{1,2}}(?=\.? ?[^\W\d]|, ?\d{{4}})")
_RANGE_MARK = re.compile(r"\s*[–—/]\s*|\s+(?:-|to|au|bis)\s+")
# A file name may run a word into its date, as in letter19450129.
_RUN_INTO_WORDS = re.compile(r"\A[^\W\d]*(\d{8}|\d{4}-\d\d-\d\d)[^\W\d]*\Z")


class FoundDate(NamedTuple):
    written: str  # "" if there is none
    rest: str  # the text without it


def split_date(cell: str) -> list[Parts]:
    """Parse a cell into one date, the two ends of a range, or nothing."""
    if len(cell) > _LONGEST:
        return []
    if match := _ISO.fullmatch(cell):
        return [match.groupdict()]
    plain = " ".join(fold(re.sub(r"[\[\]]", "", cell)).split())
    if not re.search(r"\d\d", plain) or _NOT_A_DAY.search(plain):
        return []
    if parts := _one_date(plain) or _after_place(plain):
        return [parts]
    parts = _one_date(_DAY_RANGE.sub("00", plain, 1))  # of "12–14 March", only the month is kept
    if not parts.get("month", "0").isdecimal():
        return [parts]
    ends = [_one_date(end) for end in _RANGE_MARK.split(plain)]
    return ends if len(ends) == 2 and all(ends) else []


def looks_like_date(cell: str) -> bool:
    return bool(split_date(cell.strip()))


def find_date(text: str) -> FoundDate:
    """The fullest date within a file name or a heading."""
    words = list(re.finditer(r"[^\W_]+", text[:300]))
    found = []
    for first, word in enumerate(words):
        for last in words[first : first + 4]:
            if not all(any(map(str.isdecimal, edge[0])) or is_month(fold(edge[0])) for edge in (word, last)):
                continue
            written = _RUN_INTO_WORDS.sub(r"\1", text[word.start() : last.end()])
            ends = split_date(written)
            if len(ends) == 1:
                parts = ends[0]
                merit = (len(parts), len(parts["year"]) == 4, "first" not in parts, -first)
                found.append((merit, FoundDate(written, f"{text[: word.start()]} {text[last.end() :]}")))
    return max(found)[1] if found else FoundDate("", text)


def day_in(text: str) -> str:
    """The date within a text, if it is long enough to name a day, or else ""."""
    written = find_date(text).written
    return written if len(written) >= len("19450129") else ""


def is_uncertain(cell: str) -> bool:
    return bool(_UNCERTAIN.search(cell.lower()))


def _one_date(plain: str) -> Parts:
    if not re.search(r"\d{4}.*:", plain):
        plain = _YEAR_AFTER_TIME.sub(r"\1 \2", plain)
    plain = _TIME.sub("", plain)
    for pattern, replacement in _REWRITES:
        plain = pattern.sub(replacement, plain)
    if _CODE.search(plain) and not re.fullmatch(r"\d\d?[ivx]+\d{4}", plain):
        return {}
    words = [word for word in _WORD.findall(plain) if not _FILLERS.fullmatch(word)]
    # "Mar" is March, and Tuesday in Spanish. A weekday comes beside a month, or before a date in figures.
    month = next((word for word in reversed(words) if is_month(word)), None)
    if not all(word == month or is_weekday(word) for word in words):
        return {}
    plain = _WORD.sub(lambda word: word[0] if word[0] == month else " ", plain).strip(" .,-")
    for form in _FORMS:
        if match := form.fullmatch(plain):
            return {name: value for name, value in match.groupdict().items() if value}
    return {}


def _after_place(plain: str) -> Parts:
    """A dateline, as in "Paris, le 29 janvier 1945"."""
    match = re.fullmatch(r"[^\d,]{2,30},(.+)", plain)
    parts = _one_date(match[1].strip()) if match else {}
    return parts if "day" in parts or "first" in parts else {}
