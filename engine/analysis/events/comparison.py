"""Recognise the same episode in different fits of an archive."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.analysis.terms import SHOWN_TERMS
from engine.corpus.matrices import Integers

LEADING_EPISODES = 20
_SHARED_TERMS = 3


def counterparts(episodes: pd.DataFrame, others: pd.DataFrame) -> Integers:
    """Match each episode to the strongest of `others` at the same time with like terms: its number, or 0."""
    first, last = _span(others)
    numbers = np.zeros(len(episodes), np.int64)
    for place, (start, end, terms) in enumerate(zip(*_span(episodes), episodes["terms"], strict=True)):
        shown = set(terms[:SHOWN_TERMS])
        near = others[(first <= end) & (last >= start)]
        alike = (len(shown.intersection(theirs)) >= min(_SHARED_TERMS, len(shown)) for theirs in near["terms"])
        numbers[place] = next((number for number, same in zip(near["episode"], alike, strict=True) if same), 0)
    return numbers


def holds_in(episodes: pd.DataFrame, refit: pd.DataFrame) -> np.ndarray:
    """Mark the episodes that the refit finds too, at no less than half the strength, and above chance."""
    found = refit.set_index("episode").reindex(counterparts(episodes, refit))
    strong = found["strength"].to_numpy() >= episodes["strength"].to_numpy() / 2
    return strong & found["stands_out"].eq(True).to_numpy()


def compare_episodes(runs: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """List every run's leading episodes once each, with `ranks`: its place in each run, or 0 where it is absent."""
    standing = [episodes[episodes["stands_out"]] for episodes in runs]
    rows: list[dict[str, object]] = []
    listed: set[tuple[int, int]] = set()
    for number, episodes in enumerate(standing):
        leading = episodes.head(LEADING_EPISODES)
        ranks = np.column_stack([counterparts(leading, others) for others in standing])
        ranks[:, number] = leading["episode"]
        for episode, rank_by_run in zip(leading.itertuples(), ranks.tolist(), strict=True):
            if (number, episode.episode) not in listed:
                listed.update((run, rank) for run, rank in enumerate(rank_by_run) if run != number)
                rows.append({"run": number, "story": episode.story, "peak": episode.peak, "terms": episode.terms})
                rows[-1] |= {"ranks": rank_by_run, "shared": all(rank_by_run), "name": getattr(episode, "name", "")}
    table = pd.DataFrame(rows, columns=["run", "story", "peak", "terms", "name", "ranks", "shared"])
    return table.astype({"shared": bool})


def timeline_correlation(events: pd.DataFrame, others: pd.DataFrame) -> float | None:
    """Correlate the strengths of the intervals that two runs share. None if there are too few, or one is flat."""
    shared = events.merge(others, on=["first_day", "last_day"])[["strength_x", "strength_y"]]
    if len(shared) < 3 or (shared.std() == 0).any():
        return None
    return float(shared["strength_x"].corr(shared["strength_y"]))


def _span(episodes: pd.DataFrame) -> tuple[Integers, Integers]:
    return episodes["first_day"].to_numpy(), episodes["last_day"].to_numpy()
