import math

import numpy as np
import pytest
from scipy import sparse

from engine.analysis.events.explained import steady_topics, unexplained
from engine.analysis.events.sender_bursts import SenderBursts
from engine.analysis.events.strength import bursts, strength
from engine.analysis.events.witnesses import Usage, Witnesses
from engine.archive.reading import read_archive
from engine.capsule.decay import decay_weights
from engine.capsule.fitting import fit_capsule
from engine.corpus.building import build_corpus
from engine.settings import Settings


@pytest.fixture(scope="module")
def corpus(sample):
    messages = sample.iloc[::4].copy()
    messages.iloc[100:104, messages.columns.get_loc("author")] = "A visitor"
    messages.iloc[200:203, messages.columns.get_loc("text")] = messages["text"].iloc[200]
    messages.iloc[201] = messages.iloc[200].mask(messages.columns == "id", "a copy")
    return build_corpus(read_archive(messages, Settings()), Settings(interval="month"))[0]


def plain_uses(corpus):
    """Message × term, and the damping. This and the next two are docs/model.md's definition, in dense arrays."""
    counts = corpus.counts.toarray()
    sizes = (counts > 0).sum(axis=1)
    h = sum(np.mean(corpus.entities == a) ** 2 for a in set(corpus.entities))

    def damp(n):
        return np.where(n > 1, 1 + (n**h - 1) / h, n)

    uses = damp(corpus.fresh.toarray().astype(float))
    for d, (t, a) in enumerate(zip(corpus.intervals, corpus.entities, strict=True)):
        inside, elsewhere = (np.sum((corpus.entities == a) & ((corpus.intervals == t) == at)) for at in (True, False))
        uses[d] *= min(1, np.median(sizes) / sizes[d]) ** ((1 - h) / 2) * min(1, (1 + 4 * elsewhere) / inside)
        earlier = counts[:d][(corpus.entities[:d] == a) & (corpus.intervals[:d] == t)]
        uses[d] *= not (earlier == counts[d]).all(axis=1).any()
    return uses, damp


def plain_bursts(corpus, decay):
    uses, damp = plain_uses(corpus)
    size = len(corpus.starts)
    totals, largest = np.zeros((2, size + len(decay), uses.shape[1]))
    for t, a in set(zip(corpus.intervals, corpus.entities, strict=True)):
        own = uses[(corpus.intervals == t) & (corpus.entities == a)]
        totals[t] += damp(own.sum(axis=0))
        largest[t] = np.maximum(largest[t], damp(own.sum(axis=0)) - damp(own.sum(axis=0) - own.max(axis=0)))
    evidence = np.zeros((size, uses.shape[1]))
    w = np.sqrt(decay)[:, None]
    left_out = largest if w.sum() < 8 else totals
    for t in range(size):
        pooled = totals[max(0, t - 8) : t].sum(axis=0) + 8 * totals[totals.any(axis=1)].mean(axis=0)
        rates = pooled / pooled.sum()
        window = w * totals[t : t + len(w)]
        expected = window.sum() * rates
        observed = np.minimum(
            window.sum(axis=0) - (w * left_out[t : t + len(w)]).max(axis=0),
            expected + 3 * w.sum() * (totals[t] - totals[t].sum() * rates),
        )
        for v, (o, e) in enumerate(zip(observed + 3, expected + 3, strict=True)):
            evidence[t, v] = o * math.log(o / e) - o + e if o > e else 0
    return evidence


def plain_credit(corpus, model):
    topics = np.vstack([family.topic_counts.toarray() for family in model.families.values()]).astype(float)
    size = len(corpus.starts)
    general = np.zeros((size, model.general.message_counts.shape[1]))
    senders = np.zeros((size, len(corpus.entity_names)))
    earlier = np.zeros((size, size))
    used = np.zeros((size, topics.shape[1]))
    for d, (t, a) in enumerate(zip(corpus.intervals, corpus.entities, strict=True)):
        general[t] += model.general.message_counts[d]
        senders[t, a] += model.entity.message_counts[d, 0]
        for lag in range(1, min(len(model.decay), t + 1)):
            earlier[t, t - lag] += model.event.message_counts[d, lag]
        used[t] += corpus.counts[[d]].toarray()[0]
    routine = np.hstack([general, senders])
    words = np.hstack([routine * steady_topics(sparse.csr_array(routine)), earlier])
    predicted = words @ (topics / np.maximum(topics.sum(axis=1, keepdims=True), 1e-12))
    return np.maximum(1 - predicted / np.maximum(used, 1), 0)


@pytest.mark.parametrize(("decay", "tau"), [("exponential", 4), ("step", 1), ("step", 12), ("linear", 99)])
def test_bursts_and_strength_equal_their_definition(corpus, decay, tau):
    f = decay_weights(decay, tau, len(corpus.starts))
    found = bursts(Witnesses(corpus).count(corpus.intervals), f)
    expected = plain_bursts(corpus, f)
    assert expected.max() > 1
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-5)
    np.testing.assert_allclose(strength(found), np.sort(expected)[:, -10:].sum(axis=1), atol=1e-4)


def test_the_credit_equals_its_definition(corpus):
    model = fit_capsule(corpus, Settings(decay="linear", max_iter=10)).model
    found = bursts(Witnesses(corpus).count(corpus.intervals), model.decay)
    credit = unexplained(corpus, model, found).data
    assert credit.min() < 0.4 < 0.9 < credit.max()
    np.testing.assert_allclose(credit, plain_credit(corpus, model)[found.tocoo().coords], atol=1e-4)


def test_a_topic_is_steady_if_it_is_used_throughout_even_with_one_surge():
    words = np.ones((60, 3))
    words[20, 1] *= 100
    words[:40, 2] /= 100
    assert steady_topics(sparse.csr_array(words)).tolist() == [True, True, False]


def test_a_passing_mention_does_not_share_in_the_burst_that_follows():
    uses = np.zeros((40, 2))
    uses[:, 0] = 1000
    uses[[19, 20, 21], 1] = [1, 50, 50]
    cells = sparse.csr_array(uses)
    strengths = strength(bursts(Usage(cells, largest=np.ones(cells.nnz)), np.ones(4)))
    assert strengths[19] < strengths[20] / 50


def test_a_senders_bursts_equal_their_definition(corpus):
    witnesses, steps = Witnesses(corpus), corpus.intervals // 2
    weights = witnesses.length_weights
    uses = np.minimum(corpus.fresh.toarray(), 1) * weights[:, None]
    messages, prior = np.flatnonzero(corpus.entities == 3), 5 * uses.mean(axis=0)
    orders = np.array([np.arange(len(messages)), np.random.default_rng(0).permutation(len(messages))])
    expected = []
    for window in range(steps.max() + 1):
        inside = (steps <= window) & (steps > window - 4)
        others = uses[inside & (corpus.entities != 3)].sum(axis=0) + prior
        for order in orders:
            own = uses[messages[order][inside[messages]]].sum(axis=0)
            habit = weights[messages] @ (corpus.counts[messages].toarray() > 0) - own
            e = own.sum() * ((habit + prior) / (habit + prior).sum() + others / others.sum()) / 2
            expected.append([o * math.log(o / e) - o + e if o > e else 0 for o, e in zip(own - 1, e, strict=True)])
    assert np.max(expected) > 1
    np.testing.assert_allclose(SenderBursts(witnesses).evidence(messages, orders).toarray(), expected, atol=1e-6)


def test_strength_of_short_and_empty_rows():
    assert strength(sparse.csr_array([[0.0, 0, 0], [3, 0, 1]])).tolist() == [0, 4]
