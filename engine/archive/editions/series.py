"""Whether a document is a series of dated items at all. A letter that only mentions dates stays whole."""

from itertools import pairwise

from engine.archive.dates.forms import day_in
from engine.archive.editions.cues import CuedBook
from engine.archive.editions.items import CutBook

_FEWEST_ITEMS = 3
# With this many dates, a document is a series whatever else it looks like.
_MANY_ITEMS = 20
_HEAD_PARAGRAPHS = 12


def is_series(path: str, book: CuedBook, cut: CutBook) -> bool:
    dated = [item for item in cut.items if item.verdict.date or item.verdict.day_and_month]
    if book.is_stamped or sum(item.opening.heading.has_parties for item in dated) > 1:
        return bool(dated)
    datelines = [item.opening.dateline for item in dated if item.opening.dateline]
    stand_alone = not any(dateline.rest for dateline in datelines)
    distinct = len(
        {item.verdict.date or item.verdict.day_and_month for item in dated if item.opening.dateline.is_clear}
    )
    greetings = [paragraph.place for paragraph in book.paragraphs if paragraph.greets]
    if distinct < _FEWEST_ITEMS:
        # Two will do if each is a full date with a text below it, and nothing suggests a letter.
        are_full = all(dateline.is_full or dateline.figures for dateline in datelines)
        return distinct == 2 and are_full and stand_alone and not cut.front and not cut.back and len(greetings) != 1
    days = [item.verdict.when for item in dated if item.verdict.when and item.verdict.when.day]
    steps = [one < later for one, later in pairwise(days) if one != later]
    in_order = max(sum(steps), len(steps) - sum(steps)) >= 0.75 * len(steps)
    # A newspaper of one day has many datelines, in no order.
    has_own_day = day_in(path.rpartition("/")[2])
    if distinct >= _MANY_ITEMS:
        return in_order or not has_own_day
    is_one_letter = greetings and greetings[-1] < _HEAD_PARAGRAPHS and greetings[-1] - greetings[0] <= 1
    if is_one_letter:
        return False
    front = sum(len(paragraph.marked) for paragraph in cut.front)
    front_share = front / sum(len(paragraph.marked) for paragraph in book.paragraphs)
    if has_own_day:
        return in_order and front_share < 0.1
    return front_share < (0.5 if stand_alone else 0.25) and (in_order or stand_alone)
