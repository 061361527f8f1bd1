"""Move topics between parents, outright.

A parent's α and ω have adapted to its children, so a gradient always tells a topic to stay. Here they are integrated
out on a grid instead, which gives every grouping the same chance: its evidence. The tokens' topics have adapted too,
so they are first drawn again without the tree.
"""

from functools import partial
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma, gammaln, logsumexp, softmax

from engine.sprite.assignments import sweep
from engine.sprite.documents import Documents
from engine.sprite.kernels import Assignments, Floats
from engine.sprite.parameters import Array, Fixed, Free, Shares
from engine.sprite.structure import Block, Priors, Structure, exponentiated
from engine.threads import Map

_GRID = np.linspace(-3, 3, 11)  # in standard deviations of the prior
_LOG_GRID_WEIGHTS = np.log(softmax(-(_GRID**2) / 2)).astype(np.float32)
# The evidence is a sum over documents and terms. Beyond this many cells, it is taken from every second one, or fewer.
_MOST_CELLS = 30_000_000
_RELEASING_SWEEPS = 8
# Grid point × grid point: the two points nearest to their mean.
_SUMS = np.add.outer(np.arange(len(_GRID)), np.arange(len(_GRID)))
_BELOW_MEAN = _SUMS // 2
_ABOVE_MEAN = (_SUMS + 1) // 2
_MOST_PASSES = 10
_FEWEST_CHILDREN = 2


def regroup(
    structure: Structure,
    documents: Documents,
    state: Assignments,
    common: NDArray[np.bool_],
    rng: np.random.Generator,
    run: Map = map,
) -> bool:
    """Give each subject the parent that the evidence prefers, in each tree of the model. Says whether any moved."""
    subjects = np.flatnonzero(~common)
    moved = False
    for choice in structure.trees:
        sides = structure.document_blocks, structure.term_blocks
        priors = Priors(*(exponentiated([block for block in side if block.topics is not choice]) for side in sides))
        # The tokens' topics are drawn again under these priors, which lack the tree.
        released = Assignments(state.topics.copy(), state.by_document.copy(), state.by_term.copy())
        for _ in range(_RELEASING_SWEEPS):
            sweep(documents, released, priors, rng, run=run)
        tables = _log_likelihoods(structure, released, priors, choice, subjects, run)
        before = choice.raw.argmax(axis=1)[subjects]
        after = best_grouping(tables, before, choice.raw.shape[1], run)
        for topic, old, new in zip(subjects, before, after, strict=True):
            choice.raw[topic, [old, new]] = choice.raw[topic, [new, old]]
        moved |= not np.array_equal(before, after)
    return moved


def start_second_parents(structure: Structure, state: Assignments, common: NDArray[np.bool_], run: Map = map) -> None:
    """In a DAG, divide a subject evenly between two parents where the evidence is for both.

    Gradient steps would not find the second, since the first adapts to the topic. `state` was drawn without parents.
    """
    subjects = np.flatnonzero(~common)
    for shares in (part for part in structure.parameters if isinstance(part, Shares)):
        tables = _log_likelihoods(structure, state, structure.priors(), shares, subjects, run)
        clusters = shares.raw.argmax(axis=1)[subjects]
        firsts = best_grouping(tables, clusters, shares.raw.shape[1], run)
        for topic, old, first, second in zip(subjects, clusters, firsts, second_parents(tables, firsts), strict=True):
            shares.raw[topic, [old, first]] = shares.raw[topic, [first, old]]
            shares.raw[topic, second] = shares.raw[topic, first]
            shares.tied[topic, [first, second]] = True


def second_parents(tables: Floats, groups: NDArray[np.intp]) -> list[int]:
    """Give each topic the other parent whose mean with its own explains it best, or its own again if none helps.

    In a large archive almost any second parent helps a little. So each of the two is set against an unknown parent in
    its place, and must add at least half as much evidence as the other does.
    """
    posteriors = {parent: np.exp(_log_posterior(tables, groups, parent)) for parent in np.unique(groups).tolist()}
    unknown = np.exp(_LOG_GRID_WEIGHTS)
    seconds = []
    for topic, first in enumerate(groups.tolist()):
        likelihoods = np.exp(tables[topic].astype(float))
        own = np.exp(_log_posterior(tables, groups, first, without=topic))
        at_means = (likelihoods[:, _BELOW_MEAN] + likelihoods[:, _ABOVE_MEAN]) / 2
        with_own = np.einsum("ri,rij->rj", own, at_means)
        scores = {parent: _evidence(with_own, posterior) for parent, posterior in posteriors.items()}
        scores[first] = _evidence(likelihoods, own)
        second = max(scores, key=scores.__getitem__)
        second_adds = scores[second] - _evidence(with_own, unknown)
        first_adds = scores[second] - _evidence(unknown @ at_means, posteriors[second])
        seconds.append(second if min(first_adds, second_adds) > max(first_adds, second_adds) / 2 else first)
    return seconds


