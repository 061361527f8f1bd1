"""Hold words out of a corpus, and score how well a fit predicts them."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from engine.capsule.model import CapsuleModel, FittedFamily
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, Integers, cell_rows, values_at

_CELLS_AT_ONCE = 10_000


def hold_out(corpus: Corpus, share: float, rng: np.random.Generator) -> tuple[Corpus, sparse.csr_array]:
    """Split off each word with probability `share`: the training corpus, and the held-out message × term counts.

    Both parts stay Poisson with the same topics.
    """
    held_out = corpus.counts.copy()
    held_out.data = rng.binomial(held_out.data, share)
    rest = corpus.counts - held_out
    held_out.eliminate_zeros()
    kept = np.diff(rest.indptr) > 0
    training = replace(
        corpus,
        counts=rest[kept],
        fresh_counts=None,
        positions=corpus.positions[kept],
        entities=corpus.entities[kept],
        intervals=corpus.intervals[kept],
    )
    return training, held_out[kept]


def log_probabilities(corpus: Corpus, model: CapsuleModel, held_out: sparse.csr_array) -> Doubles:
    """Sum, by interval, the log probability of the held-out words given their messages' lengths."""
    totals = np.sum([family.strengths.sum(axis=1, dtype=float) for family in model.families.values()], axis=0)
    messages = cell_rows(held_out)
    terms = held_out.indices
    rates = TermRates(model)
    whole = rates.general(messages, terms) + rates.entity(corpus, messages, terms)
    for lag in range(model.event.strengths.shape[1]):
        whole += rates.event(corpus, messages, terms, lag)
    scores = held_out.data * np.log(whole / totals[messages])
    return np.bincount(corpus.intervals[messages], scores, len(corpus.starts)).astype(float)


class TermRates:
    """Each family's part of the Poisson rate, at the posterior means, for pairs of a message and a term."""

    def __init__(self, model: CapsuleModel) -> None:
        self._model = model
        general = model.general.topic_counts.toarray().T + model.general.concentration
        self._general_topics = np.ascontiguousarray(general / general.sum(axis=0), np.float32)  # term × topic
        self._entity_words = _topic_words(model.entity)
        self._event_words = _topic_words(model.event)

    def general(self, messages: Integers, terms: Integers) -> Doubles:
        strengths = self._model.general.strengths
        topics = self._general_topics
        rates = np.zeros(len(terms))
        for first in range(0, len(terms), _CELLS_AT_ONCE):
            part = slice(first, first + _CELLS_AT_ONCE)
            rates[part] = np.einsum("ck,ck->c", strengths[messages[part]], topics[terms[part]])
        return rates

    def entity(self, corpus: Corpus, messages: Integers, terms: Integers) -> Doubles:
        family = self._model.entity
        senders = corpus.entities[messages]
        if not family.strengths.size:
            return np.zeros(len(terms))
        counts = values_at(family.topic_counts, senders, terms) + family.concentration
        return family.strengths[messages, 0] * counts / self._entity_words[senders]

    def event(self, corpus: Corpus, messages: Integers, terms: Integers, lag: int) -> Doubles:
        family = self._model.event
        events = np.maximum(corpus.intervals[messages] - lag, 0)
        counts = values_at(family.topic_counts, events, terms) + family.concentration
        return family.strengths[messages, lag] * counts / self._event_words[events]


def _topic_words(family: FittedFamily) -> Doubles:
    """The sum of each topic's Dirichlet parameters."""
    return family.topic_counts.sum(axis=1) + family.concentration * family.topic_counts.shape[1]
