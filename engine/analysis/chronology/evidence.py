"""Judge whether a sentence tells of an event that the reader has named."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from engine.corpus.tokens import stem_of, tokenise

LEAST_SHARE = 0.55


class Word(NamedTuple):
    """One of the telling words of an event's label."""

    term: str
    written: str
    weight: float  # its rarity in the archive
    is_name: bool

    def is_among(self, terms: Iterable[str]) -> bool:
        stem = stem_of(self.term)
        return any(term.startswith(stem) if stem else term == self.term for term in terms)


def share_of(label: list[Word], held: list[Word]) -> float:
    """Give the share of a label's weight that a sentence holds, or 0 if that is no evidence.

    It needs most of the weight, of the names' too, and two words: "China" is not "Great Leap Forward in China".
    """

    def weight(words: list[Word], *, of_names: bool = False) -> float:
        return sum(word.weight for word in words if word.is_name or not of_names)

    has_names = weight(held, of_names=True) >= LEAST_SHARE * weight(label, of_names=True)
    share = weight(held) / weight(label)
    return share if share >= LEAST_SHARE and has_names and len(held) >= min(2, len(label)) else 0


def telling_words(label: str, stop_words: Container[str]) -> list[dict[str, str]]:
    """List each part of a label, between its semicolons, as its terms with their spellings."""
    parts = (
        {token.term: part[token.start : token.end] for token in tokenise(part) if token.term not in stop_words}
        for part in label.split(";")
    )
    return list(filter(None, parts))
