"""Cut a book into its items, and part each writer's text from the editor's."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from engine.archive.dates.names import fold
from engine.archive.editions.apparatus import is_bracketed
from engine.archive.editions.chronology import Verdict
from engine.archive.editions.cues import Cues
from engine.archive.editions.datelines import LONGEST
from engine.archive.editions.formulas import is_postscript, own_voice, signature_of
from engine.archive.editions.headings import is_chapter, is_outer_matter
from engine.archive.editions.heads import Opening
from engine.archive.editions.paragraphs import Paragraph

# A stretch is the writer's if it says "I" and "you" at least this share as often as the items do.
_OWN_VOICE = 0.4
# A stretch that is shorter than this shows no voice.
_FEWEST_WORDS = 25
# A signature stands within this many paragraphs of its letter's end, and the editor's prose after it within this many.
_SIGNED_WITHIN, _LINKED_WITHIN = 8, 50
# A document with neither headings nor notes has an editor only if this many words come before its first item.
_FRONT_WORDS = 50
_NO_DATE = "It has no date that could be read. It may belong to the one before, or be the editor's."


@dataclass
class Item:
    opening: Opening
    verdict: Verdict
    body: list[Paragraph] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """A paragraph that a footnote cut in two is whole again."""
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
        return next(filter(None, map(signature_of, last)), "")


@dataclass(frozen=True)
class Book:
    items: list[Item]
    front: list[Paragraph]
    back: list[Paragraph]


def cut_into_items(cues: Cues, items: list[Item], running_heads: set[int], surnames: list[str]) -> Book:
    """Fill items with their text. `running_heads` only repeat a month or a year, and `surnames` are the writers'."""
    if not items:
        return Book([], cues.paragraphs, [])
    cutter = _Cutter(cues, [item.opening for item in items], running_heads, surnames)
    for item, (own, *others) in zip(items, cutter.sections, strict=True):
        cutter.add_item(item, own)
        cutter.add_sections(others)
    front = cues.paragraphs[: cutter.items[0].opening.start] if cutter.items else []
    return Book(cutter.items, front, cutter.paragraphs_at(cutter.waiting))


