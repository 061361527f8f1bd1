"""Cut a book into its items, and part each writer's text from the editor's."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from engine.archive.dates.names import fold
from engine.archive.editions.apparatus import is_bracketed
from engine.archive.editions.chronology import Verdict
from engine.archive.editions.cues import CuedBook, CuedParagraph
from engine.archive.editions.formulas import is_postscript, own_voice
from engine.archive.editions.headings import is_chapter, is_outer_matter
from engine.archive.editions.heads import Opening, with_ends

# A stretch is the writer's if it says "I" and "you" at least this share as often as the items do.
_OWN_VOICE = 0.4
# A stretch that is shorter than this shows no voice.
_FEWEST_WORDS = 25
# A signature stands within this many paragraphs of its letter's end.
_SIGNED_WITHIN = 8
# The editor's prose between two letters has at most this many paragraphs.
_LINKED_WITHIN = 50
# A document with neither headings nor notes has an editor only if this many words come before its first item.
_FRONT_WORDS = 50
_NO_DATE = "It has no date that could be read. It may belong to the one before, or be the editor's."

Stretch = list[CuedParagraph]


@dataclass
class Item:
    """One letter or entry."""

    opening: Opening
    verdict: Verdict
    body: Stretch = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """One paragraph a line. A paragraph that a footnote cut in two is whole again."""
        lines: list[str] = []
        for paragraph in self.body:
            is_rest = paragraph.gap and not paragraph.indent and paragraph.marked[0].islower()
            if is_rest and lines and len(lines[-1]) > 60 and not lines[-1].endswith(tuple('.!?:;-"')):
                lines[-1] += f" {paragraph.text}"
            else:
                lines.append(paragraph.text)
        return "\n".join(lines)

    @property
    def signature(self) -> str:
        last = reversed(self.body[1:][-_SIGNED_WITHIN:])
        return next((paragraph.signature for paragraph in last if paragraph.signature), "")


class CutBook(NamedTuple):
    items: list[Item]
    front: Stretch  # what stands before the first item
    back: Stretch


def cut_into_items(
    book: CuedBook, items: list[Item], running_heads: set[CuedParagraph], surnames: list[str]
) -> CutBook:
    """Fill items with their text. `running_heads` only repeat a month or a year, and `surnames` are the writers'."""
    cutter = _Cutter(book, [item.opening for item in items], running_heads, surnames)
    for item, (own, *others) in zip(items, cutter.sections, strict=True):
        cutter.add_item(item, own)
        cutter.add_sections(others)
    front = book.paragraphs[: cutter.items[0].opening.start.place] if cutter.items else []
    return CutBook(cutter.items, front, cutter.waiting)


