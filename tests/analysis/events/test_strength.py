import math

import numpy as np
import pytest
from scipy import sparse

from engine.analysis.events.copies import _least_hashes, _shared_terms, near_duplicate_ids
from engine.analysis.events.explained import event_credit, steadiness_of_topics
from engine.analysis.events.sender_bursts import SenderBursts
from engine.analysis.events.strength import bursts, strength
from engine.analysis.events.witnesses import Witnesses
from engine.analysis.routine import routine_rates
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
    return build_corpus(read_archive(messages, Settings()), Settings(interval="month"))[0]


def plain_uses(corpus):
    """Message × term, and the damping. This and the next two are docs/model.md's definition, in dense arrays."""
    texts, sizes = near_duplicate_ids(corpus), (corpus.counts.toarray() > 0).sum(axis=1)
    h = sum(np.mean(corpus.entities == a) ** 2 for a in set(corpus.entities))

    def damp(n):
        return np.where(n > 1, 1 + (n**h - 1) / h, n)

    uses = damp(corpus.fresh.toarray().astype(float))
    for d, (t, a) in enumerate(zip(corpus.intervals, corpus.entities, strict=True)):
        is_copy = np.any((texts[:d] == texts[d]) & (corpus.intervals[:d] == t))
        inside, elsewhere = (np.sum((corpus.entities == a) & ((corpus.intervals == t) == at)) for at in (True, False))
        uses[d] *= min(1, np.median(sizes) / sizes[d]) ** ((1 - h) / 2) * min(1, (1 + 4 * elsewhere) / inside)
        uses[d] *= not is_copy
    return uses, damp


def plain_bursts(corpus, decay):
    (uses, damp), size = plain_uses(corpus), len(corpus.starts)
    totals, largest = np.zeros((2, size + len(decay), uses.shape[1]))
    for t, a in set(zip(corpus.intervals, corpus.entities, strict=True)):
        own = uses[(corpus.intervals == t) & (corpus.entities == a)]
        totals[t] += damp(own.sum(axis=0))
        largest[t] = np.maximum(largest[t], damp(own.sum(axis=0)) - damp(own.sum(axis=0) - own.max(axis=0)))
    overall, pull = totals.sum(axis=0) / totals.sum(), np.median(totals[:size].sum(axis=1)) / 2
    evidence, w = np.zeros((size, uses.shape[1])), np.sqrt(decay)[:, None]
    largest = np.maximum(largest, totals * min(1, (w.sum() - 2) / 6))
    for t, start in enumerate(corpus.starts):
        season = totals[:size][[s[5:7] == start[5:7] and s != start for s in corpus.starts]]
        recent = totals[[*range(max(0, t - 8), t), *range(t + 4, 12)]]
        rates = (overall + sum((own.sum(axis=0) + pull * overall) / (own.sum() + pull) for own in (recent, season))) / 3
        window = w * totals[t : t + len(w)]
        expected = window.sum() * rates
        observed = np.minimum(
            window.sum(axis=0) - (w * largest[t : t + len(w)]).max(axis=0),
            expected + 3 * w.sum() * (totals[t] - totals[t].sum() * rates),
        )
        for v, (o, e) in enumerate(zip(observed + 3, expected + 3, strict=True)):
            evidence[t, v] = o * math.log(o / e) - o + e if o > e else 0
    return evidence


