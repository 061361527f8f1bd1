"""What a paragraph says of its date: alone on its line, or at the start of an entry. It may leave out any part."""

import re
from typing import NamedTuple

from engine.archive.dates.names import fold, weekday_number
from engine.archive.editions.date_words import (
    Token,
    day_of,
    month_of,
    tokens_of,
    with_ranges_closed,
    without_julian_day,
)
from engine.archive.editions.paragraphs import Paragraph, without_emphasis

LONGEST = 120
_FEASTS = {"noel": (12, 25), "weihnachten": (12, 25), "neujahr": (1, 1), "silvester": (12, 31), "sylvester": (12, 31)}
# The small words of a place's name.
_LINKS = {*("at", "in", "on", "off", "near", "board", "sea", "upon", "to", "a", "au", "aux", "du", "des", "la", "les")}
_LINKS |= {*("l", "en", "sur", "pres", "par", "rue", "bord", "bei", "an", "auf", "zu", "vor", "von", "dem", "street")}
_PREPOSITIONS = {"on", "in", "to", "by", "from", "till", "until", "since", "last", "next", "au", "du", "vor", "vom"}
_NOT_OF_WRITING = re.compile(r"\b(?:received|rec'?d|answered|born|died|copyright|re[çc]ue?|née?|geb|gest)\b", re.I)
_DATE = re.compile(r"f|F(?:y|s)?|ydm|(?:dm|md)(?:o{0,6}y|s)?|ymd|d(?:y)?|mo?y|ym|m|y")
# What parts a date from the entry that follows it on the same line.
_STOP = re.compile(r"[_*]*[.:\])][_*.\])]*(?=[\s—–-]|$)|[_*]*,? ?(?:[—–|]|--|- |(?=[(\[]))|,?[_*]+,?(?= |$)| {3}")
_ITALICS_END = re.compile(r"[.,?]?_[.,]?|\.(?:—|--)")
_DASH_STOP, _LONGEST_RUN_IN = re.compile(r"\.(?:—|--)"), 60
# Most paragraphs are long, and have neither a figure nor a stop in their first words.
_MAY_BE_DATED = re.compile(r".{0,60}\d|.{0,25}(?:[.:_—]|--)")
_AFTER_ORDINAL = re.compile(r",(?= [A-Z])")
_AFTER_PLACE = re.compile(r",(?= [^.]{1,40}\.[_*]*(?:--|—))")
_OPENING_QUOTES = ('"', "“", "„", "«", "‘", ">")


class Dateline(NamedTuple):
    """A part that is not written is 0."""

    written: str
    year: int = 0  # under 100 if its century is not written
    month: int = 0
    day: int = 0
    weekday: int | None = None  # Monday is 0
    figures: str = ""  # a date such as 1/2/1945, whose order only the whole document can settle
    place: str = ""  # or whatever else is named beside the date
    rest: str = ""  # the text that follows on the same line
    start: int = 0  # where the date begins, after any place
    is_loose: bool = False  # it has words that are no part of a date or a place
    is_quoted: bool = False
    is_bare: bool = False  # a plain "2.", which may as well number a list
    is_double: bool = False  # it gives the day in both calendars, as in "8/20 May"
    is_period: bool = False  # it runs into another month, as a chapter's title does

    @property
    def is_day(self) -> bool:
        return bool(self.figures or (self.day and self.month))


def dateline_of(paragraph: Paragraph) -> Dateline | None:
    return read_dateline(paragraph.marked)


def read_dateline(marked: str) -> Dateline | None:
    """Read a text that is a date, or that starts with one and then makes a stop."""
    if len(marked) > LONGEST and not _MAY_BE_DATED.match(marked):
        return None
    written = list(tokens_of(marked[: LONGEST + 20]))
    if all(token.kind in "o-" for token in written):
        return None
    gregorian = without_julian_day(marked, written)
    tokens = with_ranges_closed(marked, gregorian)
    alone = _alone(marked, tokens) if len(marked) <= LONGEST else None
    found = alone if alone and not alone.place and not alone.is_loose else _run_in(marked, tokens)
    # In "5 May, Paris." the last word is a place, and in "5 May. Rain." it is the entry.
    if alone and (not found or _is_fuller(alone, found) or (not alone.is_loose and (found.is_loose or not found.rest))):
        found = alone
    is_quoted = marked.lstrip("_").startswith(_OPENING_QUOTES)
    return found and found._replace(is_quoted=is_quoted, is_double=gregorian != written)


