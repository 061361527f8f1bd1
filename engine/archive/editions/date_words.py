"""The words of a dateline, each marked with the part of a date that it gives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.archive.dates.forms import split_date
from engine.archive.dates.names import contracted_month, fold, heading_month, short_month, weekday_number
from engine.archive.wording import word_set

_TOKEN = re.compile(
    r"(?P<time>(?:\d\d?(?:[.:]\d\d)? ?(?:[ap]\.? ?m\b|o'clock|uhr\b|h\b|heures?(?: \d\d?\b)?|noon|midnight)"
    r"|\d\d?:\d\d(?::\d\d)?|past \d\d?\b))"
    r"|(?P<figures>\d{4}-\d\d-\d\d|\d{4} ?年 ?\d\d? ?月 ?\d\d? ?日|\d\d?-[^\W\d]{3}-\d\d(?:\d\d)?\b"
    r"|\d{1,4}[./-][/ ]?(?:\d\d?|[IVX]{1,4})[./-] ?\d{1,4}\b(?!\.? ?[^\W\d]{3,9}\.? \d{4}))"
    r"|(?P<feast>(?:christmas|xmas)(?: eve| day)?"
    r"|new[ -]year['’]?s (?:eve|day)|noël|weihnachten|neujahr|s[iy]lvester)\b"
    r"|(?P<year>(?:1\d{3}|20\d\d)(?: ?[-–/] ?\d{1,4})?(?!\d))"
    r"|(?P<short>['’]\d\d\b)"
    r"|(?P<month>(?:[789]|10|X)b(?:re|er|r)\b)"
    r"|(?P<number>\d+(?:\^?\{?[^\W\d_]+\}?)?)"
    r"|(?P<word>lord['’]s[ -]day|[^\W\d_]+)",
    re.IGNORECASE,
)
_DAY = re.compile(r"(\d\d?)\^?\{?(st|nd|rd|th|d|er|re|e|o|s?te[nr]?|t|го)?\}?", re.IGNORECASE)
_KINDS = {"time": "-", "feast": "F", "year": "y", "short": "y", "month": "m"}
_FILLERS = word_set("the of le ce de del den der d am im el il г года anno date datum fecha annee year o n s still")
_TIMES_OF_DAY = word_set(
    "morning morn afternoon evening eve night noon midnight matin soir midi minuit nuit fruh morgen morgens mittag "
    "mittags nachmittag nachmittags vormittags abend abends nacht nachts"
)
_OR = word_set("or ou oder")
_UNTIL = word_set("and to et au bis und u") | _OR
_DASH = re.compile(r"[._]* ?[-–&/] ?_?|\., ")
_CALENDARS = re.compile(r"[._ ]*[/(][._ ]*")


class Token(NamedTuple):
    """`kind` is d(ay), m(onth), y(ear), s(hort year), w(eekday), f(igures), F(east) or o(ther).

    A word that belongs to a date and adds nothing, such as its time, is "-". The month that ends a range is "M".
    """

    kind: str
    text: str
    start: int
    end: int


def tokens_of(text: str) -> Iterator[Token]:
    matches = list(_TOKEN.finditer(text))
    groups = ["", *(match.lastgroup or "" for match in matches), ""]
    for match, before, group, after in zip(matches, groups, groups[1:], groups[2:], strict=False):
        written = match[0]
        if group == "figures":
            kind = "f" if len(split_date(written.replace("./", "."))) == 1 else "o"
        elif group == "number":
            kind = _kind_of_number(written)
        elif group == "word":
            kind = _kind_of_word(written, after_number=before == "number", before_number=after == "number")
        else:
            kind = _KINDS[group]
        yield Token(kind, written, *match.span())


def _kind_of_number(written: str) -> str:
    number = _DAY.fullmatch(written)
    if number and 1 <= int(number[1]) <= 31:
        return "d"
    return "s" if len(written) == 2 and written.isdecimal() else "o"


def _kind_of_word(written: str, *, after_number: bool, before_number: bool) -> str:
    """A shortened month is known only beside a number, since it may as well be another word."""
    word = fold(written)
    is_contraction = (after_number or before_number) and contracted_month(word)
    if is_contraction or heading_month(word) or (after_number and word not in _FILLERS and short_month(word)):
        return "m"
    if weekday_number(word) is not None and not (len(word) == 3 and written.islower()):  # "sat", "sun"
        return "w"
    return "-" if word in _FILLERS or word in _TIMES_OF_DAY else "o"


def without_julian_day(marked: str, tokens: list[Token]) -> list[Token]:
    """Of "8/20 May" or "7 July/25 June", keep the later day. The two calendars were 10 to 13 days apart."""
    kinds = "".join(token.kind for token in tokens)
    for both in re.finditer(r"(?=(dm?|md)(dm|md|d))", kinds):
        sides = [tokens[slice(*both.span(side))] for side in (1, 2)]
        months = [next((month_of(token.text) for token in side if token.kind == "m"), 0) for side in sides]
        if not any(months) or not _CALENDARS.fullmatch(marked, sides[0][-1].end, sides[1][0].start):
            continue
        days = [next(day_of(token.text) for token in side if token.kind == "d") for side in sides]
        first, second = (30.5 * (month or max(months)) + day for month, day in zip(months, days, strict=True))
        for julian, lag in ((0, (second - first) % 366), (1, (first - second) % 366)):
            if 9 <= lag <= 15:
                idle = [token for token in sides[julian] if token.kind == "d" or months[1 - julian]]
                return [token._replace(kind="-") if token in idle else token for token in tokens]
    return tokens


def with_ranges_closed(marked: str, tokens: list[Token]) -> list[Token]:
    """Strike out the end of a range, so that an entry for "4th and 5th" has the first day."""
    closed = list(tokens)
    in_range = False
    seen: set[str] = set()
    for place, token in enumerate(tokens):
        following = next((later for later in tokens[place + 1 :] if later.kind not in "w-"), None)
        if token.text.lower() in _UNTIL and seen and following and following.kind in seen:
            closed[place] = token._replace(kind="-")
            in_range = True
            if token.text.lower() in _OR and closed[place - 1].kind == "d":  # only the month is known
                closed[place - 1] = closed[place - 1]._replace(kind="-")
        elif in_range and token.kind in seen:
            closed[place] = token._replace(kind="M" if token.kind == "m" else "-")
        elif token.kind in "dmy":
            seen.add(token.kind)
            if (
                following
                and token.kind == following.kind == "d"
                and _DASH.fullmatch(marked, token.end, following.start)
            ):
                in_range = True
        elif token.kind == "o":
            seen = set()
            in_range = False
    return closed


def day_of(written: str) -> int:
    return int(re.sub(r"\D", "", written))


def month_of(written: str) -> int:
    if counted := re.match(r"([789]|10|X)b", written, re.IGNORECASE):  # 7bre is September
        return {"7": 9, "8": 10, "9": 11}.get(counted[1], 12)
    word = fold(written)
    return heading_month(word) or short_month(word) or contracted_month(word)
