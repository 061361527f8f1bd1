"""Where a phrase stands, given where each word does. The index and a single text are searched by the same rules."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.corpus.matrices import Integers
from engine.corpus.search_words import CLITICS, GAP

# Lists, in order, the places of a word. A star in it stands for any letters.
PlacesOf = Callable[[str], Integers]
# The words that one way of writing something splits into: ("l_", "etat").
Spelling = tuple[str, ...]
_NOWHERE = np.zeros(0, np.int64)


class Hits(NamedTuple):
    """The places of each hit's first and last words, in order. No two begin at the same place."""

    firsts: Integers = _NOWHERE
    lasts: Integers = _NOWHERE

    def only(self, kept: NDArray[np.bool_]) -> "Hits":
        return Hits(self.firsts[kept], self.lasts[kept])


def any_of(alternatives: Iterable[Hits]) -> Hits:
    """Of two hits that begin together, the longer is kept."""
    found = [hits for hits in alternatives if len(hits.firsts)]
    if len(found) < 2:
        return found[0] if found else Hits()
    firsts = np.concatenate([hits.firsts for hits in found])
    lasts = np.concatenate([hits.lasts for hits in found])
    order = np.argsort(firsts, kind="stable")
    distinct = np.flatnonzero(np.diff(firsts[order], prepend=-1))
    return Hits(firsts[order][distinct], np.maximum.reduceat(lasts[order], distinct))


def near_each_other(one: Hits, other: Hits, distance: int) -> Hits:
    """Keep the hits of each side that have at most `distance` words between them and one of the other side."""
    return any_of([one.only(_has_near(one, other, distance)), other.only(_has_near(other, one, distance))])


def phrase_hits(parts: Sequence[Sequence[Spelling]], places_of: PlacesOf) -> Hits:
    """Find the parts in a row, each in any of its spellings."""
    hits = any_of(_spelling_hits(spelling, places_of) for spelling in parts[0])
    for spellings in parts[1:]:
        if not len(hits.firsts):
            break
        following = any_of(_spelling_hits(spelling, places_of) for spelling in spellings)
        # A listed phrase has lost its clitics, "widow allowance", and has a space even in an unspaced script.
        skipped = any_of(_word_hits(word, places_of) for word in (*CLITICS, GAP))
        steps = hits.lasts + 1
        for _ in range(2):  # a possessive, and then an article
            steps += ~_among(steps, following.firsts) & _among(steps, skipped.firsts)
        hits = _extended(hits, steps, following)
    return hits


def _spelling_hits(spelling: Spelling, places_of: PlacesOf) -> Hits:
    hits = _with_or_without_apostrophe(spelling[0], places_of)
    for word in spelling[1:]:
        if not len(hits.firsts):
            break
        hits = _extended(hits, hits.lasts + 1, _with_or_without_apostrophe(word, places_of))
    return hits


def _with_or_without_apostrophe(word: str, places_of: PlacesOf) -> Hits:
    """The apostrophe of "l'état" need not be typed."""
    bare = word.removesuffix("_")
    forms = [bare, f"{bare}_"] if f"{bare}_" in CLITICS else [word]
    return any_of(_word_hits(form, places_of) for form in forms)


def _word_hits(word: str, places_of: PlacesOf) -> Hits:
    places = places_of(word)
    return Hits(places, places)


def _extended(hits: Hits, steps: Integers, following: Hits) -> Hits:
    """Join each hit to the following one that begins at its step, and drop it if there is none."""
    found = _among(steps, following.firsts)
    return Hits(hits.firsts[found], following.lasts[np.searchsorted(following.firsts, steps[found])])


def _among(places: Integers, ordered: Integers) -> NDArray[np.bool_]:
    return np.searchsorted(ordered, places, "right") > np.searchsorted(ordered, places, "left")


def _has_near(one: Hits, other: Hits, distance: int) -> NDArray[np.bool_]:
    """Whether one of the other's hits ends shortly before each, or begins shortly after it."""
    firsts = other.firsts
    lasts = np.sort(other.lasts)
    after = np.searchsorted(firsts, one.lasts + distance + 1, "right") > np.searchsorted(firsts, one.lasts, "right")
    before = np.searchsorted(lasts, one.firsts) > np.searchsorted(lasts, one.firsts - distance - 1)
    return after | before
