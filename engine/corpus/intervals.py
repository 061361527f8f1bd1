"""Cut time into days, weeks, months, quarters or years."""

from datetime import date
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.archive.messages import UNDATED
from engine.corpus.matrices import Integers
from engine.settings import INTERVALS, Interval

MAX_INTERVALS = 100_000
_NUMPY_EPOCH = date(1970, 1, 1).toordinal()
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


def interval_numbers(days: Integers, interval: Interval) -> Integers:
    """Number each day's interval, consecutively. Day 1 is a Monday."""
    if interval == "day":
        return days
    if interval == "week":
        return (days - 1) // 7
    months = (days - _NUMPY_EPOCH).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    return months // _MONTHS[interval]


def first_days(numbers: Integers, interval: Interval) -> Integers:
    """Return the first day of each numbered interval."""
    if interval == "day":
        return numbers
    if interval == "week":
        return numbers * 7 + 1
    months = (numbers * _MONTHS[interval]).astype("datetime64[M]")
    return months.astype("datetime64[D]").astype(np.int64) + _NUMPY_EPOCH


def precise_enough(precisions: NDArray[np.str_], interval: Interval) -> NDArray[np.bool_]:
    """Mark the dates that fall in a single interval."""
    # A precision is named like the shortest interval that it fits in.
    no_longer = INTERVALS[: INTERVALS.index(interval) + 1]
    return np.isin(precisions, no_longer)


def suggest_interval(days: Integers, precisions: NDArray[np.str_]) -> Interval:
    """Choose the shortest interval that typically holds five messages, on a timeline of readable length."""
    dated = precisions != UNDATED
    days = days[dated]
    precisions = precisions[dated]
    usable = [interval for interval in INTERVALS if precise_enough(precisions, interval).mean() >= 0.8]
    for unit in ("month", "year"):
        # Dates that are all the first of a month or a year stand for the whole of it.
        if len(np.unique(days)) > 3 and (first_days(interval_numbers(days, unit), unit) == days).all():
            usable = [interval for interval in usable if INTERVALS.index(interval) >= INTERVALS.index(unit)]
    counts = {i: np.unique(interval_numbers(days, i), return_counts=True)[1] for i in usable}
    for interval, coarser in pairwise(usable):
        well_filled = np.median(counts[interval]) >= 5 and len(counts[interval]) <= 600
        if well_filled or (len(counts[coarser]) < 36 and len(counts[interval]) <= 160):
            return interval
    return usable[-1]
