"""What an archive covers: who wrote when, and the gaps and changes that a reader should know of first."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.corpus.matrices import Integers
from engine.workbench.bench import Workbench, blank_of

_MOST_ROWS, _MOST_COLUMNS, _MOST_FINDINGS = 24, 72, 6
_LEAST_DUE, _MOST_SHARE_OF_DUE = 15, 0.15
_FEWEST_MESSAGES = 3
# The make-up has changed if this share of the messages would have to change hands to restore it.
_LEAST_CHANGE, _LEAST_ON_EACH_SIDE = 0.2, 40
OTHERS = "(all others)"


class Gap(NamedTuple):
    value: str | None  # None for the whole archive
    first_interval: int
    last_interval: int
    messages: int
    expected: int


class Change(NamedTuple):
    interval: int
    rises: tuple[str, float, float]  # a value, and its share before and after
    falls: tuple[str, float, float]


class Coverage(NamedTuple):
    grid: pd.DataFrame  # messages by value (rows) and by the first interval of a stretch of time (columns)
    gaps: list[Gap]
    changes: list[Change]
    scarce: dict[str, int]  # the values that have next to no messages


def coverage_of(bench: Workbench, column: str | None) -> Coverage:
    corpus, saved = bench.results.corpus, bench.results.messages
    values = saved.category(column)[corpus.positions] if column else pd.Categorical(["All"] * len(corpus.positions))
    names = np.array([value or blank_of(column or "") for value in values.categories], object)
    width = -(-len(corpus.starts) // _MOST_COLUMNS)
    firsts, totals = np.arange(0, len(corpus.starts), width), np.bincount(values.codes, minlength=len(names))
    leading = np.argsort(-totals, kind="stable")[: min(_MOST_ROWS, np.count_nonzero(totals))]
    row_of = np.full(len(names), len(leading))
    row_of[leading] = np.arange(len(leading))
    counts = np.zeros((len(leading) + 1, len(firsts)), np.int64)
    np.add.at(counts, (row_of[values.codes], corpus.intervals // width), 1)

    def gaps_of(value: str | None, row: Integers) -> Iterator[Gap]:
        for first, end, due in _gaps(row, np.diff(bounds)):
            yield Gap(value, int(bounds[first]), int(bounds[end]) - 1, int(row[first:end].sum()), due)

    whole, bounds = counts.sum(axis=0), np.append(firsts, len(corpus.starts))
    gaps = [gap for name, row in zip(names[leading], counts, strict=False) for gap in gaps_of(name, row) if column]
    # Silence before a first message or after a last is the less surprising.
    gaps.sort(
        key=lambda gap: (
            gap.first_interval == 0 or gap.last_interval == bounds[-1] - 1,
            gap.messages / _MOST_SHARE_OF_DUE - gap.expected,
        )
    )
    gaps = [*gaps_of(None, whole), *gaps][:_MOST_FINDINGS]
    grid = pd.DataFrame(counts, [*names[leading], OTHERS], firsts)
    scarce = {name: int(total) for name, total in zip(names, totals, strict=True) if 0 < total < _FEWEST_MESSAGES}
    return Coverage(grid[grid.any(axis=1)], gaps, _changes(grid.iloc[:-1], whole), scarce)


def _gaps(counts: Integers, lengths: Integers) -> list[tuple[int, int, int]]:
    """Stretches [first, end) that have far fewer messages than the stretches on both sides, and how many were due."""
    sums, times = np.append(0, counts.cumsum()), np.append(0, lengths.cumsum())
    first, end = np.triu_indices(len(sums), 1)
    before, after = np.maximum(2 * first - end, 0), np.minimum(2 * end - first, len(counts))
    with np.errstate(invalid="ignore"):  # at an end of the archive there is one side only
        sides = [(sums[b] - sums[a]) / (times[b] - times[a]) for a, b in ((before, first), (end, after))]
    # A short flurry beside a long silence says little of it, so no more is due than the sides hold.
    due = np.minimum(np.fmin(*sides) * (times[end] - times[first]), sums[after] - sums[before])
    inside = sums[end] - sums[first]
    at_an_end = (first == 0) | (end == len(counts))
    is_gap = (inside <= _MOST_SHARE_OF_DUE * due) & (due >= _LEAST_DUE) & ~(at_an_end & (inside > due / 30))
    found: list[tuple[int, int, int]] = []
    for place in sorted(np.flatnonzero(is_gap), key=lambda place: inside[place] / _MOST_SHARE_OF_DUE - due[place]):
        if all(end[place] <= other_first or first[place] >= other_end for other_first, other_end, _ in found):
            found.append((int(first[place]), int(end[place]), round(due[place])))
    return found


def _changes(grid: pd.DataFrame, whole: Integers) -> list[Change]:
    """The sharpest changes in who writes, between a twelfth of the archive's time before and after."""
    counts, reach, found = grid.to_numpy(), max(len(whole) // 12, 1), {}
    for place in range(reach, len(whole) - reach + 1):
        sides = slice(place - reach, place), slice(place, place + reach)
        if min(whole[side].sum() for side in sides) >= _LEAST_ON_EACH_SIDE:
            before, after = (counts[:, side].sum(axis=1) / whole[side].sum() for side in sides)
            # Chance alone moves each share by about its standard error.
            noise = np.sqrt((before + after) / min(whole[side].sum() for side in sides))
            moved = np.maximum(np.abs(after - before) - noise, 0).sum() / 2
            rises, falls = (
                (grid.index[at], before[at], after[at]) for at in (np.argmax(after - before), np.argmin(after - before))
            )
            found[place] = moved, Change(int(grid.columns[place]), rises, falls)
    chosen: list[int] = []
    for place in sorted(found, key=lambda place: -found[place][0]):
        if found[place][0] >= _LEAST_CHANGE and all(abs(place - other) >= reach for other in chosen):
            chosen.append(place)
    return [found[place][1] for place in sorted(chosen[:_MOST_FINDINGS])]
