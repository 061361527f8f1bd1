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

_BEAM, _HOPELESS = 16, 25.0
_PER_LOG_DAY, _STEP_BACK, _WRONG_WEEKDAY, _OLD_STYLE_YEAR = 1.3, 3.5, 6.0, 3.0
# A writer who has lost count of the days stays out by as many.
_SAME_SLIP = 2.0
# After a silence of a year, an editor or a diarist nearly always writes the year again.
_UNWRITTEN_LEAP, _LEAP_DAYS, _NEW_YEARS_TITLE = 5.0, 300, 3.0
_SET_ASIDE, _NO_ITEM, _NO_ITEM_IF_DAY_ALONE = 11.0, 7.0, 4.0
# How far a weekday may move a date whose year or month is not written.
_FURTHEST_YEARS, _FURTHEST_MONTHS = 6, 3
_HALF_MONTH = 14
# Until Britain changed its calendar, its year began on 25 March.
_LAST_OLD_STYLE_YEAR = 1752


class When(NamedTuple):
    """A part that is not known is 0."""

    year: int
    month: int = 0
    day: int = 0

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
        return (self.first - 1 + (century - century // 4 - 2 if julian else 0)) % 7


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
    cost: float
    now: When | None
    reading: Reading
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
    days = [mark.dateline for mark in marks if mark.dateline.month and mark.dateline.day]
    steps = [(31 * (later.month - one.month) + later.day - one.day) % 372 for one, later in pairwise(days)]
    return sum(step > 372 - 31 for step in steps) > 0.75 * len(steps)


def _likeliest(marks: Sequence[Mark], first_years: Sequence[int], *, julian: bool) -> Dating:
    paths = [_Path(0, None, Reading(None, False), None)]
    for mark in marks:
        best: dict[When | None, _Path] = {}
        longer = (step for path in paths for step in _steps(path, mark, first_years, julian))
        for path in sorted(longer, key=lambda path: path.cost):
            best.setdefault(path.now, path)
        paths = list(best.values())[:_BEAM]
        paths = [path for path in paths if path.cost < paths[0].cost + _HOPELESS]
    path, readings = paths[0], []
    while path.before:
        readings.append(path.reading)
        path = path.before
    return Dating(readings[::-1], paths[0].cost, julian)


def _steps(path: _Path, mark: Mark, first_years: Sequence[int], julian: bool) -> Iterator[_Path]:
    """Each way to read one more mark: as any date that it can mean, or as out of turn."""
    dateline, now = mark.dateline, path.now
    meanings: list[tuple[float, When]] = []
    for when, cost in _meanings(dateline, now, first_years):
        if not when.exists:
            continue
        slip = path.slip
        if when.day and dateline.weekday is not None:
            slip = (dateline.weekday - when.weekday(julian=julian)) % 7
            cost += 0 if not slip else _SAME_SLIP if slip == path.slip else _WRONG_WEEKDAY
        is_within = now is not None and when.first <= now.first and now.last <= when.last
        is_news = mark.role == "item" or bool(when.day) or not is_within
        meanings.append((cost, when))
        step = _step_cost(now, when)
        if now and not dateline.year and when.first - now.last > _LEAP_DAYS:
            step += _UNWRITTEN_LEAP
        elif now and not dateline.year and when.year < now.year and now.first - when.last > _LEAP_DAYS / 3:
            step += 2 * _UNWRITTEN_LEAP
        elif now and mark.role == "title" and when.year > now.year:
            step = min(step, _NEW_YEARS_TITLE)
        yield _Path(path.cost + cost + step, now if is_within else when, Reading(when, is_news), path, slip)
    if not meanings or not (dateline.month or dateline.year):
        cost = _NO_ITEM if mark.role == "item" else _NO_ITEM_IF_DAY_ALONE
        yield _Path(path.cost + cost, now, Reading(None, False), path, path.slip)
        return
    # Out of turn, it has the nearest date that it can mean.
    cost, when = min(
        meanings, key=lambda meaning: abs(meaning[1].first - now.first) if now and not dateline.year else meaning[0]
    )
    cost += _SET_ASIDE if mark.role == "item" and not _fits_but_for_year(when, now) else _NO_ITEM
    yield _Path(path.cost + cost, now, Reading(when, False), path, path.slip)


def _fits_but_for_year(when: When, now: When | None) -> bool:
    """A long silence seldom ends just after the day of the year on which it began. A misprinted year does."""
    if now is None or not when.day or abs(when.year - now.year) < 2:
        return False
    return (31 * (when.month - now.month) + when.day - now.day) % 372 <= 31


def _meanings(dateline: Dateline, now: When | None, first_years: Sequence[int]) -> Iterator[tuple[When, float]]:
    """The dates that a dateline can stand for, each with what it costs to assume it."""
    year, month, day = dateline.year, dateline.month, dateline.day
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


def _step_cost(now: When | None, when: When) -> float:
    if now is None:
        return 0
    if when.last < now.first:
        return _STEP_BACK + _PER_LOG_DAY * math.log1p(now.first - when.last)
    return _PER_LOG_DAY * math.log1p(max(0, when.first - now.last))
