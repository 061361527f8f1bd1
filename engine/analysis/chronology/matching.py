"""Set a user's list of known events beside the episodes that were found."""

from collections.abc import Container, Sequence

import numpy as np
import pandas as pd

from engine.analysis.terms import SHOWN_TERMS
from engine.archive.dates.days import last_day
from engine.corpus.tokens import same_word, tokenise

FOUND = "found"
FAINT = "found, but could be chance"
NEARBY = "a spike in other words"
NOT_FOUND = "not found"
OUTSIDE = "outside the archive"
_LEADING_TERMS = 3


def match_chronology(
    chronology: pd.DataFrame, events: pd.DataFrame, episodes: pd.DataFrame, names: Container[str] = ()
) -> pd.DataFrame:
    """Add `interval` (−1 outside the archive), `result`, `episode` (0 for none) and the `words` that they share.

    An episode is near if it is under way at the date or begins in the next interval, since news takes time. The event
    is found if such an episode shares with its label one of its own leading terms, one of the `names`, or two words.
    """
    standing = episodes["stands_out"].to_numpy()
    starts = events["first_day"].to_numpy()
    end = events["last_day"].iloc[-1]
    matches = []
    for known in chronology.to_dict("records"):
        day = known["day"]
        until = np.fmax(last_day(known["day"], known["precision"]), known.get("last_day", 0))
        if until < starts[0] or day > end:
            matches.append((-1, OUTSIDE, 0, ""))
            continue
        first, last = np.maximum(np.searchsorted(starts, [day, until], side="right") - 1, 0)
        near = np.flatnonzero((episodes["first_interval"] <= last + 1) & (episodes["last_interval"] >= first))
        shared = {place: _telling_words(known["label"], episodes["terms"].iloc[place], names) for place in near}
        named = [place for place in near if shared[place]]
        candidates = named or list(near[standing[near]])
        if not candidates:
            matches.append((first, NOT_FOUND, 0, ""))
            continue
        place = candidates[0]
        result = FOUND if standing[place] else FAINT
        if not named:
            result = NEARBY
        matches.append((first, result, episodes["episode"].iloc[place], ", ".join(shared[place])))
    return chronology.join(pd.DataFrame(matches, chronology.index, ["interval", "result", "episode", "words"]))


def _telling_words(label: str, terms: Sequence[str], names: Container[str]) -> list[str]:
    """The label's words that are among the terms, unless they are one everyday word such as "troops"."""
    shared = {}
    telling = False
    for token in tokenise(label):
        for rank, term in enumerate(terms[:SHOWN_TERMS]):
            if same_word(token.term, term):
                shared[token.term] = label[token.start : token.end]
                telling |= rank < _LEADING_TERMS or token.term in names
    return list(shared.values()) if telling or len(shared) > 1 else []
