"""The terms that set a group of messages apart."""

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
        """Score group × term against the routine of each group's interval. `members` is group × message, weighted."""
        used = combine_rows(members, self.corpus.fresh, _damped)
        rates = routine_rates(self.corpus, self._by_interval, intervals[cell_rows(used)], used.indices)
        return _scores(used, rates)

    def against_archive(self, members: sparse.csr_array) -> sparse.csr_array:
        """Score group × term against the whole archive."""
        used = combine_rows(members, self.corpus.fresh, _damped)
        totals = self._by_interval.sum(axis=0)
        return _scores(used, totals[used.indices] / totals.sum())


def term_columns(corpus: Corpus, scores: sparse.csr_array) -> dict[str, list[list[str]] | list[list[float]]]:
    """Build a table's `terms` and `weights` columns from the best of each row of scores (group × term)."""
    best = [largest_in_row(scores, row, KEPT_TERMS) for row in range(scores.shape[0])]
    listed = [with_phrases([corpus.vocabulary[t] for t in ids], row.tolist(), corpus.phrases) for ids, row in best]
    return {"terms": [terms for terms, _ in listed], "weights": [weights for _, weights in listed]}


def damped(uses: NDArray[np.floating]) -> Doubles:
    """1 + log n, or n itself below 1."""
    return (np.minimum(uses, 1) + np.log(np.maximum(uses, 1))).astype(float)


def _damped(rows: sparse.csr_array, _: Integers) -> Doubles:
    return damped(rows.data)


def _scores(used: sparse.csr_array, rates: Doubles) -> sparse.csr_array:
    expected = used.sum(axis=1)[cell_rows(used)] * rates
    scores = with_values(used, used.data * np.log(np.maximum(used.data / expected, 1)))
    return scores.sorted_indices()