def _is_fuller(one: Dateline, other: Dateline) -> bool:
    def parts(dateline: Dateline) -> int:
        return 2 * bool(dateline.year) + bool(dateline.month) + bool(dateline.day) + 4 * bool(dateline.figures)

    return parts(one) > parts(other)


def _alone(marked: str, tokens: list[Token]) -> Dateline | None:
    """The fullest date of a short line, whatever stands around it."""
    found = _date_among(marked, tokens)
    if found is None:
        return None
    dateline, first, last = found
    before, after = tokens[:first], tokens[last + 1 :]
    # "5 May. Rain." is an entry, unless a place stands before the date too.
    stop = _STOP.match(marked, tokens[last].end)
    goes_on = stop and any(token.kind == "o" for token in after) and stop[0].strip("_*")[:1] in (".", ":", "-", "—")
    is_loose = (
        bool(goes_on) or _is_phrase(before) or not _is_place(before + after) or bool(_NOT_OF_WRITING.search(marked))
    )
    if dateline.is_bare and not marked.rstrip("_*").endswith("."):  # a page's number
        return None
    place = _place(marked, before) or _place(marked, after)
    if not dateline.is_day and not dateline.year and (place or is_loose) and dateline.weekday is None:
        return None
    if not dateline.day and not dateline.year and not dateline.figures and marked.islower():
        return None  # the last word of a paragraph, such as "may."
    return dateline._replace(written=_tidy(marked), place=place, is_loose=is_loose)


def _run_in(marked: str, tokens: list[Token]) -> Dateline | None:
    """The longest date that opens the text, perhaps after a place, and ends at a stop."""
    first = next((place for place, token in enumerate(tokens) if token.kind in "wdmyfF"), len(tokens))
    before = tokens[:first]
    is_emphasised = marked.startswith(("_", "*"))
    is_place = _is_place(before) or (is_emphasised and "_" not in marked[1 : before[-1].end + 1])
    if len(before) > 6 or not is_place or any(_NOT_OF_WRITING.match(token.text) for token in before):
        return None
    end = first
    # The date's own italics, or the dash after it, may take in other words: "Sunday (Advent), May 9th, Ypres.—"
    dash = _DASH_STOP.search(marked, 0, _LONGEST_RUN_IN)
    italics_end = marked.find("_", 1) if is_emphasised else dash.end() if dash else 0
    while end < len(tokens) and (tokens[end].kind != "o" or tokens[end].end < italics_end):
        end += 1
    for last in range(end - 1, first - 1, -1):
        stop = _stop_after(marked, tokens[last])
        found = None if stop is None else _date_among(marked, tokens[: last + 1])
        if stop is None or found is None or any(token.kind in "dmy" for token in tokens[found[2] + 1 : last + 1]):
            continue
        if not is_emphasised and not _is_place(tokens[first : last + 1]):
            continue
        dateline, place = found[0], _place(marked, before) or _place(marked, tokens[found[2] + 1 : last + 1])
        if not dateline.month and not dateline.day:  # "Whitsunday, 1915" is placed by its weekday
            dateline = dateline._replace(year=0)
        if found[1] > first and any(token.kind in "dmy" for token in tokens[first : found[1]]):
            continue
        if dateline.is_day or ((dateline.day or dateline.weekday is not None) and (is_emphasised or not place)):
            is_phrase = not is_emphasised and (_is_phrase(before) or (stop == "," and tokens[last].kind == "y"))
            written = marked[: tokens[last].end] + stop.strip()
            rest = marked[tokens[last].end + len(stop) :]
            if written.count("_") % 2:  # the italics run on
                rest = rest.replace("_", "", 1)
            rest = re.sub(r"^[\s.,:—–|-]+", "", rest)
            return dateline._replace(written=_tidy(written), place=place, rest=rest, is_loose=is_phrase)
    return None


def _stop_after(marked: str, token: Token) -> str | None:
    if stop := (_ITALICS_END if token.kind == "o" else _STOP).match(marked, token.end):
        return stop[0]
    following = marked[token.end : token.end + 2]
    if token.kind == "f" and (token.text.endswith("日") or re.match(r" [^\W\d]", following)):
        return ""
    if token.kind == "y" and following[1:].isupper() and following[0] == " ":
        return ""
    if token.kind == "y" and following == ", ":
        return ","
    is_ordinal = token.kind == "d" and not token.text.isdecimal()
    stop = (is_ordinal and _AFTER_ORDINAL.match(marked, token.end)) or _AFTER_PLACE.match(marked, token.end)
    return stop[0] if stop else None


