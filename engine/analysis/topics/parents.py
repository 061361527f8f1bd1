"""Describe parents from their children alone, so that a parent follows the reader's moves."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from engine.analysis.terms import KEPT_TERMS

# Under this share of a topic's weight, a parent in a DAG is not counted as one of its parents.
LEAST_WEIGHT = 0.15


def parents_table(topics: pd.DataFrame) -> pd.DataFrame:
    """Build a row for each parent that has children. Common topics count only toward its `share`."""
    rows = []
    for number, children in topics.groupby("parent"):
        subjects = children if children["common"].all() else children[~children["common"]]
        lean = (subjects["lean"] * subjects["share"]).sum(skipna=False) / subjects["share"].sum()
        terms, weights = shared_terms(subjects, topics)
        rows.append(
            {"parent": number, "share": children["share"].sum(), "lean": lean, "terms": terms, "weights": weights}
        )
    return pd.DataFrame(rows)


def shared_terms(children: pd.DataFrame, topics: pd.DataFrame) -> tuple[list[str], list[float]]:
    """Rank the terms that set these topics apart from the rest. One that several of them have counts for more."""
    inside = _summed_roots(children)
    everywhere = _summed_roots(topics)
    scores = {term: root * (root / everywhere[term]) for term, root in inside.items()}
    # Each child gives a term before any gives two, or the name would be that of the largest alone.
    firsts = {max(terms, key=scores.__getitem__) for terms in children["terms"] if len(terms)}
    best = sorted(scores, key=lambda term: (term not in firsts, -scores[term]))[:KEPT_TERMS]
    return best, [scores[term] for term in best]


def links_table(topics: pd.DataFrame, weights: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """List each subject's parents as `topic`, `factor`, `parent` and `weight`, from β as the model's topic × component.

    A component that is no topic's first parent is numbered after those that are.
    """
    numbers = {(1, int(weights["parents"][topic.column].argmax())): topic.parent for topic in topics.itertuples()}
    factors = [weights[name] for name in ("parents", "parents_2") if name in weights]
    rows = []
    for factor, links in enumerate(factors, 1):
        for topic in topics[~topics["common"]].itertuples():
            own = links[topic.column]
            for component in np.flatnonzero(own >= min(LEAST_WEIGHT, own.max())).tolist():
                parent = numbers.setdefault((factor, component), len(numbers) + 1)
                rows.append((topic.topic, factor, parent, float(own[component])))
    return pd.DataFrame(rows, columns=["topic", "factor", "parent", "weight"])


def _summed_roots(topics: pd.DataFrame) -> dict[str, float]:
    """For each term, the sum over these topics of the square root of its weight."""
    sums: dict[str, float] = defaultdict(float)
    for terms, weights in zip(topics["terms"], topics["weights"], strict=True):
        for term, weight in zip(terms, weights, strict=True):
            sums[term] += weight**0.5
    return sums
