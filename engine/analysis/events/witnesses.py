"""Count a term's uses in an interval so far as they are independent of each other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.compiling import kernel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, Integers

# In one interval a sender counts for at most one message, and this many for each that it wrote in other intervals.
_MESSAGES_FOR_ONE_ELSEWHERE = 4


class Usage(NamedTuple):
    """Interval × term. Its rows' terms are not sorted."""

    uses: sparse.csr_array
    largest: Doubles  # for each cell of `uses`, the most that it would lose without one message


class Witnesses:
    """Counts terms with weights that discount repeated wording, long messages, and one sender's repetitions."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        # The chance that two messages have the same sender.
        self._exponent = float(np.sum((np.bincount(corpus.entities) / len(corpus.entities)) ** 2))
        sizes = np.diff(corpus.counts.indptr)
        # A long message uses many words in passing.
        self.length_weights = np.sqrt(np.minimum(1, np.median(sizes) / sizes))
        # Among many senders, agreement is the evidence. A diarist can only tell an event at length.
        weights = self.length_weights ** (1 - self._exponent)
        self._cell_uses = _damp_cells(corpus.counts.indptr, corpus.fresh.data, weights, self._exponent)
        # Messages with the same counts have the same fingerprint.
        keys = np.random.default_rng(0).integers(2**31, size=corpus.counts.shape[1], dtype=np.int32)
        self._fingerprints = corpus.counts @ keys  # it may overflow; floats would copy the whole matrix
        self._by_fingerprint = np.argsort(self._fingerprints, kind="stable")

    def count(self, intervals: Integers, kept: NDArray[np.bool_] | None = None) -> Usage:
        """Count the usage if the messages had these intervals, and only those `kept` were in the archive."""
        corpus = self.corpus
        groups = intervals * len(corpus.entity_names) + corpus.entities
        order = self._by_fingerprint[np.argsort(groups[self._by_fingerprint], kind="stable")]
        firsts = np.flatnonzero(np.diff(groups[order], prepend=-1))
        sizes = np.diff(firsts, append=len(order))
        # A source that enters for one interval counts as one message.
        elsewhere = np.bincount(corpus.entities)[corpus.entities[order[firsts]]] - sizes
        weights = np.repeat(np.minimum(1, (1 + _MESSAGES_FOR_ONE_ELSEWHERE * elsewhere) / sizes), sizes)
        # A text that one sender repeats, such as an automatic notice, counts once.
        weights[1:] *= (np.diff(self._fingerprints[order]) != 0) | (np.diff(groups[order]) != 0)
        if kept is not None:
            weights *= kept[order]
        cells = (corpus.counts.indptr, corpus.counts.indices, self._cell_uses)
        shape = (len(corpus.starts), corpus.counts.shape[1])
        uses, largest, terms, bounds = _count_uses(*cells, *shape, order, intervals, groups, weights, self._exponent)
        return Usage(sparse.csr_array((uses, terms, bounds), shape), largest)


@kernel
def _damp(uses: float, exponent: float) -> float:
    """One sender's n uses count about 1 + log n among many senders, and n where there is no other."""
    return 1 + (uses**exponent - 1) / exponent if uses > 1 else uses


@kernel
def _damp_cells(bounds: Integers, uses: NDArray[np.float32], weights: Doubles, exponent: float) -> NDArray[np.float32]:
    damped = np.empty_like(uses)
    for message, weight in enumerate(weights):
        for cell in range(bounds[message], bounds[message + 1]):
            damped[cell] = weight * _damp(np.float64(uses[cell]), exponent)
    return damped


@kernel
def _count_uses(
    bounds: Integers,
    terms: Integers,
    uses: NDArray[np.float32],
    size: int,
    width: int,
    order: Integers,
    intervals: Integers,
    groups: Integers,
    weights: Doubles,
    exponent: float,
) -> tuple[Doubles, Doubles, Integers, Integers]:
    """The arrays of a `Usage`. A group is one sender in one interval, whose messages are together in `order`.

    `weights` follows `order`.
    """
    capacity = min(len(terms), size * width)
    totals = np.empty(capacity)
    largest = np.empty(capacity)
    columns = np.empty(capacity, np.int64)
    ends = np.zeros(size + 1, np.int64)
    cell_of_term = np.full(width, -1)
    group_uses = np.zeros(width)
    group_largest = np.zeros(width)
    group_terms = np.empty(width, np.int64)
    row_start = filled = group_size = 0
    for place, message in enumerate(order):
        for cell in range(bounds[message], bounds[message + 1]):
            term = terms[cell]
            value = uses[cell] * weights[place]
            if value == 0:
                continue
            if cell_of_term[term] < row_start:
                cell_of_term[term], columns[filled], totals[filled], largest[filled] = filled, term, 0, 0
                filled += 1
            if group_uses[term] == 0:
                group_terms[group_size] = term
                group_size += 1
            group_uses[term] += value
            group_largest[term] = max(group_largest[term], value)
        last = place == len(order) - 1
        if last or groups[order[place + 1]] != groups[message]:
            for term in group_terms[:group_size]:
                cell = cell_of_term[term]
                damped = _damp(group_uses[term], exponent)
                totals[cell] += damped
                largest[cell] = max(largest[cell], damped - _damp(group_uses[term] - group_largest[term], exponent))
                group_uses[term] = group_largest[term] = 0
            group_size = 0
        if last or intervals[order[place + 1]] != intervals[message]:
            ends[intervals[message] + 1] = row_start = filled
    for interval in range(size):
        ends[interval + 1] = max(ends[interval + 1], ends[interval])
    return totals[:filled], largest[:filled], columns[:filled], ends
