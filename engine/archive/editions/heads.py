"""The head of one item: its heading and its dateline, and the editor's words among them."""

from dataclasses import dataclass, field

from engine.archive.editions.apparatus import is_bracketed
from engine.archive.editions.cues import HEAD_PARAGRAPHS, Cues
from engine.archive.editions.datelines import LONGEST, Dateline
from engine.archive.editions.dating import Role
from engine.archive.editions.formulas import own_voice
from engine.archive.editions.headings import Heading, is_chapter, is_outer_matter


@dataclass
class Opening:
    """Places are those of the book's paragraphs."""

    start: int
    role: Role
    heading: Heading = field(default_factory=lambda: Heading(""))
    dateline: Dateline | None = None
    dated_at: int | None = None  # the dateline's place, unless it shares a line with the heading
    head: set[int] = field(default_factory=set)  # the places of its heading and its datelines
    head_notes: list[int] = field(default_factory=list)  # those of the editor's other words among them
    is_dated_below: bool = False


def top_of_head(cues: Cues, place: int, floor: int) -> int:
    """Go up over the titles that stand above a heading or a dateline, as far as the space that sets them apart."""
    top = place
    while top > max(floor, place - HEAD_PARAGRAPHS) and not cues.is_set_apart(top) and _may_head(cues, top - 1):
        top -= 1
    if cues.is_set_apart(top):
        # The space below a heading may be wide too.
        is_wider = top > floor and cues.paragraphs[top - 1].gap > cues.paragraphs[top].gap
        has_heading = top - 1 in cues.headings and (is_wider or cues.paragraphs[top - 1].is_heading)
        return top - 1 if top > floor and has_heading and _may_head(cues, top - 1) else top
    return place - 1 if has_title_above(cues, place, floor) or _has_place_above(cues, place, floor) else place


def has_title_above(cues: Cues, place: int, floor: int) -> bool:
    above = cues.headings.get(place - 1)
    return place > floor and bool(above and above.has_parties and cues.is_title(place - 1))


def _may_head(cues: Cues, place: int) -> bool:
    paragraph = cues.paragraphs[place]
    if is_chapter(paragraph) or is_outer_matter(paragraph) or place in cues.datelines:
        return False
    is_name = place in cues.headings and not cues.paragraphs[place + 1].gap
    return cues.is_title(place) or (is_name and cues.usual_gap > 0) or is_bracketed(paragraph)


def _has_place_above(cues: Cues, place: int, floor: int) -> bool:
    """An address on the line above its date, in a book that parts its paragraphs by blank lines."""
    above, own = cues.paragraphs[place - 1], cues.paragraphs[place]
    is_alone = place in cues.datelines and not cues.datelines[place].rest
    return place > floor and is_alone and above.gap > 0 and own.gap == 0 and place - 1 in cues.headings


def read_head(cues: Cues, first: int, top: int, role: Role, last: int | None = None) -> Opening:
    """Gather a heading, a dateline and the editor's words among them. `last` is a dateline that is known to be its."""
    opening = Opening(top, role, head_notes=list(range(top, first)))
    pending: list[int] = []
    for place in range(first, len(cues.paragraphs)):
        heading, dateline = cues.headings.get(place), cues.datelines.get(place)
        is_beyond = last is not None and place > last
        if dateline and last is None and not dateline.is_day and _has_day_below(cues, place):
            dateline = dateline._replace(written=cues.paragraphs[place].text, rest="")
        if heading and not is_beyond and not opening.dateline and _adds_to(opening.heading, heading, cues, place):
            opening.heading = _merged(opening.heading, heading)
            opening.dateline = heading.dateline
        elif _is_next_heading(cues, place) or len(pending) >= HEAD_PARAGRAPHS - 2 + (last or first) - first:
            break
        elif dateline and _adds_date(opening, dateline, cues, place, is_beyond):
            _take_dateline(opening, dateline, place)
        elif is_beyond or not _may_be_in_head(cues, place, opening):
            break
        else:
            pending.append(place)
            continue
        opening.head.add(place)
        opening.head_notes += (passed for passed in pending if not cues.greets(passed))
        pending = []
        if opening.dateline and opening.dateline.rest:
            break
    # A summary or a remark between the head and the text is the editor's.
    for place in pending:
        if cues.greets(place) or not (is_bracketed(cues.paragraphs[place]) or _is_summary(cues, place)):
            break
        opening.head_notes.append(place)
    opening.head.add(first)
    return opening


def _is_next_heading(cues: Cues, place: int) -> bool:
    """A heading's second line may read as a heading too."""
    return place in cues.usual_headings and (cues.paragraphs[place].gap > 0 or not cues.usual_gap)


def _has_day_below(cues: Cues, place: int) -> bool:
    below = cues.datelines.get(place + 1)
    return bool(below and below.is_day and not below.rest and len(cues.paragraphs[place].marked) < LONGEST)


def _is_summary(cues: Cues, place: int) -> bool:
    text = cues.paragraphs[place].marked
    is_greeting = text.rstrip("_~").endswith((",", "!", ":"))
    is_writers = is_greeting or place in cues.datelines or own_voice([cues.paragraphs[place]])
    return cues.paragraphs[place].style != "plain" and not is_writers


def _may_be_in_head(cues: Cues, place: int, opening: Opening) -> bool:
    paragraph = cues.paragraphs[place]
    if is_bracketed(paragraph) or cues.is_title(place):
        return not is_chapter(paragraph) and not is_outer_matter(paragraph)
    return len(paragraph.marked) <= LONGEST and not (opening.dateline and opening.dateline.is_day)


def _adds_to(head: Heading, heading: Heading, cues: Cues, place: int) -> bool:
    if not head.written:
        return place in cues.usual_headings or cues.is_title(place)
    return heading.has_parties and not head.has_parties and not heading.number and not cues.greets(place)


def _merged(head: Heading, heading: Heading) -> Heading:
    written = f"{head.written} {heading.written}".strip()
    return heading._replace(
        written=written, number=head.number or heading.number, remarks=head.remarks + heading.remarks
    )


def _adds_date(opening: Opening, dateline: Dateline, cues: Cues, place: int, is_beyond: bool) -> bool:
    known = opening.dateline
    if known is None:
        is_full = dateline.is_day and bool(dateline.year)
        return not dateline.is_loose or is_full or not (dateline.rest or cues.greets(place))
    if place in cues.stamped or (dateline.is_loose and dateline.rest):
        return False
    if is_beyond and cues.paragraphs[place].gap > 0 and not known.is_day:
        return False
    # The editor's date may stand above the writer's own, or below a weekday.
    is_fuller = not known.is_day and (dateline.is_day or not dateline.rest) and not (is_beyond and dateline.rest)
    return dateline.day == known.day > 0 or (is_fuller and not (is_beyond and known.day))


def _take_dateline(opening: Opening, dateline: Dateline, place: int) -> None:
    known = opening.dateline
    if known:
        fuller = dateline if (dateline.is_day, bool(dateline.year)) > (known.is_day, bool(known.year)) else known
        written, named = f"{known.written} {dateline.written}", known.place or dateline.place
        dateline = fuller._replace(written=written, rest=dateline.rest, place=named, year=fuller.year or known.year)
    opening.dateline, opening.dated_at = dateline, place
