"""Split a diary, or an edition of letters, into its items (docs/editions.md). The whole book decides each one."""

import re
from collections import Counter

from engine.archive.editions.apparatus import between_distributors_notices, without_apparatus
from engine.archive.editions.chronology import Verdict, YearHints, settle_dates
from engine.archive.editions.cues import Cues, find_cues
from engine.archive.editions.datelines import LONGEST, Dateline
from engine.archive.editions.dating import Mark
from engine.archive.editions.front_matter import first_item, without_contents, without_front_titles
from engine.archive.editions.heads import Opening
from engine.archive.editions.imprint import Imprint, imprint_of
from engine.archive.editions.items import Book, Item, cut_into_items
from engine.archive.editions.layout import find_openings
from engine.archive.editions.paragraphs import paragraphs_of
from engine.archive.editions.parties import Parties, parties_of
from engine.archive.editions.series import is_series
from engine.archive.formats.documents import Document, Entries
from engine.archive.messages import CARRIED, DATE_REASON, DATELINE, DAY_AND_MONTH, DOUBT, EDITORS_NOTES

_DIARY = re.compile(r"diary|journal|log ?book|tagebuch|diario|dagboek|дневник", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]\d\d|20\d\d)(?!\d)")


def split_edition(document: Document, lines: list[str]) -> Entries | None:
    within = between_distributors_notices(lines)
    paragraphs = without_apparatus(paragraphs_of(document, lines, within))
    if len(paragraphs) < 2:
        return None
    cues = find_cues(paragraphs, document.stamps)
    openings = without_front_titles(cues, find_openings(cues))
    if len(openings) < 2:
        return None
    imprint = imprint_of(lines, document.title, document.author)
    hints = _year_hints(document.path, imprint, cues, openings[0].start)
    verdicts = settle_dates(_marks(cues, openings), hints)
    if len(listed := without_contents(cues, openings, verdicts)) < len(openings):
        openings, verdicts = listed, settle_dates(_marks(cues, listed), hints)
    book = _cut(cues, openings, verdicts, imprint)
    if not book.items or not is_series(document.path, cues, book):
        return None
    fields = [
        _fields(item, parties, imprint, cues.is_headed)
        for item, parties in zip(book.items, parties_of(book.items, imprint), strict=True)
    ]
    outside = {
        "before the first": [*lines[: within.start], *(paragraph.marked for paragraph in book.front)],
        "after the last": [*(paragraph.marked for paragraph in book.back), *lines[within.stop :]],
    }
    set_aside = [
        f"its text {where} entry is not an entry (words: {words:,})"
        for where, texts in outside.items()
        if (words := sum(len(text.split()) for text in texts))
    ]
    return Entries("dated entries", fields, set_aside, _inferred(cues, book))


def _marks(cues: Cues, openings: list[Opening]) -> list[Mark]:
    return [Mark(opening.dateline or _undated(cues, opening), opening.role) for opening in openings]


def _undated(cues: Cues, opening: Opening) -> Dateline:
    """What stands in place of a date may be "Same date"."""
    below = max(opening.head) + 1
    text = cues.paragraphs[below].text if below < len(cues.paragraphs) else ""
    return Dateline(text if len(text) < LONGEST else "")


def _year_hints(path: str, imprint: Imprint, cues: Cues, first: int) -> YearHints:
    front = [imprint.title, *(paragraph.marked for paragraph in cues.paragraphs[:first])]
    titles = [line for line in front if len(line) < 100 and _DIARY.search(line) and _YEAR.search(line)]
    stated = _YEAR.search(titles[0] if titles else path.rpartition("/")[2])
    mentioned = Counter(int(year) for line in front for year in _YEAR.findall(line))
    return YearHints(int(stated[0]) if stated else 0, [year for year, _ in mentioned.most_common(12)])


def _cut(cues: Cues, openings: list[Opening], verdicts: list[Verdict], imprint: Imprint) -> Book:
    """Keep the openings that the dates bear out. A date that is passed over is a doubt on the item that holds it."""
    kept: list[tuple[Opening, Verdict]] = []
    running_heads = set()
    for opening, verdict in zip(openings, verdicts, strict=True):
        dateline = opening.dateline
        is_list = dateline and dateline.day and not dateline.month and not verdict.when and not opening.heading.written
        is_apart = opening.role == "title" and verdict.date and cues.is_set_apart(opening.start)
        if verdict.in_turn or is_apart or (opening.role == "item" and not is_list):
            kept.append((opening, verdict))
        elif opening.role == "title" and dateline and not dateline.is_loose:
            running_heads.add(opening.start)
        elif kept and dateline and dateline.day and (dateline.month or opening.role == "item"):
            passed = f"It holds a date that is out of turn, “{dateline.written}”, which may begin another message."
            kept[-1][1].doubt = kept[-1][1].doubt or passed
    kept = kept[first_item(kept) :]
    return cut_into_items(cues, [Item(*pair) for pair in kept], running_heads, imprint.surnames)


def _fields(item: Item, parties: Parties, imprint: Imprint, is_numbered: bool) -> dict[str, str]:
    opening, verdict = item.opening, item.verdict
    dateline = opening.dateline or Dateline("")
    # Without a sender of its own, an item has the one that its file's name gives.
    sender = {"from": parties.sender} if parties.sender or len(imprint.writers) > 1 else {}
    return sender | {
        "date": verdict.date,
        "text": item.text,
        "to": parties.recipient,
        "number": opening.heading.number if is_numbered else "",
        "printed heading": opening.heading.written,
        "named": dateline.place,
        "volume title": imprint.title,
        DATELINE: dateline.written,
        DATE_REASON: verdict.reason,
        DOUBT: verdict.doubt,
        CARRIED: verdict.carried,
        DAY_AND_MONTH: verdict.day_and_month,
        EDITORS_NOTES: "\n".join(item.notes),
    }


def _inferred(cues: Cues, book: Book) -> dict[str, str]:
    """A sentence for each kind of inference, for the report."""
    inferred = {}
    verdicts = [item.verdict for item in book.items]
    if cues.stamped:
        inferred["markup"] = "The dates in the markup were used."
    if any(verdict.day_and_month for verdict in verdicts):
        inferred["carried"] = "No heading gives a year, so the first one must be given."
    elif carried := [item for item in book.items if item.verdict.carried and item.opening.dateline]:
        last = carried[-1]
        example = f"“{last.opening.dateline and last.opening.dateline.written}” is {last.verdict.date}"
        inferred["carried"] = f"Months and years were taken from the dates around them: {example}."
    if any(item.opening.is_dated_below for item in book.items):
        inferred["foot"] = "Dates at the foot of their letters were used."
    if notes := sum(len(item.notes) for item in book.items):
        inferred["notes"] = f"The editor's notes ({notes:,}) are shown beside them, and not modelled."
    return inferred
