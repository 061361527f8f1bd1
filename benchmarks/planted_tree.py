"""How well SPRITE recovers a planted tree of 20 topics under five parents, and a DAG in which four have two parents.

python -m benchmarks.planted_tree
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.measures import adjusted_rand
from benchmarks.sprite_simulation import PlantedTree, simulate_sprite
from engine.analysis.topics.parents import LEAST_WEIGHT
from engine.corpus.matrices import Integers
from engine.settings import SpriteModel
from engine.sprite.family import MODELS, Shape
from engine.sprite.fitting import SpriteFit, fit_sprite
from engine.sprite.parameters import Array


def fit_planted(name: SpriteModel, seed: int = 0, shared: int = 0) -> tuple[PlantedTree, SpriteFit, Integers]:
    """The planted data, the fit, and the planted topic that each fitted one is paired with."""
    rng = np.random.default_rng(seed)
    planted = simulate_sprite(rng, shared=shared)
    terms, topics = planted.topic_terms.shape
    shape = Shape(len(planted.documents), terms, topics, 5, planted.perspective, rng)
    fit = fit_sprite(planted.documents, MODELS[name](shape), rng, until_settled=True)
    likeness = np.sqrt(fit.topic_terms.T) @ np.sqrt(planted.topic_terms)
    return planted, fit, linear_sum_assignment(likeness, maximize=True)[1]


def parents_found(seed: int, shared: int) -> tuple[list[set[int]], list[set[int]]]:
    """Each subject's planted parents, and those that a DAG shows for it."""
    planted, fit, paired = fit_planted("dag", seed, shared)
    links, weights = planted.links[paired], fit.structure.named["parents"].value
    weights = weights[:, linear_sum_assignment(links.T @ weights, maximize=True)[1]]

    def shown(shares: Array) -> list[set[int]]:
        return [set(np.flatnonzero(row >= LEAST_WEIGHT).tolist()) for row in shares[~fit.common]]

    return shown(links), shown(weights)


if __name__ == "__main__":
    for seed in range(3):
        planted, fit, paired = fit_planted("full", seed)
        index = adjusted_rand(fit.structure.named["parents"].value.argmax(axis=1), planted.parents[paired])
        print(f"Seed {seed}: adjusted Rand index {index:.2f}")
        pairs = list(zip(*parents_found(seed, shared=4), strict=True))
        right = sum(len(truth) == 2 and truth == found for truth, found in pairs)
        false = sum(len(truth) == 1 and len(found) > 1 for truth, found in pairs)
        print(f"    The DAG gives {right} of the 4 topics both their parents, and {false} of the other 16 a second")
