"""How much of a term's use in an interval the fitted model puts down to something other than a new event."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.analysis.events.witnesses import Witnesses
from engine.analysis.routine import window_sums
from engine.capsule.model import CapsuleModel
from engine.capsule.prediction import TermRates
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, cell_rows, row_blocks, sum_dense_rows, sum_rows, values_at, with_values
from engine.memory import release_memory

# Steadiness is judged over this many stretches of the archive, with equal numbers of messages.
_STRETCHES = 20
# A topic explains nothing if its lower quartile is this share of its mean or less, and everything from this share up.
_UNSTEADY, _STEADY = 0.3, 0.6
_BLOCK_CELLS = 1_000_000


def event_credit(witnesses: Witnesses, model: CapsuleModel, bursts: sparse.csr_array) -> Doubles:
    """Compute, for each cell of `bursts` (interval × term), the share of its uses that nothing else explains.

    The explanations are the events of earlier intervals, and general and senders' topics so far as they are steady.
    A topic that the model has spent on one crisis is not steady, and explains little.
    """
    corpus, rates = witnesses.corpus, TermRates(model)
    general_steadiness, sender_steadiness = steadiness_of_topics(corpus, model)
    release_memory()
    weights = witnesses.message_weights(corpus.intervals)
    uses = with_values(corpus.counts, witnesses.cell_uses)
    numbers = with_values(bursts, np.arange(bursts.nnz) + 1)
    familiar = _familiarity(corpus, len(model.decay), bursts)
    totals, explained = np.zeros(bursts.nnz), np.zeros(bursts.nnz)
    for rows in row_blocks(uses, _BLOCK_CELLS):
        block = uses[rows]
        messages = cell_rows(block) + rows.start
        targets = values_at(numbers, corpus.intervals[messages], block.indices).astype(np.int64) - 1
        cells = np.flatnonzero(targets >= 0)
        messages, terms, targets = messages[cells], block.indices[cells], targets[cells]
        habit = rates.entity(corpus, messages, terms)
        earlier = sum(rates.event(corpus, messages, terms, lag) for lag in range(1, model.event.strengths.shape[1]))
        whole = rates.general(messages, terms) + habit + earlier + rates.event(corpus, messages, terms, 0)
        routine = rates.general(messages, terms, general_steadiness)
        routine += habit * sender_steadiness[corpus.entities[messages]]
        counted = block.data[cells] * weights[messages]
        totals += np.bincount(targets, counted, bursts.nnz)
        explained += np.bincount(targets, counted * (routine * familiar[targets] + earlier) / whole, bursts.nnz)
    return np.maximum(1 - explained / totals, 0)


def _familiarity(corpus: Corpus, lags: int, bursts: sparse.csr_array) -> Doubles:
    """For each cell: 1 if at least half of the term's uses lie beyond the event's reach, and 0 if none does.

    A steady topic can take in the words of one writer's single event, but they are no habit for that.
    """
    size = len(corpus.starts)
    usage, firsts = sum_rows(corpus.counts, corpus.intervals, size), np.arange(size)
    within = window_sums(usage, firsts, np.minimum(firsts + lags, size), cell_rows(bursts), bursts.indices)
    return np.minimum(2 * (1 - within / corpus.term_totals[0][bursts.indices]), 1)


def steadiness_of_topics(corpus: Corpus, model: CapsuleModel) -> tuple[Doubles, Doubles]:
    """Score each general topic and each sender: near 1 if it is in use throughout the archive, and near 0 if not.

    It compares the lower quartile of the topic's share of the stretches with its mean. The mean leaves out the
    topic's busiest interval, so that a single surge does not make routine business look unsteady.
    """
    messages, size = len(corpus.intervals), len(corpus.starts)
    stretches = np.arange(messages) * min(_STRETCHES, messages) // messages
    stretch_words = np.bincount(stretches, corpus.lengths)

    def steadiness(by_stretch: NDArray[np.floating], busiest: NDArray[np.floating]) -> Doubles:
        quartile = np.quantile(by_stretch / stretch_words[:, None], 0.25, axis=0)
        mean = (by_stretch.sum(axis=0) - busiest) / stretch_words.sum()
        return np.interp(quartile / np.maximum(mean, 1e-12), [_UNSTEADY, _STEADY], [0, 1])

    general = model.general.message_counts
    habits = sparse.csr_array(
        (model.entity.message_counts.sum(axis=1), (np.arange(messages), corpus.entities)),
        (messages, len(corpus.entity_names)),
    )
    general_peaks = sum_dense_rows(general, corpus.intervals, size).max(axis=0)
    sender_peaks = sum_rows(habits, corpus.intervals, size).max(axis=0).toarray()
    by_topic = steadiness(sum_dense_rows(general, stretches, len(stretch_words)), general_peaks)
    by_sender = steadiness(sum_rows(habits, stretches, len(stretch_words)).toarray(), sender_peaks)
    return by_topic, by_sender
