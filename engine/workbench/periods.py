"""Pool a long run of intervals into longer periods, so that a chart has few enough marks."""

from math import ceil
from typing import NamedTuple

import numpy as np

from engine.archive.dates.days import format_date
from engine.corpus.intervals import first_days, interval_numbers
from engine.corpus.matrices import Integers
from engine.settings import INTERVALS, Interval


class Periods(NamedTuple):
    """Whole weeks, months, quarters or years, but for the first and the last, which are cut to the days asked for.

    In an archive without dates, a day is an interval's number and `unit` is None.
    """

    first_days: Integers
    last_days: Integers
    unit: Interval | None

    @property
    def starts(self) -> list[str]:
        return self._written(self.first_days)

    @property
    def ends(self) -> list[str]:
        return self._written(self.last_days)

    def tally(self, days: Integers, weights: Integers | None = None) -> Integers:
        """Count these days by period. All must lie within one."""
        places = np.searchsorted(self.last_days, days)
        return np.bincount(places, weights, len(self.last_days)).astype(np.int64)

    def _written(self, days: Integers) -> list[str]:
        return [format_date(day, "day") if self.unit else str(day) for day in days.tolist()]


def periods_between(first_day: int, last_day: int, shortest: Interval | None, most: int) -> Periods:
    """Cut the days into the shortest unit that gives at most `most` periods, or else into years."""
    if shortest is None:
        firsts = np.arange(first_day, last_day + 1, ceil((last_day - first_day + 1) / most))
        return Periods(firsts, np.append(firsts[1:] - 1, last_day), None)
    for unit in INTERVALS[INTERVALS.index(shortest) :]:
        first, last = interval_numbers(np.array([first_day, last_day]), unit)
        if last - first < most:
            break
    later_firsts = first_days(np.arange(first + 1, last + 1), unit)
    return Periods(np.append(first_day, later_firsts), np.append(later_firsts - 1, last_day), unit)
