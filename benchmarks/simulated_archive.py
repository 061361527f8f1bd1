"""Draw an archive from Capsule's own generative process. The defaults are the paper's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.capsule.decay import decay_weights
from engine.capsule.model import CapsuleModel, FittedFamily
from engine.corpus.corpus import Corpus
from engine.settings import Decay

_TOPIC_CONCENTRATION = 0.01
_MESSAGE_SHAPE = 0.1
_FEWEST_TERMS = 3
_LONGEST_MESSAGE = 100_000  # a rate near 0 can otherwise ask for billions of words


@dataclass(frozen=True)
class Simulation:
    """`truth` holds the drawn values: each topic's probabilities, the strengths and the rates."""

    corpus: Corpus
    truth: CapsuleModel


def simulate_capsule(
    rng: np.random.Generator,
    *,
    intervals: int = 100,
    messages_per_interval: float = 200,
    entities: int = 10,
    topics: int = 10,
    terms: int = 1000,
    decay: Decay = "exponential",
    tau: int = 3,
) -> Simulation:
    """Draw a corpus from the model, and keep the values that were drawn."""
    f = decay_weights(decay, tau)
    beta, eta, gamma = (rng.dirichlet(np.full(terms, _TOPIC_CONCENTRATION), n) for n in (topics, entities, intervals))
    phi, xi, psi = (rng.gamma(1, 1, size) for size in ((entities, topics), (entities, 1), intervals))
    sent = np.repeat(np.arange(intervals), rng.poisson(messages_per_interval, intervals))
    senders = rng.integers(entities, size=len(sent))

    strengths = np.zeros((len(sent), topics + 1 + tau), np.float32)
    rows = []
    for interval in range(intervals):
        messages = np.flatnonzero(sent == interval)
        events = np.maximum(interval - np.arange(tau), 0)
        exposure = np.where(np.arange(tau) <= interval, f, 0)
        counts = np.zeros((len(messages), terms), np.int32)
        pending = np.arange(len(messages))
        while len(pending):
            who = senders[messages[pending]]
            theta = rng.gamma(_MESSAGE_SHAPE, 1 / phi[who])
            zeta = rng.gamma(_MESSAGE_SHAPE, 1 / xi[who])
            relevance = exposure * rng.gamma(_MESSAGE_SHAPE, 1 / psi[events], (len(who), tau))
            drawn = np.hstack([theta, zeta, relevance])
            strengths[messages[pending]] = drawn
            counts[pending] = rng.poisson(theta @ beta + zeta * eta[who] + relevance @ gamma[events])
            too_short = np.count_nonzero(counts[pending], axis=1) < _FEWEST_TERMS
            pending = pending[too_short | (drawn.sum(axis=1) > _LONGEST_MESSAGE)]
        rows.append(sparse.csr_array(counts))

    def names(count: int) -> list[str]:
        return [str(number) for number in range(count)]

    def family(drawn_topics: NDArray[np.float64], columns: slice, rates: NDArray[np.float64]) -> FittedFamily:
        drawn = strengths[:, columns]
        return FittedFamily(sparse.csr_array(drawn_topics), 0.0, drawn, drawn, rates.ravel())

    counts_matrix = sparse.vstack(rows, format="csr")
    corpus = Corpus(
        counts_matrix, names(terms), np.arange(len(sent)), senders, names(entities), sent, names(intervals), None
    )
    general = family(beta, slice(topics), phi)
    entity = family(eta, slice(topics, topics + 1), xi)
    return Simulation(corpus, CapsuleModel(general, entity, family(gamma, slice(topics + 1, None), psi), f))
