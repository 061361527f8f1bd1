"""What a paragraph says of its date: alone on its line, or at the start of an entry. It may leave out any part."""

import re
from itertools import takewhile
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
from engine.archive.editions.paragraphs import without_emphasis
from engine.archive.wording import word_set

# A dateline on a line of its own has at most this many characters.
LONGEST = 120
_FEASTS = {"noel": (12, 25), "weihnachten": (12, 25), "neujahr": (1, 1), "silvester": (12, 31), "sylvester": (12, 31)}
# The small words of a place's name.
_LINKS = word_set(
    "at in on off near board sea upon to a au aux du des la les l en sur pres par rue bord bei an auf zu vor von dem "
    "street"
)
_PREPOSITIONS = word_set("on in to by from till until since last next au du vor vom")
_NOT_OF_WRITING = re.compile(r"\b(?:received|rec'?d|answered|born|died|copyright|re[çc]ue?|née?|geb|gest)\b", re.I)
# The orders in which the kinds of token make a date. Token says what each letter stands for.
_DATE = re.compile(r"f|F(?:y|s)?|ydm|(?:dm|md)(?:o{0,6}y|s)?|ymd|d(?:y)?|mo?y|ym|m|y")
# What parts a date from the entry that follows it on the same line.
_STOP = re.compile(r"[_*]*[.:\])][_*.\])]*(?=[\s—–-]|$)|[_*]*,? ?(?:[—–|]|--|- |(?=[(\[]))|,?[_*]+,?(?= |$)| {3}")
_ITALICS_END = re.compile(r"[.,?]?_[.,]?|\.(?:—|--)")
_DASH_STOP = re.compile(r"\.(?:—|--)")
_LONGEST_RUN_IN = 60
# Most paragraphs are long, and have neither a figure nor a stop in their first words.
_MAY_BE_DATED = re.compile(r".{0,60}\d|.{0,25}(?:[.:_—]|--)")
_AFTER_ORDINAL = re.compile(r",(?= [A-Z])")
_AFTER_PLACE = re.compile(r",(?= [^.]{1,40}\.[_*]*(?:--|—))")
_OPENING_QUOTES = ('"', "“", "„", "«", "‘", ">")


class Dateline(NamedTuple):
    """What a line says of its date. A part that is not written is 0, and a dateline that says nothing is false."""

    written: str = ""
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

    def __bool__(self) -> bool:
        return any(self)

    @property
    def has_day(self) -> bool:
        """Whether it gives a day, even without its month."""
        return bool(self.figures or self.day)

    @property
    def is_day(self) -> bool:
        """Whether it gives a day and its month."""
        return bool(self.figures or (self.day and self.month))

    @property
    def is_full(self) -> bool:
        """Whether it gives a day, its month and its year."""
        return self.is_day and bool(self.year)

    @property
    def is_clear(self) -> bool:
        """Whether there is a date, with no words around it but a place's."""
        return bool(self) and not self.is_loose


NO_DATELINE = Dateline()


class _Found(NamedTuple):
    """A date, and the places of its first and last tokens."""

    dateline: Dateline
    first: int
    last: int


def read_dateline(marked: str) -> Dateline:
    """Read a text that is a date, or that starts with one and then makes a stop. Any other gives NO_DATELINE."""
    if len(marked) > LONGEST and not _MAY_BE_DATED.match(marked):
        return NO_DATELINE
    written = list(tokens_of(marked[: LONGEST + 20]))
    if all(token.kind in "o-" for token in written):
        return NO_DATELINE
    gregorian = without_julian_day(marked, written)
    tokens = with_ranges_closed(marked, gregorian)
    alone = _alone(marked, tokens) if len(marked) <= LONGEST else NO_DATELINE
    found = alone if alone.is_clear and not alone.place else _run_in(marked, tokens)
    # In "5 May, Paris." the last word is a place, and in "5 May. Rain." it is the entry.
    opens_entry = found.is_clear and found.rest
    if not found or _fullness(alone) > _fullness(found) or (alone.is_clear and not opens_entry):
        found = alone
    is_quoted = marked.lstrip("_").startswith(_OPENING_QUOTES)
    return found and found._replace(is_quoted=is_quoted, is_double=gregorian != written)


def _fullness(dateline: Dateline) -> int:
    return 2 * bool(dateline.year) + bool(dateline.month) + bool(dateline.day) + 4 * bool(dateline.figures)


