"""The best messages of each event, story or topic, as one long table."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.corpus.corpus import Corpus
from engine.corpus.matrices import largest_in_row

TOP_MESSAGES = 25


def ranked_messages(corpus: Corpus, scores: sparse.csr_array, count: int = TOP_MESSAGES) -> pd.DataFrame:
    """Rank group × message scores into `group`, `rank` from 1, `position` in the archive, and `score`."""
    best = [largest_in_row(scores, group, count) for group in range(scores.shape[0])]
    groups = np.repeat(np.arange(len(best)), np.array([len(messages) for messages, _ in best], np.int64))
    return pd.DataFrame(
        {
            "group": groups,
            "rank": np.arange(len(groups)) - np.searchsorted(groups, groups) + 1,
            # The empty arrays serve where there is no group at all.
            "position": corpus.positions[np.concatenate([np.zeros(0, np.int64), *(rows for rows, _ in best)])],
            "score": np.concatenate([np.zeros(0), *(values for _, values in best)]),
        }
    )