def _evidence(likelihoods: Array, weights: Array) -> float:
    """Sum over the rows the log of each one's likelihood, averaged over the grid. Both are row × grid point."""
    return float(np.log((likelihoods * weights).sum(axis=1) + 1e-300).sum())


def _log_posterior(tables: Floats, groups: NDArray[np.intp], parent: int, without: int = -1) -> Floats:
    """Row × grid point: what a parent's children say of its value there."""
    children = np.setdiff1d(np.flatnonzero(groups == parent), [without])
    logs = tables[children].sum(axis=0) + _LOG_GRID_WEIGHTS
    return logs - logsumexp(logs, axis=1, keepdims=True)


def best_grouping(tables: Floats, groups: NDArray[np.intp], parents: int, run: Map = map) -> NDArray[np.intp]:
    """Move one topic at a time while the evidence rises. `tables` is topic × row × grid point, of log likelihoods.

    No parent is left with one child: it would only fit that topic's quirks, and name nothing.
    """
    groups = groups.copy()

    posterior = partial(_log_posterior, tables, groups)

    def evidence(topic: int, log_posterior: Floats) -> float:
        logs = tables[topic] + log_posterior
        peaks = logs.max(axis=1)
        return float(np.sum(peaks + np.log(np.exp(logs - peaks[:, None]).sum(axis=1)), dtype=float))

    posteriors = [posterior(parent) for parent in range(parents)]
    for _ in range(_MOST_PASSES):
        before = groups.copy()
        for topic, old in enumerate(before):
            if np.count_nonzero(groups == old) <= _FEWEST_CHILDREN:
                continue
            siblings = posterior(old, without=topic)
            homes = [siblings if parent == old else posteriors[parent] for parent in range(parents)]
            scores = list(run(evidence, [topic] * parents, homes))
            if max(scores) > scores[old]:
                new = int(np.argmax(scores))
                groups[topic] = new
                posteriors[old] = siblings
                posteriors[new] = posterior(new)
        if np.array_equal(groups, before):
            break
    return groups


def _log_likelihoods(
    structure: Structure, state: Assignments, priors: Priors, choice: Fixed, topics: NDArray[np.intp], run: Map
) -> Floats:
    """Tabulate topic × (document, then term) × the value that the topic's parent might have there.

    `priors` are those without this tree.
    """
    rows = len(state.by_document) + len(state.by_term)
    stride = ceil(rows * len(topics) * len(_GRID) / _MOST_CELLS)
    tables = []
    for blocks, prior, counts, axis in (
        (structure.document_blocks, priors.documents.astype(float), state.by_document, 1),
        (structure.term_blocks, priors.terms.astype(float), state.by_term, 0),
    ):
        for block in blocks:
            if block.topics is choice:
                # The Dirichlet's normaliser ties all cells together. To first order it is this cost on each.
                mass = prior.sum(axis=axis, keepdims=True)
                costs = prior * (digamma(mass + counts.sum(axis=axis, keepdims=True)) - digamma(mass))
                cells = (table[::stride, topics].T for table in (prior, costs, counts))
                tables.append(np.array(list(run(_on_grid, *cells, _factors(block)[topics]))))
    return np.concatenate(tables, axis=1)


def _factors(block: Block) -> Array:
    """Topic × grid point: what the parent would multiply the prior by. It is 1 on average, as the bias assumes."""
    assert isinstance(block.rows, Free)
    values = block.rows.value_at(block.rows.mean + block.rows.prior_std * _GRID)
    factors = np.exp(np.outer(block.scales.value.mean(axis=1), values))
    return factors / (factors @ np.exp(_LOG_GRID_WEIGHTS))[:, None]


def _on_grid(prior: Array, costs: Array, counts: Array, factors: Array) -> Floats:
    """Row × grid point: one topic's log likelihood, less each row's highest. `factors` is by grid point."""
    logs = -np.outer(costs, factors)
    used = counts > 0
    scaled = np.outer(prior[used], factors)
    logs[used] += gammaln(scaled + counts[used, None]) - gammaln(scaled)
    return (logs - logs.max(axis=1, keepdims=True)).astype(np.float32)
