"""The paragraphs of a book that look like headings or datelines, and the ways of setting them that the book repeats."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from engine.archive.editions.apparatus import is_bracketed, is_contents_line
from engine.archive.editions.datelines import LONGEST, Dateline, dateline_of
from engine.archive.editions.formulas import is_salutation
from engine.archive.editions.headings import Heading, heading_of, is_chapter, is_last_word, is_outer_matter
from engine.archive.editions.paragraphs import Paragraph
from engine.archive.formats.markup import Stamps

# A heading's dateline or greeting stands within this many paragraphs of it.
HEAD_PARAGRAPHS = 5
# A way of setting a dateline is the book's own if this share of its datelines have it.
_USUAL_SHARE = 0.15
# A way of setting a heading is the book's own if a dateline or a greeting follows this share of such paragraphs.
_CONFIRMED_SHARE = 0.4
# A preface quotes fewer dated letters than this. Their paragraphs are longer than any line of contents.
_MOST_QUOTED, _PROSE = 5, 500


@dataclass(frozen=True)
class Cues:
    """Keys are places in `paragraphs`."""

    paragraphs: list[Paragraph]
    datelines: dict[int, Dateline]
    headings: dict[int, Heading]
    usual_datelines: set[int]  # set as the book sets them
    usual_headings: set[int]
    stamped: set[int]  # dated by the markup
    usual_gap: int  # between two paragraphs of one text

    @cached_property
    def is_headed(self) -> bool:
        """Whether the editor heads each item. A dateline without a heading then continues a letter, as a rule."""
        numbers = sum(bool(self.headings[place].number) for place in self.usual_headings)
        parties = sum(self.headings[place].has_parties for place in self.usual_headings)
        days = sum(
            bool(dateline.day or dateline.figures) and not dateline.is_loose for dateline in self.datelines.values()
        )
        return not self.stamped and max(numbers, parties) >= max(2, days / 2)

    def is_set_apart(self, place: int) -> bool:
        return self.paragraphs[place].gap > max(1, self.usual_gap) or self.paragraphs[place].is_heading

    def is_title(self, place: int) -> bool:
        paragraph = self.paragraphs[place]
        if paragraph.is_heading or is_chapter(paragraph) or is_outer_matter(paragraph):
            return True
        if is_salutation(paragraph) or len(paragraph.marked) > 3 * LONGEST:
            return False
        return paragraph.style != "plain" or (
            place in self.headings and self.is_set_apart(place) and not self.headings[place].is_sentence
        )

    def greets(self, place: int) -> bool:
        return place < len(self.paragraphs) and is_salutation(self.paragraphs[place])


def find_cues(paragraphs: list[Paragraph], stamps: Stamps) -> Cues:
    places = [place for place, paragraph in enumerate(paragraphs) if not is_contents_line(paragraph)]
    datelines = {place: dateline for place in places if (dateline := dateline_of(paragraphs[place]))}
    outside = _outer_matter(paragraphs, datelines)
    datelines = _without_numbered_lists({place: datelines[place] for place in datelines if place not in outside})
    inside = (place for place in places if place not in outside)
    is_english = sum(" the " in paragraph.marked for paragraph in paragraphs) > len(paragraphs) / 10
    headings = {place: heading for place in inside if (heading := heading_of(paragraphs[place], is_english=is_english))}
    stamped = {place for place, paragraph in enumerate(paragraphs) if paragraph.line in stamps}
    if len(stamped) < max(2, sum(bool(dateline.day or dateline.figures) for dateline in datelines.values()) / 2):
        stamped = set()
    for place in stamped:
        datelines[place] = _with_stamp(paragraphs[place], datelines.get(place), stamps[paragraphs[place].line])
    # "A Paris, ce 5 mai" and "2." are no headings, and neither is "Tuesday".
    headings = {
        place: heading
        for place, heading in headings.items()
        if place not in stamped and (place not in datelines or heading.dateline or _is_no_date(datelines[place]))
    }
    prose = [paragraph for paragraph in paragraphs if len(paragraph.marked) > LONGEST] or paragraphs
    usual_gap = sorted(paragraph.gap for paragraph in prose)[len(prose) // 4]
    usual_headings = _usual_headings(paragraphs, headings, datelines)
    datelines = {place: dateline for place, dateline in datelines.items() if place not in usual_headings}
    usual_datelines = stamped or _usual_datelines(paragraphs, datelines)
    return Cues(
        paragraphs, dict(sorted(datelines.items())), headings, usual_datelines, usual_headings, stamped, usual_gap
    )


def _outer_matter(paragraphs: list[Paragraph], datelines: dict[int, Dateline]) -> set[int]:
    """The places under titles such as "Contents" and "Preface", where a date opens nothing."""
    places: set[int] = set()
    count, has_ended = len(paragraphs), False
    titles = [place for place in range(count) if is_outer_matter(paragraphs[place])]
    for start, next_title in pairwise([*titles, count]):
        gap = max(3, min(paragraphs[start].gap, 4))
        later = range(start + 2, next_title)
        end = next(
            (place for place in later if paragraphs[place].gap >= gap or paragraphs[place].is_heading), next_title
        )
        has_ended = has_ended or (is_last_word(paragraphs[start]) and start > 0.8 * count)
        section = range(start, next_title if has_ended else end)
        # Nothing may mark where a preface ends, and then it seems to hold entries.
        dated = (place for place in section if place in datelines and datelines[place].day)
        entries = sum(any(len(p.marked) > _PROSE for p in paragraphs[place : place + 3]) for place in dated)
        if entries < _MOST_QUOTED and len(section) < count / 2:
            places.update(section)
    return places


def _is_no_date(dateline: Dateline) -> bool:
    """As in "To Mr. Friday", or "5. To Ann"."""
    return not dateline.is_day and not dateline.is_bare and bool(dateline.is_loose or dateline.place or dateline.rest)


def _without_numbered_lists(datelines: dict[int, Dateline]) -> dict[int, Dateline]:
    """A plain "2." is a day only in a book that heads its months and then numbers most of its days so."""
    bare = sum(dateline.is_bare for dateline in datelines.values())
    months = sum(bool(d.month and not d.day and not d.is_loose and not d.place) for d in datelines.values())
    days = sum(bool(dateline.day or dateline.figures) for dateline in datelines.values())
    if months and bare > days - bare:
        return datelines
    return {place: dateline for place, dateline in datelines.items() if not dateline.is_bare}


def _with_stamp(paragraph: Paragraph, dateline: Dateline | None, stamp: str) -> Dateline:
    """The markup's date comes before the written one."""
    if dateline is None or dateline.is_loose or not (dateline.day or dateline.figures):
        dateline = Dateline("", rest=paragraph.marked)
    if not stamp:
        return dateline
    year, month, day = map(int, stamp.split("-"))
    return dateline._replace(year=year, month=month, day=day, weekday=None, figures="")


