from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln, softmax

from engine.settings import SPRITE_MODELS
from engine.sprite.documents import Documents
from engine.sprite.family import MODELS, Shape
from engine.sprite.fitting import random_assignments
from engine.sprite.kernels import sweep
from engine.sprite.parameters import Indicator
from engine.sprite.simulation import simulate_sprite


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
    state = random_assignments(documents, 4, rng)
    counts = state.by_document.astype(float), state.by_term.astype(float)
    for part in model.parameters:
        noise = (
            rng.uniform(-0.2, 0.2, part.raw.shape)
            if isinstance(part, Indicator)
            else rng.normal(0, 0.5, part.raw.shape)
        )
        part.raw = part.raw + noise  # now float64

    def likelihood():
        logs = [
            sum(block.rows.value @ block.topics.value.T for block in side)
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
            expected[index] += sign * (likelihood() + part.log_prior()) / 2e-5
            part.raw[index] -= sign * 1e-5
        np.testing.assert_allclose(part.gradient(gradients[part]), expected, rtol=1e-5, atol=1e-5)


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
    for uniforms in rng.random((100_000, 4), np.float32):
        sweep(documents.terms, documents.bounds, state, a, b, collapsed, uniforms)
        seen[tuple(state.topics)] += 1
    assert np.abs(seen.ravel() / seen.sum() - softmax(exact)).sum() / 2 < 0.02
    assert state.by_term.sum(axis=1).tolist() == [2, 1, 1]
