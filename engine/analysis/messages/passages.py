"""The stretch of a message that best matches a set of terms, or a search."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from engine.corpus.tokens import Token

_LENGTH = 280
_SENTENCE_START = re.compile(r"[.!?][”\"']?\s+|[\n。؟।]\s*")


class Piece(NamedTuple):
    text: str
    matches: bool


def best_passage(text: str, hits: list[Token], weights: Mapping[str, float]) -> list[Piece]:
    """Choose about two lines of `text`, cut into pieces at the hits, with "…" where it was cut off."""
    start = _best_start(text, hits, weights) if len(text) > _LENGTH else 0
    end = min(len(text), start + _LENGTH)
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end + 1), *(hit.end for hit in hits if hit.end <= end), end - 30)
    pieces = _cut(text, [hit for hit in hits if start <= hit.start and hit.end <= end], start, end)
    if start > 0:
        pieces.insert(0, Piece("… ", False))
    if end < len(text):
        pieces.append(Piece(" …", False))
    return pieces


def _best_start(text: str, hits: list[Token], weights: Mapping[str, float]) -> int:
    """The start of a sentence where that is near enough to a hit, and otherwise a few words before it."""
    sentences = [0, *(match.end() for match in _SENTENCE_START.finditer(text))]
    hit_starts = [hit.start for hit in hits]
    hit_ends = [hit.end for hit in hits]

    def start_for(hit: Token) -> int:
        sentence = sentences[bisect_right(sentences, hit.start) - 1]
        if hit.end - sentence <= _LENGTH:
            return sentence
        space = text.find(" ", hit.start - 60, hit.start)
        return space + 1 if space >= 0 else hit.start

    def worth(start: int) -> float:
        inside = hits[bisect_left(hit_starts, start) : bisect_right(hit_ends, start + _LENGTH)]
        return sum(weights.get(term, 1) for term in sorted({hit.term for hit in inside}))

    return max(dict.fromkeys(map(start_for, hits)), key=worth, default=0)


def _cut(text: str, hits: list[Token], start: int, end: int) -> list[Piece]:
    pieces = []
    for hit in hits:
        pieces += [Piece(text[start : hit.start], False), Piece(text[hit.start : hit.end], True)]
        start = hit.end
    return [piece for piece in [*pieces, Piece(text[start:end], False)] if piece.text]
