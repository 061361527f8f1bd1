"""What an archive covers: who wrote when, and the gaps and changes that a reader should know of first."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.corpus.matrices import Integers
from engine.workbench.bench import Workbench, blank_of

_MOST_ROWS = 24
_MOST_COLUMNS = 72
_FEWEST_MESSAGES = 3
# A gap is where at least _LEAST_DUE messages were due, and at most this share came. At an end of the archive, fewer.
_LEAST_DUE = 15
_MOST_SHARE_OF_DUE = 0.15
_MOST_SHARE_AT_AN_END = 1 / 30
# The make-up has changed if this share of the messages would have to change hands to restore it.
_LEAST_CHANGE = 0.2
_LEAST_ON_EACH_SIDE = 40
OTHERS = "(all others)"


class Gap(NamedTuple):
    value: str | None  # None for the whole archive
    first_interval: int
    last_interval: int
    messages: int
    expected: int


class Shift(NamedTuple):
    """A value's share of the messages."""

    value: str
    before: float
    after: float


class Change(NamedTuple):
    interval: int
    rises: Shift
    falls: Shift


class Coverage(NamedTuple):
    grid: pd.DataFrame  # messages by value (rows) and by the first interval of a stretch of time (columns)
    gaps: list[Gap]  # the whole archive's, then the most surprising first
    changes: list[Change]  # the sharpest first
    scarce: dict[str, int]  # the values that have next to no messages


def coverage_of(bench: Workbench, column: str | None) -> Coverage:
    corpus = bench.results.corpus
    if column:
        values = bench.results.messages.category(column)[corpus.positions]
    else:
        values = pd.Categorical(["All"] * len(corpus.positions))
    names = np.array([value or blank_of(column or "") for value in values.categories], object)
    totals = np.bincount(values.codes, minlength=len(names))
    leading = np.argsort(-totals, kind="stable")[: min(_MOST_ROWS, np.count_nonzero(totals))]
    row_of = np.full(len(names), len(leading))  # the last row takes all the others
    row_of[leading] = np.arange(len(leading))

    intervals = len(corpus.starts)
    width = math.ceil(intervals / _MOST_COLUMNS)
    firsts = np.arange(0, intervals, width)
    counts = np.zeros((len(leading) + 1, len(firsts)), np.int64)
    np.add.at(counts, (row_of[values.codes], corpus.intervals // width), 1)
    whole = counts.sum(axis=0)

    def surprise_rank(gap: Gap) -> tuple[bool, float]:
        # Silence before a first message or after a last is the less surprising.
        at_an_end = gap.first_interval == 0 or gap.last_interval == intervals - 1
        return at_an_end, gap.messages / _MOST_SHARE_OF_DUE - gap.expected

    bounds = np.append(firsts, intervals)
    gaps = list(_gaps(None, whole, bounds))
    if column:
        own = (gap for name, row in zip(names[leading], counts[:-1], strict=True) for gap in _gaps(name, row, bounds))
        gaps += sorted(own, key=surprise_rank)
    grid = pd.DataFrame(counts, [*names[leading], OTHERS], firsts)
    scarce = {name: int(total) for name, total in zip(names, totals, strict=True) if 0 < total < _FEWEST_MESSAGES}
    return Coverage(grid[grid.any(axis=1)], gaps, _changes(grid.iloc[:-1], whole), scarce)


def _gaps(value: str | None, counts: Integers, bounds: Integers) -> Iterator[Gap]:
    """Find the stretches that have far fewer messages than the equally long stretches on both sides.

    Column `i` of the grid has `counts[i]` messages, in the intervals from `bounds[i]` up to `bounds[i + 1]`.
    """
    sums = np.append(0, counts.cumsum())
    first, end = np.triu_indices(len(sums), 1)  # every stretch of columns [first, end)
    before = np.maximum(first - (end - first), 0)
    after = np.minimum(end + (end - first), len(counts))
    with np.errstate(invalid="ignore"):  # at an end of the archive there is one side only
        rate_before = (sums[first] - sums[before]) / (bounds[first] - bounds[before])
        rate_after = (sums[after] - sums[end]) / (bounds[after] - bounds[end])
    due = np.fmin(rate_before, rate_after) * (bounds[end] - bounds[first])
    # A short flurry beside a long silence says little of it, so no more is due than the sides hold.
    due = np.minimum(due, sums[after] - sums[before])
    inside = sums[end] - sums[first]
    at_an_end = (first == 0) | (end == len(counts))
    most_inside = due * np.where(at_an_end, _MOST_SHARE_AT_AN_END, _MOST_SHARE_OF_DUE)
    candidates = np.flatnonzero((inside <= most_inside) & (due >= _LEAST_DUE))
    taken = np.zeros(len(counts), bool)
    for place in sorted(candidates, key=lambda place: inside[place] / _MOST_SHARE_OF_DUE - due[place]):
        stretch = slice(first[place], end[place])
        if not taken[stretch].any():
            taken[stretch] = True
            yield Gap(
                value, int(bounds[stretch.start]), int(bounds[stretch.stop]) - 1, int(inside[place]), round(due[place])
            )


def _changes(grid: pd.DataFrame, whole: Integers) -> list[Change]:
    """Find the sharp changes in who writes, between a twelfth of the archive's time before and after."""
    counts = grid.to_numpy()
    reach = max(len(whole) // 12, 1)
    moved: dict[int, float] = {}
    changes: dict[int, Change] = {}
    for place in range(reach, len(whole) - reach + 1):
        sides = (slice(place - reach, place), slice(place, place + reach))
        fewest = min(whole[side].sum() for side in sides)
        if fewest < _LEAST_ON_EACH_SIDE:
            continue
        before, after = (counts[:, side].sum(axis=1) / whole[side].sum() for side in sides)
        rise = after - before
        noise = np.sqrt((before + after) / fewest)  # chance alone moves each share by about its standard error
        moved[place] = np.maximum(np.abs(rise) - noise, 0).sum() / 2
        shifts = (Shift(grid.index[row], before[row], after[row]) for row in (rise.argmax(), rise.argmin()))
        changes[place] = Change(int(grid.columns[place]), *shifts)
    chosen: list[int] = []
    for place in sorted(moved, key=lambda place: -moved[place]):
        if moved[place] >= _LEAST_CHANGE and all(abs(place - other) >= reach for other in chosen):
            chosen.append(place)
    return [changes[place] for place in chosen]
