"""Set a user's list of known events beside the episodes that were found."""

import numpy as np
import pandas as pd

from engine.analysis.terms import SHOWN_TERMS
from engine.archive.dates.days import last_day
from engine.corpus.tokens import same_word, tokenise

FOUND, FAINT, NEARBY = "found", "found, but could be chance", "a spike in other words"
NOT_FOUND, OUTSIDE = "not found", "outside the archive"


def match_chronology(chronology: pd.DataFrame, events: pd.DataFrame, episodes: pd.DataFrame) -> pd.DataFrame:
    """Add `interval` (−1 outside the archive), `result` and `episode` (0 for none) to each known event.

    An episode is near if it is under way at the date or begins in the next interval, since news takes time.
    The event is found if such an episode shares a word with its label.
    """
    terms = [listed[:SHOWN_TERMS] for listed in episodes["terms"]]
    standing = episodes["stands_out"].to_numpy()
    starts, end = events["first_day"].to_numpy(), events["last_day"].iloc[-1]
    matches = []
    for day, precision, label in chronology[["day", "precision", "label"]].itertuples(index=False):
        until = last_day(day, precision)
        if until < starts[0] or day > end:
            matches.append((-1, OUTSIDE, 0))
            continue
        first, last = np.maximum(np.searchsorted(starts, [day, until], side="right") - 1, 0)
        near = np.flatnonzero((episodes["first_interval"] <= last + 1) & (episodes["last_interval"] >= first))
        words = {token.term for token in tokenise(label)}
        named = [place for place in near if any(same_word(word, term) for word in words for term in terms[place])]
        place = next(iter(named or near[standing[near]]), None)
        if place is None:
            matches.append((first, NOT_FOUND, 0))
        else:
            result = NEARBY if not named else FOUND if standing[place] else FAINT
            matches.append((first, result, episodes["episode"].iloc[place]))
    return chronology.join(pd.DataFrame(matches, chronology.index, ["interval", "result", "episode"]))


def unlisted_episodes(matches: pd.DataFrame, episodes: pd.DataFrame) -> pd.DataFrame:
    """Select the episodes above chance that no known event accounts for."""
    return episodes[episodes["stands_out"] & ~episodes["episode"].isin(matches["episode"][matches["result"] == FOUND])]