class _Cutter:
    """Goes through a book in order, and gives each paragraph to an item's text or to its notes."""

    def __init__(
        self, book: CuedBook, openings: list[Opening], running_heads: set[CuedParagraph], surnames: list[str]
    ) -> None:
        self.items: list[Item] = []
        self.waiting: Stretch = []  # the editor's words since the last item
        self._book = book
        self._surnames = set(surnames)
        self._has_days = any(opening.role == "item" for opening in openings)
        # In a diary that nobody has edited, titles and brackets are the diarist's own.
        has_notes = any(paragraph.notes for paragraph in book.paragraphs)
        front = book.paragraphs[: openings[0].start.place]
        self._has_editor = book.is_headed or has_notes or _words(front) > _FRONT_WORDS
        self.sections = [self._sections(opening, end, running_heads) for opening, end in with_ends(openings)]
        self._voice = own_voice(paragraph for own, *_ in self.sections for paragraph in own)

    def add_item(self, item: Item, stretch: Stretch) -> None:
        """Keep an item with this text. If it has none of the writer's, it waits as a note for the next."""
        opening = item.opening
        dateline = opening.dateline
        may_be_entry = dateline.is_day and dateline.place and not stretch and not self._has_editor
        # In "5 March, Rain", what looked like a place is all that the entry says.
        if may_be_entry and opening.dated_at and opening.dated_at.text.rstrip(".").endswith(dateline.place):
            opening.dateline = dateline._replace(rest=dateline.place, place="")
            stretch = [opening.dated_at]
        # Under the title of a month there may be the writer's undated words, or the editor's summary.
        is_summary = opening.role == "title" and self._has_days and self._has_editor and not self._is_writers(stretch)
        if is_summary or not self._has_text(opening, stretch):
            is_date_alone = dateline.is_clear and not opening.heading
            head = () if is_date_alone else opening.head
            self.waiting += sorted({*head, *opening.head_notes, *stretch})
            return
        before = self.waiting if self.items else []  # what stands above the first item is front matter
        item.notes = _as_notes(before + opening.head_notes)
        item.notes += (note for paragraph in sorted(opening.head) for note in paragraph.notes)
        item.notes += opening.heading.remarks
        self.items.append(item)
        self._fill(item, stretch)

    def add_sections(self, sections: list[Stretch]) -> None:
        """Add what stands under titles, between an item's own text and the next item."""
        is_outside = False
        for section in sections:
            title = section[0]
            text = [paragraph for paragraph in section if not paragraph.is_title]
            is_outside = is_outside or is_outer_matter(title)
            # A diarist may put a title within an entry, such as "Evening".
            may_go_on = self.items and not (is_outside or self.waiting or self._book.is_headed or is_chapter(title))
            if may_go_on and own_voice(text) and text[0] is section[1]:
                self._fill(self.items[-1], section)
            elif is_outside or not self.items or not self._is_writers(text):
                self.waiting += section
            else:
                titles = section.index(text[0])
                self.waiting += section[:titles]
                undated = Item(Opening(text[0], "item"), Verdict(doubt=_NO_DATE))
                self.add_item(undated, section[titles:])

    def _sections(self, opening: Opening, end: CuedParagraph, running_heads: set[CuedParagraph]) -> list[Stretch]:
        """Cut the paragraphs from one opening to the next, at each title that begins a new part of the book."""
        sections: list[Stretch] = [[]]
        has_text = False
        head = {*opening.head, *opening.head_notes}
        for paragraph in opening.start.until(end):
            if paragraph is opening.dated_at and opening.dateline.rest:
                sections[0].append(paragraph)
                has_text = True
            elif paragraph not in head and paragraph not in running_heads:
                if self._begins_part(paragraph, has_text):
                    sections.append([])
                    has_text = False
                sections[-1].append(paragraph)
                has_text = has_text or not paragraph.is_title
        return sections

    def _begins_part(self, paragraph: CuedParagraph, follows_text: bool) -> bool:
        usual_gap = self._book.usual_gap
        if paragraph.names_part:
            return paragraph.is_set_apart or paragraph.style != "plain" or (self._has_editor and not usual_gap)
        is_apart = paragraph.is_heading or paragraph.gap > max(2, usual_gap + 1)
        return self._has_editor and follows_text and is_apart and paragraph.is_title

    def _has_text(self, opening: Opening, stretch: Stretch) -> bool:
        """Tell an item from the date of a preface or a title page, which has nothing under it but names."""
        if opening.dateline.rest:
            return True
        if opening.heading.has_parties or opening.start.is_stamped or (self.items and not self._has_editor):
            return bool(stretch)
        return not all(one.is_title or one.signature or self._is_remark(one) for one in stretch)

    def _is_remark(self, paragraph: CuedParagraph) -> bool:
        return self._has_editor and is_bracketed(paragraph) and not paragraph.dateline.is_clear

    def _has_voice(self, stretch: Stretch) -> bool:
        return own_voice(stretch) >= _OWN_VOICE * self._voice

    def _is_writers(self, stretch: Stretch) -> bool:
        text = [paragraph for paragraph in stretch if not self._is_remark(paragraph)]
        return _words(text) >= _FEWEST_WORDS and self._has_voice(text)

    def _fill(self, item: Item, stretch: Stretch) -> None:
        """Add paragraphs to an item, but for the editor's words at their end, which lead on to the next."""
        end = self._end_of_letter(stretch) if self._has_editor else len(stretch)
        for paragraph in stretch[:end]:
            if paragraph is item.opening.dated_at:
                item.body.append(replace(paragraph, marked=item.opening.dateline.rest))
            elif self._is_remark(paragraph):
                item.notes += _as_notes([paragraph])
            else:
                item.body.append(paragraph)
                item.notes += paragraph.notes
        self.waiting = stretch[end:]

    def _end_of_letter(self, stretch: Stretch) -> int:
        """Count a letter's paragraphs, up to where it gives way to the editor's linking prose.

        Such prose follows the signature, is set apart, is indented, ends with a colon, or names the writer.
        It takes two of these signs and no "I" or "you", or else three.
        """
        is_signed = False
        for count, (above, paragraph) in enumerate(pairwise(stretch), 1):
            is_signed = is_signed or bool(above.signature)
            if is_postscript(paragraph) or paragraph.dateline or len(stretch) - count > _LINKED_WITHIN:
                continue
            rest = stretch[count:]
            if paragraph.is_set_apart and all(map(self._is_furniture, rest)):
                return count
            is_set_in = paragraph.indent > stretch[0].indent and _words([paragraph]) > _FEWEST_WORDS
            is_apart = paragraph.is_set_apart or is_bracketed(paragraph)
            leads_on = len(rest) == 1 and paragraph.marked.endswith((":", ":--", ":—"))
            names_writer = paragraph.is_long and not self._surnames.isdisjoint(re.findall(r"\w+", fold(paragraph.text)))
            signs = sum([is_signed, is_apart, is_set_in, leads_on, names_writer])
            if signs < 2 or _words(rest) < _FEWEST_WORDS:
                continue
            if (is_signed and signs > 2) or not (self._has_voice([paragraph]) or self._has_voice(rest)):
                return count
        return len(stretch)

    def _is_furniture(self, paragraph: CuedParagraph) -> bool:
        """Whether it is a title or a remark of the editor's, and no signature."""
        is_title = paragraph.is_title and not self._has_voice([paragraph])
        return (is_title or self._is_remark(paragraph)) and not paragraph.signature


def _words(stretch: Stretch) -> int:
    return sum(len(paragraph.marked.split()) for paragraph in stretch)


def _as_notes(stretch: Stretch) -> list[str]:
    """Turn each paragraph into a note, followed by its own footnotes."""
    notes = []
    for paragraph in stretch:
        text = re.sub(r"^\[|\]\.?$", "", paragraph.text) if is_bracketed(paragraph) else paragraph.text
        notes += [text, *paragraph.notes]
    return notes
