"""Find where a book's letters or entries may open, and the titles that date its parts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median

from engine.archive.editions.apparatus import is_bracketed
from engine.archive.editions.cues import HEAD_PARAGRAPHS, Cues
from engine.archive.editions.datelines import LONGEST, Dateline
from engine.archive.editions.dating import Role
from engine.archive.editions.formulas import own_voice, signature_of
from engine.archive.editions.headings import Heading, is_chapter, is_outer_matter

_FOOT_PARAGRAPHS = 5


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


def find_openings(cues: Cues) -> list[Opening]:
    if cues.is_headed:
        return _with_dates_from_below(cues, list(_headed_openings(cues)))
    if _is_dated_below(cues):
        return list(_openings_dated_below(cues))
    return list(_dated_openings(cues))


def _headed_openings(cues: Cues) -> Iterator[Opening]:
    firsts = [place for place in cues.usual_headings if place - 1 not in cues.usual_headings]
    item_gap = median(cues.paragraphs[place].gap for place in firsts)
    first_heading = min(firsts)
    done, is_between, is_dated_above = 0, True, False
    for place, paragraph in enumerate(cues.paragraphs):
        dateline = cues.datelines.get(place)
        if place < done:
            continue
        if place in cues.usual_headings:
            opening = _read_head(cues, place, _top_of_head(cues, place, done), "item")
        elif dateline and _is_title_of_period(cues, place) and not _has_title_above(cues, place, done):
            yield Opening(place, "title", dateline=dateline, dated_at=place, head={place})
            continue
        elif (
            dateline and (dateline.is_day or dateline.year) and (not dateline.rest or paragraph.gap >= max(3, item_gap))
        ):
            top = _top_of_head(cues, place, done)
            is_spaced = cues.paragraphs[top].gap >= item_gap and cues.is_set_apart(top)
            is_full = dateline.is_day and dateline.year and not dateline.is_loose and _has_text_below(cues, place)
            follows_letter = bool(
                place
                and signature_of(cues.paragraphs[place - 1])
                and (cues.greets(place + 1) or (is_full and is_dated_above))
            )
            is_sure = is_spaced or follows_letter or _has_title_above(cues, place, done)
            if not is_sure and not (is_between and not dateline.is_loose):
                continue
            opening = _read_head(cues, top, top, "item" if is_sure and place > first_heading else "possible")
        else:
            is_between = is_between or is_chapter(paragraph) or is_outer_matter(paragraph)
            continue
        done, is_between, is_dated_above = max(opening.head) + 1, False, opening.dateline is not None
        yield opening


def _has_text_below(cues: Cues, place: int) -> bool:
    return any(len(paragraph.marked) > LONGEST for paragraph in cues.paragraphs[place + 1 : place + 2])


def _dated_openings(cues: Cues) -> Iterator[Opening]:
    usual = [cues.datelines[place] for place in cues.usual_datelines]
    days_alone = sum(bool(dateline.day and not dateline.month) for dateline in usual) > len(usual) / 4
    with_years = sum(bool(dateline.year) for dateline in usual) > len(usual) / 10
    done = 0
    for place in sorted({*cues.datelines, *cues.usual_headings}):
        if place < done:
            continue
        if place not in cues.datelines:
            opening = _read_head(cues, place, place, "item")
            if opening.heading.dateline or (opening.heading.has_parties and _opens_letter(cues, opening)):
                done = max(opening.head) + 1
                yield opening
            continue
        role = _role(cues, place, days_alone=days_alone, with_years=with_years)
        if role == "title":
            yield Opening(place, role, dateline=cues.datelines[place], dated_at=place, head={place})
            done = place + 1
        elif role:
            top = place if place in cues.stamped else _top_of_head(cues, place, done)
            opening = _read_head(cues, top, top, role, last=place)
            done = max(opening.head) + 1
            yield opening


def _opens_letter(cues: Cues, opening: Opening) -> bool:
    is_dated = opening.dateline is not None and not opening.head_notes
    return is_dated or cues.greets(max(opening.head) + 1) or cues.is_set_apart(opening.start)


def _role(cues: Cues, place: int, *, days_alone: bool, with_years: bool) -> Role | None:
    """What a dateline is, in a book whose items have no other heading."""
    dateline, is_usual = cues.datelines[place], place in cues.usual_datelines
    if place in cues.stamped:
        return "item"
    if _is_title_of_period(cues, place):
        return "title"
    if cues.stamped or (dateline.is_quoted and not is_usual):
        return None
    if dateline.is_loose:
        if dateline.rest or not (dateline.is_day or dateline.year):
            return None
        if cues.greets(place + 1):
            return "item"
        is_marked = cues.is_set_apart(place) or cues.paragraphs[place].indent or cues.is_title(place)
        return "possible" if is_marked or (is_usual and dateline.is_day and dateline.year) else None
    if not (dateline.day or dateline.month or dateline.year or dateline.figures):  # a weekday alone
        return "possible" if is_usual else None
    # Among entries that leave their year out, one that gives it may be a note that quotes another.
    is_odd = (dateline.rest and dateline.year and not with_years) or (not dateline.month and not days_alone)
    return "item" if (is_usual and (dateline.figures or not is_odd)) or cues.greets(place + 1) else "possible"


def _is_title_of_period(cues: Cues, place: int) -> bool:
    dateline = cues.datelines[place]
    if dateline.rest or (dateline.is_day and not (dateline.is_period and place not in cues.usual_datelines)):
        return False
    if dateline.day and not dateline.month:
        return False
    if dateline.place or dateline.is_loose:  # "CHAPTER II. 1874", and not "Paris, May 1874"
        paragraph = cues.paragraphs[place]
        return bool(dateline.year) and (is_chapter(paragraph) or (not dateline.month and cues.is_title(place)))
    return bool(dateline.year or dateline.month) and not cues.greets(place + 1)


def _has_title_above(cues: Cues, place: int, floor: int) -> bool:
    above = cues.headings.get(place - 1)
    return place > floor and bool(above and above.has_parties and cues.is_title(place - 1))


def _top_of_head(cues: Cues, place: int, floor: int) -> int:
    """Go up over the titles that stand above a heading or a dateline, as far as the space that sets them apart."""
    top = place
    while top > max(floor, place - HEAD_PARAGRAPHS) and not cues.is_set_apart(top) and _may_head(cues, top - 1):
        top -= 1
    if cues.is_set_apart(top):
        # The space below a heading may be wide too.
        is_wider = top > floor and cues.paragraphs[top - 1].gap > cues.paragraphs[top].gap
        has_heading = top - 1 in cues.headings and (is_wider or cues.paragraphs[top - 1].is_heading)
        return top - 1 if top > floor and has_heading and _may_head(cues, top - 1) else top
    return place - 1 if _has_title_above(cues, place, floor) or _has_place_above(cues, place, floor) else place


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


def _read_head(cues: Cues, first: int, top: int, role: Role, last: int | None = None) -> Opening:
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
    return cues.paragraphs[place].style != "plain" and not is_greeting and not own_voice([cues.paragraphs[place]])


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
    return heading._replace(written=written, number=head.number or heading.number)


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


def _with_dates_from_below(cues: Cues, openings: list[Opening]) -> list[Opening]:
    items = [opening for opening in openings if opening.role != "title"]
    ends = [*(opening.start for opening in items[1:]), len(cues.paragraphs)]
    for opening, end in zip(items, ends, strict=True):
        if opening.dateline and (opening.dateline.is_day or opening.dateline.month or opening.dateline.rest):
            continue
        first = max([*opening.head, *opening.head_notes]) + 1
        end = next((p for p in range(first + 1, end) if cues.is_set_apart(p) and cues.paragraphs[p].gap > 2), end)
        # A long postscript may follow the date, which then stands beside the signature.
        signed = [place for place in range(first + 1, end) if signature_of(cues.paragraphs[place])]
        foot = [near for place in signed for near in (place - 1, place + 1) if first < near < end]
        foot += range(end - 1, max(first, end - 1 - _FOOT_PARAGRAPHS), -1)
        dated = next((place for place in foot if _is_date_at_foot(cues, place)), None)
        if dated and (cues.datelines[dated].is_day or not (opening.dateline and opening.dateline.year)):
            year = cues.datelines[dated].year or (opening.dateline.year if opening.dateline else 0)
            opening.dateline, opening.is_dated_below = cues.datelines[dated]._replace(year=year, rest=""), True
            # Its other words may be the end of the letter's last sentence.
            opening.head |= set() if opening.dateline.is_loose or cues.datelines[dated].rest else {dated}
    taken = {place for opening in items for place in opening.head}
    return [opening for opening in openings if opening.role != "title" or opening.start not in taken]


def _is_date_at_foot(cues: Cues, place: int) -> bool:
    dateline = cues.datelines.get(place)
    if dateline is None or len(dateline.rest.split()) > 2 or dateline.is_quoted:
        return False
    if dateline.is_day:
        return not dateline.is_loose or bool(dateline.year) or cues.is_title(place)
    # A year that is set apart is the title of what follows.
    return bool(dateline.year) and not cues.is_set_apart(place) and (not dateline.is_loose or cues.is_title(place))


def _dates_alone(cues: Cues) -> list[int]:
    alone = (place for place in sorted(cues.usual_datelines) if not cues.datelines[place].rest)
    return [place for place in alone if cues.datelines[place].is_day and not cues.datelines[place].is_loose]


def _after_foot(cues: Cues, place: int) -> int:
    """The place after a date at a letter's foot, and after the signature if that follows it."""
    is_signed = place + 1 < len(cues.paragraphs) and signature_of(cues.paragraphs[place + 1])
    return place + 2 if is_signed and not cues.is_set_apart(place + 1) else place + 1


def _is_dated_below(cues: Cues) -> bool:
    """Letters are dated at the foot if the wide space comes after each date, or the last date has nothing after it."""
    dates, count = _dates_alone(cues), len(cues.paragraphs)
    if cues.stamped or len(dates) < max(2, sum(dateline.is_day for dateline in cues.datelines.values()) / 2):
        return False
    if _after_foot(cues, dates[-1]) == count and any(map(cues.greets, range(dates[0]))):
        return True
    closing = [place for place in dates if (after := _after_foot(cues, place)) < count and cues.is_set_apart(after)]
    apart = [place for place in closing if not cues.is_set_apart(_top_of_head(cues, place, 0))]
    return len(apart) > 0.75 * len(dates)


def _openings_dated_below(cues: Cues) -> Iterator[Opening]:
    dates = _dates_alone(cues)
    starts = [place for place in range(dates[0]) if cues.greets(place) or cues.is_set_apart(place)]
    start = starts[-1] if starts else 0
    for place in dates:
        yield Opening(start, "item", dateline=cues.datelines[place], head={place}, is_dated_below=True)
        start = _after_foot(cues, place)
