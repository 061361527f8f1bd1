"""How much of a term's use in an interval the fitted model puts down to something other than a new event."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.analysis.products import products_at
from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import cell_rows, sum_dense_rows, sum_rows, values_at, with_values

# Steadiness is judged over this many stretches of the archive, with about equal numbers of words.
_STRETCHES = 20
# A steady topic has at least this share of its mean rate in three stretches of four.
_STEADY = 0.6


def unexplained(corpus: Corpus, model: CapsuleModel, evidence: sparse.csr_array) -> sparse.csr_array:
    """Compute the share of the uses that no steady topic or earlier event predicts, at the cells of `evidence`."""
    routine = _routine_words(corpus, model)
    words = sparse.hstack([routine * steady_topics(routine), _aftermath_words(corpus, model)], format="csr")
    topics = sparse.vstack([family.topic_counts for family in model.families.values()], format="csr", dtype=float)
    by_term = (topics.T @ sparse.diags_array(1 / np.maximum(topics.sum(axis=1), 1e-12))).tocsr()
    predicted = products_at(evidence, words, by_term)
    counts = sum_rows(corpus.counts, corpus.intervals, len(corpus.starts))
    used = values_at(counts, cell_rows(evidence), evidence.indices)
    return with_values(evidence, np.maximum(1 - predicted / used, 0))


def _routine_words(corpus: Corpus, model: CapsuleModel) -> sparse.csr_array:
    """Interval × topic: the words credited to each general topic, and then to each sender's."""
    size = len(corpus.starts)
    general = sum_dense_rows(model.general.message_counts, corpus.intervals, size)
    habits = model.entity.message_counts.sum(axis=1)
    senders = sparse.csr_array((habits, (corpus.intervals, corpus.entities)), (size, len(corpus.entity_names)))
    fitted_senders = model.entity.topic_counts.shape[0]  # none, if that family is switched off
    return sparse.hstack([sparse.csr_array(general), senders[:, :fitted_senders]], format="csr")


def _aftermath_words(corpus: Corpus, model: CapsuleModel) -> sparse.csr_array:
    """Interval × event: the words credited to each earlier interval's event."""
    size = len(corpus.starts)
    by_lag = sum_dense_rows(model.event.message_counts, corpus.intervals, size)
    by_lag[:, 0] = 0
    intervals, lags = np.nonzero(np.tril(by_lag))  # no event precedes the first interval
    return sparse.csr_array((by_lag[intervals, lags], (intervals, intervals - lags)), (size, size))


def steady_topics(words: sparse.csr_array) -> NDArray[np.bool_]:
    """Mark the topics that are in use throughout the archive, from their words as interval × topic.

    The model often spends a general topic on one great crisis, which must not explain itself away. The mean leaves
    out a topic's busiest interval, so that a single surge does not make routine business look unsteady.
    """
    totals = words.sum(axis=1)
    whole = max(totals.sum(), 1e-12)
    stretches = ((np.cumsum(totals) - totals) * _STRETCHES / whole).astype(np.int64)
    by_stretch = sum_rows(words, stretches, stretches[-1] + 1).toarray()
    sizes = by_stretch.sum(axis=1)
    quartiles = np.quantile(by_stretch[sizes > 0] / sizes[sizes > 0, None], 0.25, axis=0) if sizes.any() else 0
    means = (words.sum(axis=0) - words.max(axis=0).toarray()) / whole
    return quartiles > _STEADY * means
