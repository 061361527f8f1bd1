"""Strength: how far the words of an interval, and of those that its event reaches, exceed their routine."""

import numpy as np
from scipy import sparse

from engine.analysis.events.witnesses import Usage
from engine.analysis.routine import layout, routine_rates
from engine.compiling import kernel
from engine.corpus.matrices import Doubles, Integers, cell_rows, excess_deviance, sum_of_largest

STRENGTH_TERMS = 10
# Added to the observed and the expected uses, so that a few uses of a rare word prove little.
_PRIOR_USES = 3
# An event may go on at up to this many times the excess of its first interval, which it seldom fills.
_RISE = 3
# An event must outlast its busiest interval if the lags' weights sum to this or more.
_LONG_REACH = 8


def lag_weights(decay: Doubles) -> Doubles:
    """Return √f by lag. A later interval's excess falls as f, but the evidence that it gives falls more slowly."""
    return np.sqrt(decay)


def bursts(usage: Usage, decay: Doubles) -> sparse.csr_array:
    """Compute, as interval × term, the evidence that the term burst in an event that began in the interval."""
    uses = usage.uses
    weights = lag_weights(decay)
    reach = weights.sum()
    totals = uses.sum(axis=1)
    totals_in_reach = np.correlate(np.append(totals, np.zeros(len(weights) - 1)), weights)
    # One message is no event. Nor, under a long decay, is one interval.
    left_out = usage.largest if reach < _LONG_REACH else uses.data
    corroborated = _corroborated_uses(*layout(uses), uses.shape[1], left_out, weights)
    cells = np.flatnonzero(corroborated > 1e-9)
    intervals = cell_rows(uses)[cells]
    terms = uses.indices[cells]
    rates = routine_rates(uses, intervals, terms)
    expected = totals_in_reach[intervals] * rates
    # Without this cap, the intervals before a burst would share in it.
    most_excess = _RISE * reach * (uses.data[cells] - totals[intervals] * rates)
    observed = np.minimum(corroborated[cells], expected + most_excess)
    burst = np.flatnonzero(observed > expected)
    # Terms of the very same messages tie, and rounding errors must not decide between them.
    evidence = excess_deviance(observed[burst] + _PRIOR_USES, expected[burst] + _PRIOR_USES).round(9)
    bounds = np.searchsorted(intervals[burst], np.arange(len(totals) + 1))
    return sparse.csr_array((evidence, terms[burst], bounds), uses.shape)


@kernel
def _corroborated_uses(
    bounds: Integers, terms: Integers, uses: Doubles, width: int, left_out: Doubles, weights: Doubles
) -> Doubles:
    """For each cell: its term's weighted uses in this row and the next ones, less the largest weighted `left_out`."""
    corroborated = np.empty(len(uses))
    totals = np.zeros(width)
    peaks = np.zeros(width)
    for row in range(len(bounds) - 1):
        if bounds[row] == bounds[row + 1]:
            continue
        for cell in range(bounds[row], bounds[row + 1]):
            totals[terms[cell]] = peaks[terms[cell]] = 0
        for lag in range(min(len(weights), len(bounds) - 1 - row)):
            for cell in range(bounds[row + lag], bounds[row + lag + 1]):
                totals[terms[cell]] += weights[lag] * uses[cell]
                peaks[terms[cell]] = max(peaks[terms[cell]], weights[lag] * left_out[cell])
        for cell in range(bounds[row], bounds[row + 1]):
            corroborated[cell] = totals[terms[cell]] - peaks[terms[cell]]
    return corroborated


def strength(evidence: sparse.csr_array) -> Doubles:
    """Sum the ten largest evidences in each row."""
    return sum_of_largest(evidence, STRENGTH_TERMS)
