"""The tables of a fitted hierarchy: its topics, their parents, and the words of each side."""

import numpy as np
import pandas as pd

from engine.analysis.terms import KEPT_TERMS
from engine.corpus.matrices import Doubles, largest
from engine.corpus.phrases import Phrases, with_phrases
from engine.sprite.hierarchy import Hierarchy


def tree_tables(
    hierarchy: Hierarchy, vocabulary: list[str], phrases: Phrases, poles: tuple[str, str] | None
) -> dict[str, pd.DataFrame]:
    """Build `hierarchy` with a row for each topic, `parents` with one for each parent, and `sides` for each pole."""
    counts, order, lean = hierarchy.fit.state.by_term.astype(float), hierarchy.order, hierarchy.parameter("lean")

    def words(scores: Doubles) -> dict[str, list[str] | list[float]]:
        best = largest(scores, KEPT_TERMS)
        terms, weights = with_phrases([vocabulary[term] for term in best], scores[best].tolist(), phrases)
        return {"terms": terms, "weights": weights}

    topics = pd.DataFrame({"topic": np.arange(len(order)) + 1, "parent": hierarchy.parents[order], "column": order})
    topics["share"] = hierarchy.sizes[order]
    topics["lean"] = np.nan if lean is None else lean[order, 0].astype(float)
    topics = topics.join(pd.DataFrame([words(counts[:, column]) for column in order]))

    components, rows = hierarchy.parameter("parent_words"), []
    for number, column in enumerate(hierarchy.parent_order, 1):
        children = topics[topics["parent"] == number]
        used = counts[:, children["column"]].sum(axis=1)
        # A component's weight alone favours rare words, so it is weighed by how much the children use each.
        scores = used if components is None else components[:, column] * np.log1p(used)
        lean_of_children = (children["lean"] * children["share"]).sum(skipna=False) / children["share"].sum()
        rows.append({"parent": number, "share": children["share"].sum(), "lean": lean_of_children, **words(scores)})

    sides = pd.DataFrame(columns=["side", "terms", "weights"])
    if poles and (slant := hierarchy.parameter("perspective_words")) is not None:
        # The component says which side a word is on. Its size is noisy, so the word's own use gives the order.
        scores = hierarchy.one_sidedness * (hierarchy.one_sidedness * slant[:, 0] > 0)
        sides = pd.DataFrame([{"side": poles[0], **words(-scores)}, {"side": poles[1], **words(scores)}])
    return {"hierarchy": topics, "parents": pd.DataFrame(rows), "sides": sides}
