from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse

from engine.analysis.events.eventness import eventness
from engine.capsule.decay import decay_weights
from engine.capsule.families import Prior
from engine.capsule.kernels import Families
from engine.capsule.posterior import ENTITY, EVENT, GENERAL, Posterior
from engine.corpus.corpus import Corpus
from engine.settings import DECAYS
from tests.capsule import reference

PRIORS = Families(Prior(0.3, 0.4, 0.5), Prior(0.1, 0.2, 0.7), Prior(0.05, 0.3, 1.1))
MESSAGES, ENTITIES, INTERVALS = 40, 3, 7


def tiny_corpus(rng, terms=25):
    """Interval 3 is empty, and the last terms never occur."""
    counts = np.zeros((MESSAGES, terms), np.int32)
    counts[:, :22] = rng.poisson(rng.gamma(0.4, 2, (MESSAGES, 22)))
    counts[:, 0] += counts.sum(axis=1) == 0
    intervals = np.sort(rng.choice([0, 1, 2, 4, 5, 6], MESSAGES))
    names = [list(map(str, range(size))) for size in (terms, ENTITIES, INTERVALS)]
    entities = rng.integers(ENTITIES, size=MESSAGES)
    return Corpus(
        sparse.csr_array(counts), names[0], np.arange(MESSAGES), entities, names[1], intervals, names[2], None
    )


def start_both(corpus, decay, tau, topics, used, priors, rng):
    """The engine and the reference, from one random start."""
    weights = decay_weights(decay, tau, INTERVALS)
    posterior = Posterior(corpus, priors, weights, ThreadPoolExecutor(2), shard_size=90)
    messages = np.arange(MESSAGES)
    f = np.array(
        [[reference.decay_function(decay, tau, sent, t) for t in range(INTERVALS)] for sent in corpus.intervals]
    )
    layouts = {
        GENERAL: (
            np.ones((MESSAGES, topics)),
            corpus.entities[:, None] * topics + np.arange(topics),
            ENTITIES * topics,
        ),
        ENTITY: (np.eye(ENTITIES)[corpus.entities], np.tile(np.arange(ENTITIES), (MESSAGES, 1)), ENTITIES),
        EVENT: (f, np.tile(np.arange(INTERVALS), (MESSAGES, 1)), INTERVALS),
    }
    families = {}
    for family in used:
        support, exposure = posterior.supports[family], layouts[family][0]
        topic_counts = rng.gamma(1, size=(len(support.terms), topics if family == GENERAL else 1)).astype(np.float32)
        message_counts = rng.gamma(1, size=(MESSAGES, (topics, 1, len(weights))[family])).astype(np.float32)
        posterior.switch_on(family, topic_counts, message_counts)
        dense_topics, dense_messages = np.zeros((exposure.shape[1], len(corpus.vocabulary))), np.zeros(exposure.shape)
        if family == GENERAL:
            dense_topics[:, support.terms], dense_messages[:] = topic_counts.T, message_counts
        else:
            dense_topics[support.owners, support.terms] = topic_counts[:, 0]
            for lag, column in enumerate(message_counts.T):
                owner = corpus.entities if family == ENTITY else corpus.intervals - lag
                dense_messages[messages[owner >= 0], owner[owner >= 0]] = column[owner >= 0]
        families[family] = reference.Family(priors[family], dense_topics, dense_messages, *layouts[family])
    return posterior, families


def assert_same_ascent(corpus, posterior, families, steps=6):
    counts = corpus.counts.toarray()
    for _ in range(steps):
        assert posterior.step() == pytest.approx(reference.step(counts, list(families.values())), rel=2e-6)
    fitted = list(posterior.model().families.values())
    for family, plain in families.items():
        own = fitted[family]
        np.testing.assert_allclose(own.topic_counts.toarray() + own.concentration, plain.topics, rtol=2e-3, atol=1e-5)
        np.testing.assert_allclose(own.rates, plain.rates.mean, rtol=2e-3)
        relevance = plain.exposure * plain.strengths.mean
        if family == GENERAL:
            np.testing.assert_allclose(own.strengths, relevance, rtol=2e-3)
        for lag, column in enumerate(own.strengths.T if family != GENERAL else []):
            owner = corpus.entities if family == ENTITY else corpus.intervals - lag
            np.testing.assert_allclose(
                column, np.where(owner >= 0, relevance[range(MESSAGES), owner.clip(0)], 0), rtol=2e-3
            )


@pytest.mark.parametrize("decay", DECAYS)
@pytest.mark.parametrize(("tau", "topics"), [(1, 1), (3, 4), (4, 11), (12, 8)])
def test_updates_and_elbo_equal_the_equations(decay, tau, topics):
    rng = np.random.default_rng(tau)
    corpus = tiny_corpus(rng)
    posterior, families = start_both(corpus, decay, tau, topics, (GENERAL, ENTITY, EVENT), PRIORS, rng)
    assert len(posterior.shards) > 2
    assert_same_ascent(corpus, posterior, families)


@pytest.mark.parametrize(
    "used", [(EVENT,), (ENTITY,), (GENERAL,), (GENERAL, ENTITY), (GENERAL, EVENT), (ENTITY, EVENT)]
)
def test_any_family_can_be_switched_off(used):
    rng = np.random.default_rng(1)
    corpus = tiny_corpus(rng)
    assert_same_ascent(corpus, *start_both(corpus, "linear", 3, 4, used, PRIORS, rng))


def test_tiny_priors_of_a_vocabulary_of_100_000_do_not_underflow():
    rng = np.random.default_rng(2)
    corpus = tiny_corpus(rng, terms=100_000)
    priors = Families(*(Prior(mass / 100_000, 0.3, 0.3) for mass in (500, 500, 150)))
    assert_same_ascent(corpus, *start_both(corpus, "exponential", 2, 2, (GENERAL, EVENT), priors, rng), steps=3)


def test_eventness_is_equation_5():
    rng = np.random.default_rng(3)
    corpus = tiny_corpus(rng)
    posterior, families = start_both(corpus, "exponential", 3, 4, (GENERAL, ENTITY, EVENT), PRIORS, rng)
    assert_same_ascent(corpus, posterior, families)
    theta, zeta, m = (family.exposure * family.strengths.mean for family in families.values())
    p = m / (theta.sum(axis=1) + zeta.sum(axis=1) + m.sum(axis=1))[:, None]
    expected = p.sum(axis=0) / families[EVENT].exposure.sum(axis=0)
    np.testing.assert_allclose(eventness(corpus, posterior.model()), expected, rtol=1e-3)
