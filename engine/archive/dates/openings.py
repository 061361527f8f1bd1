"""The date with which a line opens an entry. A diary leaves out whatever it has said already."""

import re
from typing import NamedTuple

from engine.archive.dates.forms import split_date
from engine.archive.dates.names import fold, heading_month, is_weekday

_LONGEST = 80
_DECORATION = " \t#*_=[]~\ufeff\u200e"
_QUOTATION_MARKS = ('"', "“", "„", "«", "‘", ">")
_INVISIBLE = re.compile("[\u2060\u200b]")
_LABEL = re.compile(r"(?:date|datum|fecha): *", re.IGNORECASE)
_TOKEN = re.compile(r"\d{4} ?[-–/] ?\d{1,4}|\d+[^\W\d_]*|[^\W\d_]+")
_DAY = re.compile(r"(\d\d?)(st|nd|rd|th|d|er|e|o|ten)?")
_YEAR = re.compile(r"(1\d{3}|20\d\d)(?: ?[-–/] ?(\d{1,4}))?")
_FIGURES = re.compile(r"\d ?[-./年] ?(?:\d\d?|[IVX]{1,4}) ?[-./月] ?\d|\d[- ][^\W\d]{3}[- ]\d\d$")
_TIME = re.compile(r"[ ,]\d\d?(?::\d\d|(?:\.\d\d)? ?[ap]\.? ?m\b).{0,12}$")
# An entry for several days, as in "4th and 5th", has the first.
_FURTHER_DAYS = re.compile(r"(?<!\d)(\d\d?(?:st|nd|rd|th|d)?)(?: ?[-–&] ?| and | to )\d\d?(?:st|nd|rd|th|d)?\b")
_FILLERS = {"the", "of", "le", "de", "del", "den", "der", "am", "el", "il", "г", "года"}
_TIMES_OF_DAY = {"morning", "afternoon", "evening", "night"}
_SHAPES = {"dmy", "mdy", "ymd", "dm", "md", "my", "ym", "d", "m", "y"}
# What parts a date from the entry that follows it on the same line.
_STOP = re.compile(
    r"(?<=\d{4}-\d\d-\d\d) (?=[^\W\d])|"
    r"[.:\]][_*]*(?=[\s—–(-])|[—–|\t]|--| - |,? ?(?=[(\[])|(?<=\d{4}) (?=[A-Z])|(?<=\d[a-z]{2}), (?=[A-Z])|(?<=日)"
)
_AFTER_STOP = " \t.:—–-_*|"
_NAMES = r"[^\W\d_][^\d,]{1,30}(?:, [A-Z][^\d,]{1,30})?"
_NAMED_FIRST = re.compile(rf"(?P<name>{_NAMES}), (?P<date>.*\d.*)")
_NAMED_LAST = re.compile(rf"(?P<date>.*\d\w{{0,2}}), (?P<name>{_NAMES})")
_NOT_A_NAME = re.compile(r"\b(?:[Rr]eceived|[Rr]ec'?d|[Aa]nswered|[Bb]orn|[Dd]ied|[Cc]opyright|and|was|is|to)\b")


class Opening(NamedTuple):
    """What a line says of its date. A part that it leaves out is 0."""

    year: int = 0
    month: int = 0
    day: int = 0
    figures: str = ""  # a date such as 1/2/1945, whose order only the whole document can settle
    bare: bool = False  # a plain "2.", which may as well number a list
    heading: str = ""
    name: str = ""  # a place or a writer beside the date
    rest: str = ""

    @property
    def is_day(self) -> bool:
        return bool(self.day or self.figures)


def opening_of(line: str) -> Opening | None:
    """Read a line that is a date, or that starts with one and then makes a stop."""
    line = line.strip(_DECORATION)
    if line.startswith(_QUOTATION_MARKS):
        return None
    if len(line) > 20 and not re.search(r"\d", line[:_LONGEST]):
        return None
    line = _INVISIBLE.sub("", line)
    if len(line) <= _LONGEST and (whole := _whole_line(line)):
        return whole._replace(heading=line)
    for stop in reversed(list(_STOP.finditer(line[:_LONGEST]))):
        heading, rest = line[: stop.start()], line[stop.end() :].lstrip(_AFTER_STOP)
        if (found := _date(heading)) and found.is_day:
            return found._replace(heading=heading.strip(_DECORATION), rest=rest)
    return None


def _whole_line(line: str) -> Opening | None:
    if found := _date(_LABEL.sub("", line, 1)):
        return None if found.bare and not line.endswith(".") else found  # a page number
    for form in (_NAMED_FIRST, _NAMED_LAST):
        match = form.fullmatch(line)
        if match and match["name"][0].isupper() and not _NOT_A_NAME.search(match["name"]):
            found = _date(match["date"])
            if found and (found.figures or (found.day and found.month)):
                return found._replace(name=match["name"].rstrip("."))
    return None


def _date(written: str) -> Opening | None:
    if _FIGURES.search(written):
        ends = split_date(figures := written.strip(_DECORATION + ".:"))
        if len(ends) == 1 and len(ends[0]) >= 3 and not re.search(r"[^\W\d]{3}.*\s[^\W\d]{3}", figures[-12:]):
            return Opening(figures=figures)
    parts: dict[str, str] = {}
    weekday = False
    plain = _TIME.sub("", fold(written))
    for token in _TOKEN.findall(_FURTHER_DAYS.sub(r"\1", plain) if re.search("[a-z]", plain) else plain):
        kind = "d" if _DAY.fullmatch(token) else "y" if _YEAR.fullmatch(token) else "m" if heading_month(token) else ""
        if kind and kind not in parts:
            parts[kind] = token
        elif is_weekday(token):
            weekday = True
        elif token not in _FILLERS and not (weekday and token in _TIMES_OF_DAY):
            return None
    if "".join(parts) not in _SHAPES or (weekday and "d" not in parts):
        return None
    month = heading_month(parts.get("m", ""))
    day = int(re.sub(r"\D", "", parts.get("d", "0")))
    year = _year(parts["y"], month) if "y" in parts else 0
    if year is None or ("d" in parts and not 1 <= day <= 31):
        return None
    if list(parts) == ["m"] and written.islower():  # the last word of a paragraph, such as "may."
        return None
    return Opening(year, month, day, bare=list(parts) == ["d"] and parts["d"].isdecimal() and not weekday)


def _year(written: str, month: int) -> int | None:
    """1659–60 is the winter in which the old year ran on to 25 March. Any longer span is no heading."""
    first, *second = re.findall(r"\d+", written)
    if not second:
        return int(first)
    if not str(int(first) + 1).endswith(second[0]):
        return None
    return int(first) + 1 if month <= 3 else int(first)
