"""Group the topics, as the tree's starting point. Moving one topic at a time mends a tree but does not find one."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, linkage

from engine.sprite.kernels import Assignments
from engine.sprite.parameters import Array


def cluster_topics(state: Assignments, common: NDArray[np.bool_], groups: int, skipped: int = 0) -> NDArray[np.int64]:
    """Cluster the subjects. A common topic then joins the subject whose words are nearest to its own.

    `skipped` passes over the leading directions, which gives a second grouping unlike the first.
    """
    words = np.sqrt(state.by_term / np.maximum(state.by_term.sum(axis=0), 1))
    clusters = np.zeros(len(common), np.int64)
    clusters[~common] = _ward(words[:, ~common], state.by_document[:, ~common], groups, skipped)
    clusters[common] = clusters[~common][(words[:, common].T @ words[:, ~common]).argmax(axis=1)]
    return clusters


def _ward(words: Array, by_document: Array, groups: int, skipped: int) -> NDArray[np.int64]:
    """By shared words and by shared documents at once: either alone misses half the structure."""
    topics = words.shape[1]
    if groups == 1 or groups >= topics:
        return np.arange(topics) % groups
    shares = by_document / np.maximum(by_document.sum(axis=1, keepdims=True), 1)
    views = (words - words.mean(axis=1, keepdims=True), shares - shares.mean(axis=0))
    first = min(skipped, topics - groups)
    directions = slice(first, first + groups - 1)
    embedding = np.hstack([_embed(view, directions) for view in views])
    return cut_tree(linkage(embedding, "ward"), groups).ravel()


def _embed(columns: Array, directions: slice) -> Array:
    """Place each column on the unit sphere, by these eigenvectors of the columns' cosines, counted from the largest."""
    unit = columns.astype(float) / np.maximum(np.linalg.norm(columns, axis=0), 1e-12)
    vectors = np.linalg.eigh(unit.T @ unit).eigenvectors[:, ::-1][:, directions]
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
