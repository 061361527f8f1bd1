"""The Gibbs sweep, the leave-one-out likelihood, and the likelihood's gradient in the priors' logarithms."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiling import kernel

Floats = NDArray[np.float32]
# Up to this count, a sum of that many terms is cheaper than digammas and log-gammas.
_SMALL_COUNT = 12


class Assignments(NamedTuple):
    """Each token's topic, and their counts. Those are whole numbers, kept as floats for the sweep's sake."""

    topics: NDArray[np.uint16]
    by_document: Floats  # document × topic
    by_term: Floats  # term × topic


@kernel
def sweep(
    terms: NDArray[np.uint32],
    bounds: NDArray[np.int64],
    state: Assignments,
    document_prior: Floats,
    term_prior: Floats,
    collapsed: bool,
    uniforms: Floats,
) -> None:
    """Draw each token's topic again, with p(k) ∝ (n_dk + A_dk) (n_kv + B_kv) / (n_k + Σ_v B_kv).

    Unless `collapsed`, `term_prior` is φ itself and p(k) ∝ (n_dk + A_dk) φ_kv.
    """
    assigned, by_document, by_term = state
    size = np.uint64(by_term.shape[1])
    count_weight = np.float32(collapsed)
    totals = np.zeros(size)
    for v in range(len(by_term)):
        for k in range(size):
            totals[k] += count_weight * np.float64(by_term[v, k]) + term_prior[v, k]
    inverses = (1 / totals).astype(np.float32) if collapsed else np.ones(size, np.float32)
    weights, running = np.empty(size, np.float32), np.empty(size, np.float32)
    for d in range(len(bounds) - 1):
        for k in range(size):
            weights[k] = (by_document[d, k] + document_prior[d, k]) * inverses[k]
        for i in range(np.uint64(bounds[d]), np.uint64(bounds[d + 1])):
            v, old = terms[i], assigned[i]
            by_document[d, old] -= 1
            by_term[v, old] -= 1
            if collapsed:
                totals[old] -= 1
                inverses[old] = 1 / totals[old]
            weights[old] = (by_document[d, old] + document_prior[d, old]) * inverses[old]

            total = np.float32(0)
            for k in range(size):
                total += weights[k] * (count_weight * by_term[v, k] + term_prior[v, k])
                running[k] = total
            # Counting, unlike a search, has no branch to mispredict.
            threshold, below = uniforms[i] * total, np.uint32(0)
            for k in range(size):
                below += np.uint32(running[k] < threshold)
            new = min(np.uint64(below), size - np.uint64(1))

            assigned[i] = new
            by_document[d, new] += 1
            by_term[v, new] += 1
            if collapsed:
                totals[new] += 1
                inverses[new] = 1 / totals[new]
            weights[new] = (by_document[d, new] + document_prior[d, new]) * inverses[new]


@kernel
def leave_one_out(
    terms: NDArray[np.uint32],
    bounds: NDArray[np.int64],
    state: Assignments,
    document_prior: Floats,
    term_prior: Floats,
    without: NDArray[np.float64],
) -> float:
    """Returns Σ log p(token | the other tokens and their topics).

    Unless `without` is empty, adds to it the same sum with each topic in turn struck out of θ.
    """
    assigned, by_document, by_term = state
    totals = by_term.astype(np.float64).sum(axis=0) + term_prior.astype(np.float64).sum(axis=0)
    shares, weights, total = np.empty(len(totals)), np.empty(len(totals)), 0.0
    for d in range(len(bounds) - 1):
        for i in range(bounds[d], bounds[d + 1]):
            v, mass, probability = terms[i], 0.0, 0.0
            for k in range(len(totals)):
                own = 1.0 if k == assigned[i] else 0.0
                shares[k] = (by_document[d, k] - own) + document_prior[d, k]
                weights[k] = shares[k] * ((by_term[v, k] - own) + term_prior[v, k]) / (totals[k] - own)
                mass += shares[k]
                probability += weights[k]
            total += math.log(probability / mass)
            for k in range(len(without)):
                without[k] += math.log(max(probability - weights[k], 1e-300) / max(mass - shares[k], 1e-30))
    return total


@kernel
def rising_factorials(prior: NDArray[np.floating], counts: NDArray[np.floating], out: NDArray[np.floating]) -> float:
    """Returns Σ lnΓ(x + n) − lnΓ(x), and sets `out` to its derivatives in log x: x (Ψ(x + n) − Ψ(x))."""
    filled, found = np.empty(len(counts) + 1, np.uint32), 0
    for i in range(len(counts)):
        out[i] = 0
        filled[found] = i
        found += counts[i] > 0
    total, product = 0.0, 1.0
    for i in filled[:found]:
        x, n = np.float64(prior[i]), np.float64(counts[i])
        gradient = 1.0
        product *= x
        for step in range(1, int(min(n, _SMALL_COUNT))):
            gradient += x / (x + step)
            product *= x + step
        if n > _SMALL_COUNT:
            gradient += x * (_digamma(x + n) - _digamma(x + _SMALL_COUNT))
            total += math.lgamma(x + n) - math.lgamma(x + _SMALL_COUNT)
        out[i] = gradient
        if not 1e-100 < product < 1e100:
            total, product = total + math.log(product), 1.0
    return total + math.log(product)


@kernel
def _digamma(x: float) -> float:
    """For x of at least 12."""
    q = 1 / (x * x)
    return math.log(x) - 0.5 / x - q * (1 / 12 - q * (1 / 120 - q * (1 / 252 - q / 240)))
