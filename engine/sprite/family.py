"""The poster's models, each declared as blocks (docs/hierarchy.md)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from math import ceil

import numpy as np
from numpy.typing import NDArray

from engine.settings import SpriteModel
from engine.sprite.clustering import cluster_topics
from engine.sprite.kernels import Assignments
from engine.sprite.parameters import Array, Binary, Excess, Fixed, Free, Indicator, Scales, Shares, Sparse
from engine.sprite.structure import Block, Structure

_FIRST_CHOICE = 0.8
# The medians of δ̂ and β̂. With this δ̂, a parent's part of log A varies by about 1 between documents.
_DOCUMENT_SCALE = 12
_TERM_SCALE = 1


@dataclass(frozen=True)
class Shape:
    """`features` is document × feature, centred. Its first column is the perspective."""

    documents: int
    terms: int
    topics: int
    parents: int
    features: Array | None
    rng: np.random.Generator


def lda(shape: Shape) -> Structure:
    """With learned, asymmetric priors: a bias is a block whose other side is 1."""
    documents = Block(Fixed(np.ones((shape.documents, 1))), Free(np.full((shape.topics, 1), -2.0), mean=-2))
    terms = Block(Free(np.full((shape.terms, 1), -4.0), mean=-4, prior_std=2), Fixed(np.ones((shape.topics, 1))))
    return Structure([documents], [terms])


def with_perspective(model: Structure, shape: Shape) -> Structure:
    assert shape.features is not None
    lean = Free(np.zeros((shape.topics, 1)), prior_std=1)
    words = Free(np.zeros((shape.terms, 1)), prior_std=0.5)
    model.document_blocks.append(Block(Fixed(shape.features[:, :1]), lean))
    model.term_blocks.append(Block(words, lean))
    model.named |= {"lean": lean, "perspective_words": words}
    return model


def with_tree(model: Structure, shape: Shape, suffix: str = "", skipped: int = 0) -> Structure:
    """Each topic chooses one parent."""
    choice = Indicator(np.full((shape.topics, shape.parents), 1 / shape.parents))
    _add_components(model, shape, choice, suffix)
    earlier = model.start

    def start(state: Assignments, common: NDArray[np.bool_]) -> None:
        earlier(state, common)
        choice.raw[:] = _clustered(state, common, shape.parents, skipped)

    return replace(model, start=start)


def with_forest(model: Structure, shape: Shape) -> Structure:
    """Two factors, with one parent from each."""
    first = with_tree(model, shape)
    return with_tree(first, replace(shape, parents=min(2, shape.topics)), "_2", skipped=shape.parents - 1)


def with_dag(model: Structure, shape: Shape, *, words: bool = True) -> Structure:
    """Each topic has a positive weight on every parent."""
    weights = Shares(shape.topics, shape.parents)
    _add_components(model, shape, weights, words=words)

    def start(state: Assignments, common: NDArray[np.bool_]) -> None:
        weights.raw[:] = np.log(_clustered(state, common, shape.parents))

    return replace(model, start=start)


def dmr(shape: Shape) -> Structure:
    """The regression on the perspective. `with_covariates` adds further columns, to this or to any other model."""
    if shape.features is None:
        return lda(shape)
    model = lda(shape)
    coefficients = Free(np.zeros((shape.topics, shape.features.shape[1])))
    model.document_blocks.append(Block(Fixed(shape.features), coefficients))
    return replace(model, named={"lean": coefficients})


def with_covariates(model: Structure, covariates: Array) -> Structure:
    """Regress the documents' priors on `covariates`, which is document × feature, centred."""
    topics = len(model.document_blocks[0].topics.raw)
    coefficients = Free(np.zeros((topics, covariates.shape[1])), prior_std=1)
    model.document_blocks.append(Block(Fixed(covariates), coefficients))
    model.named["effects"] = coefficients
    return model


def factorial_lda(shape: Shape) -> Structure:
    """The topics are the cells of a table with `parents` rows, and share their row's and column's components."""
    columns = ceil(shape.topics / shape.parents)
    cells = np.array(list(product(range(columns), range(shape.parents))))[: shape.topics]
    model = lda(shape)
    for levels, count, suffix in ((cells[:, 1], shape.parents, ""), (cells[:, 0], columns, "_2")):
        membership = Fixed(np.eye(count)[levels])
        _add_components(model, replace(shape, parents=count), membership, suffix, late=False)
    return model


