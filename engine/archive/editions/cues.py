"""The paragraphs of a book that look like headings or datelines, and the ways of setting them that the book repeats."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from engine.archive.editions.apparatus import is_bracketed, is_contents_line
from engine.archive.editions.datelines import LONGEST, NO_DATELINE, Dateline, read_dateline
from engine.archive.editions.formulas import is_salutation, signature_of
from engine.archive.editions.headings import NO_HEADING, Heading, heading_of, is_chapter, is_last_word, is_outer_matter
from engine.archive.editions.paragraphs import Paragraph
from engine.archive.formats.markup import Stamps

# A heading's dateline or greeting stands within this many paragraphs of it.
HEAD_PARAGRAPHS = 5
# A way of setting a dateline is the book's own if this share of its datelines have it.
_USUAL_SHARE = 0.15
# A way of setting a heading is the book's own if a dateline or a greeting follows this share of such paragraphs.
_CONFIRMED_SHARE = 0.4
# A preface quotes fewer dated letters than this.
_MOST_QUOTED = 5
# A paragraph of more characters than this is no line of contents.
_PROSE = 500


@dataclass
class CuedBook:
    """A book's paragraphs, and what holds of them all."""

    usual_gap: int  # the blank lines between two paragraphs of one text
    paragraphs: list["CuedParagraph"] = field(default_factory=list)
    is_stamped: bool = False  # the markup dates its entries
    is_headed: bool = False  # the editor heads each item, so a dateline without a heading mostly continues a letter

    def at(self, place: int) -> "CuedParagraph":
        """Give the paragraph at a place. Beyond either end of the book, it is a blank one."""
        if 0 <= place < len(self.paragraphs):
            return self.paragraphs[place]
        return CuedParagraph(line=-1, marked="", book=self, place=place)

    @property
    def end(self) -> "CuedParagraph":
        """The blank paragraph after the last."""
        return self.at(len(self.paragraphs))


@dataclass(eq=False, kw_only=True)
class CuedParagraph(Paragraph):
    """A paragraph at its place in a book, with what it reads as. Paragraphs sort by their places."""

    book: CuedBook = field(repr=False)
    place: int
    dateline: Dateline = NO_DATELINE
    heading: Heading = NO_HEADING
    is_stamped: bool = False  # the markup dates it
    is_usual_dateline: bool = False  # it is set as the book sets its datelines
    is_usual_heading: bool = False

    def __lt__(self, other: "CuedParagraph") -> bool:
        return self.place < other.place

    @property
    def above(self) -> "CuedParagraph":
        return self.book.at(self.place - 1)

    @property
    def below(self) -> "CuedParagraph":
        return self.book.at(self.place + 1)

    def preceding(self, count: int) -> list["CuedParagraph"]:
        """List up to `count` paragraphs above this one, in the book's order."""
        return self.book.paragraphs[max(0, self.place - count) : self.place]

    def following(self, count: int) -> list["CuedParagraph"]:
        return self.book.paragraphs[self.place + 1 : self.place + 1 + count]

    def until(self, end: "CuedParagraph") -> Iterator["CuedParagraph"]:
        """Yield this paragraph and those below it, stopping before `end`."""
        return map(self.book.at, range(self.place, end.place))

    @property
    def is_long(self) -> bool:
        """Whether it is too long to be a dateline alone."""
        return len(self.marked) > LONGEST

    @property
    def is_set_apart(self) -> bool:
        return self.gap > max(1, self.book.usual_gap) or self.is_heading

    @property
    def greets(self) -> bool:
        return is_salutation(self)

    @cached_property
    def signature(self) -> str:
        return signature_of(self)

    @cached_property
    def names_part(self) -> bool:
        """Whether it is the title of a chapter, or of something before or after the book's own text."""
        return is_chapter(self) or is_outer_matter(self)

    @cached_property
    def is_title(self) -> bool:
        """Whether it is set as a title of any kind."""
        if self.is_heading or self.names_part:
            return True
        if self.greets or len(self.marked) > 3 * LONGEST:
            return False
        return self.style != "plain" or (bool(self.heading) and self.is_set_apart and not self.heading.is_sentence)


