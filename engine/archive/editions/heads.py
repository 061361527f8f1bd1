"""The head of one item: its heading and its dateline, and the editor's words among them."""

from dataclasses import dataclass, field
from itertools import takewhile

from engine.archive.editions.apparatus import is_bracketed
from engine.archive.editions.cues import HEAD_PARAGRAPHS, CuedParagraph
from engine.archive.editions.datelines import NO_DATELINE, Dateline
from engine.archive.editions.dating import Role
from engine.archive.editions.formulas import own_voice
from engine.archive.editions.headings import NO_HEADING, Heading


@dataclass
class Opening:
    """Where an item may begin, and what its head says."""

    start: CuedParagraph
    role: Role
    heading: Heading = NO_HEADING
    dateline: Dateline = NO_DATELINE
    dated_at: CuedParagraph | None = None  # the dateline's paragraph, unless it shares one with the heading
    head: set[CuedParagraph] = field(default_factory=set)  # its heading and its datelines
    head_notes: list[CuedParagraph] = field(default_factory=list)  # the editor's other words among them
    is_dated_below: bool = False

    @property
    def after_head(self) -> CuedParagraph:
        return max(self.head).below


def with_ends(openings: list[Opening]) -> list[tuple[Opening, CuedParagraph]]:
    """Pair each opening with the start of the next, and the last with the end of the book."""
    ends = [*(opening.start for opening in openings[1:]), openings[0].start.book.end]
    return list(zip(openings, ends, strict=True))


def top_of_head(paragraph: CuedParagraph, limit: CuedParagraph) -> CuedParagraph:
    """Go up over the titles above a heading or a dateline, to the space that sets them apart or to `limit`."""
    top = paragraph
    for above in reversed(paragraph.preceding(HEAD_PARAGRAPHS)):
        if above < limit or top.is_set_apart or not _may_head(above):
            break
        top = above
    if top.is_set_apart:
        above = top.above
        # The space below a heading may be wide too.
        is_heading = above.heading and (above.gap > top.gap or above.is_heading)
        return above if top > limit and is_heading and _may_head(above) else top
    if has_title_above(paragraph, limit) or (paragraph > limit and _has_address_above(paragraph)):
        return paragraph.above
    return paragraph


def has_title_above(paragraph: CuedParagraph, limit: CuedParagraph) -> bool:
    """Whether a title that names a sender or a recipient stands straight above, and not above `limit`."""
    return paragraph > limit and paragraph.above.heading.has_parties and paragraph.above.is_title


def _may_head(paragraph: CuedParagraph) -> bool:
    if paragraph.names_part or paragraph.dateline:
        return False
    is_name = bool(paragraph.heading) and not paragraph.below.gap and paragraph.book.usual_gap > 0
    return paragraph.is_title or is_name or is_bracketed(paragraph)


def _has_address_above(paragraph: CuedParagraph) -> bool:
    """Whether a name stands on the line above a date, in a book that parts its paragraphs by blank lines."""
    is_alone = paragraph.dateline and not paragraph.dateline.rest
    return bool(is_alone and not paragraph.gap and paragraph.above.gap and paragraph.above.heading)


