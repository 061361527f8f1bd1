"""The words of a dateline, each marked with the part of a date that it gives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.archive.dates.forms import split_date
from engine.archive.dates.names import contracted_month, fold, heading_month, short_month, weekday_number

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
_FILLERS = {*("the", "of", "le", "ce", "de", "del", "den", "der", "d", "am", "im", "el", "il", "г", "года", "anno")}
_FILLERS |= {*("date", "datum", "fecha", "annee", "year", "o", "n", "s", "still")}
_TIMES_OF_DAY = {*("morning", "morn", "afternoon", "evening", "eve", "night", "noon", "midnight", "matin", "soir")}
_TIMES_OF_DAY |= {*("midi", "minuit", "nuit", "fruh", "morgen", "morgens", "mittag", "mittags", "nachmittag")}
_TIMES_OF_DAY |= {*("nachmittags", "vormittags", "abend", "abends", "nacht", "nachts")}
_OR = {"or", "ou", "oder"}
_UNTIL = {"and", "to", "et", "au", "bis", "und", "u", *_OR}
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
    for place, match in enumerate(matches):
        kind = {"time": "-", "figures": "f", "feast": "F", "year": "y", "short": "y", "month": "m"}.get(
            match.lastgroup or "", "o"
        )
        if kind == "f" and len(split_date(match[0].replace("./", "."))) != 1:
            kind = "o"
        elif match.lastgroup == "number" and (day := _DAY.fullmatch(match[0])):
            kind = "d" if 1 <= int(day[1]) <= 31 else "o" if day[2] or len(day[1]) < 2 else "s"
        elif match.lastgroup == "word":
            after_number = place > 0 and matches[place - 1].lastgroup == "number"
            before_number = place + 1 < len(matches) and matches[place + 1].lastgroup == "number"
            is_contraction = (after_number or before_number) and contracted_month(fold(match[0]))
            kind = "m" if is_contraction else _kind_of_word(match[0], after_number)
        yield Token(kind, match[0], match.start(), match.end())


def _kind_of_word(written: str, after_number: bool) -> str:
    word = fold(written)
    if heading_month(word) or (after_number and word not in _FILLERS and short_month(word)):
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
    """An entry for several days, as in "4th and 5th", has the first."""
    closed, in_range = list(tokens), False
    seen: set[str] = set()
    for place, token in enumerate(tokens):
        following = next((later for later in tokens[place + 1 :] if later.kind not in "w-"), None)
        if token.text.lower() in _UNTIL and seen and following and following.kind in seen:
            closed[place], in_range = token._replace(kind="-"), True
            if token.text.lower() in _OR and closed[place - 1].kind == "d":  # only the month is known
                closed[place - 1] = closed[place - 1]._replace(kind="-")
        elif in_range and token.kind in seen:
            closed[place] = token._replace(kind="M" if token.kind == "m" else "-")
        elif token.kind in "dmy":
            seen.add(token.kind)
            is_joined = following and _DASH.fullmatch(marked, token.end, following.start)
            in_range = in_range or bool(is_joined and following and token.kind == following.kind == "d")
        elif token.kind == "o":
            seen, in_range = set(), False
    return closed


def day_of(written: str) -> int:
    return int(re.sub(r"\D", "", written))


def month_of(written: str) -> int:
    if counted := re.match(r"([789]|10|X)b", written, re.IGNORECASE):  # 7bre is September
        return {"7": 9, "8": 10, "9": 11}.get(counted[1], 12)
    return heading_month(fold(written)) or short_month(fold(written)) or contracted_month(fold(written))