def _alone(marked: str, tokens: list[Token]) -> Dateline:
    """Read the fullest date of a short line, whatever stands around it."""
    found = _date_among(marked, tokens)
    if found is None:
        return NO_DATELINE
    dateline = found.dateline
    before = tokens[: found.first]
    after = tokens[found.last + 1 :]
    # "5 May. Rain." is an entry, unless a place stands before the date too.
    stop = _STOP.match(marked, tokens[found.last].end)
    goes_on = stop and _has_kind(after, "o") and stop[0].strip("_*").startswith((".", ":", "-", "—"))
    is_loose = bool(goes_on or _is_phrase(before) or not _is_place(before + after) or _NOT_OF_WRITING.search(marked))
    place = _place(marked, before) or _place(marked, after)

    is_page_number = dateline.is_bare and not marked.rstrip("_*").endswith(".")
    is_vague = not dateline.is_day and not dateline.year and dateline.weekday is None
    is_last_word = not dateline.has_day and not dateline.year and marked.islower()  # of a paragraph, such as "may."
    if is_page_number or is_last_word or (is_vague and (place or is_loose)):
        return NO_DATELINE
    return dateline._replace(written=_tidy(marked), place=place, is_loose=is_loose)


def _run_in(marked: str, tokens: list[Token]) -> Dateline:
    """Read the longest date that opens the text, perhaps after a place, and ends at a stop."""
    before = list(takewhile(lambda token: token.kind not in "wdmyfF", tokens))
    first = len(before)
    is_emphasised = marked.startswith(("_", "*"))
    is_place = _is_place(before) or (is_emphasised and "_" not in marked[1 : before[-1].end + 1])
    if first > 6 or not is_place or any(_NOT_OF_WRITING.match(token.text) for token in before):
        return NO_DATELINE
    # The date's own italics, or the dash after it, may take in other words: "Sunday (Advent), May 9th, Ypres.—"
    dash = _DASH_STOP.search(marked, 0, _LONGEST_RUN_IN)
    dash_end = dash.end() if dash else 0
    reach = marked.find("_", 1) if is_emphasised else dash_end
    end = first
    while end < len(tokens) and (tokens[end].kind != "o" or tokens[end].end < reach):
        end += 1

    for last in reversed(range(first, end)):
        token = tokens[last]
        stop = _stop_after(marked, token)
        if stop is None or not (found := _date_among(marked, tokens[: last + 1])):
            continue
        after = tokens[found.last + 1 : last + 1]
        has_other_date = _has_kind(tokens[first : found.first] + after, "dmy")
        if has_other_date or not (is_emphasised or _is_place(tokens[first : last + 1])):
            continue
        dateline = found.dateline
        place = _place(marked, before) or _place(marked, after)
        if not dateline.month and not dateline.day:  # "Whitsunday, 1915" is placed by its weekday
            dateline = dateline._replace(year=0)
        if dateline.is_day or ((dateline.day or dateline.weekday is not None) and (is_emphasised or not place)):
            is_phrase = not is_emphasised and (_is_phrase(before) or (stop == "," and token.kind == "y"))
            written = marked[: token.end] + stop.strip()
            rest = marked[token.end + len(stop) :]
            if written.count("_") % 2:  # the italics run on
                rest = rest.replace("_", "", 1)
            rest = re.sub(r"^[\s.,:—–|-]+", "", rest)
            return dateline._replace(written=_tidy(written), place=place, rest=rest, is_loose=is_phrase)
    return NO_DATELINE


def _stop_after(marked: str, token: Token) -> str | None:
    """Give the marks after a token at which a date may end, or else None. Before a capital they may be ""."""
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


def _date_among(marked: str, tokens: list[Token]) -> _Found | None:
    """Find the fullest date that the tokens make, with its weekday."""
    own, parts = _date_tokens(marked, tokens)
    weekday = next((place for place, token in enumerate(tokens) if token.kind == "w"), None)
    dateline = _from_parts(parts)
    if dateline is None:
        return None
    if weekday is not None:
        dateline = dateline._replace(weekday=weekday_number(fold(tokens[weekday].text)))
        if not own or (weekday < own[0] and not _has_kind(tokens[weekday : own[0]], "o")):
            own.insert(0, weekday)
    if not own:
        return None
    first = own[0]
    last = own[-1]
    ending = next((token for token in tokens[first:last] if token.kind == "M"), None)
    if ending and dateline.year and month_of(ending.text) < dateline.month:  # "30 Dec. to 2 Jan. 1834"
        dateline = dateline._replace(year=dateline.year - 1)
    is_bare = list(parts) == ["d"] and parts["d"].isdecimal() and tokens[0].kind == "d" and weekday is None
    dateline = dateline._replace(start=tokens[first].start, is_bare=is_bare, is_period=_has_kind(tokens, "M"))
    return _Found(dateline, first, last)


