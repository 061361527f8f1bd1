"""Where a book's own text begins. Title pages, prefaces and contents have dates too."""

import re
from itertools import pairwise
from statistics import median

from engine.archive.editions.chronology import Verdict
from engine.archive.editions.cues import Cues
from engine.archive.editions.datelines import LONGEST
from engine.archive.editions.heads import Opening

_IMPRINT = re.compile(
    r"print|publish|press\b|copyright|& co|and (?:sons?|company)|verlag|druck|[ée]diteur|librairie|imprim|edition",
    re.IGNORECASE,
)
# An item that is not set as the others are opens the book only if they follow within this many days.
_LEAD_DAYS = 60
_FRONT_ITEMS = 8
# An item is at least this many times as long as its line in the contents.
_LONGER_THAN_LISTED = 4


def without_contents(cues: Cues, openings: list[Opening], verdicts: list[Verdict]) -> list[Opening]:
    """A table of contents may be set as the items are. It runs through the same dates, in far fewer words."""
    dated = [(n, verdict.when.first) for n, verdict in enumerate(verdicts) if verdict.when and verdict.in_turn]
    leap, restart = min(((later - day, n) for (_, day), (n, later) in pairwise(dated)), default=(0, 0))
    if leap >= 0:
        return openings
    bounds = pairwise([*(opening.start for opening in openings), len(cues.paragraphs)])
    sizes = [sum(len(paragraph.marked) for paragraph in cues.paragraphs[start:end]) for start, end in bounds]
    listed, own = slice(0, restart), slice(restart, None)
    if median(sizes[own]) < median(sizes[listed]):
        listed, own = own, listed
    dates = {verdict.date for verdict in verdicts[own]}
    repeated = sum(verdict.date in dates for verdict in verdicts[listed])
    is_short = _LONGER_THAN_LISTED * median(sizes[listed]) < median(sizes[own])
    if not is_short or repeated <= max(_FRONT_ITEMS, len(openings[listed]) / 2):
        return openings
    if own.start == 0:
        return openings[own]
    # A first item whose date is misprinted seems to end the contents.
    is_misdated = verdicts[restart - 1].date not in dates and sizes[restart - 1] > median(sizes[own]) / 2
    return openings[restart - is_misdated :]


def without_front_titles(cues: Cues, openings: list[Opening]) -> list[Opening]:
    """A year above the first item dates it only if it stands straight above it, and is not the printer's."""
    first = next((n for n, opening in enumerate(openings) if opening.role == "item"), len(openings))
    end = openings[first].start if first < len(openings) else len(cues.paragraphs)
    kept: list[Opening] = []  # from the first item upwards
    for opening in reversed(openings[:first]):
        has_year = any(other.role == "title" and other.dateline and other.dateline.year for other in kept[-2:])
        # A book without days is made of its titles.
        if (
            opening.role != "title"
            or first == len(openings)
            or (not has_year and _dates_what_follows(cues, opening, end))
        ):
            kept.append(opening)
            end = opening.start
    return kept[::-1] + openings[first:]


def _dates_what_follows(cues: Cues, title: Opening, end: int) -> bool:
    top = max(title.start - 3, 0)
    top = max((place for place in range(top, title.start + 1) if cues.paragraphs[place].gap > 2), default=top)
    if any(
        len(line.marked) < LONGEST and _IMPRINT.search(line.marked) for line in cues.paragraphs[top : title.start + 1]
    ):
        return False
    is_near = all(len(cues.paragraphs[place].marked) < LONGEST for place in range(title.start + 1, end))
    return is_near or bool(title.dateline and title.dateline.month)


def first_item(kept: list[tuple[Opening, Verdict]]) -> int:
    """A title page and a preface are dated after the book's end, and the letters that they quote are set otherwise."""
    sure = [n for n, (opening, verdict) in enumerate(kept) if opening.role == "item"]
    years = sorted(when.year for n in sure if (when := kept[n][1].when))
    if len(years) > 2 * _FRONT_ITEMS:
        unheaded = (n for n in sure[:_FRONT_ITEMS] if not kept[n][0].heading.written)
        late = [n for n in unheaded if (when := kept[n][1].when) and when.year > years[-_FRONT_ITEMS] + 1]
        is_forward = (kept[sure[-1]][1].when or (0,)) > (kept[sure[len(sure) // 2]][1].when or (0,))
        sure = [n for n in sure if not late or not is_forward or n > late[-1]]
    # In a numbered edition, the text begins with a number.
    numbered = [n for n in sure if kept[n][0].heading.number]
    sure = numbered if len(numbered) > 0.8 * len(sure) else sure
    first = (
        next((n for n in sure if kept[n][0].heading.number or _is_more_than_year(kept[n][1])), sure[0]) if sure else 0
    )
    while first and (later := kept[first][1].when) and (when := kept[first - 1][1].when):
        if not 0 <= later.last - when.first <= _LEAD_DAYS:
            break
        first -= 1
    return first


def _is_more_than_year(verdict: Verdict) -> bool:
    return len(verdict.date) > 4
