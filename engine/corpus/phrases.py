"""Set phrases of two words, such as "soviet union".

They are joined where terms are listed, and the models count words. Counted as one term, a phrase would make the
ranking of events depend on which phrases pass the threshold.
"""

from collections.abc import Container, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.corpus.matrices import Integers, largest
from engine.corpus.tokens import TokenStream

# A word that mostly occurs in one phrase -> the phrase, and its other word, or "" if that is too common to be counted.
Phrases = Mapping[str, Sequence[str]]
_FEWEST_USES = 10
_SHARE_OF_RARER = 0.5
_SHARE_OF_COMMONER = 0.05


def find_phrases(stream: TokenStream, content: NDArray[np.bool_], counted: Container[str]) -> Phrases:
    """Find the pairs of adjacent words that are mostly used together. `content` marks all but the stop words."""
    words = stream.vocabulary
    size = len(stream.vocabulary)
    uses = np.bincount(stream.terms, minlength=size)
    usable = (content & (uses >= _FEWEST_USES))[stream.terms]
    places = np.flatnonzero(usable[:-1] & usable[1:] & stream.follows[1:])
    pairs = stream.terms[places].astype(np.int64) * size + stream.terms[places + 1]  # each as one number
    keys, together = np.unique(pairs, return_counts=True)
    phrases: dict[str, tuple[str, str]] = {}
    for pair in largest(together * (together >= _FEWEST_USES), len(together)):
        first, second = divmod(keys[pair], size)
        rarer, commoner = sorted((first, second), key=uses.__getitem__)
        bound = together[pair] >= max(_SHARE_OF_RARER * uses[rarer], _SHARE_OF_COMMONER * uses[commoner])
        if bound and first != second and words[rarer] in counted:
            partner = words[commoner] if words[commoner] in counted else ""
            phrases.setdefault(words[rarer], (f"{words[first]} {words[second]}", partner))
    return phrases


def in_phrases(terms: NDArray[np.integer], message_of: Integers, phrases: Sequence[Integers]) -> NDArray[np.bool_]:
    """Mark the terms that are part of one of these runs of terms, within one message."""
    marked = np.zeros(len(terms), bool)
    for phrase in phrases:
        starts = np.flatnonzero(terms[: max(len(terms) - len(phrase) + 1, 0)] == phrase[0])
        places = starts[:, None] + np.arange(len(phrase))
        whole = (terms[places] == phrase).all(axis=1) & (message_of[starts] == message_of[places[:, -1]])
        marked[places[whole]] = True
    return marked


def with_phrases(words: list[str], weights: list[float], phrases: Phrases) -> tuple[list[str], list[float]]:
    """Replace a phrase's two words by the phrase, in a ranked list. The commoner stays if it is far heavier."""
    weight = dict(zip(words, weights, strict=True))
    shown = {word: word for word in words}
    for word in words:
        phrase, partner = phrases.get(word, ("", ""))
        if not phrase or shown.get(word) != word or (partner and shown.get(partner) != partner):
            continue
        if partner and weight[partner] <= 2 * weight[word]:
            word, lighter = sorted((word, partner), key=words.index)
            del shown[lighter]
        shown[word] = phrase
    return list(shown.values()), [weight[word] for word in shown]


def words_of(weights: Mapping[str, float]) -> dict[str, float]:
    """Split listed terms back into the words that are counted."""
    return {word: weight for term, weight in reversed(list(weights.items())) for word in term.split(" ")}