def _date_tokens(marked: str, tokens: list[Token]) -> tuple[list[int], dict[str, str]]:
    """Match _DATE against the tokens' kinds. Returns the places of the fullest match, and its words by their kinds."""
    places = [place for place, token in enumerate(tokens) if token.kind not in "wM-"]
    kinds = "".join(tokens[place].kind for place in places)

    def space_after(number: int) -> str:
        return marked[tokens[places[number]].end : tokens[places[number + 1]].start]

    def merit(match: re.Match[str]) -> tuple[int, bool]:
        form = match[0]
        size = len(form.replace("o", "")) + 2 * (form[0] in "fF")
        # In "No. 5, May 17" the first number is a house's.
        is_parted = form.startswith("dm") and "," in space_after(match.start())
        return size, not is_parted and form != "d"

    matches = (_DATE.match(kinds, start) for start in range(len(kinds)))
    best = max(filter(None, matches), key=merit, default=None)
    if best is None:
        return [], {}
    start, end = best.span()
    own = places[start:end]
    parts = {tokens[place].kind: tokens[place].text for place in own}
    if kinds[start : end + 1] == "dmd" and space_after(end - 1) in (" ", ". "):  # "5. Mai 14" ends with its year
        own.append(places[end])
        parts["s"] = re.sub(r"\D", "", tokens[places[end]].text)
    return own, parts


def _from_parts(parts: dict[str, str]) -> Dateline | None:
    """Build a dateline from its words by their kinds. None if its year is a span of years."""
    if "f" in parts:
        return Dateline(figures=parts["f"].replace("./", "."))
    month = month_of(parts["m"]) if "m" in parts else 0
    day = day_of(parts["d"]) if "d" in parts else 0
    if "F" in parts:
        month, day = _feast(fold(parts["F"]))
    written_year = parts.get("y") or parts.get("s")
    year = _year(written_year, month) if written_year else 0
    return None if year is None else Dateline(year=year, month=month, day=day)


def _feast(name: str) -> tuple[int, int]:
    """Give a feast's month and day."""
    if name.startswith("new"):
        return (12, 31) if name.endswith("eve") else (1, 1)
    return _FEASTS.get(name) or (12, 24 if name.endswith("eve") else 25)


def _year(written: str, month: int) -> int | None:
    """Read a year, with 100 for '00. In 1659–60, the old year ran on to 25 March. Any longer span is no year."""
    first, *second = re.findall(r"\d+", written)
    if not second:
        return int(first) or 100
    if not month or not str(int(first) + 1).endswith(second[0]):
        return None
    return int(first) + 1 if month <= 3 else int(first)


def _has_kind(tokens: list[Token], kinds: str) -> bool:
    return any(token.kind in kinds for token in tokens)


def _is_place(tokens: list[Token]) -> bool:
    """Whether the words that are no part of a date could be a place's name: few, and with capitals."""
    words = [token.text for token in tokens if token.kind == "o"]
    return len(words) <= 8 and all(not word[0].islower() or fold(word) in _LINKS for word in words)


def _is_phrase(before: list[Token]) -> bool:
    """Whether the words before a date begin a sentence, as in "On May 5" or "By the 5th"."""
    words = [fold(token.text) for token in before if token.kind == "o"]
    return bool(words) and words[-1] in _PREPOSITIONS


def _place(marked: str, tokens: list[Token]) -> str:
    words = [token for token in tokens if token.kind in "od"]
    if not _has_kind(words, "o"):
        return ""
    start = tokens[0].start if tokens[0].text[0].isupper() else words[0].start
    return _tidy(marked[start : words[-1].end])


def _tidy(marked: str) -> str:
    return " ".join(re.sub(r"[_+=~*]", "", without_emphasis(marked)).split()).strip(" ,;:—–-|")