def _usual_headings(
    paragraphs: list[Paragraph], headings: dict[int, Heading], datelines: dict[int, Dateline]
) -> set[int]:
    """A line such as "Love to Nancy" reads as a heading too, but is not set as those above datelines are."""

    def is_confirmed(start: int) -> bool:
        heading = headings[start]
        is_plain = paragraphs[start].style == "plain" and not heading.number
        if heading.dateline:
            return True
        for place in range(start + 1, min(start + HEAD_PARAGRAPHS, len(paragraphs))):
            other = headings.get(place)
            if other and ((other.number and heading.number) or (other.has_parties and heading.has_parties)):
                return False
            if is_salutation(paragraphs[place]) or (other and other.dateline):
                return True
            if place in datelines:
                return not is_plain or not datelines[place].rest
            if len(paragraphs[place].marked) > LONGEST and not is_bracketed(paragraphs[place]):
                break
        # It may be dated at its foot, as the letter above it is.
        above = (datelines.get(place) for place in range(start - 3, start))
        return not is_plain and any(dateline and dateline.year and not dateline.rest for dateline in above)

    def shape(heading: Heading, paragraph: Paragraph) -> Hashable:
        if heading.number and (paragraph.gap > 1 or paragraph.is_heading):
            return "set apart", heading.number[0].isdecimal()
        return (
            bool(heading.number),
            heading.has_parties,
            heading.is_sentence,
            paragraph.style,
            paragraph.gap > 1,
            paragraph.is_heading,
        )

    shapes = {
        place: shape(heading, paragraphs[place])
        for place, heading in headings.items()
        if heading.number or heading.has_parties
    }
    all_such = Counter(shapes.values())
    confirmed = Counter(shape for place, shape in shapes.items() if is_confirmed(place))
    fewest = max(2, max(confirmed.values(), default=0) / 20, sum(d.is_day for d in datelines.values()) / 30)
    usual = {shape for shape, count in confirmed.items() if count >= max(fewest, _CONFIRMED_SHARE * all_such[shape])}
    found = {place for place, shape in shapes.items() if shape in usual}
    # The title of a poem within a letter may be set as a heading is, but without the space above it.
    is_spaced = any(
        paragraphs[place].gap > 1 or paragraphs[place - 1].gap > 1 for place in found if is_confirmed(place)
    )
    return {
        place
        for place in found
        if not is_spaced
        or headings[place].number
        or is_confirmed(place)
        or paragraphs[place].gap > 1
        or place - 1 in found
    }


def _usual_datelines(paragraphs: list[Paragraph], datelines: dict[int, Dateline]) -> set[int]:
    def shape(place: int) -> Hashable:
        paragraph, dateline = paragraphs[place], datelines[place]
        if not dateline.rest:
            return "alone", dateline.is_quoted, paragraph.indent > 0
        is_emphasised = "_" in paragraph.marked[: len(dateline.written) + 2]
        return is_emphasised, dateline.is_quoted, paragraph.indent > 0

    sure = [place for place, d in datelines.items() if (d.day or d.figures) and not d.is_loose and not d.is_period]
    counts = Counter(map(shape, sure))
    return {place for place in datelines if counts[shape(place)] >= _USUAL_SHARE * len(sure)}
