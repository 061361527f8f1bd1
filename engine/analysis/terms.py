"""The terms that set a group of messages apart."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.analysis.routine import routine_rates
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, Integers, cell_rows, combine_rows, largest_in_row, sum_rows, with_values
from engine.corpus.phrases import with_phrases

SHOWN_TERMS = 10
# More are kept than shown, for choosing a message's passage.
KEPT_TERMS = 20


class TermScorer:
    """Scores a term by count × log(count / expected count), with repeats inside a message damped."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._by_interval = sum_rows(corpus.fresh, corpus.intervals, len(corpus.starts), _damped)

    def against_routine(self, members: sparse.csr_array, intervals: Integers) -> sparse.csr_array:
        """Score group × term against the routine of each group's interval. `members` is group × message, by time."""
        used = combine_rows(members, self.corpus.fresh, _damped)
        rates = routine_rates(self._by_interval, intervals[cell_rows(used)], used.indices)
        return lift_of_cells(used, rates)

    def against_archive(self, members: sparse.csr_array) -> sparse.csr_array:
        """Score group × term against the whole archive."""
        used = combine_rows(members, self.corpus.fresh, _damped)
        totals = self._by_interval.sum(axis=0)
        return lift_of_cells(used, totals[used.indices] / totals.sum())


def lift_scores(counts: Doubles, expected: Doubles, least_lift: float = 1) -> Doubles:
    """Compute count × log(count / expected count). A lower ratio than `least_lift` counts as that."""
    return counts * np.log(np.maximum(counts / expected, least_lift))


def lift_of_cells(used: sparse.csr_array, rates: Doubles) -> sparse.csr_array:
    """Score group × term. `rates` has, for each stored cell, the share of the group's words that is expected there."""
    expected = used.sum(axis=1)[cell_rows(used)] * rates
    return with_values(used, lift_scores(used.data, expected)).sorted_indices()


def term_columns(corpus: Corpus, scores: sparse.csr_array) -> dict[str, list[Any]]:
    """Build a table's `terms` and `weights` columns from the best of each row of scores (group × term)."""
    columns: dict[str, list[Any]] = {"terms": [], "weights": []}
    for row in range(scores.shape[0]):
        best, best_scores = largest_in_row(scores, row, KEPT_TERMS)
        terms, weights = with_phrases([corpus.vocabulary[term] for term in best], best_scores.tolist(), corpus.phrases)
        columns["terms"].append(terms)
        columns["weights"].append(weights)
    return columns


def damped(uses: NDArray[np.floating]) -> Doubles:
    """1 + log n, or n itself below 1."""
    return (np.minimum(uses, 1) + np.log(np.maximum(uses, 1))).astype(float)


def _damped(rows: sparse.csr_array, _: Integers) -> Doubles:
    return damped(rows.data)
