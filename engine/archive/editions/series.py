"""Whether a document is a series of dated items at all. A letter that only mentions dates stays whole."""

from itertools import pairwise

from engine.archive.dates.forms import day_in
from engine.archive.editions.cues import Cues
from engine.archive.editions.items import Book

_FEWEST_ITEMS = 3
# With this many dates, a document is a series whatever else it looks like.
_MANY_ITEMS = 20
_HEAD_PARAGRAPHS = 12


def is_series(path: str, cues: Cues, book: Book) -> bool:
    dated = [item for item in book.items if item.verdict.date or item.verdict.day_and_month]
    datelines = [item.opening.dateline for item in dated if item.opening.dateline]
    plain = [item for item in dated if item.opening.dateline and not item.opening.dateline.is_loose]
    distinct = len({item.verdict.date or item.verdict.day_and_month for item in plain})
    greetings = [place for place in range(len(cues.paragraphs)) if cues.greets(place)]
    if cues.stamped or sum(item.opening.heading.has_parties for item in dated) > 1:
        return bool(dated)
    if distinct < _FEWEST_ITEMS:
        # Two will do if each is a full date with a text below it, and nothing suggests a letter.
        are_full = all(dateline.is_day and (dateline.year or dateline.figures) for dateline in datelines)
        is_plain = not book.front and not book.back and not any(dateline.rest for dateline in datelines)
        return distinct == 2 and are_full and is_plain and len(greetings) != 1
    days = [item.verdict.when for item in dated if item.verdict.when and item.verdict.when.day]
    steps = [one < later for one, later in pairwise(days) if one != later]
    in_order = max(sum(steps), len(steps) - sum(steps)) >= 0.75 * len(steps)
    # A newspaper of one day has many datelines, in no order.
    has_own_day = day_in(path.rpartition("/")[2])
    if distinct >= _MANY_ITEMS:
        return in_order or not has_own_day
    if greetings and greetings[-1] < _HEAD_PARAGRAPHS and greetings[-1] - greetings[0] <= 1:
        return False
    stand_alone = not any(dateline.rest for dateline in datelines)
    front = sum(len(paragraph.marked) for paragraph in book.front)
    front_share = front / sum(len(paragraph.marked) for paragraph in cues.paragraphs)
    if has_own_day:
        return in_order and front_share < 0.1
    return front_share < (0.5 if stand_alone else 0.25) and (in_order or stand_alone)
