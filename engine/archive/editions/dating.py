"""Date all of a book's items together, as the likeliest path through what each dateline can mean (Viterbi).

Time mostly runs on in small steps, and a weekday is nearly always right. So a misprint or an enclosure is cheaper to
set aside than to follow, and it moves nothing else. Costs are negative logarithms of rough probabilities.
"""

import math
from calendar import monthrange
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import Literal, NamedTuple

from engine.archive.editions.datelines import Dateline

# An "item" is surely one. A "possible" item may be text that begins with a date. A "title" only says when a part is.
Role = Literal["item", "possible", "title"]

# So many paths are followed, and none that costs _HOPELESS more than the best.
_BEAM = 16
_HOPELESS = 25.0

# The costs. A step costs by the logarithm of its days, and more if it goes back.
_PER_LOG_DAY = 1.3
_STEP_BACK = 3.5
_WRONG_WEEKDAY = 6.0
_SAME_SLIP = 2.0  # a writer who has lost count of the days stays out by as many
_OLD_STYLE_YEAR = 3.0
_UNWRITTEN_LEAP = 5.0  # after a silence of _LEAP_DAYS, an editor or a diarist nearly always writes the year again
_NEW_YEARS_TITLE = 3.0
_SET_ASIDE = 11.0  # an item that is out of turn
_NO_ITEM = 7.0
_NO_ITEM_IF_DAY_ALONE = 4.0

_LEAP_DAYS = 300
# How far a weekday may move a date whose year or month is not written.
_FURTHEST_YEARS = 6
_FURTHEST_MONTHS = 3
_HALF_MONTH = 14
# Until Britain changed its calendar, its year began on 25 March.
_LAST_OLD_STYLE_YEAR = 1752


class When(NamedTuple):
    """A part that is not known is 0."""

    year: int
    month: int = 0
    day: int = 0

    @classmethod
    def numbered(cls, ordinal: int) -> "When":
        day = date.fromordinal(ordinal)
        return cls(day.year, day.month, day.day)

    @property
    def iso(self) -> str:
        return "-".join([f"{self.year:04}", *(f"{part:02}" for part in self[1:] if part)])

    @property
    def exists(self) -> bool:
        return 1 <= self.year <= 9999 and (not self.day or self.day <= monthrange(self.year, self.month)[1])

    @property
    def first(self) -> int:
        """The number of its first day."""
        return date(self.year, self.month or 1, self.day or 1).toordinal()

    @property
    def last(self) -> int:
        month = self.month or 12
        return date(self.year, month, self.day or monthrange(self.year, month)[1]).toordinal()

    def weekday(self, *, julian: bool) -> int:
        century = (self.year - (self.month <= 2)) // 100
        lag = century - century // 4 - 2 if julian else 0  # the days by which the Julian calendar is behind
        return (self.first - 1 + lag) % 7


class Mark(NamedTuple):
    dateline: Dateline
    role: Role


class Reading(NamedTuple):
    when: When | None
    in_turn: bool  # the items around it lead to it


class Dating(NamedTuple):
    readings: list[Reading]
    cost: float
    julian: bool


class _Path(NamedTuple):
    """One way to read the marks so far."""

    cost: float
    now: When | None  # the last date that was in turn
    reading: Reading  # of the last mark
    before: "_Path | None"
    slip: int = 0  # by how many days the last weekday was out


def date_marks(marks: Sequence[Mark], first_years: Sequence[int]) -> Dating:
    """Date each mark. `first_years` are those that the book may begin in, if its first marks do not say."""
    years = [mark.dateline.year for mark in marks if mark.dateline.year > 100] or first_years
    # Russia kept the Julian calendar until 1918.
    may_be_julian = any(mark.dateline.weekday is not None for mark in marks) and min(years) < 1924
    gregorian = _likeliest(marks, first_years, julian=False)
    julian = _likeliest(marks, first_years, julian=True) if may_be_julian else gregorian
    return julian if julian.cost + _WRONG_WEEKDAY + _SAME_SLIP < gregorian.cost else gregorian


def runs_backwards(marks: Sequence[Mark]) -> bool:
    """Whether most days come up to a month before the one above them."""
    days = [mark.dateline for mark in marks if mark.dateline.month and mark.dateline.day]
    steps = [_days_on(later, one) for one, later in pairwise(days)]
    return sum(0 < step < 31 for step in steps) > 0.75 * len(steps)


def _days_on(start: When | Dateline, end: When | Dateline) -> int:
    """Count roughly the days from one day of the year on to another, whatever their years."""
    return (31 * (end.month - start.month) + end.day - start.day) % (12 * 31)


