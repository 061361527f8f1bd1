"""Split a diary, or an edition of letters, into its items (docs/editions.md). The whole book decides each one."""

import re
from collections import Counter

from engine.archive.editions.apparatus import between_distributors_notices, without_apparatus
from engine.archive.editions.chronology import YearHints, settle_dates
from engine.archive.editions.cues import CuedBook, find_cues
from engine.archive.editions.datelines import Dateline
from engine.archive.editions.dating import Mark
from engine.archive.editions.front_matter import first_item, without_contents, without_front_titles
from engine.archive.editions.heads import Opening
from engine.archive.editions.imprint import Imprint, imprint_of
from engine.archive.editions.items import CutBook, Item, cut_into_items
from engine.archive.editions.layout import find_openings
from engine.archive.editions.paragraphs import Paragraph, paragraphs_of
from engine.archive.editions.parties import Parties, parties_of
from engine.archive.editions.series import is_series
from engine.archive.formats.documents import Document, Entries
from engine.archive.messages import CARRIED, DATE_REASON, DATELINE, DAY_AND_MONTH, DOUBT, EDITORS_NOTES

_DIARY = re.compile(r"diary|journal|log ?book|tagebuch|diario|dagboek|дневник", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]\d\d|20\d\d)(?!\d)")


def split_edition(document: Document, lines: list[str]) -> Entries | None:
    """Find a book's openings, date them all together, and cut it at them. None if it is one text."""
    within = between_distributors_notices(lines)
    paragraphs = without_apparatus(paragraphs_of(document, lines, within))
    if len(paragraphs) < 2:
        return None
    book = find_cues(paragraphs, document.stamps)
    openings = without_front_titles(find_openings(book))
    if len(openings) < 2:
        return None
    imprint = imprint_of(lines, document.title, document.author)
    hints = _year_hints(document.path, imprint.title, paragraphs[: openings[0].start.place])
    items = _dated_items(openings, hints)
    own = without_contents(items)
    if len(own) < len(items):
        items = _dated_items([item.opening for item in own], hints)
    cut = _cut(book, items, imprint)
    if not cut.items or not is_series(document.path, book, cut):
        return None
    fields = [
        _fields(item, parties, imprint, book.is_headed)
        for item, parties in zip(cut.items, parties_of(cut.items, imprint), strict=True)
    ]
    outside = {
        "before the first": [*lines[: within.start], *(paragraph.marked for paragraph in cut.front)],
        "after the last": [*(paragraph.marked for paragraph in cut.back), *lines[within.stop :]],
    }
    set_aside = [
        f"its text {where} entry is not an entry (words: {words:,})"
        for where, texts in outside.items()
        if (words := sum(len(text.split()) for text in texts))
    ]
    return Entries("dated entries", fields, set_aside, _inferred(book, cut.items))


def _dated_items(openings: list[Opening], hints: YearHints) -> list[Item]:
    """Date the openings. Their items have no text yet."""
    marks = []
    for opening in openings:
        # What stands in place of a date may be "Same date".
        below = opening.after_head
        undated = Dateline("" if below.is_long else below.text)
        marks.append(Mark(opening.dateline or undated, opening.role))
    return list(map(Item, openings, settle_dates(marks, hints)))


def _year_hints(path: str, title: str, front_matter: list[Paragraph]) -> YearHints:
    front = [title, *(paragraph.marked for paragraph in front_matter)]
    titles = [line for line in front if len(line) < 100 and _DIARY.search(line) and _YEAR.search(line)]
    stated = _YEAR.search(titles[0] if titles else path.rpartition("/")[2])
    mentioned = Counter(int(year) for line in front for year in _YEAR.findall(line))
    return YearHints(int(stated[0]) if stated else 0, [year for year, _ in mentioned.most_common(12)])


def _cut(book: CuedBook, items: list[Item], imprint: Imprint) -> CutBook:
    """Keep the items that the dates bear out. A date that is passed over is a doubt on the item that holds it."""
    kept: list[Item] = []
    running_heads = set()
    for item in items:
        opening = item.opening
        verdict = item.verdict
        dateline = opening.dateline
        is_list = dateline.day and not dateline.month and not verdict.when and not opening.heading
        is_apart = opening.role == "title" and verdict.date and opening.start.is_set_apart
        if verdict.in_turn or is_apart or (opening.role == "item" and not is_list):
            kept.append(item)
        elif opening.role == "title" and dateline.is_clear:
            running_heads.add(opening.start)
        elif kept and dateline.day and (dateline.month or opening.role == "item"):
            passed = f"It holds a date that is out of turn, “{dateline.written}”, which may begin another message."
            holder = kept[-1].verdict
            holder.doubt = holder.doubt or passed
    if not kept:
        return CutBook([], [], [])
    return cut_into_items(book, kept[first_item(kept) :], running_heads, imprint.surnames)


def _fields(item: Item, parties: Parties, imprint: Imprint, is_numbered: bool) -> dict[str, str]:
    heading = item.opening.heading
    dateline = item.opening.dateline
    verdict = item.verdict
    # Without a sender of its own, an item has the one that its file's name gives.
    sender = {"from": parties.sender} if parties.sender or len(imprint.writers) > 1 else {}
    return sender | {
        "date": verdict.date,
        "text": item.text,
        "to": parties.recipient,
        "number": heading.number if is_numbered else "",
        "printed heading": heading.written,
        "named": dateline.place,
        "volume title": imprint.title,
        "editor": imprint.editor,
        DATELINE: dateline.written,
        DATE_REASON: verdict.reason,
        DOUBT: verdict.doubt,
        CARRIED: verdict.carried,
        DAY_AND_MONTH: verdict.day_and_month,
        EDITORS_NOTES: "\n".join(item.notes),
    }


def _inferred(book: CuedBook, items: list[Item]) -> dict[str, str]:
    """Write a sentence for each kind of inference, for the report."""
    inferred = {}
    if book.is_stamped:
        inferred["markup"] = "The dates in the markup were used."
    if any(item.verdict.day_and_month for item in items):
        inferred["carried"] = "No heading gives a year, so the first one must be given."
    elif carried := [item for item in items if item.verdict.carried and item.opening.dateline]:
        last = carried[-1]
        example = f"“{last.opening.dateline.written}” is {last.verdict.date}"
        inferred["carried"] = f"Months and years were taken from the dates around them: {example}."
    if any(item.opening.is_dated_below for item in items):
        inferred["foot"] = "Dates at the foot of their letters were used."
    if notes := sum(len(item.notes) for item in items):
        inferred["notes"] = f"The editor's notes ({notes:,}) are shown beside them, and not modelled."
    return inferred
