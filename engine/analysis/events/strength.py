"""Strength: how far the words of an interval, and of those that its event reaches, exceed their routine."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from engine.analysis.events.witnesses import Usage, Witnesses
from engine.analysis.routine import routine_rates
from engine.compiling import kernel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, Integers, cell_rows, excess_deviance, sum_of_largest
from engine.threads import cores

STRENGTH_TERMS = 10
# A spike that beats 19 shuffles would arise by chance in one archive of twenty.
SHUFFLES = 19
# Added to the observed and the expected uses, so that a few uses of a rare word prove little.
_PRIOR_USES = 3
# An event may go on at up to this many times the excess of its first interval, which it seldom fills.
_RISE = 3
# As the weights' sum goes from the first to the second, the busiest interval goes from counting in full to nothing.
_SHORT_AND_LONG_REACH = (2, 8)


def lag_weights(decay: Doubles) -> Doubles:
    """Return √f by lag. A later interval's excess falls as f, but the evidence that it gives falls more slowly."""
    return np.sqrt(decay)


def bursts(corpus: Corpus, usage: Usage, decay: Doubles) -> sparse.csr_array:
    """Compute, as interval × term, the evidence that the term burst in an event that began in the interval."""
    uses, weights = usage.uses, lag_weights(decay)
    masses = uses.sum(axis=1)
    window_masses = np.correlate(np.append(masses, np.zeros(len(weights) - 1)), weights)
    layout = (uses.indptr.astype(np.int64), uses.indices.astype(np.int64, copy=False), uses.shape[1])
    # One message is no event. Nor, under a long decay, is one interval: such an event must last.
    largest = np.maximum(usage.largest, uses.data * np.interp(weights.sum(), _SHORT_AND_LONG_REACH, [0, 1]))
    corroborated = _corroborated_uses(*layout, uses.data, largest, weights)
    cells = np.flatnonzero(corroborated > 1e-9)
    if not len(cells):
        return sparse.csr_array(uses.shape)
    rows, terms = cell_rows(uses)[cells], uses.indices[cells]
    rates = routine_rates(corpus, uses, rows, terms)
    expected = window_masses[rows] * rates
    # Without this cap, the intervals before a burst would share in it.
    most_excess = _RISE * (uses.data[cells] - masses[rows] * rates) * weights.sum()
    observed = np.minimum(corroborated[cells], expected + most_excess)
    burst = np.flatnonzero(observed > expected)
    # Terms of the very same messages tie, and rounding errors must not decide between them.
    evidence = excess_deviance(observed[burst] + _PRIOR_USES, expected[burst] + _PRIOR_USES).round(9)
    return sparse.csr_array((evidence, (rows[burst], terms[burst])), uses.shape)


@kernel
def _corroborated_uses(
    bounds: Integers, terms: Integers, width: int, uses: Doubles, largest: Doubles, weights: Doubles
) -> Doubles:
    """For each cell: its term's weighted uses in this row and the next ones, less the largest weighted `largest`."""
    totals, peaks, cell_of_term = np.zeros(len(uses)), np.zeros(len(uses)), np.full(width, -1)
    for row in range(len(bounds) - 1):
        if bounds[row] == bounds[row + 1]:
            continue
        for cell in range(bounds[row], bounds[row + 1]):
            cell_of_term[terms[cell]] = cell
        for lag in range(min(len(weights), len(bounds) - 1 - row)):
            for later in range(bounds[row + lag], bounds[row + lag + 1]):
                cell = cell_of_term[terms[later]]
                if cell >= bounds[row]:
                    totals[cell] += weights[lag] * uses[later]
                    peaks[cell] = max(peaks[cell], weights[lag] * largest[later])
    return totals - peaks


def strength(evidence: sparse.csr_array) -> Doubles:
    """Sum the ten largest evidences in each row."""
    return sum_of_largest(evidence, STRENGTH_TERMS)


def strength_without_fit(witnesses: Witnesses, intervals: Integers, decay: Doubles) -> Doubles:
    """Compute the strengths if the messages had these intervals, and the model explained none of their bursts."""
    return strength(bursts(witnesses.corpus, witnesses.count(intervals), decay))


def chance_level(witnesses: Witnesses, decay: Doubles, threads: int | None = None) -> float:
    """Find the highest strength that the same messages reach with their dates shuffled.

    No burst is explained away, since the shuffles are not refitted. They are the same for every seed.
    """

    def highest(rng: np.random.Generator) -> float:
        return float(strength_without_fit(witnesses, rng.permutation(witnesses.corpus.intervals), decay).max())

    with ThreadPoolExecutor(threads or cores()) as pool:
        return max(pool.map(highest, np.random.default_rng(0).spawn(SHUFFLES)))