def find_cues(paragraphs: list[Paragraph], stamps: Stamps) -> CuedBook:
    """Read each paragraph as a dateline and as a heading, and mark those that are set in the book's usual way."""
    prose = [paragraph for paragraph in paragraphs if len(paragraph.marked) > LONGEST] or paragraphs
    gaps = sorted(paragraph.gap for paragraph in prose)
    book = CuedBook(usual_gap=gaps[len(gaps) // 4])
    cued = [CuedParagraph(**vars(paragraph), book=book, place=place) for place, paragraph in enumerate(paragraphs)]
    book.paragraphs = cued
    _read_lines(book)
    _drop_numbered_lists(cued)

    stamped = sum(paragraph.line in stamps for paragraph in cued)
    book.is_stamped = stamped >= max(2, sum(paragraph.dateline.has_day for paragraph in cued) / 2)
    for paragraph in cued:
        if book.is_stamped and paragraph.line in stamps:
            _take_stamp(paragraph, stamps[paragraph.line])
        elif _is_surely_date(paragraph.dateline) and not paragraph.heading.dateline:
            paragraph.heading = NO_HEADING

    headed = _usual_headings(cued)
    for paragraph in headed:
        paragraph.is_usual_heading = True
        paragraph.dateline = NO_DATELINE
    if not book.is_stamped:
        _mark_usual_datelines(cued)
        numbers = sum(bool(paragraph.heading.number) for paragraph in headed)
        parties = sum(paragraph.heading.has_parties for paragraph in headed)
        days = sum(paragraph.dateline.has_day and paragraph.dateline.is_clear for paragraph in cued)
        book.is_headed = max(numbers, parties) >= max(2, days / 2)
    return book


def _read_lines(book: CuedBook) -> None:
    """Give each paragraph its dateline and its heading, unless it is a line of contents or outside the book's text."""
    paragraphs = book.paragraphs
    is_english = sum(" the " in paragraph.marked for paragraph in paragraphs) > len(paragraphs) / 10
    for paragraph in paragraphs:
        if not is_contents_line(paragraph):
            paragraph.dateline = read_dateline(paragraph.marked)
            paragraph.heading = heading_of(paragraph, is_english=is_english)
    for paragraph in _outer_matter(book):
        paragraph.dateline = NO_DATELINE
        paragraph.heading = NO_HEADING


def _outer_matter(book: CuedBook) -> list[CuedParagraph]:
    """List the paragraphs under titles such as "Contents" and "Preface", where a date opens nothing."""
    outside = []
    count = len(book.paragraphs)
    has_ended = False
    titles = filter(is_outer_matter, book.paragraphs)
    for title, next_title in pairwise([*titles, book.end]):
        gap = max(3, min(title.gap, 4))
        breaks = (later for later in title.below.below.until(next_title) if later.gap >= gap or later.is_heading)
        has_ended = has_ended or (is_last_word(title) and title.place > 0.8 * count)
        section = list(title.until(next_title if has_ended else next(breaks, next_title)))
        # Nothing may mark where a preface ends, and then it seems to hold entries.
        if sum(map(_opens_prose, section)) < _MOST_QUOTED and len(section) < count / 2:
            outside += section
    return outside


def _opens_prose(paragraph: CuedParagraph) -> bool:
    """Whether it names a day, and a long paragraph stands at it or just below."""
    near = [paragraph, *paragraph.following(2)]
    return bool(paragraph.dateline.day) and any(len(one.marked) > _PROSE for one in near)


def _is_surely_date(dateline: Dateline) -> bool:
    """Tell "A Paris, ce 5 mai", "2." and "Tuesday" from the headings "To Mr. Friday" and "5. To Ann"."""
    return dateline.is_day or dateline.is_bare or (dateline.is_clear and not dateline.place and not dateline.rest)


def _drop_numbered_lists(paragraphs: list[CuedParagraph]) -> None:
    """Take a plain "2." for no day, unless the book heads its months and then numbers most of its days so."""
    datelines = [paragraph.dateline for paragraph in paragraphs]
    has_months = any(one.month and not one.day and one.is_clear and not one.place for one in datelines)
    bare = [paragraph for paragraph in paragraphs if paragraph.dateline.is_bare]
    if not has_months or len(bare) <= sum(dateline.has_day for dateline in datelines) / 2:
        for paragraph in bare:
            paragraph.dateline = NO_DATELINE


def _take_stamp(paragraph: CuedParagraph, stamp: str) -> None:
    """Date a paragraph as the markup does, whatever is written in it. `stamp` is ISO, or "" for an undated entry."""
    paragraph.is_stamped = True
    paragraph.is_usual_dateline = True
    paragraph.heading = NO_HEADING
    if paragraph.dateline.is_loose or not paragraph.dateline.has_day:
        paragraph.dateline = Dateline(rest=paragraph.marked)
    if stamp:
        year, month, day = map(int, stamp.split("-"))
        paragraph.dateline = paragraph.dateline._replace(year=year, month=month, day=day, weekday=None, figures="")


def _usual_headings(paragraphs: list[CuedParagraph]) -> set[CuedParagraph]:
    """Find the headings that are set as those above datelines are. "Love to Nancy" reads as a heading, but is not."""
    candidates = (one for one in paragraphs if one.heading.number or one.heading.has_parties)
    shapes = {paragraph: _heading_shape(paragraph) for paragraph in candidates}
    confirmed = set(filter(_is_confirmed, shapes))
    uses = Counter(shapes.values())
    confirmed_uses = Counter(shapes[paragraph] for paragraph in confirmed)
    days = sum(paragraph.dateline.is_day for paragraph in paragraphs)
    fewest = max(2, max(confirmed_uses.values(), default=0) / 20, days / 30)
    usual = {
        one for one, shape in shapes.items() if confirmed_uses[shape] >= max(fewest, _CONFIRMED_SHARE * uses[shape])
    }
    if not any(one.gap > 1 or one.above.gap > 1 for one in usual & confirmed):
        return usual
    # The title of a poem within a letter may be set as a heading is, but without the space above it.
    return {one for one in usual if one.gap > 1 or one.heading.number or one in confirmed or one.above in usual}


def _heading_shape(paragraph: CuedParagraph) -> Hashable:
    """Describe how a heading is set. Two that are set alike have equal shapes."""
    heading = paragraph.heading
    is_spaced = paragraph.gap > 1
    if heading.number and (is_spaced or paragraph.is_heading):
        return "set apart", heading.number[0].isdecimal()
    says = (bool(heading.number), heading.has_parties, heading.is_sentence)
    return says, paragraph.style, is_spaced, paragraph.is_heading


def _is_confirmed(paragraph: CuedParagraph) -> bool:
    """Whether a dateline or a greeting goes with a heading."""
    heading = paragraph.heading
    if heading.dateline:
        return True
    is_plain = paragraph.style == "plain" and not heading.number
    for later in paragraph.following(HEAD_PARAGRAPHS - 1):
        if (later.heading.number and heading.number) or (later.heading.has_parties and heading.has_parties):
            return False
        if later.greets or later.heading.dateline:
            return True
        if later.dateline:
            return not is_plain or not later.dateline.rest
        if later.is_long and not is_bracketed(later):
            break
    # It may be dated at its foot, as the letter above it is.
    return not is_plain and any(above.dateline.year and not above.dateline.rest for above in paragraph.preceding(3))


def _mark_usual_datelines(paragraphs: list[CuedParagraph]) -> None:
    dated = [paragraph for paragraph in paragraphs if paragraph.dateline]
    sure = [one for one in dated if one.dateline.has_day and one.dateline.is_clear and not one.dateline.is_period]
    uses = Counter(map(_dateline_shape, sure))
    for paragraph in dated:
        paragraph.is_usual_dateline = uses[_dateline_shape(paragraph)] >= _USUAL_SHARE * len(sure)


def _dateline_shape(paragraph: CuedParagraph) -> Hashable:
    dateline = paragraph.dateline
    is_emphasised = "_" in paragraph.marked[: len(dateline.written) + 2]
    return is_emphasised if dateline.rest else "alone", dateline.is_quoted, paragraph.indent > 0
