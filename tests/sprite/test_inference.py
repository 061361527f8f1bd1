from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln, softmax

from benchmarks.sprite_simulation import simulate_sprite
from engine.settings import SPRITE_MODELS
from engine.sprite.assignments import counted, leave_one_out, leave_one_out_without, random_assignments
from engine.sprite.documents import Documents
from engine.sprite.family import MODELS, Shape, with_covariates
from engine.sprite.kernels import sweep
from engine.sprite.parameters import Binary, Free, Indicator, Sparse
from engine.sprite.structure import Priors


def plain_likelihood(a, b, by_document, by_term, direct):
    """log p(z, w), from the Dirichlet-multinomial's formula."""

    def rows(prior, counts):
        totals = gammaln(prior.sum(axis=1)) - gammaln(prior.sum(axis=1) + counts.sum(axis=1))
        return totals.sum() + (gammaln(prior + counts) - gammaln(prior)).sum()

    return rows(a, by_document) + ((by_term * np.log(b / b.sum(axis=0))).sum() if direct else rows(b.T, by_term.T))


@pytest.mark.parametrize("name", SPRITE_MODELS)
def test_every_gradient_matches_finite_differences(name):
    rng = np.random.default_rng(0)
    documents = simulate_sprite(rng, documents=6, length=70, terms=7, topics=4, parents=2).documents
    model = MODELS[name](Shape(6, 7, 4, 2, rng.normal(size=(6, 2)), rng))
    with_covariates(model, rng.normal(size=(6, 3))).set_aside(np.arange(4) == 1)
    state = random_assignments(documents, 4, rng)
    counts = state.by_document.astype(float), state.by_term.astype(float)
    for part in model.parameters:
        noise = (
            rng.uniform(-0.2, 0.2, part.raw.shape)
            if isinstance(part, Indicator)
            else rng.normal(0, 0.3, part.raw.shape)
        )
        part.raw = part.raw + noise  # now float64

    def likelihood():
        logs = [
            sum(block.rows.value @ (block.topics.value * block.scales.value).T for block in side)
            for side in (model.document_blocks, model.term_blocks)
        ]
        return plain_likelihood(np.exp(logs[0]), np.exp(logs[1]), *counts, model.direct)

    total, gradients = model.gradients(state, model.priors())
    assert total == pytest.approx(likelihood(), rel=1e-9)
    assert set(gradients) == set(model.parameters)
    for part in model.parameters:
        expected = np.zeros(part.raw.shape)
        for index, sign in product(np.ndindex(part.raw.shape), (1, -1)):
            part.raw[index] += sign * 1e-5
            expected[index] += sign * likelihood() / 2e-5
            part.raw[index] -= sign * 1e-5
        if isinstance(part, Indicator | Sparse):  # their priors enter in `step`, which is tested below
            np.testing.assert_allclose(gradients[part], expected, rtol=1e-5, atol=1e-5)
        else:
            expected -= (part.raw - part.mean) / part.prior_std**2
            np.testing.assert_allclose(part.gradient(gradients[part]), expected, rtol=1e-5, atol=1e-5)


def ascend(part, likelihood_gradient, anneal_weight=0.0, steps=3000):
    for _ in range(steps):
        part.step(likelihood_gradient(part.value), anneal_weight)
    return part.value


def test_steps_reach_the_mode_of_a_gaussian_likelihood_under_each_prior():
    data = np.array([[-3.0, -0.3, 0.4, 2.0]])
    gaussian = ascend(Free(np.zeros((1, 4)), mean=1, prior_std=1), lambda value: data - value)
    np.testing.assert_allclose(gaussian, (data + 1) / 2, atol=1e-3)
    laplace = ascend(Sparse(np.zeros((1, 4)), prior_std=2), lambda value: data - value)
    np.testing.assert_allclose(laplace, [[-2.5, 0, 0, 1.5]], atol=1e-2)
    assert laplace[0, 1:3].tolist() == [0, 0]


def test_steps_reach_the_mode_of_a_multinomial_likelihood_under_an_annealed_dirichlet():
    counts = np.array([[30.0, 12, 8], [5, 25, 20], [9, 9, 32]])
    mode = (counts - 2 * 0.99) / (counts - 2 * 0.99).sum(axis=1, keepdims=True)  # ρ − 1 = −0.99, at a weight of 2
    choices = Indicator(0.3 + 0.1 * np.eye(3))
    np.testing.assert_allclose(ascend(choices, lambda value: counts / value, 2), mode, atol=1e-3)
    switches = ascend(Binary(np.full((1, 1), 0.5)), lambda value: 30 / value - 20 / (1 - value), 2)
    np.testing.assert_allclose(switches, (30 - 4 * 0.99) / (50 - 8 * 0.99), atol=1e-3)  # its weight is squared


@pytest.mark.parametrize("collapsed", [True, False])
def test_the_sampler_matches_exact_enumeration(collapsed):
    rng = np.random.default_rng(0)
    documents = Documents(np.array([0, 1, 0, 2], np.uint32), np.array([0, 2, 4]), 3)
    a, b = rng.gamma(2, 0.4, (2, 3)).astype(np.float32), rng.gamma(2, 0.3, (3, 3)).astype(np.float32)
    b = b if collapsed else b / b.sum(axis=0)
    exact = []
    for topics in product(range(3), repeat=4):
        by_document, by_term = np.zeros((2, 3)), np.zeros((3, 3))
        np.add.at(by_document, (documents.owners, topics), 1)
        np.add.at(by_term, (documents.terms, topics), 1)
        exact.append(plain_likelihood(a, b, by_document, by_term, not collapsed))

    state, seen = random_assignments(documents, 3, rng), np.zeros((3,) * 4)
    totals = (state.by_term + b).sum(axis=0) if collapsed else np.ones(3, np.float32)
    tokens, speeds = np.arange(4, dtype=np.uint32), 1 / rng.exponential(size=2**20).astype(np.float32)
    for seed in rng.integers(2**64, size=100_000, dtype=np.uint64):
        sweep(tokens, documents.terms, documents.owners, state, a, b, totals, collapsed, speeds, seed)
        seen[tuple(state.topics)] += 1
    assert np.abs(seen.ravel() / seen.sum() - softmax(exact)).sum() / 2 < 0.02
    assert state.by_term.sum(axis=1).tolist() == [2, 1, 1]


def test_the_leave_one_out_scores_equal_recounting_without_each_token():
    rng = np.random.default_rng(0)
    documents = simulate_sprite(rng, documents=4, length=6, terms=5, topics=3, parents=1).documents
    state = random_assignments(documents, 3, rng)
    priors = Priors(rng.gamma(2, 0.4, (4, 3)).astype(np.float32), rng.gamma(2, 0.3, (5, 3)).astype(np.float32))
    whole, without = 0, np.zeros(3)
    for token, (document, term) in enumerate(zip(documents.owners, documents.terms, strict=True)):
        others = np.arange(24) != token
        rest = counted(documents.keeping(others), state.topics[others], 3)
        theta, phi = (rest.by_document + priors.documents)[document], rest.by_term + priors.terms
        phi = phi[term] / phi.sum(axis=0)
        whole += np.log(np.average(phi, weights=theta))
        without += [np.log(np.average(phi, weights=theta * kept)) for kept in 1 - np.eye(3)]
    assert leave_one_out(documents, state, priors) == pytest.approx(whole, rel=1e-5)
    np.testing.assert_allclose(leave_one_out_without(documents, state, priors), without, rtol=1e-5)