def sctm(shape: Shape) -> Structure:
    """A topic is the product of the components that it switches on."""
    switches = Binary(np.full((shape.topics, shape.parents), 0.5))
    components = Free(np.zeros((shape.terms, shape.parents)), prior_std=3, late=True)

    def start(state: Assignments, common: NDArray[np.bool_]) -> None:
        noise = shape.rng.normal(0, 0.1, switches.raw.shape).clip(-0.1, 0.1)
        switches.raw[:] = _clustered(state, common, shape.parents).clip(0.2, 0.8) + noise
        logs = np.log(_smoothed_topics(state))
        components.raw[:] = np.linalg.lstsq(switches.raw, (logs - logs.mean(axis=0)).T, rcond=0.1)[0].T

    named: dict[str, Fixed] = {"parents": switches, "parent_words": components}
    return Structure(lda(shape).document_blocks, [Block(components, switches)], named, start, direct=True)


def sage(shape: Shape) -> Structure:
    """A topic is the background, with sparse departures of its own."""
    background = Free(np.zeros((shape.terms, 1)), late=True)
    departures = Sparse(np.zeros((shape.terms, shape.topics)), prior_std=1, late=True)

    def start(state: Assignments, common: NDArray[np.bool_]) -> None:
        logs = np.log(_smoothed_topics(state))
        background.raw[:] = np.median(logs, axis=1, keepdims=True)
        departures.raw[:] = logs - background.raw

    blocks = [Block(background, Fixed(np.ones((shape.topics, 1)))), Block(departures, Fixed(np.eye(shape.topics)))]
    return Structure(lda(shape).document_blocks, blocks, {"departures": departures}, start, direct=True)


def _optional_perspective(shape: Shape) -> Structure:
    return lda(shape) if shape.features is None else with_perspective(lda(shape), shape)


MODELS: dict[SpriteModel, Callable[[Shape], Structure]] = {
    "full": lambda shape: with_tree(_optional_perspective(shape), shape),
    "hierarchy": lambda shape: with_tree(lda(shape), shape),
    "perspective": lambda shape: with_perspective(lda(shape), shape),
    "dag": lambda shape: with_dag(_optional_perspective(shape), shape),
    "factored": lambda shape: with_forest(_optional_perspective(shape), shape),
    "lda": lda,
    "dmr": dmr,
    "pachinko": lambda shape: with_dag(lda(shape), shape, words=False),
    "factorial-lda": factorial_lda,
    "sctm": sctm,
    "sage": sage,
}


def _add_components(
    model: Structure, shape: Shape, links: Fixed, suffix: str = "", *, late: bool = True, words: bool = True
) -> None:
    """`links` is topic × component, and serves as both δ and β. Given links have given scales too."""

    def scales(median: float, rows: int) -> Fixed:
        return Scales(shape.topics, shape.parents, median, rows) if links.learned else Fixed(np.full((1, 1), median))

    weights = Excess(np.full((shape.documents, shape.parents), -2.0), mean=-2, prior_std=0.5, late=late)
    model.document_blocks.append(Block(weights, links, scales(_DOCUMENT_SCALE, shape.documents)))
    model.named[f"parents{suffix}"] = links
    if words:
        components = Free(np.zeros((shape.terms, shape.parents)), prior_std=0.6, late=late)
        model.term_blocks.append(Block(components, links, scales(_TERM_SCALE, shape.terms)))
        model.named[f"parent_words{suffix}"] = components


def _clustered(state: Assignments, common: NDArray[np.bool_], parents: int, skipped: int = 0) -> Array:
    chosen = np.eye(parents)[cluster_topics(state, common, parents, skipped)]
    return chosen if parents == 1 else np.where(chosen, _FIRST_CHOICE, (1 - _FIRST_CHOICE) / (parents - 1))


def _smoothed_topics(state: Assignments) -> Array:
    """Term × topic, drawn toward the corpus's frequencies by a hundred words."""
    background = (state.by_term.sum(axis=1, keepdims=True) + 1) / (state.by_term.sum() + len(state.by_term))
    return (state.by_term + 100 * background) / (state.by_term.sum(axis=0) + 100)
