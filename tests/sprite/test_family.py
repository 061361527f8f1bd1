from functools import cache
from itertools import product

import numpy as np
import pytest

from benchmarks.measures import adjusted_rand
from benchmarks.planted_tree import fit_planted, parents_found
from benchmarks.sprite_simulation import simulate_sprite
from engine.settings import SPRITE_MODELS, Settings
from engine.sprite.assignments import counted
from engine.sprite.documents import Documents
from engine.sprite.family import MODELS, Shape
from engine.sprite.fitting import fit_sprite, infer
from engine.sprite.hierarchy import fit_hierarchy
from engine.sprite.scoring import coherence, perplexity, prediction_error

fitted = cache(fit_planted)


def value(fit, name):
    return fit.structure.named[name].value


def test_the_planted_tree_is_recovered_one_hot_and_with_no_empty_parent():
    scores = []
    for seed in range(3):
        planted, fit, matched = fitted("full", seed)
        choices = value(fit, "parents")
        assert choices.max(axis=1).min() > 0.999
        assert set(choices.argmax(axis=1)) == set(range(5))
        scores.append(adjusted_rand(choices.argmax(axis=1), planted.parents[matched]))
    assert np.mean(scores) >= 0.9


@pytest.mark.parametrize("name", ["dmr", "perspective", "full"])
def test_the_planted_coefficients_are_recovered(name):
    planted, fit, matched = fitted(name)
    assert np.corrcoef(value(fit, "lean")[:, 0], planted.lean[matched])[0, 1] > 0.85
    assert np.polyfit(planted.lean[matched], value(fit, "lean")[:, 0], 1)[0] == pytest.approx(1, abs=0.35)


def test_lda_has_one_prior_for_all_documents_and_one_for_all_topics():
    priors = fitted("lda")[1].priors
    assert np.ptp(priors.documents, axis=0).max() < 1e-6 < np.ptp(priors.documents[0])
    assert np.ptp(priors.terms, axis=1).max() < 1e-5 < np.ptp(priors.terms[:, 0])


@pytest.mark.parametrize("name", ["pachinko", "dag"])
def test_a_dag_gives_each_topic_positive_weights_on_every_parent(name):
    planted, fit, matched = fitted(name)
    weights = value(fit, "parents")
    assert weights.min() > 0.001
    assert adjusted_rand(weights.argmax(axis=1), planted.parents[matched]) > 0.5
    assert (np.ptp(fit.priors.terms, axis=1).max() < 1e-5) == (name == "pachinko")


@pytest.mark.parametrize("shared", [0, 4])
def test_a_dag_gives_two_parents_to_the_topics_that_have_them_and_to_no_other(shared):
    planted, found = parents_found(0, shared)
    assert sum(len(parents) == 2 for parents in planted) == shared
    assert found == planted


def test_a_factored_forest_has_one_parent_in_each_factor():
    fit = fitted("factored")[1]
    assert min(value(fit, name).max(axis=1).min() for name in ("parents", "parents_2")) > 0.999
    assert adjusted_rand(value(fit, "parents").argmax(axis=1), value(fit, "parents_2").argmax(axis=1)) < 0.5


def test_factorial_lda_adds_a_component_for_each_level_of_a_topics_tuple():
    logs = np.log(fitted("factorial-lda")[1].priors.terms).reshape(1000, 4, 5)
    additive = (
        logs.mean(axis=1, keepdims=True) + logs.mean(axis=2, keepdims=True) - logs.mean(axis=(1, 2), keepdims=True)
    )
    np.testing.assert_allclose(logs, additive, atol=1e-4)
    assert min(np.ptp(logs, axis=axis).max() for axis in (1, 2)) > 0.5


def test_sctm_ends_binary():
    switches = value(fitted("sctm")[1], "parents")
    assert np.minimum(switches, 1 - switches).max() < 0.001
    assert 0 < switches.round().mean() < 1


def test_sage_has_exact_zeros():
    assert 0.3 < np.mean(value(fitted("sage")[1], "departures") == 0) < 1


@pytest.mark.parametrize("name", SPRITE_MODELS)
def test_every_model_explains_the_documents_better_than_word_frequencies(name):
    planted, fit, _ = fitted(name)
    even, odd = planted.documents.even_and_odd()
    frequencies = np.bincount(planted.documents.terms, minlength=1000)[:, None] / len(planted.documents.terms)
    inferred = infer(fit, even, np.random.default_rng(0))
    assert perplexity(inferred, fit.topic_terms, odd) < 0.85 * perplexity(np.ones((1500, 1)), frequencies, odd)


def test_the_perspective_is_predicted_from_the_words_alone():
    planted, fit, _ = fitted("full")
    values = planted.perspective[:, 0]
    assert (
        prediction_error(infer(fit, planted.documents, np.random.default_rng(0)), values) < 0.9 * np.abs(values).mean()
    )


def test_coherence_equals_its_formula():
    planted, fit, _ = fitted("lda")
    present = planted.documents.counts().toarray() > 0
    sums = [
        sum(
            np.log((np.sum(present[:, top[i]] & present[:, top[j]]) + 1) / present[:, top[j]].sum())
            for i in range(20)
            for j in range(i)
        )
        for top in np.argsort(-fit.topic_terms, axis=0).T
    ]
    assert coherence(fit, planted.documents) == pytest.approx(np.mean(sums))


def test_a_fit_stopped_at_once_still_has_a_tree():
    rng = np.random.default_rng(0)
    documents = Documents(np.arange(12, dtype=np.uint32) % 5, np.array([0, 4, 4, 12]), 5)
    fit = fit_sprite(documents, MODELS["full"](Shape(3, 5, 4, 2, None, rng)), rng, on_progress=lambda _: True)
    assert fit.stopped
    assert set(value(fit, "parents").argmax(axis=1)) == {0, 1}


@pytest.mark.parametrize(("name", "iterations", "done"), [("full", 250, 150), ("lda", 250, 250), ("full", 501, 501)])
def test_only_a_tree_that_has_settled_ends_a_fit_and_never_a_long_one(name, iterations, done):
    rng, steps = np.random.default_rng(0), []
    planted = simulate_sprite(rng, documents=600, terms=400, topics=9, parents=3)
    model = MODELS[name](Shape(600, 400, 9, 3, None, rng))
    fit_sprite(planted.documents, model, rng, iterations, steps.append, until_settled=True)
    assert len(steps) == done


def test_the_tiles_of_a_round_share_nothing_and_two_threads_give_what_one_does(monkeypatch):
    monkeypatch.setattr("engine.sprite.documents._FEWEST_SHARED_TOKENS", 0)
    documents = simulate_sprite(np.random.default_rng(0), documents=600, terms=400, topics=9, parents=3).documents
    tokens = np.concatenate([tile for tiles in documents.rounds for tile in tiles])
    assert sorted(tokens) == list(range(len(documents.terms)))
    for tiles, side in product(documents.rounds, (documents.owners, documents.terms)):
        assert len(tiles) > 1
        assert sum(len(set(side[tile])) for tile in tiles) == len(set(side[np.concatenate(tiles)]))
    counts = documents.counts()
    one, two = (fit_hierarchy(counts, None, Settings(hierarchy_iterations=60, threads=threads)) for threads in (1, 2))
    np.testing.assert_array_equal(one.shares, two.shares)
    np.testing.assert_array_equal(
        two.fit.state.by_term, counted(Documents.from_counts(counts), two.fit.state.topics, 9).by_term
    )