def read_head(first: CuedParagraph, top: CuedParagraph, role: Role, last: CuedParagraph | None = None) -> Opening:
    """Gather a heading, a dateline and the editor's words among them, from `first` on.

    What stands between `top` and `first` is the editor's. `last` is a dateline that is known to be in this head.
    """
    opening = Opening(top, role, head={first}, head_notes=list(top.until(first)))
    pending: list[CuedParagraph] = []  # these are in the head only if more of it follows
    most_pending = HEAD_PARAGRAPHS - 2 + (last or first).place - first.place
    for paragraph in first.until(first.book.end):
        dateline = paragraph.dateline
        is_beyond = last is not None and paragraph > last
        if dateline and last is None and not dateline.is_day and _has_day_below(paragraph):
            dateline = dateline._replace(written=paragraph.text, rest="")
        if not is_beyond and _adds_heading(opening, paragraph):
            _take_heading(opening, paragraph.heading)
        elif _is_next_heading(paragraph) or len(pending) >= most_pending:
            break
        elif dateline and _adds_date(opening.dateline, dateline, paragraph, is_beyond):
            _take_dateline(opening, dateline, paragraph)
        elif is_beyond or not _may_be_in_head(paragraph, opening):
            break
        else:
            pending.append(paragraph)
            continue
        opening.head.add(paragraph)
        opening.head_notes += (passed for passed in pending if not passed.greets)
        pending = []
        if opening.dateline.rest:
            break
    opening.head_notes += takewhile(_is_head_note, pending)
    return opening


def _is_next_heading(paragraph: CuedParagraph) -> bool:
    """Tell the next item's heading from this one's second line, which may read as a heading too."""
    return paragraph.is_usual_heading and (paragraph.gap > 0 or not paragraph.book.usual_gap)


def _has_day_below(paragraph: CuedParagraph) -> bool:
    below = paragraph.below.dateline
    return below.is_day and not below.rest and not paragraph.is_long


def _is_head_note(paragraph: CuedParagraph) -> bool:
    """Whether a paragraph between the head and the text is the editor's remark or summary."""
    is_greeting = paragraph.marked.rstrip("_~").endswith((",", "!", ":"))
    is_writers = is_greeting or paragraph.dateline or own_voice([paragraph])
    is_summary = paragraph.style != "plain" and not is_writers
    return not paragraph.greets and (is_bracketed(paragraph) or is_summary)


def _may_be_in_head(paragraph: CuedParagraph, opening: Opening) -> bool:
    if is_bracketed(paragraph) or paragraph.is_title:
        return not paragraph.names_part
    return not paragraph.is_long and not opening.dateline.is_day


def _adds_heading(opening: Opening, paragraph: CuedParagraph) -> bool:
    """Whether it is the first heading, or names the parties under one that has only a number."""
    heading = paragraph.heading
    if not heading or opening.dateline:
        return False
    if not opening.heading:
        return paragraph.is_usual_heading or paragraph.is_title
    return heading.has_parties and not opening.heading.has_parties and not heading.number and not paragraph.greets


def _take_heading(opening: Opening, heading: Heading) -> None:
    known = opening.heading
    opening.heading = heading._replace(
        written=f"{known.written} {heading.written}".strip(),
        number=known.number or heading.number,
        remarks=known.remarks + heading.remarks,
    )
    opening.dateline = heading.dateline


def _adds_date(known: Dateline, dateline: Dateline, paragraph: CuedParagraph, is_beyond: bool) -> bool:
    """Whether a dateline is the head's first, or says more of the same date than the `known` one."""
    if not known:
        return dateline.is_clear or dateline.is_full or not (dateline.rest or paragraph.greets)
    if paragraph.is_stamped or (dateline.is_loose and dateline.rest):
        return False
    if is_beyond and paragraph.gap > 0 and not known.is_day:
        return False
    # The editor's date may stand above the writer's own, or below a weekday.
    is_fuller = not known.is_day and (dateline.is_day or not dateline.rest)
    is_next_entry = is_beyond and (dateline.rest or known.day)
    return dateline.day == known.day > 0 or (is_fuller and not is_next_entry)


def _take_dateline(opening: Opening, dateline: Dateline, paragraph: CuedParagraph) -> None:
    if known := opening.dateline:
        fuller = max(known, dateline, key=lambda one: (one.is_day, bool(one.year)))
        dateline = fuller._replace(
            written=f"{known.written} {dateline.written}",
            rest=dateline.rest,
            place=known.place or dateline.place,
            year=fuller.year or known.year,
        )
    opening.dateline = dateline
    opening.dated_at = paragraph