def _date_among(marked: str, tokens: list[Token]) -> tuple[Dateline, int, int] | None:
    """The fullest date that the tokens make, and the places of its first and last."""
    places = [place for place, token in enumerate(tokens) if token.kind not in "wM-"]
    kinds = "".join(tokens[place].kind for place in places)

    def between(first: int) -> str:
        return marked[tokens[places[first]].end : tokens[places[first + 1]].start]

    def merit(match: re.Match[str]) -> tuple[int, bool]:
        # In "No. 5, May 17" the first number is a house's.
        is_parted = match[0].startswith("dm") and "," in between(match.start())
        return len(match[0].replace("o", "")) + 2 * (match[0][0] in "fF"), match[0] == "y" or (
            not is_parted and match[0] != "d"
        )

    best = max(filter(None, (_DATE.match(kinds, start) for start in range(len(kinds)))), key=merit, default=None)
    own = places[best.start() : best.end()] if best else []
    parts = {tokens[place].kind: tokens[place].text for place in own}
    if best and kinds[best.start() : best.end() + 1] == "dmd" and between(best.end() - 1) in (" ", ". "):
        own.append(places[best.end()])  # "5. Mai 14"
        parts["s"] = re.sub(r"\D", "", tokens[own[-1]].text)
    weekday = next((place for place, token in enumerate(tokens) if token.kind == "w"), None)
    dateline = _with_parts(Dateline(""), parts)
    if dateline is None or (best is None and weekday is None):
        return None
    if weekday is not None:
        dateline = dateline._replace(weekday=weekday_number(fold(tokens[weekday].text)))
    first, last = (own[0], own[-1]) if own else (weekday or 0, weekday or 0)
    if weekday is not None and weekday < first and all(token.kind != "o" for token in tokens[weekday:first]):
        first = weekday
    ending = next((token for token in tokens[first:last] if token.kind == "M"), None)
    if ending and dateline.year and month_of(ending.text) < dateline.month:  # "30 Dec. to 2 Jan. 1834"
        dateline = dateline._replace(year=dateline.year - 1)
    is_bare = list(parts) == ["d"] and parts["d"].isdecimal() and tokens[0].kind == "d" and weekday is None
    is_period = any(token.kind == "M" for token in tokens)
    return dateline._replace(start=tokens[first].start, is_bare=is_bare, is_period=is_period), first, last


def _with_parts(dateline: Dateline, parts: dict[str, str]) -> Dateline | None:
    if "f" in parts:
        return dateline._replace(figures=parts["f"].replace("./", "."))
    month = month_of(parts["m"]) if "m" in parts else 0
    day = day_of(parts["d"]) if "d" in parts else 0
    if "F" in parts:
        month, day = _feast(fold(parts["F"]))
    year: int | None = dateline.year
    if "y" in parts:
        year = _year(parts["y"], month)
    elif "s" in parts:
        year = int(parts["s"]) or 100
    return None if year is None else dateline._replace(year=year, month=month, day=day)


def _feast(name: str) -> tuple[int, int]:
    if name.startswith("new"):
        return (12, 31) if name.endswith("eve") else (1, 1)
    return _FEASTS.get(name) or (12, 24 if name.endswith("eve") else 25)


def _year(written: str, month: int) -> int | None:
    """1659–60 is the winter in which the old year ran on to 25 March. Any longer span is no year."""
    first, *second = re.findall(r"\d+", written)
    if not second:
        return int(first) or 100
    if not month or not str(int(first) + 1).endswith(second[0]):
        return None
    return int(first) + 1 if month <= 3 else int(first)


def _is_place(tokens: list[Token]) -> bool:
    words = [token.text for token in tokens if token.kind == "o"]
    return len(words) <= 8 and all(not word[0].islower() or fold(word) in _LINKS for word in words)


def _is_phrase(before: list[Token]) -> bool:
    """Words such as "On May 5" or "By the 5th" begin a sentence."""
    words = [fold(token.text) for token in before if token.kind == "o"]
    return bool(words) and words[-1] in _PREPOSITIONS


def _place(marked: str, tokens: list[Token]) -> str:
    words = [token for token in tokens if token.kind in "od"]
    if not any(token.kind == "o" for token in words):
        return ""
    start = tokens[0].start if tokens[0].text[0].isupper() else words[0].start
    return _tidy(marked[start : words[-1].end])


def _tidy(marked: str) -> str:
    return " ".join(re.sub(r"[_+=~*]", "", without_emphasis(marked)).split()).strip(" ,;:—–-|")
