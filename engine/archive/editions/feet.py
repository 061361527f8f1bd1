"""Letters that are dated at the foot."""

from collections.abc import Iterator
from itertools import takewhile

from engine.archive.editions.cues import CuedBook, CuedParagraph
from engine.archive.editions.heads import Opening, top_of_head, with_ends

_FOOT_PARAGRAPHS = 5


def with_dates_from_below(openings: list[Opening]) -> list[Opening]:
    """Give each headed letter whose head has no month the date at its foot. That date is then no title."""
    letters = [opening for opening in openings if opening.role != "title"]
    for letter, end in with_ends(letters):
        known = letter.dateline
        if known.is_day or known.month or known.rest:
            continue
        dated = next(filter(_is_date_at_foot, _foot(letter, end)), None)
        if dated and (dated.dateline.is_day or not known.year):
            letter.dateline = dated.dateline._replace(year=dated.dateline.year or known.year, rest="")
            letter.is_dated_below = True
            # Any other words on its line may be the end of the letter's last sentence.
            if dated.dateline.is_clear and not dated.dateline.rest:
                letter.head.add(dated)
    taken = {paragraph for letter in letters for paragraph in letter.head}
    return [opening for opening in openings if opening.role != "title" or opening.start not in taken]


def _foot(letter: Opening, end: CuedParagraph) -> list[CuedParagraph]:
    """List the paragraphs in which a letter's date may stand, the likeliest first."""
    first = max([*letter.head, *letter.head_notes]).below
    text = list(takewhile(lambda one: one.gap <= 2 or not one.is_set_apart, first.below.until(end)))
    # A long postscript may follow the date, which then stands beside the signature.
    beside = [near for one in text if one.signature for near in (one.above, one.below) if near in text]
    return beside + text[::-1][:_FOOT_PARAGRAPHS]


def _is_date_at_foot(paragraph: CuedParagraph) -> bool:
    dateline = paragraph.dateline
    if len(dateline.rest.split()) > 2 or dateline.is_quoted:
        return False
    if dateline.is_day:
        return dateline.is_clear or dateline.is_full or paragraph.is_title
    # A year that is set apart is the title of what follows.
    return bool(dateline.year) and not paragraph.is_set_apart and (dateline.is_clear or paragraph.is_title)


def is_dated_below(book: CuedBook) -> bool:
    """Whether unheaded letters are dated at the foot: the wide space follows each date, or nothing follows the last."""
    dates = _dates_alone(book)
    days = sum(paragraph.dateline.is_day for paragraph in book.paragraphs)
    if book.is_stamped or len(dates) < max(2, days / 2):
        return False
    start = book.paragraphs[0]
    if not _after_foot(dates[-1]) < book.end and any(paragraph.greets for paragraph in start.until(dates[0])):
        return True
    closing = sum(_after_foot(date).is_set_apart and not top_of_head(date, start).is_set_apart for date in dates)
    return closing > 0.75 * len(dates)


def openings_dated_below(book: CuedBook) -> Iterator[Opening]:
    """Open a letter after the foot of the one before, and the first at the last greeting or space above its date."""
    dates = _dates_alone(book)
    front = book.paragraphs[: dates[0].place]
    start = max((one for one in front if one.greets or one.is_set_apart), default=book.paragraphs[0])
    for date in dates:
        yield Opening(start, "item", dateline=date.dateline, head={date}, is_dated_below=True)
        start = _after_foot(date)


def _dates_alone(book: CuedBook) -> list[CuedParagraph]:
    usual = (paragraph for paragraph in book.paragraphs if paragraph.is_usual_dateline)
    return [one for one in usual if one.dateline.is_day and one.dateline.is_clear and not one.dateline.rest]


def _after_foot(date: CuedParagraph) -> CuedParagraph:
    """Give the paragraph after a date at a letter's foot, and after the signature if that follows it."""
    below = date.below
    return below.below if below.signature and not below.is_set_apart else below
