"""Find where a book's letters or entries may open, and the titles that date its parts."""

from collections.abc import Iterator
from statistics import median

from engine.archive.editions.cues import Cues
from engine.archive.editions.datelines import LONGEST
from engine.archive.editions.dating import Role
from engine.archive.editions.feet import is_dated_below, openings_dated_below, with_dates_from_below
from engine.archive.editions.formulas import signature_of
from engine.archive.editions.headings import is_chapter, is_outer_matter
from engine.archive.editions.heads import Opening, has_title_above, read_head, top_of_head


def find_openings(cues: Cues) -> list[Opening]:
    if cues.is_headed:
        return with_dates_from_below(cues, list(_headed_openings(cues)))
    if is_dated_below(cues):
        return list(openings_dated_below(cues))
    return list(_dated_openings(cues))


def _headed_openings(cues: Cues) -> Iterator[Opening]:
    firsts = [place for place in cues.usual_headings if place - 1 not in cues.usual_headings]
    item_gap = median(cues.paragraphs[place].gap for place in firsts)
    first_heading = min(firsts)
    last: Opening | None = None  # the item that is open, unless a chapter has ended it
    done = 0
    for place, paragraph in enumerate(cues.paragraphs):
        dateline = cues.datelines.get(place)
        if place < done:
            continue
        if place in cues.usual_headings:
            last = read_head(cues, place, top_of_head(cues, place, done), "item")
        elif dateline and _is_title_of_period(cues, place) and not has_title_above(cues, place, done):
            yield Opening(place, "title", dateline=dateline, dated_at=place, head={place})
            continue
        elif dateline and (role := _role_among_headings(cues, place, done, item_gap, last)):
            top = top_of_head(cues, place, done)
            last = read_head(cues, top, top, role if place > first_heading else "possible")
        else:
            last = None if is_chapter(paragraph) or is_outer_matter(paragraph) else last
            continue
        done = max(last.head) + 1
        yield last


def _role_among_headings(cues: Cues, place: int, floor: int, item_gap: float, last: Opening | None) -> Role | None:
    """A dateline opens an item without the usual heading if it is spaced as one, or follows a letter's end."""
    dateline = cues.datelines[place]
    if not (dateline.is_day or dateline.year) or (dateline.rest and cues.paragraphs[place].gap < max(3, item_gap)):
        return None
    top = top_of_head(cues, place, floor)
    is_spaced = cues.paragraphs[top].gap >= item_gap and cues.is_set_apart(top)
    if is_spaced or has_title_above(cues, place, floor):
        return "item"
    if place > 0 and signature_of(cues.paragraphs[place - 1]):
        # It may as well be the date at the foot of that letter, if that has none yet.
        is_full = dateline.is_day and dateline.year and not dateline.is_loose
        has_text = any(len(below.marked) > LONGEST for below in cues.paragraphs[place + 1 : place + 2])
        if cues.greets(place + 1) or (is_full and has_text and last and last.dateline):
            return "item"
    return "possible" if last is None and not dateline.is_loose else None


def _dated_openings(cues: Cues) -> Iterator[Opening]:
    usual = [cues.datelines[place] for place in cues.usual_datelines]
    days_alone = sum(bool(dateline.day and not dateline.month) for dateline in usual) > len(usual) / 4
    with_years = sum(bool(dateline.year) for dateline in usual) > len(usual) / 10
    done = 0
    for place in sorted({*cues.datelines, *cues.usual_headings}):
        if place < done:
            continue
        if place not in cues.datelines:
            opening = read_head(cues, place, place, "item")
            if opening.heading.dateline or (opening.heading.has_parties and _opens_letter(cues, opening)):
                done = max(opening.head) + 1
                yield opening
            continue
        role = _role(cues, place, days_alone=days_alone, with_years=with_years)
        if role == "title":
            yield Opening(place, role, dateline=cues.datelines[place], dated_at=place, head={place})
            done = place + 1
        elif role:
            top = place if place in cues.stamped else top_of_head(cues, place, done)
            opening = read_head(cues, top, top, role, last=place)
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
