"""The evidence that a term was unusual for one sender over some months."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.analysis.events.witnesses import Witnesses
from engine.compiling import kernel
from engine.corpus.matrices import Doubles, Integers, cell_rows, sum_rows, with_values

# The intervals in one step. A window is four steps: about four months, or four years at the coarsest.
_STEP = {"day": 28, "week": 4, "month": 2, "quarter": 1, "year": 1, None: 4}
STEPS_IN_WINDOW = 4
_PRIOR_MESSAGES = 5


class SenderBursts:
    """A term is counted once in a message. Window w ends with step w."""

    def __init__(self, witnesses: Witnesses) -> None:
        corpus = witnesses.corpus
        self.steps = corpus.intervals // _STEP[corpus.interval]
        self._fresh = corpus.fresh
        self._counts = corpus.counts
        self._weights = witnesses.length_weights
        size = int(self.steps.max()) + 1
        by_step = sum_rows(self._fresh, self.steps, size, self._weighted)
        windows = sum(sparse.eye_array(size, k=-lag, format="csr") for lag in range(min(STEPS_IN_WINDOW, size)))
        self._everyone = windows @ by_step
        self._prior = by_step.sum(axis=0) * _PRIOR_MESSAGES / len(self.steps)

    def messages_in(self, window: int, messages: Integers) -> Integers:
        return messages[(self.steps[messages] <= window) & (self.steps[messages] > window - STEPS_IN_WINDOW)]

    def evidence(self, messages: Integers, orders: Integers) -> sparse.csr_array:
        """Compute the evidence as (window, order) × term, for one sender's messages, which are in order of time.

        Each row of `orders` deals the messages to their dates in another order. A window's rows are together.
        """
        texts = self._fresh[messages]
        texts = with_values(texts, self._weighted(texts, messages))
        # Repeated wording is fresh only at first. Unless the habit includes its repeats, its first months are a burst.
        written = self._counts[messages]
        habits = with_values(written, self._weighted(written, messages)).sum(axis=0)
        windows = np.arange(self._everyone.shape[0])
        firsts = np.searchsorted(self.steps[messages], windows - STEPS_IN_WINDOW, "right")
        ends = np.searchsorted(self.steps[messages], windows, "right")
        layouts = (_arrays(texts), _arrays(self._everyone))
        scores, terms, bounds = _window_evidence(*layouts, firsts, ends, orders, habits, self._prior)
        # Terms of the very same messages tie, and rounding errors must not decide between them.
        return sparse.csr_array((scores.round(9), terms, bounds), (len(windows) * len(orders), texts.shape[1]))

    def _weighted(self, rows: sparse.csr_array, messages: Integers) -> Doubles:
        return np.minimum(rows.data, 1) * self._weights[messages][cell_rows(rows)]


Arrays = tuple[Doubles, NDArray[np.int32], Integers]


def _arrays(matrix: sparse.csr_array) -> Arrays:
    return matrix.data, matrix.indices.astype(np.int32, copy=False), matrix.indptr.astype(np.int64, copy=False)


@kernel
def _window_evidence(
    texts: Arrays, everyone: Arrays, firsts: Integers, ends: Integers, orders: Integers, sent: Doubles, prior: Doubles
) -> Arrays:
    """The deviance of a window's uses, less one, from the mean of the sender's rate outside it and others' inside."""
    values, terms, bounds = texts
    capacity = len(orders) * min(STEPS_IN_WINDOW * len(terms), len(ends) * len(sent))
    scores = np.empty(capacity)
    columns = np.empty(capacity, np.int32)
    row_ends = np.zeros(len(ends) * len(orders) + 1, np.int64)
    filled = 0
    others = np.zeros(len(sent))
    uses = np.zeros(len(sent))
    used = np.empty(len(sent), np.int32)
    sent_mass = sent.sum()
    prior_mass = prior.sum()
    for window in range(len(ends)):
        if ends[window] - firsts[window] < 2:
            row_ends[window * len(orders) + 1 : (window + 1) * len(orders) + 1] = filled
            continue
        others_mass = 0.0
        everyones_cells = range(everyone[2][window], everyone[2][window + 1])
        for cell in everyones_cells:
            others[everyone[1][cell]] = everyone[0][cell]
            others_mass += everyone[0][cell]
        for cell in range(bounds[firsts[window]], bounds[ends[window]]):
            others[terms[cell]] -= values[cell]
            others_mass -= values[cell]
        for number in range(len(orders)):
            distinct = 0
            mass = 0.0
            for message in orders[number, firsts[window] : ends[window]]:
                for cell in range(bounds[message], bounds[message + 1]):
                    if uses[terms[cell]] == 0 and values[cell] > 0:
                        used[distinct] = terms[cell]
                        distinct += 1
                    uses[terms[cell]] += values[cell]
                    mass += values[cell]
            for term in used[:distinct]:
                observed = uses[term] - 1
                if observed > 1e-9:
                    habit = (sent[term] - uses[term] + prior[term]) / (sent_mass - mass + prior_mass)
                    expected = mass * (habit + (others[term] + prior[term]) / (others_mass + prior_mass)) / 2
                    if observed > expected:
                        scores[filled] = observed * np.log(observed / expected) - observed + expected
                        columns[filled] = term
                        filled += 1
                uses[term] = 0
            row_ends[window * len(orders) + number + 1] = filled
        for cell in everyones_cells:
            others[everyone[1][cell]] = 0
    return scores[:filled], columns[:filled], row_ends
