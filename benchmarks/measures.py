"""How a ranking of intervals or of messages, or a grouping of topics, is scored."""

import re
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import comb

from engine.corpus.matrices import Doubles, Integers, largest_in_row


def ranks(scores: Doubles) -> Doubles:
    """From 1 for the highest; the earlier interval first in a tie."""
    return np.argsort(np.argsort(-scores, kind="stable")).astype(float) + 1


def detection(truth: Doubles, found: Doubles) -> float:
    """The paper's Σ_r |true top r ∩ found top r| / Σ_r r. An interval is in both from its worse rank on."""
    size = len(truth)
    return float(np.sum(size + 1 - np.maximum(ranks(truth), ranks(found))) / (size * (size + 1) / 2))


def precision_at_ten(truth: sparse.csr_array, found: sparse.csr_array) -> float:
    """The mean over events, from event × message relevance."""
    best = [[set(largest_in_row(m, event, 10)[0]) for event in range(m.shape[0])] for m in (truth, found)]
    return float(np.mean([len(true & own) / 10 for true, own in zip(*best, strict=True)]))


def score_known_events(events: pd.DataFrame, known_file: Path, column: str = "strength") -> tuple[float, float]:
    """nDCG of the intervals that hold a known event, and the share of known events that are named.

    An event is named if one of its keywords is among the terms of its interval or of the next.
    """
    known = pd.read_csv(known_file, dtype=str)
    known = known[known["date"] >= events["start"].iloc[0]]
    intervals = events["start"].searchsorted(known["date"], side="right") - 1
    eventful = np.unique(intervals)
    gain = np.sum(1 / np.log2(ranks(events[column].to_numpy(float))[eventful] + 1))
    ideal = np.sum(1 / np.log2(np.arange(len(eventful)) + 2))
    words = events["terms"].str.findall(r"\w+").map(set).tolist()
    named = [
        any(terms & set(keywords.split(";")) for terms in words[interval : interval + 2])
        for interval, keywords in zip(intervals, known["keywords"], strict=True)
    ]
    return float(gain / ideal), float(np.mean(named))


class Telling(NamedTuple):
    keywords: set[str]
    episodes: list[int]  # the numbers of those that tell of the known event, best first


class EpisodeScores(NamedTuple):
    found: float  # the share of known events that one of the first 50 episodes tells of
    click: float  # the share of those episodes' first five messages that hold two of the keywords
    span: float  # the median number of intervals in the 50


def telling_episodes(episodes: pd.DataFrame, starts: list[str], known_file: Path) -> list[Telling]:
    """For each known event, the episodes that cover its interval or the next, with a keyword among their ten terms."""
    known = pd.read_csv(known_file, dtype=str)
    words = [_words(" ".join(terms[:10])) for terms in episodes["terms"]]
    found = []
    for event in known[known["date"] >= starts[0]].itertuples():
        interval, keywords = bisect_right(starts, event.date) - 1, set(event.keywords.split(";"))
        covering = (episodes["first_interval"] - 1 <= interval) & (interval <= episodes["last_interval"])
        naming = np.array([bool(keywords & own) for own in words], bool)
        found.append(Telling(keywords, episodes["episode"][covering & naming].tolist()))
    return found


def score_episodes(
    tables: dict[str, pd.DataFrame], starts: list[str], known_file: Path, texts: pd.Series
) -> EpisodeScores:
    episodes, members = tables["episodes"].head(50), tables["story_messages"]
    tellings, clicks = telling_episodes(episodes, starts, known_file), []
    for keywords, numbers in tellings:
        if numbers:
            first = members["position"][members["story"] == episodes["story"].iloc[numbers[0] - 1]].head(5)
            clicks.append(
                np.mean([len(keywords & _words(text)) >= min(2, len(keywords)) for text in texts.iloc[first]])
            )
    span = (episodes["last_interval"] - episodes["first_interval"] + 1).median()
    return EpisodeScores(len(clicks) / len(tellings), float(np.mean(clicks)) if clicks else 0.0, float(span))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def adjusted_rand(first: Integers, second: Integers) -> float:
    """How far two groupings agree: 1 if they are the same, and about 0 by chance."""
    table = pd.crosstab(first, second).to_numpy()
    both, rows, columns = (comb(counts, 2).sum() for counts in (table, table.sum(axis=1), table.sum(axis=0)))
    chance = rows * columns / comb(len(first), 2)
    return float((both - chance) / ((rows + columns) / 2 - chance))
