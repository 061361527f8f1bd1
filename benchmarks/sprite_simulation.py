"""Draw documents from SPRITE's generative process, with a planted tree and perspective."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.sprite.documents import Documents
from engine.sprite.parameters import Array


@dataclass(frozen=True)
class PlantedTree:
    documents: Documents
    topic_terms: Array  # term × topic
    parents: NDArray[np.int64]
    perspective: Array  # document × 1
    lean: Array
    links: Array  # topic × parent: each one's share


def simulate_sprite(
    rng: np.random.Generator,
    *,
    documents: int = 1500,
    length: int = 50,
    terms: int = 1000,
    topics: int = 20,
    parents: int = 5,
    shared: int = 0,
) -> PlantedTree:
    """Draw documents from the full model, and keep the tree and the topics that were drawn.

    The last `shared` topics belong half to their parent and half to the next, which makes the tree a DAG.
    """
    parent = np.arange(topics) % parents
    links = np.eye(parents)[parent]
    links[topics - shared :] = (links + np.roll(links, 1, axis=1))[topics - shared :] / 2
    perspective = rng.normal(size=(documents, 1))
    lean = rng.normal(0, 0.5, topics)
    logs = (
        rng.normal(size=terms) + links @ rng.normal(size=(parents, terms)) + np.outer(lean, rng.normal(0, 0.5, terms))
    )
    phi = np.array([rng.dirichlet(200 * prior / prior.sum()) for prior in np.exp(logs)])
    weights = rng.gamma(0.5, 1.4, (documents, parents)).clip(max=4)
    theta = np.array([rng.dirichlet(prior) for prior in np.exp(-2.5 + weights @ links.T + perspective * lean)])
    tokens = np.concatenate([rng.choice(terms, length, p=mixture) for mixture in theta @ phi]).astype(np.uint32)
    return PlantedTree(
        Documents(tokens, np.arange(documents + 1) * length, terms), phi.T, parent, perspective, lean, links
    )
