"""Join the episodes of one matter across the gaps between them, weak ones too."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.terms import damped, lift_of_cells
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Integers, largest_in_row, with_values

_PROFILE_TERMS = 40
_SAME_MATTER = 0.27
_LONGEST_GAP = 12  # intervals


def profiles(corpus: Corpus, members: sparse.csr_array) -> sparse.csr_array:
    """Give each group of messages, as a unit vector, the terms that set it apart from the whole archive.

    An episode's listed terms would not do: they are what was new at the time, and a long crisis soon is not.
    """
    rows = np.unique(members.indices)
    uses = corpus.fresh[rows]
    used = (members[:, rows] @ with_values(uses, damped(uses.data))).sorted_indices()
    frequencies = corpus.term_totals.messages
    scores = lift_of_cells(used, frequencies[used.indices] / frequencies.sum())
    best = [largest_in_row(scores, row, _PROFILE_TERMS) for row in range(scores.shape[0])]
    terms = np.concatenate([np.zeros(0, np.int64), *(terms for terms, _ in best)])
    weights = np.concatenate([np.zeros(0), *(row / (np.linalg.norm(row) or 1) for _, row in best)])
    return sparse.csr_array((weights, terms, np.cumsum([0, *(len(row) for _, row in best)])), scores.shape)


def storyline_numbers(episodes: pd.DataFrame, vectors: sparse.csr_array) -> Integers:
    """Number each episode's storyline from 1. The episodes are in order of rank, and so are the storylines.

    A storyline grows from an episode that stands out, through those near it in time that resemble, on average, all
    that it has so far. The strong episodes count most in that, so it cannot drift from one matter to the next.
    """
    firsts = episodes["first_interval"].to_numpy()
    lasts = episodes["last_interval"].to_numpy()
    strengths = episodes["strength"].to_numpy()
    seeds = np.full(len(episodes), -1)  # for each episode, the one that its storyline grew from
    for seed in np.flatnonzero(episodes["stands_out"]).tolist():
        joining = [seed] if seeds[seed] < 0 else []
        while len(joining):
            seeds[joining] = seed
            inside = np.flatnonzero(seeds == seed)
            near = (firsts <= lasts[inside].max() + _LONGEST_GAP) & (lasts >= firsts[inside].min() - _LONGEST_GAP)
            likeness = vectors @ (strengths[inside] @ vectors[inside]) / strengths[inside].sum()
            joining = np.flatnonzero(near & (seeds < 0) & (likeness > _SAME_MATTER)).tolist()
    seeds = np.where(seeds < 0, np.arange(len(seeds)), seeds)  # an episode that joined none stands alone
    return np.unique_inverse(seeds).inverse_indices + 1
