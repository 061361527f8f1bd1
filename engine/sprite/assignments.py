"""Count, sweep and score the tokens' topics."""

import numpy as np
from numpy.typing import NDArray

from engine.sprite import kernels
from engine.sprite.documents import Documents
from engine.sprite.kernels import Assignments, Floats
from engine.sprite.structure import Priors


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
    documents: Documents, state: Assignments, priors: Priors, rng: np.random.Generator, *, collapsed: bool = True
) -> None:
    """Draw every token's topic again, in `state`."""
    uniforms = rng.random(len(documents.terms), np.float32)
    kernels.sweep(documents.terms, documents.bounds, state, *priors, collapsed, uniforms)


def leave_one_out(documents: Documents, state: Assignments, priors: Priors) -> float:
    """Score how well each token is predicted by the rest. Unlike p(z, w), this does not favour fewer topics."""
    return float(kernels.leave_one_out(documents.terms, documents.bounds, state, *priors, np.zeros(0)))


def leave_one_out_without(documents: Documents, state: Assignments, priors: Priors) -> NDArray[np.float64]:
    """The same score, with each topic in turn struck out."""
    scores = np.zeros(state.by_term.shape[1])
    kernels.leave_one_out(documents.terms, documents.bounds, state, *priors, scores)
    return scores
