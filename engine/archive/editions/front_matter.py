"""Where a book's own text begins. Title pages, prefaces and contents have dates too."""

import re
from itertools import pairwise
from statistics import median

from engine.archive.editions.cues import CuedParagraph
from engine.archive.editions.heads import Opening, with_ends
from engine.archive.editions.items import Item

_IMPRINT = re.compile(
    r"print|publish|press\b|copyright|& co|and (?:sons?|company)|verlag|druck|[ée]diteur|librairie|imprim|edition",
    re.IGNORECASE,
)
# An item that is not set as the others are opens the book only if they follow within this many days.
_LEAD_DAYS = 60
# No more items than this are taken to be the front matter's.
_FRONT_ITEMS = 8
# An item is at least this many times as long as its line in the contents.
_LONGER_THAN_LISTED = 4


def without_contents(items: list[Item]) -> list[Item]:
    """Drop a table of contents that is set as the items are. It runs through the same dates, in far fewer words."""
    dates = [item.verdict.date for item in items]
    days = [(n, item.verdict.when.first) for n, item in enumerate(items) if item.verdict.when and item.verdict.in_turn]
    # The longest step back in time is where the contents and the text meet.
    step, restart = min(((later - day, n) for (_, day), (n, later) in pairwise(days)), default=(0, 0))
    if step >= 0:
        return items
    stretches = (opening.start.until(end) for opening, end in with_ends([item.opening for item in items]))
    sizes = [sum(len(paragraph.marked) for paragraph in stretch) for stretch in stretches]
    listed = slice(0, restart)
    own = slice(restart, None)
    if median(sizes[own]) < median(sizes[listed]):  # the contents stand at the back
        listed, own = own, listed
    own_size = median(sizes[own])
    own_dates = set(dates[own])
    repeated = sum(date in own_dates for date in dates[listed])
    is_short = _LONGER_THAN_LISTED * median(sizes[listed]) < own_size
    if not is_short or repeated <= max(_FRONT_ITEMS, len(items[listed]) / 2):
        return items
    if own.start == 0:
        return items[own]
    # A first item whose date is misprinted seems to end the contents.
    is_misdated = dates[restart - 1] not in own_dates and sizes[restart - 1] > own_size / 2
    return items[restart - is_misdated :]


def without_front_titles(openings: list[Opening]) -> list[Opening]:
    """Drop the dated titles above the first item, but for those that date it."""
    first = next((n for n, opening in enumerate(openings) if opening.role == "item"), None)
    if first is None:  # a book without days is made of its titles
        return openings
    kept = [openings[first]]  # from the first item upwards
    for opening in reversed(openings[:first]):
        has_year = any(other.role == "title" and other.dateline.year for other in kept[-2:])
        if opening.role != "title" or (not has_year and _dates_what_follows(opening, kept[-1].start)):
            kept.append(opening)
    return kept[::-1] + openings[first + 1 :]


def _dates_what_follows(title: Opening, following: CuedParagraph) -> bool:
    """Whether a title names a month or stands straight above the `following` item, and is not the printer's year."""
    for paragraph in reversed([*title.start.preceding(3), title.start]):
        if not paragraph.is_long and _IMPRINT.search(paragraph.marked):
            return False
        if paragraph.gap > 2:
            break
    return bool(title.dateline.month) or not any(one.is_long for one in title.start.below.until(following))


def first_item(items: list[Item]) -> int:
    """Find the place of the first item that is the book's own, and not a letter that its preface quotes."""
    whens = [item.verdict.when for item in items]
    headings = [item.opening.heading for item in items]
    sure = [n for n, item in enumerate(items) if item.opening.role == "item"]
    years = {n: when.year for n in sure if (when := whens[n])}
    if len(years) > 2 * _FRONT_ITEMS:
        # A title page and a preface are dated after the book's end.
        last_year = sorted(years.values())[-_FRONT_ITEMS]
        late = [n for n in sure[:_FRONT_ITEMS] if not headings[n] and years.get(n, 0) > last_year + 1]
        is_forward = (whens[sure[-1]] or ()) > (whens[sure[len(sure) // 2]] or ())
        if late and is_forward:
            sure = [n for n in sure if n > late[-1]]
    # In a numbered edition, the text begins with a number.
    numbered = [n for n in sure if headings[n].number]
    if len(numbered) > 0.8 * len(sure):
        sure = numbered
    more_than_years = (n for n in sure if headings[n].number or len(items[n].verdict.date) > len("1850"))
    first = next(more_than_years, min(sure, default=0))
    # The items that lead up to it in short steps are the book's own too.
    for later, earlier in pairwise(reversed(whens[: first + 1])):
        if not (later and earlier and 0 <= later.last - earlier.first <= _LEAD_DAYS):
            break
        first -= 1
    return first
