"""How often a term would be used in an interval if nothing had happened."""

import numpy as np
from scipy import sparse

from engine.compiling import kernel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, Integers

RECENT_INTERVALS = 8
# Where later intervals stand in for earlier ones, they begin this far on, past most of an event.
_SKIPPED_INTERVALS = 4


def routine_rates(corpus: Corpus, usage: sparse.csr_array, intervals: Integers, terms: Integers) -> Doubles:
    """Estimate the share of `usage` (interval × term) that each of these terms would have in these intervals.

    It is the mean of the term's share in the whole archive, in the intervals just before, and in the same
    month of other years. So a lasting change of subject, or a yearly round of greetings, is soon routine.
    """
    size, totals = usage.shape[0], usage.sum(axis=1)
    running = np.append(0, np.cumsum(totals))

    def between(firsts: Integers, ends: Integers) -> tuple[Doubles, Doubles]:
        """The terms' use, and all use, from `firsts[t]` until `ends[t]` for an interval t."""
        return window_sums(usage, firsts, ends, intervals, terms), (running[ends] - running[firsts])[intervals]

    months = _months(corpus) if corpus.interval not in (None, "year") else None
    seasons = np.zeros(size, np.int64) if months is None else months % 12
    by_season = _season_sums(*_layout(usage), seasons)
    overall = (by_season.sum(axis=0) / totals.sum())[terms]
    every = np.arange(size)
    recent = between(np.maximum(every - RECENT_INTERVALS, 0), every)
    # The archive's first intervals have few before them, or whatever it opens with would look new.
    end = min(RECENT_INTERVALS + _SKIPPED_INTERVALS, size)
    later = between(np.minimum(every + _SKIPPED_INTERVALS, end), np.full(size, end))
    stretches = [(recent[0] + later[0], recent[1] + later[1])]
    if months is not None:
        used, total = between(np.searchsorted(months, months), np.searchsorted(months, months, "right"))
        season = seasons[intervals]
        stretches.append((by_season[season, terms] - used, by_season.sum(axis=1)[season] - total))
    # A thin or empty stretch of the archive says little, so each is drawn toward the overall share.
    pull = np.median(totals[totals > 0]) / 2
    rates = sum(((used + pull * overall) / (total + pull) for used, total in stretches), overall)
    return rates / (len(stretches) + 1)


def window_sums(
    usage: sparse.csr_array, firsts: Integers, ends: Integers, intervals: Integers, terms: Integers
) -> Doubles:
    """Sum, for each pair of an interval t and a term, the term's usage from interval `firsts[t]` until `ends[t]`.

    Neither `firsts` nor `ends` may fall.
    """
    order = np.argsort(intervals, kind="stable")
    return _window_sums(*_layout(usage), firsts, ends, order, intervals, terms.astype(np.int64, copy=False))


def _layout(usage: sparse.csr_array) -> tuple[Integers, Integers, Doubles, int]:
    """One type for each, so that the kernels are compiled once."""
    return usage.indptr.astype(np.int64), usage.indices.astype(np.int64, copy=False), usage.data, usage.shape[1]


def _months(corpus: Corpus) -> Integers:
    middles = np.array(corpus.starts, "datetime64[D]") + (3 if corpus.interval == "week" else 0)
    return middles.astype("datetime64[M]").astype(np.int64)


@kernel
def _season_sums(bounds: Integers, columns: Integers, values: Doubles, width: int, seasons: Integers) -> Doubles:
    sums = np.zeros((12, width))
    for row, season in enumerate(seasons):
        for cell in range(bounds[row], bounds[row + 1]):
            sums[season, columns[cell]] += values[cell]
    return sums


@kernel
def _window_sums(
    bounds: Integers,
    columns: Integers,
    values: Doubles,
    width: int,
    firsts: Integers,
    ends: Integers,
    order: Integers,
    intervals: Integers,
    terms: Integers,
) -> Doubles:
    """One window of rows slides through time, so `order` must take the intervals from the earliest on."""
    window, sums, added, removed = np.zeros(width), np.empty(len(order)), 0, 0
    for place in order:
        while added < bounds[ends[intervals[place]]]:
            window[columns[added]] += values[added]
            added += 1
        while removed < bounds[firsts[intervals[place]]]:
            window[columns[removed]] -= values[removed]
            removed += 1
        sums[place] = window[terms[place]]
    return sums
