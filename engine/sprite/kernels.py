"""The Gibbs sweep, the leave-one-out likelihood, and the likelihood's gradient in the priors' logarithms."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiling import kernel

Floats = NDArray[np.float32]
# Up to this count, a sum of that many terms is cheaper than digammas and log-gammas.
_SMALL_COUNT = 12
_TOPIC_BITS = 1023  # room for MAX_TOPICS
# Knuth's 64-bit generator.
_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(1442695040888963407)


class Assignments(NamedTuple):
    """Each token's topic, and their counts. Those are whole numbers, kept as floats for the sweep's sake."""

    topics: NDArray[np.uint16]
    by_document: Floats  # document × topic
    by_term: Floats  # term × topic


@kernel
def sweep(
    tokens: NDArray[np.uint32],
    terms: NDArray[np.uint32],
    owners: NDArray[np.uint32],
    state: Assignments,
    document_prior: Floats,
    term_prior: Floats,
    totals: Floats,
    collapsed: bool,
    speeds: Floats,
    seed: np.uint64,
) -> None:
    """Draw the topics of `tokens` again, with p(k) ∝ (n_dk + A_dk) (n_kv + B_kv) / totals_k.

    `totals` is n_k + Σ_v B_kv, and is kept so. Unless `collapsed`, `term_prior` is φ itself and the totals are 1.

    The topics race: k wins if p(k) over an exponential variate is largest. Unlike a running sum, that takes all topics
    at once. `speeds` holds the variates' reciprocals, and each token reads them from a random place.
    """
    assigned, by_document, by_term = state
    size = np.uint64(by_term.shape[1])
    counted = np.float32(collapsed)
    places = np.uint64(len(speeds)) - size
    for i in tokens:
        seed = seed * _MULTIPLIER + _INCREMENT
        place = (seed >> np.uint64(32)) * places >> np.uint64(32)
        d = owners[i]
        v = terms[i]
        old = assigned[i]
        best = np.int32(0)
        for k in range(size):
            own = np.float32(np.int32(k) == np.int32(old))
            in_document = by_document[d, k] - own + document_prior[d, k]
            in_topic = counted * (by_term[v, k] - own) + term_prior[v, k]
            score = np.float32(in_document * in_topic * speeds[place + k] / (totals[k] - counted * own))
            # Positive floats are ordered as their bits are, so the lowest bits can carry the topic.
            best = max(best, np.int32(score.view(np.int32) & ~_TOPIC_BITS | _TOPIC_BITS - np.int32(k)))
        new = np.uint16(_TOPIC_BITS - (best & _TOPIC_BITS))
        assigned[i] = new
        by_document[d, old] -= 1
        by_document[d, new] += 1
        by_term[v, old] -= 1
        by_term[v, new] += 1
        totals[old] -= counted
        totals[new] += counted


@kernel
def leave_one_out(
    terms: NDArray[np.uint32],
    bounds: NDArray[np.int64],
    state: Assignments,
    document_prior: Floats,
    term_prior: Floats,
    totals: Floats,
    without: NDArray[np.float64],
) -> float:
    """Returns Σ log p(token | the other tokens and their topics).

    Unless `without` is empty, adds to it the same sum with each topic in turn struck out of θ.
    """
    assigned, by_document, by_term = state
    shares = np.empty(len(totals))
    weights = np.empty(len(totals))
    total = 0.0
    products = np.ones(len(without))  # of a few tokens, to save logarithms
    for d in range(len(bounds) - 1):
        for i in range(bounds[d], bounds[d + 1]):
            v = terms[i]
            mass = 0.0
            probability = 0.0
            for k in range(len(totals)):
                own = 1.0 if k == assigned[i] else 0.0
                shares[k] = (by_document[d, k] - own) + document_prior[d, k]
                weights[k] = shares[k] * ((by_term[v, k] - own) + term_prior[v, k]) / (totals[k] - own)
                mass += shares[k]
                probability += weights[k]
            total += math.log(probability / mass)
            for k in range(len(without)):
                products[k] *= max(probability - weights[k], 1e-30) / max(mass - shares[k], 1e-30)
            if i % 8 == 0 or i == len(terms) - 1:
                for k in range(len(without)):
                    without[k] += math.log(products[k])
                    products[k] = 1
    return total


@kernel
def rising_factorials(prior: NDArray[np.floating], counts: NDArray[np.floating], out: NDArray[np.floating]) -> float:
    """Returns Σ lnΓ(x + n) − lnΓ(x), and sets `out` to its derivatives in log x: x (Ψ(x + n) − Ψ(x))."""
    # First list the cells that have a count. Writing each and stepping on only for those avoids a branch.
    filled = np.empty(len(counts) + 1, np.uint32)
    found = 0
    for i in range(len(counts)):
        out[i] = 0
        filled[found] = i
        found += counts[i] > 0
    total = 0.0
    product = 1.0
    for i in filled[:found]:
        x = np.float64(prior[i])
        n = np.float64(counts[i])
        gradient = 1.0
        product *= x
        for step in range(1, int(min(n, _SMALL_COUNT))):
            gradient += x / (x + step)
            product *= x + step
        if n > _SMALL_COUNT:
            gradient += x * (_digamma(x + n) - _digamma(x + _SMALL_COUNT))
            total += math.lgamma(x + n) - math.lgamma(x + _SMALL_COUNT)
        out[i] = gradient
        if not 1e-100 < product < 1e100:  # the logarithm is slow, so it is taken only before the product overflows
            total = total + math.log(product)
            product = 1.0
    return total + math.log(product)


@kernel
def _digamma(x: float) -> float:
    """For x of at least 12."""
    q = 1 / (x * x)
    return math.log(x) - 0.5 / x - q * (1 / 12 - q * (1 / 120 - q * (1 / 252 - q / 240)))
