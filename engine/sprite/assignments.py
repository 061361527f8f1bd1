"""Count, sweep and score the tokens' topics."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from engine.sprite import kernels
from engine.sprite.documents import Documents
from engine.sprite.kernels import Assignments, Floats
from engine.sprite.parameters import Array
from engine.sprite.structure import Priors
from engine.threads import Map

_LANES = 8
_VARIATES = 2**15


def counted(documents: Documents, assigned: NDArray[np.uint16], topics: int) -> Assignments:
    """Count each token's topic by document and by term."""

    def by(rows: NDArray[np.integer], size: int) -> Floats:
        cells = rows.astype(np.int64) * topics + assigned
        return np.bincount(cells, minlength=size * topics).reshape(size, topics).astype(np.float32)

    return Assignments(assigned, by(documents.owners, len(documents)), by(documents.terms, documents.vocabulary_size))


def random_assignments(documents: Documents, topics: int, rng: np.random.Generator) -> Assignments:
    """Give every token a topic at random."""
    return counted(documents, rng.integers(topics, size=len(documents.terms), dtype=np.uint16), topics)


def sweep(
    documents: Documents,
    state: Assignments,
    priors: Priors,
    rng: np.random.Generator,
    *,
    collapsed: bool = True,
    run: Map = map,
) -> None:
    """Draw every token's topic again, in `state`. `run` may take the tiles of a round at the same time.

    A tile sees the others' changes to the topics' totals only after the round, so threads cannot alter the result.
    """
    topics = state.by_term.shape[1]
    wide = Assignments(state.topics, _widened(state.by_document), _widened(state.by_term))
    wide_priors = [_widened(prior) for prior in priors]
    totals = np.ones(wide.by_term.shape[1], np.float32)
    if collapsed:
        totals[:topics] = _totals(state, priors)
    speeds = 1 / np.maximum(rng.standard_exponential(_VARIATES, np.float32), np.float32(1e-9))

    def sweep_tile(tokens: NDArray[np.uint32], seed: np.uint64) -> Floats:
        own = totals.copy()
        kernels.sweep(tokens, documents.terms, documents.owners, wide, *wide_priors, own, collapsed, speeds, seed)
        return own - totals

    for tiles in documents.rounds:
        totals += sum(run(sweep_tile, tiles, rng.integers(2**64, size=len(tiles), dtype=np.uint64)))
    state.by_document[:] = wide.by_document[:, :topics]
    state.by_term[:] = wide.by_term[:, :topics]


def leave_one_out(documents: Documents, state: Assignments, priors: Priors) -> float:
    """Score how well each token is predicted by the rest. Unlike p(z, w), this does not favour fewer topics."""
    totals = _totals(state, priors)
    return float(kernels.leave_one_out(documents.terms, documents.bounds, state, *priors, totals, np.zeros(0)))


def leave_one_out_without(documents: Documents, state: Assignments, priors: Priors) -> NDArray[np.float64]:
    """The same score, with each topic in turn struck out."""
    scores = np.zeros(state.by_term.shape[1])
    kernels.leave_one_out(documents.terms, documents.bounds, state, *priors, _totals(state, priors), scores)
    return scores


def _totals(state: Assignments, priors: Priors) -> Floats:
    ones = np.ones(len(state.by_term), np.float32)
    return (ones @ state.by_term + ones @ priors.terms).astype(np.float32)


def _widened(table: Array) -> Floats:
    """Empty topics, which never win, fill the last vector."""
    wide = np.zeros((len(table), ceil(table.shape[1] / _LANES) * _LANES), np.float32)
    wide[:, : table.shape[1]] = table
    return wide