def _likeliest(marks: Sequence[Mark], first_years: Sequence[int], *, julian: bool) -> Dating:
    paths = [_Path(0, None, Reading(None, False), None)]
    for mark in marks:
        best: dict[When | None, _Path] = {}
        longer = (step for path in paths for step in _steps(path, mark, first_years, julian))
        for path in sorted(longer, key=lambda path: path.cost):
            best.setdefault(path.now, path)
        paths = list(best.values())[:_BEAM]
        paths = [path for path in paths if path.cost < paths[0].cost + _HOPELESS]
    path = paths[0]
    readings = []
    while path.before:
        readings.append(path.reading)
        path = path.before
    return Dating(readings[::-1], paths[0].cost, julian)


def _steps(path: _Path, mark: Mark, first_years: Sequence[int], julian: bool) -> Iterator[_Path]:
    """Yield each way to read one more mark: as any date that it can mean, or as out of turn."""
    dateline = mark.dateline
    now = path.now
    meanings: dict[When, float] = {}
    for when, cost in _meanings(dateline, now, first_years):
        if not when.exists:
            continue
        slip = path.slip
        if when.day and dateline.weekday is not None:
            slip = (dateline.weekday - when.weekday(julian=julian)) % 7
            if slip:
                cost += _SAME_SLIP if slip == path.slip else _WRONG_WEEKDAY
        is_within = now is not None and when.first <= now.first and now.last <= when.last
        is_news = mark.role == "item" or bool(when.day) or not is_within
        meanings[when] = cost
        total = path.cost + cost + _step_cost(now, when, mark)
        yield _Path(total, now if is_within else when, Reading(when, is_news), path, slip)
    if not meanings or not (dateline.month or dateline.year):
        cost = _NO_ITEM if mark.role == "item" else _NO_ITEM_IF_DAY_ALONE
        yield _Path(path.cost + cost, now, Reading(None, False), path, path.slip)
        return
    # Out of turn, it has the nearest date that it can mean.
    when = min(meanings, key=lambda when: abs(when.first - now.first) if now and not dateline.year else meanings[when])
    is_set_aside = mark.role == "item" and not _fits_but_for_year(when, now)
    cost = meanings[when] + (_SET_ASIDE if is_set_aside else _NO_ITEM)
    yield _Path(path.cost + cost, now, Reading(when, False), path, path.slip)


def _fits_but_for_year(when: When, now: When | None) -> bool:
    """Whether only its year keeps a date from following `now`. That is likelier a misprint than a long silence."""
    if now is None or not when.day or abs(when.year - now.year) < 2:
        return False
    return _days_on(now, when) <= 31


def _meanings(dateline: Dateline, now: When | None, first_years: Sequence[int]) -> Iterator[tuple[When, float]]:
    """Yield the dates that a dateline can stand for, each with what it costs to assume it."""
    year = dateline.year
    month = dateline.month
    day = dateline.day
    is_checked = dateline.weekday is not None and bool(day)
    if 0 < year <= 100:
        near = now.year if now else first_years[0]
        year = near + (year - near + 50) % 100 - 50
    if year:
        yield When(year, month, day if month else 0), 0
        if year <= _LAST_OLD_STYLE_YEAR and month and (month, day) < (3, 25) and now and now.year >= year:
            yield When(year + 1, month, day), _OLD_STYLE_YEAR
    elif month and now is None:
        yield from ((When(first, month, day), 0) for first in first_years)
    elif month and now:
        years = range(now.year - 1, now.year + 1 + (_FURTHEST_YEARS if is_checked else 1))
        yield from ((When(year, month, day), 0) for year in years)
    elif day and now and now.month:
        for ahead in range(-1, 1 + (_FURTHEST_MONTHS if is_checked else 1)):
            years_ahead, months = divmod(now.month - 1 + ahead, 12)
            # Unless a weekday bears it out, a lower day begins a new month only near the end of one.
            if is_checked or (ahead == 0 and day >= now.day) or (ahead == 1 and now.day - day >= _HALF_MONTH):
                yield When(now.year + years_ahead, months + 1, day), 0


def _step_cost(now: When | None, when: When, mark: Mark) -> float:
    """Give the cost of going from one date to the next, which is what `mark` is taken to mean."""
    if now is None:
        return 0
    ahead = when.first - now.last
    behind = now.first - when.last
    cost = _PER_LOG_DAY * math.log1p(max(0, ahead, behind)) + _STEP_BACK * (behind > 0)
    if not mark.dateline.year and ahead > _LEAP_DAYS:
        return cost + _UNWRITTEN_LEAP
    if not mark.dateline.year and when.year < now.year and behind > _LEAP_DAYS / 3:
        return cost + 2 * _UNWRITTEN_LEAP
    if mark.role == "title" and when.year > now.year:
        return min(cost, _NEW_YEARS_TITLE)
    return cost