def plain_credit(corpus, model):
    def means(family):
        counts = family.topic_counts.toarray() + family.concentration
        return counts / counts.sum(axis=1, keepdims=True)

    beta, eta, gamma = map(means, model.families.values())
    general_steadiness, sender_steadiness = steadiness_of_topics(corpus, model)
    (uses, _), counts = plain_uses(corpus), corpus.counts.toarray()
    totals, explained = np.zeros((2, len(corpus.starts), uses.shape[1]))
    for d, (t, a) in enumerate(zip(corpus.intervals, corpus.entities, strict=True)):
        theta, habit = model.general.strengths[d], model.entity.strengths[d, 0] * eta[a]
        own, *earlier = (m * gamma[t - lag] for lag, m in enumerate(model.event.strengths[d, : t + 1]))
        elsewhere = counts[(corpus.intervals < t) | (corpus.intervals >= t + len(model.decay))].sum(axis=0)
        steady = (theta * general_steadiness) @ beta + sender_steadiness[a] * habit
        routine = steady * np.minimum(2 * elsewhere / counts.sum(axis=0), 1) + sum(earlier)
        totals[t] += uses[d]
        explained[t] += uses[d] * routine / (theta @ beta + habit + own + sum(earlier))
    return 1 - explained / np.maximum(totals, 1e-300)


@pytest.mark.parametrize(("decay", "tau"), [("exponential", 4), ("step", 1), ("step", 12), ("linear", 99)])
def test_bursts_and_strength_equal_their_definition(corpus, decay, tau):
    f = decay_weights(decay, tau, len(corpus.starts))
    found, expected = bursts(corpus, Witnesses(corpus).count(corpus.intervals), f), plain_bursts(corpus, f)
    assert expected.max() > 1
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-5)
    np.testing.assert_allclose(strength(found), np.sort(expected)[:, -10:].sum(axis=1), atol=1e-4)


def test_the_credit_equals_its_definition(corpus, monkeypatch):
    monkeypatch.setattr("engine.analysis.events.explained._BLOCK_CELLS", 5000)
    model, witnesses = fit_capsule(corpus, Settings(decay="linear", max_iter=10)).model, Witnesses(corpus)
    found = bursts(corpus, witnesses.count(corpus.intervals), model.decay)
    credit = event_credit(witnesses, model, found)
    assert credit.min() < 0.1 < 0.9 < credit.max()
    np.testing.assert_allclose(credit, plain_credit(corpus, model)[found.tocoo().coords], atol=1e-4)


def test_a_topic_is_steady_if_it_is_used_throughout_even_with_one_surge(corpus):
    model = fit_capsule(corpus, Settings(topics=3, max_iter=1)).model
    model.general.message_counts[:] = corpus.lengths[:, None] / 10
    model.general.message_counts[corpus.intervals == 20, 1] *= 100
    model.general.message_counts[corpus.intervals < 24, 2] /= 100
    assert steadiness_of_topics(corpus, model)[0].tolist() == [1, 1, 0]


def test_a_senders_bursts_equal_their_definition(corpus):
    witnesses, steps = Witnesses(corpus), corpus.intervals // 2
    weights = witnesses.length_weights * witnesses.copy_weights(corpus.intervals)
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


def test_the_kernels_for_copies_equal_plain_sets(corpus):
    counts, rng = corpus.counts, np.random.default_rng(0)
    terms = [set(row) for row in np.split(counts.indices, counts.indptr[1:-1])]
    hashes, (ones, others) = rng.integers(2**32, size=counts.shape[1], dtype=np.uint32), rng.integers(99, size=(2, 50))
    assert _least_hashes(counts.indptr, counts.indices, hashes).tolist() == [min(hashes[list(own)]) for own in terms]
    shared = _shared_terms(counts.indptr, counts.indices, ones, others)
    assert shared.tolist() == [len(terms[a] & terms[b]) for a, b in zip(ones, others, strict=True)]


def test_routine_rates_do_not_depend_on_the_order_of_asking(corpus):
    usage, rng = Witnesses(corpus).count(corpus.intervals).uses, np.random.default_rng(0)
    intervals, terms = rng.integers(usage.shape[0], size=20), rng.integers(usage.shape[1], size=20)
    singly = [routine_rates(corpus, usage, intervals[[n]], terms[[n]])[0] for n in range(20)]
    np.testing.assert_allclose(routine_rates(corpus, usage, intervals, terms), singly)
