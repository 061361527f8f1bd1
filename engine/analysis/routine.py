"""How often a term would be used in an interval if nothing had happened."""

import numpy as np
from scipy import sparse

from engine.compiling import kernel
from engine.corpus.matrices import Doubles, Integers

_RECENT_INTERVALS = 8


def routine_rates(usage: sparse.csr_array, intervals: Integers, terms: Integers) -> Doubles:
    """Estimate the share of `usage` (interval × term) that each term would have in its interval. These must not fall.

    It is the term's share of the intervals just before, pooled with as many average ones. So a lasting change of
    subject is soon routine, and a thin stretch of the archive says little.
    """
    totals = usage.sum(axis=1)
    recent_totals = np.convolve(totals, np.append(0, np.ones(_RECENT_INTERVALS)))
    recent_uses = _recent_uses(*layout(usage), usage.shape[1], intervals, terms.astype(np.int64, copy=False))
    average_uses = usage.sum(axis=0) * _RECENT_INTERVALS / max(np.count_nonzero(totals), 1)
    return (recent_uses + average_uses[terms]) / (recent_totals[intervals] + average_uses.sum())


def layout(matrix: sparse.csr_array) -> tuple[Integers, Integers, Doubles]:
    """Give a matrix's row bounds, columns and values one type each, so that a kernel is compiled once."""
    columns = matrix.indices.astype(np.int64, copy=False)
    return matrix.indptr.astype(np.int64), columns, matrix.data.astype(float, copy=False)


@kernel
def _recent_uses(
    bounds: Integers, columns: Integers, values: Doubles, width: int, intervals: Integers, terms: Integers
) -> Doubles:
    """Sum each term's values in the rows just before its interval. One window slides through time."""
    window = np.zeros(width)
    sums = np.empty(len(terms))
    added = removed = 0
    for place, interval in enumerate(intervals):
        while added < bounds[interval]:
            window[columns[added]] += values[added]
            added += 1
        while removed < bounds[max(interval - _RECENT_INTERVALS, 0)]:
            window[columns[removed]] -= values[removed]
            removed += 1
        sums[place] = window[terms[place]]
    return sums
