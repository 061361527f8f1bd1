"""Date a TEI text that is no letter: one day of a diary, or a whole diary with its entries."""

import re

from engine.archive.dates.forms import day_in
from engine.archive.formats.documents import Document, marked_document
from engine.archive.formats.markup import Element, local_name
from engine.archive.formats.tei.apparatus import Apparatus
from engine.archive.formats.tei.text import DIVISIONS, XML_ID, date_of, layout, within, words

_DAY = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_FRAMING = ("head", "dateline", "opener", "closer")


def as_document(name: str, tei: Element, apparatus: Apparatus) -> Document:
    """The text and its notes, with the date of each entry that is marked with one."""
    text = tei.find("{*}text")
    if text is None:
        return Document(name, "")
    return marked_document(name, text, layout, apparatus.anchors(text), list(text.iter("{*}head")), _entry_dates(text))


def titled_day(name: str, tei: Element) -> str:
    """The one day that the title or the file's name gives."""
    titles = tei.findall("{*}teiHeader//{*}titleStmt/{*}title")
    marked = [date_of(part) for title in titles for part in (title, *title.iterfind("{*}date"))]
    days = _DAY.findall(name.rpartition("/")[2])
    return next((date for date in marked if _DAY.fullmatch(date)), days[0] if len(days) == 1 else "")


def written_day(name: str, tei: Element, document: Document) -> str:
    """The date with which the text opens, or else one in its title or its file's name."""
    opening = next((date for line, date in document.stamps.items() if line < 3 and date), "")
    title = words(within(tei, "{*}titleStmt/{*}title"))
    return opening or day_in(title) or day_in(name.rpartition("/")[2])


def _entry_dates(text: Element) -> dict[Element, str]:
    """A division's own date serves all of it. Elsewhere, a date opens an entry if it opens a line."""
    dates = {division: day for division in text.iter(*DIVISIONS) if (day := _own_day(division))}
    # A year or a month may be headed by its first day.
    for inner in list(dates):
        for outer in inner.iterancestors(*DIVISIONS):
            if dates.get(outer) and (outer.get("type") or "") not in ("entry", "letter", inner.get("type")):
                del dates[outer]
    kinds = {division.get("type") for division in dates} - {None}
    for element in text.iter("{*}date", *DIVISIONS):
        if element in dates or any(outer in dates for outer in element.iterancestors(*DIVISIONS)):
            continue
        if local_name(element) != "date":
            if element.get("type") in kinds:
                dates[element] = _day(within(element, "{*}date")) if _opens_with_date(element) else ""
        elif day := _day(element):
            dates[element] = day
    return dates


def _own_day(division: Element) -> str:
    framing = (within(part, "{*}date") for part in division if local_name(part) in _FRAMING)
    marked = (match[0] for name in ("when", "n", XML_ID) if (match := _DAY.search(division.get(name, ""))))
    return next(filter(None, map(_day, framing)), "") or next(marked, "")


def _opens_with_date(division: Element) -> bool:
    date = within(division, "{*}date")
    return date is not None and words(division).startswith(words(date))


def _day(date: Element) -> str:
    """An entry that covers several days has its first."""
    if date is None:
        return ""
    day = _DAY.match(date.get("when") or date.get("when-iso") or date.get("from", ""))
    return day[0] if day else ""
