"""Choose the words of one of an event's messages that best say what happened. Nothing is written, only quoted."""

import heapq
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.corpus.tokens import Token

_SHORTEST, _LONGEST = 30, 160
_READ_CHARACTERS, _CLOSELY_READ_SENTENCES, _MOST_CLAUSES = 6000, 20, 6
# A full stop after an initial or a short title, as in "Sir W. Penn" and "Gen. Howe", ends no sentence.
_NO_TITLE = r"(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z][lnpstv]\.)(?<!\b[A-Z][a-z]{2}[lrt]\.)"
_SENTENCE_END = re.compile(rf"[.!?]{_NO_TITLE}[”\"’)]?\s+(?![a-z])|[。！？؟।]\s*|\n\s*\n|\n(?<=[.:!?]\n)")
# What follows a "clean" break can stand alone. A conjunction at a break is left out of both sides.
_BREAK = re.compile(
    r"(?P<clean>[;:]\s+(?:(?:and|but) )?|；|\s?(?:—|--)\s?|\s[–-]\s"
    r"|,? (?:how )?that (?=[A-Z]|the |a |an |his |our |there ))"
    r"|,? (?:and|but|&) |,\s|，| (?=which |who |when |where )"
)
_NOT_PROSE = re.compile(r"[\d()\[\]<>/*=|@]")
# These lists are English. In another language they match nothing, and the choice rests on the rest.
_UNSETTLED = re.compile(
    r"\b(?:if|would|should|could|might|may|must|will|hope|believes?|thinks?|feels?|views?|whether|not|no|neither|anxious|expect\w*)\b|\?"
)
_LEANING = re.compile(r"(?:he|she|it|they|this|these|such|which|who|whe\w+|also|however|so|then|or|as|to|in|of)\b")
_PERSONAL = re.compile(r"\b(?:i|me|my|you|your|following|enclos\w+|inclos\w+)\b")
_HAPPENED = re.compile(r"\b(?:\w{3,}ed|has|hath|have|had|was|were|is|are)\b")


class Quotation(NamedTuple):
    message: int  # its place among those that were given
    text: str
    begins: bool  # with its sentence
    ends: bool


class _Sentence(NamedTuple):
    promise: float  # the most that any part of it could score
    prominence: float
    message: int
    text: str


def choose_headline(
    messages: Sequence[tuple[str, str]],
    weights: Mapping[str, float],
    find: Callable[[str], list[Token]],
    stop_words: Container[str],
) -> Quotation | None:
    """Choose from the subjects and texts of an event's best messages. `find` finds the words that have `weights`."""
    best, best_score = None, 0.0
    for promise, prominence, message, text in heapq.nlargest(_CLOSELY_READ_SENTENCES, _sentences(messages, weights)):
        if promise <= best_score:
            break
        hits = find(text)
        for start, end, ease in _spans(text):
            content = sum(weights[term] for term in sorted({hit.term for hit in hits if start <= hit.start < end}))
            if content * prominence * ease > best_score:
                words = " ".join(text[start:end].split())
                if (score := content * prominence * ease * _plainness(words, stop_words)) > best_score:
                    best, best_score = Quotation(message, words, start == 0, end == len(text)), score
    return best


def _sentences(messages: Sequence[tuple[str, str]], weights: Mapping[str, float]) -> Iterator[_Sentence]:
    """Splitting into words is slow, so a sentence's promise goes by the stems that it holds anywhere."""
    stems = [(word[: max(4, len(word) - 2)], weight) for word, weight in weights.items()]
    for place, (subject, text) in enumerate(messages):
        for source in dict.fromkeys([subject, text]):
            ends = [stop.end() for stop in _SENTENCE_END.finditer(source, 0, _READ_CHARACTERS)]
            if len(source) <= _READ_CHARACTERS or not ends:
                ends.append(min(len(source), _READ_CHARACTERS))
            for start, end in zip([0, *ends], ends, strict=False):
                sentence = source[start:end].strip()
                lower, prominence = sentence.lower(), (0.7 + 0.3 / (1 + start / 400)) / (1 + 0.02 * place)
                content = sum(weight for stem, weight in stems if stem in lower)
                yield _Sentence(content * prominence, prominence, place, sentence)


def _spans(sentence: str) -> Iterator[tuple[int, int, float]]:
    """Each run of clauses that is short enough, and how well it stands without the rest."""
    breaks = list(_BREAK.finditer(sentence))
    starts = [(0, 1.0), *((cut.end(), 0.95 if cut["clean"] else 0.65) for cut in breaks)]
    ends = [*((cut.start(), 0.85) for cut in breaks), (len(sentence), 1.0)]
    for place, (start, opening) in enumerate(starts):
        for end, closing in ends[place : place + _MOST_CLAUSES]:
            if end - start <= _LONGEST:
                yield start, end, opening * closing
    if ends[0][0] > _LONGEST:  # it may have no marks at all
        yield 0, max(sentence.rfind(" ", 0, _LONGEST), _LONGEST // 2), 0.5


def _plainness(words: str, stop_words: Container[str]) -> float:
    """How likely it is to tell a stranger that something happened, up to 1."""
    lower = words.lower()
    split = lower.split()
    doubts = [
        (len(words) < _SHORTEST, 0.4),
        (split[-1] in stop_words and split[-1].isalpha(), 0.7),
        (words.endswith(":"), 0.5),
        (len(_NOT_PROSE.findall(words)) > len(words) / 15, 0.5),
        (words.count(",") > len(split) / 6, 0.7),
        (_LEANING.match(lower), 0.75),
        (_UNSETTLED.search(lower), 0.65),
        (_PERSONAL.search(lower), 0.7),
        (not _HAPPENED.search(lower), 0.7),
    ]
    plainness = (_SHORTEST / max(len(words), _SHORTEST)) ** 0.1
    for holds, factor in doubts:
        if holds:
            plainness *= factor
    return plainness
