"""Find where a book's letters or entries may open, and the titles that date its parts."""

from collections.abc import Iterator
from statistics import median

from engine.archive.editions.cues import CuedBook, CuedParagraph
from engine.archive.editions.dating import Role
from engine.archive.editions.feet import is_dated_below, openings_dated_below, with_dates_from_below
from engine.archive.editions.headings import is_chapter
from engine.archive.editions.heads import Opening, has_title_above, read_head, top_of_head


def find_openings(book: CuedBook) -> list[Opening]:
    if book.is_headed:
        return with_dates_from_below(list(_headed_openings(book)))
    if is_dated_below(book):
        return list(openings_dated_below(book))
    return list(_dated_openings(book))


def _headed_openings(book: CuedBook) -> Iterator[Opening]:
    """Open an item at each usual heading, and at a dateline that seems to have lost its own."""
    firsts = [one for one in book.paragraphs if one.is_usual_heading and not one.above.is_usual_heading]
    item_gap = median(paragraph.gap for paragraph in firsts)
    last: Opening | None = None  # the item that is open, unless a chapter has ended it
    unread = book.paragraphs[0]  # all above it is in earlier items
    for paragraph in book.paragraphs:
        if paragraph < unread:
            continue
        if paragraph.is_usual_heading:
            last = read_head(paragraph, top_of_head(paragraph, unread), "item")
        elif _is_title_of_period(paragraph) and not has_title_above(paragraph, unread):
            yield _title(paragraph)
            continue
        elif role := _role_among_headings(paragraph, unread, item_gap, last):
            top = top_of_head(paragraph, unread)
            last = read_head(top, top, role if paragraph > firsts[0] else "possible")
        else:
            if paragraph.names_part:
                last = None
            continue
        unread = last.after_head
        yield last


def _role_among_headings(
    paragraph: CuedParagraph, unread: CuedParagraph, item_gap: float, last: Opening | None
) -> Role | None:
    """Say what a dateline without a heading is. It opens an item if it is spaced as one, or follows a letter's end."""
    dateline = paragraph.dateline
    if not (dateline.is_day or dateline.year) or (dateline.rest and paragraph.gap < max(3, item_gap)):
        return None
    top = top_of_head(paragraph, unread)
    if (top.gap >= item_gap and top.is_set_apart) or has_title_above(paragraph, unread):
        return "item"
    if paragraph.above.signature:
        # It may as well be the date at the foot of that letter, if that has none yet.
        opens_text = dateline.is_full and dateline.is_clear and paragraph.below.is_long
        if paragraph.below.greets or (opens_text and last and last.dateline):
            return "item"
    return "possible" if last is None and dateline.is_clear else None


def _dated_openings(book: CuedBook) -> Iterator[Opening]:
    """Open an item at each dateline, in a book in which few items have a heading."""
    usual = [paragraph.dateline for paragraph in book.paragraphs if paragraph.is_usual_dateline]
    days_alone = sum(bool(dateline.day and not dateline.month) for dateline in usual) > len(usual) / 4
    with_years = sum(bool(dateline.year) for dateline in usual) > len(usual) / 10
    unread = book.paragraphs[0]
    for paragraph in book.paragraphs:
        if paragraph < unread:
            continue
        if paragraph.is_usual_heading:
            opening = read_head(paragraph, paragraph, "item")
            if not _opens_letter(opening):
                continue
        elif not paragraph.is_stamped and _is_title_of_period(paragraph):
            opening = _title(paragraph)
        elif role := _role(paragraph, days_alone=days_alone, with_years=with_years):
            top = paragraph if paragraph.is_stamped else top_of_head(paragraph, unread)
            opening = read_head(top, top, role, last=paragraph)
        else:
            continue
        unread = opening.after_head
        yield opening


def _title(paragraph: CuedParagraph) -> Opening:
    return Opening(paragraph, "title", dateline=paragraph.dateline, dated_at=paragraph, head={paragraph})


def _opens_letter(opening: Opening) -> bool:
    """Whether a heading among dated entries is a letter's."""
    is_dated = bool(opening.dateline) and not opening.head_notes
    is_letter = is_dated or opening.after_head.greets or opening.start.is_set_apart
    return bool(opening.heading.dateline) or (opening.heading.has_parties and is_letter)


def _role(paragraph: CuedParagraph, *, days_alone: bool, with_years: bool) -> Role | None:
    """Say what a dateline is, in a book whose items have no other heading.

    `days_alone` and `with_years` say whether the book often leaves the month out, and often gives the year.
    """
    dateline = paragraph.dateline
    is_usual = paragraph.is_usual_dateline
    if paragraph.is_stamped:
        return "item"
    if not dateline or paragraph.book.is_stamped or (dateline.is_quoted and not is_usual):
        return None
    if dateline.is_loose:
        if dateline.rest or not (dateline.is_day or dateline.year):
            return None
        if paragraph.below.greets:
            return "item"
        is_marked = paragraph.is_set_apart or paragraph.indent or paragraph.is_title
        return "possible" if is_marked or (is_usual and dateline.is_full) else None
    if not (dateline.has_day or dateline.month or dateline.year):  # a weekday alone
        return "possible" if is_usual else None
    # Among entries that leave their year out, one that gives it may be a note that quotes another.
    is_odd = (dateline.rest and dateline.year and not with_years) or (not dateline.month and not days_alone)
    return "item" if (is_usual and (dateline.figures or not is_odd)) or paragraph.below.greets else "possible"


def _is_title_of_period(paragraph: CuedParagraph) -> bool:
    """Whether it only names the month, the year or the stretch of days of what follows."""
    dateline = paragraph.dateline
    is_stretch = dateline.is_period and not paragraph.is_usual_dateline
    if dateline.rest or (dateline.is_day and not is_stretch) or (dateline.day and not dateline.month):
        return False
    if dateline.place or dateline.is_loose:  # "CHAPTER II. 1874", and not "Paris, May 1874"
        return bool(dateline.year) and (is_chapter(paragraph) or (not dateline.month and paragraph.is_title))
    return bool(dateline.year or dateline.month) and not paragraph.below.greets
