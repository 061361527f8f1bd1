"""The tables of a fitted hierarchy: its topics, their parents, the words of each side, and the covariates' effects."""

import numpy as np
import pandas as pd

from engine.analysis.terms import KEPT_TERMS, lift_scores
from engine.analysis.topics.parents import parents_table
from engine.corpus.matrices import Doubles, largest
from engine.corpus.phrases import Phrases, with_phrases
from engine.sprite.hierarchy import Hierarchy

EFFECT_COLUMNS = ["topic", "column", "value", "ratio"]
_LEAST_LIFT = 1.001  # so that even a topic just like the whole archive has terms


def tree_tables(
    hierarchy: Hierarchy, vocabulary: list[str], phrases: Phrases, poles: tuple[str, str] | None
) -> dict[str, pd.DataFrame]:
    """Build `hierarchy` with a row for each topic, `parents` with one for each parent, `sides` and `effects`."""
    counts = hierarchy.fit.state.by_term.astype(float)
    order = hierarchy.order
    lean = hierarchy.parameter("lean")

    def words(scores: Doubles) -> dict[str, list[str] | list[float]]:
        best = largest(scores, KEPT_TERMS)
        terms, weights = with_phrases([vocabulary[term] for term in best], scores[best].tolist(), phrases)
        return {"terms": terms, "weights": weights}

    topics = pd.DataFrame({"topic": np.arange(len(order)) + 1, "parent": hierarchy.parents[order], "column": order})
    topics["common"] = hierarchy.fit.common[order]
    topics["share"] = hierarchy.sizes[order]
    topics["lean"] = np.nan if lean is None else lean[order, 0].astype(float)
    # Terms are ranked by lift, so that the words of every message head no topic.
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    telling = lift_scores(counts, np.maximum(expected, 1e-9), _LEAST_LIFT)
    topics = topics.join(pd.DataFrame([words(telling[:, column]) for column in order]))

    sides = pd.DataFrame(columns=["side", "terms", "weights"])
    slant = hierarchy.parameter("perspective_words")
    if poles and slant is not None:
        # The component says which side a word is on. Its size is noisy, so the word's own use gives the order.
        scores = hierarchy.one_sidedness * (hierarchy.one_sidedness * slant[:, 0] > 0)
        sides = pd.DataFrame([{"side": poles[0], **words(-scores)}, {"side": poles[1], **words(scores)}])
    rows = [
        (topic, *feature, float(ratios[column]))
        for topic, column in enumerate(order, 1)
        for feature, ratios in hierarchy.effects.items()
    ]
    effects = pd.DataFrame(rows, columns=EFFECT_COLUMNS)
    return {"hierarchy": topics, "parents": parents_table(topics), "sides": sides, "effects": effects}
