from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from benchmarks.sprite_simulation import simulate_sprite
from engine.sprite import fitting, regrouping
from engine.sprite.assignments import random_assignments, sweep
from engine.sprite.family import MODELS, Shape
from engine.sprite.repair import Repairer
from engine.sprite.structure import Priors


def small_planted(rng):
    return simulate_sprite(rng, documents=600, terms=400, topics=9, parents=3)


def nearest_planted(by_term, planted):
    return (np.sqrt(by_term.T / by_term.sum(axis=0)[:, None]) @ np.sqrt(planted.topic_terms)).argmax(axis=1)


def settled(planted, start, rng):
    """The tokens' topics under the planted topics `start`, after the sweeps have had their chance."""
    priors = Priors(np.full((600, 9), 0.2, np.float32), np.full((400, 9), 0.1, np.float32))
    state = random_assignments(planted.documents, 9, rng)
    for _ in range(20):
        sweep(planted.documents, state, priors._replace(terms=start.astype(np.float32, "C")), rng, collapsed=False)
    for _ in range(20):
        sweep(planted.documents, state, priors, rng)
    return state, priors


def test_a_merged_topic_is_split_and_a_doubled_one_freed():
    rng = np.random.default_rng(0)
    planted = small_planted(rng)
    start = planted.topic_terms.copy()
    start[:, 0], start[:, 3] = (start[:, 0] + start[:, 3]) / 2, start[:, 1]
    state, priors = settled(planted, start, rng)
    assert len(set(nearest_planted(state.by_term, planted))) == 8

    move = Repairer(planted.documents, 20, rng).attempt(state, priors)
    assert move in ((1, 0), (3, 0))
    assert len(set(nearest_planted(state.by_term, planted))) == 9
    assert state.by_term.sum(axis=0).tolist() == np.bincount(state.topics).tolist()


def test_sound_topics_are_left_alone():
    rng = np.random.default_rng(0)
    planted = small_planted(rng)
    state, priors = settled(planted, planted.topic_terms, rng)
    repairer = Repairer(planted.documents, 20, rng)
    assert [repairer.attempt(state, priors) for _ in range(3)] == [None] * 3


@pytest.mark.parametrize("regroups", [True, False])
def test_a_misplaced_topic_finds_its_way_home_but_not_by_gradients_once_annealed(regroups, monkeypatch):
    if not regroups:
        monkeypatch.setattr(fitting, "regroup", lambda *_: None)
    rng = np.random.default_rng(0)
    planted = small_planted(rng)
    model = MODELS["full"](Shape(600, 400, 9, 3, planted.perspective, rng))
    choices, homes = model.named["parents"], []

    def start_as_planted(state, _common):
        homes.extend(planted.parents[nearest_planted(state.by_term, planted)])
        choices.raw[:] = 0.1 + 0.7 * np.eye(3)[homes]

    def misplace(progress):  # just after a regrouping, so that its new parent has time to adapt to it
        if progress.iteration == 151:
            choices.raw[0] = np.roll(choices.raw[0], 1)

    model.start = start_as_planted
    fitting.fit_sprite(planted.documents, model, rng, 250, on_progress=misplace)
    assert (choices.value.argmax(axis=1) == homes).tolist() == [regroups] + [True] * 8


def test_no_single_move_raises_the_evidence_of_the_grouping_found():
    tables = np.random.default_rng(0).normal(size=(9, 30, 11)).astype(np.float32)

    def evidence(groups):
        sums = (tables[groups == parent].sum(axis=0) + regrouping._LOG_GRID_WEIGHTS for parent in range(3))
        return sum(logsumexp(logs, axis=1).sum() for logs in sums)

    start = np.arange(9) % 3
    found = regrouping.best_grouping(tables, start, 3)
    assert evidence(found) > evidence(start)
    assert np.bincount(found).min() >= 2
    for topic, parent in product(np.flatnonzero(np.bincount(found)[found] > 2), range(3)):
        assert evidence(np.where(np.arange(9) == topic, parent, found)) <= evidence(found) + 1e-3


def test_a_common_topic_neither_shapes_a_parent_nor_is_shaped_by_one():
    rng = np.random.default_rng(0)
    documents = small_planted(rng).documents
    model = MODELS["hierarchy"](Shape(600, 400, 4, 2, None, rng))
    model.named["parent_words"].raw += rng.normal(size=(400, 2))
    model.set_aside(np.array([True, False, False, False]))
    state, priors = random_assignments(documents, 4, rng), model.priors()
    assert np.ptp(priors.terms[:, 0]) == 0 < np.ptp(priors.terms[:, 1])
    before = model.gradients(state, priors)[1][model.named["parent_words"]]
    state.by_term[:, 0] = state.by_term[::-1, 0]
    np.testing.assert_array_equal(model.gradients(state, priors)[1][model.named["parent_words"]], before)


@pytest.mark.parametrize(("share_of_second", "second"), [(0.5, 1), (0.3, 0), (0, 0)])
def test_a_second_parent_must_explain_about_as_much_as_the_first(share_of_second, second):
    parents = np.random.default_rng(0).normal(size=(3, 4000)).clip(-3, 3)
    groups = np.array([0, 0, 0, 1, 1, 2, 2])
    values = parents[groups]
    values[0] = (1 - share_of_second) * parents[0] + share_of_second * parents[1]
    tables = -((values[..., None] - regrouping._GRID) ** 2).astype(np.float32) / 2
    assert regrouping.second_parents(tables, groups) == [second, *groups[1:]]
