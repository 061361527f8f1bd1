"""Choose the words of one of an event's messages that best say what happened. Nothing is written, only quoted."""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

from engine.analysis.chronology.clauses import quotable_spans, sentences_of
from engine.corpus.tokens import Token

_SHORTEST = 30
_CLOSELY_READ_SENTENCES = 200
_NO_DEED = 0.6
_ANY_DEED = 0.8
_NOT_PROSE = re.compile(r"[\d()\[\]<>/*=|@]")
# These lists are English. In another language they match nothing, and the choice rests on the rest.
_UNSETTLED = re.compile(
    r"\b(?:if|shall|would|should|could|might|may|must|will|hope|believes?|thinks?|feels?|views?|whether|not|no"
    r"|neither|anxious|expect\w*)\b|\?"
)
_LEANING = re.compile(
    r"(?:he|she|it|they|this|these|such|which|who|whe\w+|also|however|so|then|or|as|to|in|of|\w{3,}ing|that|by|with|for"
    r"|after|before|at|on|upon|from|but|and|there|here|thence|up|is|was|has|have|had|yet|though|although|while|since)\b"
)
_SUBJECT = re.compile(r"(?:the|a|an|our|my|we|there)\b")
_PERSONAL = re.compile(r"\b(?:i|me|my|you|your|following|enclos\w+|inclos\w+)\b")
_HAPPENED = re.compile(r"\b(?:\w{3,}ed|has|hath|have|had|was|were|is|are)\b")
_DEED_WORDS = """
    attacked bombed bombarded shelled invaded besieged captured seized occupied defeated beaten routed repulsed fought
    surrendered capitulated evacuated retreated withdrew withdrawn landed marched sailed arrived fled escaped crossed
    entered launched intervened mutinied revolted rebelled rioted overthrew overthrown
    killed died dead murdered assassinated executed hanged shot wounded drowned buried born married crowned
    burned burnt destroyed sunk sank wrecked flooded collapsed crashed exploded struck broke broken fell fallen lost won
    arrested imprisoned convicted acquitted sentenced impeached pardoned released expelled banished discovered detected
    elected appointed chosen nominated resigned dismissed removed suspended deposed succeeded
    signed ratified voted passed enacted repealed vetoed rejected refused approved adopted accepted resolved decided
    ordered declared proclaimed announced demanded dissolved adjourned banned imposed cancelled canceled
    nationalized nationalised bought sold acquired closed ceased
"""
_DEEDS = frozenset(_DEED_WORDS.split())


class Headline(NamedTuple):
    text: str
    message: str  # its id
    begins: bool  # with its sentence
    ends: bool


class _Sentence(NamedTuple):
    promise: float  # the most that any part of it could score
    prominence: float
    message: str
    text: str


def choose_headline(
    messages: Mapping[str, tuple[str, str]],
    weights: Mapping[str, float],
    find: Callable[[str], list[Token]],
    stop_words: Container[str],
) -> Headline | None:
    """Choose from subjects and texts, given by id and best first. `find` finds the words that have `weights`."""
    sentences = heapq.nlargest(_CLOSELY_READ_SENTENCES, _sentences(messages, weights))
    deeds = _reported_deeds(sentences)
    best = None
    best_score = 0.0
    for promise, prominence, message, text in sentences:
        if promise <= best_score:
            break
        if promise * _worth(text, deeds) <= best_score:
            continue
        spans = list(quotable_spans(text))
        hits = find(text[: max((span.end for span in spans), default=0)])
        for start, end, ease in spans:
            content = sum(weights[term] for term in sorted({hit.term for hit in hits if start <= hit.start < end}))
            score = content * prominence * ease
            if score <= best_score:  # the further factors are slow to work out, and can only lower it
                continue
            words = " ".join(text[start:end].split())
            score *= _worth(words, deeds) * _plainness(words, stop_words)
            if score > best_score:
                best = Headline(words, message, start == 0, end == len(text))
                best_score = score
    return best


def _sentences(messages: Mapping[str, tuple[str, str]], weights: Mapping[str, float]) -> Iterator[_Sentence]:
    """Splitting into words is slow, so a sentence's promise goes by the stems that it holds anywhere."""
    stems = [(word[: max(4, len(word) - 2)], weight) for word, weight in weights.items()]
    for place, message in enumerate(messages):
        for source in dict.fromkeys(messages[message]):
            for start, sentence in sentences_of(source):
                lower = sentence.lower()
                # The opening of a text counts for more, and so does a better message.
                prominence = (0.7 + 0.3 / (1 + start / 400)) / (1 + 0.02 * place)
                if content := sum(weight for stem, weight in stems if stem in lower):
                    yield _Sentence(content * prominence, prominence, message, sentence)


def _deeds_in(text: str) -> frozenset[str]:
    return _DEEDS.intersection(re.findall(r"\w+", text.lower()))


def _worth(text: str, deeds: Mapping[str, float]) -> float:
    return max((deeds.get(deed, _ANY_DEED) for deed in _deeds_in(text)), default=_NO_DEED)


def _reported_deeds(best_first: Sequence[_Sentence]) -> dict[str, float]:
    """The deed that most messages report beside the event's words is worth 1."""
    reports: dict[tuple[str, str], float] = {}
    for sentence in best_first:
        for deed in _deeds_in(sentence.text):
            reports.setdefault((deed, sentence.message), sentence.promise)
    support: dict[str, float] = defaultdict(float)
    for (deed, _), promise in reports.items():
        support[deed] += promise
    most = max(support.values(), default=1.0)
    return {deed: _ANY_DEED + (1 - _ANY_DEED) * (own / most) ** 0.5 for deed, own in support.items()}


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
        (words[1:] == lower[1:], 0.85),  # it names nobody
        (words[0].islower() and not _SUBJECT.match(words), 0.6),
        (_LEANING.match(lower), 0.6),
        (_UNSETTLED.search(lower), 0.55),
        (_PERSONAL.search(lower), 0.7),
        (not _HAPPENED.search(lower), 0.7),
    ]
    plainness = (_SHORTEST / max(len(words), _SHORTEST)) ** 0.1
    return prod((factor for holds, factor in doubts if holds), start=plainness)
