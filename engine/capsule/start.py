"""Where coordinate ascent starts. It ends at the nearest optimum, so this decides which family gets what."""

import numpy as np
from scipy import sparse

from engine.capsule.kernels import Families, Floats
from engine.capsule.posterior import ENTITY, EVENT, GENERAL, Posterior
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import (
    CELLS_AT_ONCE,
    Doubles,
    cell_rows,
    column_totals,
    excess_deviance,
    presence,
    row_blocks,
    row_totals,
    sum_rows,
    values_at,
    with_values,
)

_CLUSTERED_MESSAGES = 20_000
_CLUSTERING_ROUNDS = 8
# A burst whose log likelihood ratio is this large is believed by half.
_HALF_BELIEVED = 3.0
# An event topic starts with the terms whose log likelihood ratio, without their first message, is above this.
_MIN_EVIDENCE = 1.0


def start_uniform(posterior: Posterior, topics: int, used: Families[bool], rng: np.random.Generator) -> None:
    """Initialise as Algorithm 1 does: general topics slightly random, everything else uniform."""
    messages = len(posterior.corpus.intervals)
    for family, columns in enumerate((topics, 1, len(posterior.decay))):
        if used[family]:
            shape = (len(posterior.supports[family].terms), 1 if family == EVENT else columns)
            noise = rng.uniform(-0.1, 0.1, shape)
            counts = 1 + noise if family == GENERAL else np.ones(shape)
            posterior.switch_on(family, counts, np.broadcast_to(1.0, (messages, columns)))


def routine_counts(corpus: Corpus) -> sparse.csr_array:
    """Take the bursts out of the counts (message × term), so that general topics do not learn the crises."""
    counts = corpus.counts
    by_interval = sum_rows(counts, corpus.intervals, len(corpus.starts), presence)
    expected = _expected(by_interval)
    evidence = excess_deviance(by_interval.data, expected)
    bursting = np.maximum(1 - 2 * expected / by_interval.data, 0) * evidence / (evidence + _HALF_BELIEVED)
    routine = np.empty(counts.nnz, np.float32)
    for rows in row_blocks(counts):
        part = counts[rows]
        cells = slice(counts.indptr[rows.start], counts.indptr[rows.stop])
        in_burst = values_at(with_values(by_interval, bursting), corpus.intervals[rows][cell_rows(part)], part.indices)
        routine[cells] = part.data * (1 - in_burst)
    return with_values(counts, routine)


def start_general(posterior: Posterior, counts: sparse.csr_array, topics: int, rng: np.random.Generator) -> None:
    """Initialise each general topic from a cluster of messages, with a little of every term to shut none out."""
    terms = posterior.supports[GENERAL].terms
    noise = rng.gamma(5, 1 / 5, (len(terms), topics)) * (column_totals(counts)[0][terms, None] / topics + 1)
    lengths = row_totals(counts)[:, None]
    clusters = _cluster_counts(counts, topics, rng)[terms]
    message_counts = np.broadcast_to(lengths / topics, (len(lengths), topics))
    posterior.switch_on(GENERAL, 0.9 * clusters + 0.1 * noise, message_counts)


def start_entities(posterior: Posterior, counts: sparse.csr_array) -> None:
    """Initialise each entity topic from the terms that its sender overuses."""
    corpus = posterior.corpus
    by_entity = sum_rows(counts, corpus.entities, len(corpus.entity_names))
    surplus = _surplus(posterior, by_entity, column_totals(counts)[0])
    posterior.switch_on(ENTITY, surplus, row_totals(counts)[:, None] / 10)


def start_events(posterior: Posterior) -> None:
    """Initialise each event topic from the terms that burst in several messages, beginning in its own interval.

    A topic keeps whatever rare word it starts with, since the word's own count vouches for it in the next update.
    Started from all its interval's surplus, an event topic only memorises the interval, at a lower ELBO.
    """
    corpus = posterior.corpus
    decay = posterior.decay
    size = len(corpus.starts)
    uses, document_frequency = corpus.term_totals
    # Under a flat decay, the interval before a burst would otherwise have as good a claim to it as its own.
    claims = decay * 0.5 ** np.arange(len(decay))
    window = sparse.diags_array(list(claims), offsets=range(len(decay)), shape=(size, size), format="csr")
    by_interval = sum_rows(corpus.counts, corpus.intervals, size, presence)
    rising = by_interval.data > _expected(by_interval)
    events = cell_rows(by_interval)[rising]
    terms = by_interval.indices[rising]
    observed = values_at(window @ by_interval, events, terms)
    expected = (window @ row_totals(by_interval))[events] * document_frequency[terms] / document_frequency.sum()
    bursting = excess_deviance(observed - 1, expected) > _MIN_EVIDENCE
    words = (observed - expected) * uses[terms] / document_frequency[terms]
    seeds = sparse.csr_array((words[bursting], (events[bursting], terms[bursting])), by_interval.shape)
    support = posterior.supports[EVENT]
    topic_counts = values_at(seeds, support.owners, support.terms)[:, None]
    posterior.switch_on(EVENT, topic_counts, np.tile(corpus.lengths[:, None] / 5, len(decay)))


def _expected(matrix: sparse.csr_array) -> Doubles:
    return matrix.sum(axis=1)[cell_rows(matrix)] * matrix.sum(axis=0)[matrix.indices] / matrix.sum()


def _surplus(posterior: Posterior, by_owner: sparse.csr_array, totals: Doubles) -> Floats:
    """Each sender's counts beyond twice what the corpus predicts."""
    support = posterior.supports[ENTITY]
    lengths = row_totals(by_owner)
    surplus = np.empty((len(support.terms), 1), np.float32)
    for first in range(0, len(surplus), CELLS_AT_ONCE):
        owners, terms = (part[first : first + CELLS_AT_ONCE] for part in (support.owners, support.terms))
        expected = lengths[owners] * totals[terms] / totals.sum()
        surplus[first : first + CELLS_AT_ONCE, 0] = np.maximum(values_at(by_owner, owners, terms) - 2 * expected, 0)
    return surplus


def _cluster_counts(counts: sparse.csr_array, clusters: int, rng: np.random.Generator) -> Doubles:
    """Term × cluster counts from spherical k-means on tf-idf, scaled from a sample to the whole corpus."""
    messages = counts.shape[0]
    sample = counts[np.sort(rng.choice(messages, min(messages, _CLUSTERED_MESSAGES), replace=False))]
    idf = np.log1p(messages / column_totals(counts)[1][sample.indices])
    points = with_values(sample, np.log1p(sample.data) * idf)
    points = with_values(points, points.data / np.sqrt(points.power(2).sum(axis=1))[cell_rows(points)])
    mean = points.mean(axis=0)
    seeds = rng.choice(sample.shape[0], clusters, replace=clusters > sample.shape[0])
    centres = points[seeds].toarray() + 0.1 * mean / np.linalg.norm(mean)
    for _ in range(_CLUSTERING_ROUNDS):
        centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-12)
        nearest = (points @ centres.T).argmax(axis=1)
        centres = sum_rows(points, nearest, clusters).toarray()
    return sum_rows(sample, nearest, clusters).toarray().T * messages / sample.shape[0]