class _Cutter:
    """Goes through a book in order. Its lists of numbers are places of paragraphs."""

    def __init__(self, cues: Cues, openings: list[Opening], running_heads: set[int], surnames: list[str]) -> None:
        self.items: list[Item] = []
        self.waiting: list[int] = []  # the editor's words since the last item
        self._cues = cues
        self._surnames = set(surnames)
        self._has_days = any(opening.role == "item" for opening in openings)
        # In a diary that nobody has edited, titles and brackets are the diarist's own.
        has_notes = any(paragraph.notes for paragraph in cues.paragraphs)
        self._has_editor = cues.is_headed or has_notes or self._words(list(range(openings[0].start))) > _FRONT_WORDS
        ends = [*(opening.start for opening in openings[1:]), len(cues.paragraphs)]
        self.sections = [self._sections(*pair, running_heads) for pair in zip(openings, ends, strict=True)]
        self._voice = own_voice(self.paragraphs_at([place for own, *_ in self.sections for place in own]))

    def paragraphs_at(self, places: list[int]) -> list[Paragraph]:
        return [self._cues.paragraphs[place] for place in places]

    def add_item(self, item: Item, places: list[int]) -> None:
        opening, dateline = item.opening, item.opening.dateline
        if dateline and dateline.is_day and not places and opening.dated_at is not None and not self._has_editor:
            # In "5 March, Rain", what looked like a place is all that the entry says.
            said = self._cues.paragraphs[opening.dated_at].text.rstrip(".")
            if dateline.place and said.endswith(dateline.place):
                opening.dateline, places = dateline._replace(rest=dateline.place, place=""), [opening.dated_at]
        # Under the title of a month there may be the writer's undated words, or the editor's summary.
        is_summary = opening.role == "title" and self._has_days and self._has_editor and not self._is_writers(places)
        if is_summary or not self._has_text(opening, places):
            is_date_alone = dateline and not dateline.is_loose and not opening.heading.written
            self.waiting += sorted({*opening.head_notes, *places, *(() if is_date_alone else opening.head)})
            return
        item.notes = self._as_notes((self.waiting if self.items else []) + opening.head_notes)
        item.notes += (note for paragraph in self.paragraphs_at(sorted(opening.head)) for note in paragraph.notes)
        item.notes += opening.heading.remarks
        self.items.append(item)
        self._fill(item, places)

    def add_sections(self, sections: list[list[int]]) -> None:
        """Add what stands under titles, between an item's own text and the next item."""
        is_outside = False
        for section in sections:
            title = self._cues.paragraphs[section[0]]
            text = [place for place in section if not self._cues.is_title(place)]
            is_outside = is_outside or is_outer_matter(title)
            # A diarist may put a title within an entry, such as "Evening".
            may_go_on = self.items and not (is_outside or self.waiting or self._cues.is_headed or is_chapter(title))
            if may_go_on and own_voice(self.paragraphs_at(text)) and text[0] == section[1]:
                self._fill(self.items[-1], section)
            elif is_outside or not self.items or not self._is_writers(text):
                self.waiting += section
            else:
                self.waiting += section[: section.index(text[0])]
                self.add_item(
                    Item(Opening(text[0], "item"), Verdict(doubt=_NO_DATE)), section[section.index(text[0]) :]
                )

    def _sections(self, opening: Opening, end: int, running_heads: set[int]) -> list[list[int]]:
        """The places from one opening to the next, cut at each title that begins a new part of the book."""
        cues = self._cues
        sections: list[list[int]] = [[]]
        has_text = False
        head = {*opening.head, *opening.head_notes}
        for place in range(opening.start, end):
            if place == opening.dated_at and opening.dateline and opening.dateline.rest:
                sections[0].append(place)
                has_text = True
            elif place not in head and place not in running_heads:
                if self._begins_part(place, has_text):
                    sections.append([])
                    has_text = False
                sections[-1].append(place)
                has_text = has_text or not cues.is_title(place)
        return sections

    def _begins_part(self, place: int, follows_text: bool) -> bool:
        cues, paragraph = self._cues, self._cues.paragraphs[place]
        if is_chapter(paragraph) or is_outer_matter(paragraph):
            return cues.is_set_apart(place) or paragraph.style != "plain" or (self._has_editor and not cues.usual_gap)
        is_apart = paragraph.is_heading or paragraph.gap > max(2, cues.usual_gap + 1)
        return self._has_editor and follows_text and is_apart and cues.is_title(place)

    def _has_text(self, opening: Opening, places: list[int]) -> bool:
        """The date of a preface or a title page has nothing under it but names."""
        if opening.dateline and opening.dateline.rest:
            return True
        if opening.heading.has_parties or opening.start in self._cues.stamped:
            return bool(places)
        text = [place for place in places if not self._is_remark(place)]
        if self.items and not self._has_editor:
            return bool(text)
        return not all(self._cues.is_title(place) or signature_of(self._cues.paragraphs[place]) for place in text)

    def _is_remark(self, place: int) -> bool:
        is_dated = place in self._cues.datelines and not self._cues.datelines[place].is_loose
        return self._has_editor and is_bracketed(self._cues.paragraphs[place]) and not is_dated

    def _words(self, places: list[int]) -> int:
        return sum(len(paragraph.marked.split()) for paragraph in self.paragraphs_at(places))

    def _has_voice(self, places: list[int]) -> bool:
        return own_voice(self.paragraphs_at(places)) >= _OWN_VOICE * self._voice

    def _is_writers(self, places: list[int]) -> bool:
        text = [place for place in places if not self._is_remark(place)]
        return self._words(text) >= _FEWEST_WORDS and self._has_voice(text)

    def _fill(self, item: Item, places: list[int]) -> None:
        """Add paragraphs to an item, but for the editor's words at their end, which lead on to the next."""
        end = self._end_of_letter(places) if self._has_editor else len(places)
        dateline = item.opening.dateline
        for place in places[:end]:
            paragraph = self._cues.paragraphs[place]
            if dateline and place == item.opening.dated_at:
                item.body.append(replace(paragraph, marked=dateline.rest))
            elif self._is_remark(place):
                item.notes += self._as_notes([place])
            else:
                item.body.append(paragraph)
                item.notes += paragraph.notes
        self.waiting = places[end:]

    def _end_of_letter(self, places: list[int]) -> int:
        """Where a letter gives way to the editor's linking prose.

        Such prose follows the signature, is set apart, is indented, ends with a colon, or names the writer.
        It takes two of these signs and no "I" or "you", or else three.
        """
        cues, is_signed = self._cues, False
        for count, (above, place) in enumerate(pairwise(places), 1):
            paragraph = cues.paragraphs[place]
            is_signed = is_signed or bool(signature_of(cues.paragraphs[above]))
            if is_postscript(paragraph) or place in cues.datelines or len(places) - count > _LINKED_WITHIN:
                continue
            rest = places[count:]
            if cues.is_set_apart(place) and all(map(self._is_furniture, rest)):
                return count
            is_set_in = paragraph.indent > cues.paragraphs[places[0]].indent and self._words([place]) > _FEWEST_WORDS
            is_apart = cues.is_set_apart(place) or is_bracketed(paragraph)
            leads_on = len(rest) == 1 and paragraph.marked.endswith((":", ":--", ":—"))
            signs = sum([is_signed, is_apart, is_set_in, leads_on, self._names_writer(paragraph)])
            if signs < 2 or self._words(rest) < _FEWEST_WORDS:
                continue
            if (is_signed and signs > 2) or not (self._has_voice([place]) or self._has_voice(rest)):
                return count
        return len(places)

    def _names_writer(self, paragraph: Paragraph) -> bool:
        return len(paragraph.marked) > LONGEST and not self._surnames.isdisjoint(
            re.findall(r"\w+", fold(paragraph.text))
        )

    def _is_furniture(self, place: int) -> bool:
        is_title = self._cues.is_title(place) and not self._has_voice([place])
        return (is_title or self._is_remark(place)) and not signature_of(self._cues.paragraphs[place])

    def _as_notes(self, places: list[int]) -> list[str]:
        notes = []
        for paragraph in self.paragraphs_at(places):
            text = re.sub(r"^\[|\]\.?$", "", paragraph.text) if is_bracketed(paragraph) else paragraph.text
            notes += [text, *paragraph.notes]
        return notes
