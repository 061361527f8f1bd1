"""Choose the sentences that best say what happened. Nothing is written, only quoted."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple

from engine.analysis.chronology.mentions import Mention
from engine.analysis.chronology.sentences import Span, can_stand_alone

_KEPT = 8
_TELLING_TERMS = 5
_DOUBT = 0.8
_NEAR = 14  # days
_OLDEST_NEWS = 92  # days
# What a turn's importance is multiplied by for each row that it has given.
_AGAIN = 0.3
# These lists are English. In another language they match nothing, and the choice rests on the terms.
_UNSETTLED = re.compile(
    r"\b(?:[Ii]f|will|shall|would|should|could|might|may|must|whether|presumably|probably|perhaps|believe)\b|\?"
)
_LEANING = re.compile(
    r"\W*(?:he|she|it|they|this(?! \w*(?:day|ing|noon)\b)|these|such|which|who|also|however|so|then|that|but|and)\b"
)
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
_DEEDS_BY_NOUN = {
    deed.removesuffix("ed") + ending: deed
    for deed in sorted(_DEEDS)
    for ending in ("ing", "ings", "ion", "ation", "ment")
    if deed.endswith("ed")
}


class Passage(NamedTuple):
    """A sentence of one message, with its terms."""

    position: int
    text: str  # the whole message's
    span: Span
    terms: frozenset[str]

    @property
    def words(self) -> str:
        return " ".join(self.text[self.span.start : self.span.end].split())


class Candidate(NamedTuple):
    """A passage that could be a row. It does not hold its message's text, so many can be kept."""

    worth: float  # up to 1
    position: int
    span: Span
    words: str
    terms: frozenset[str]
    day: int
    episode: int = 0  # if it tells a story of one


class Turn(NamedTuple):
    """Something that a chronology might tell. Its candidates are the best first, and reading them takes time."""

    importance: float
    candidates: Callable[[], list[Candidate]]


def best_candidates(
    passages: Iterable[Passage], weights: Mapping[str, float], dated: Callable[[Passage], int | None]
) -> list[Candidate]:
    """List the few that hold most of these terms and read most like a report. One that `dated` gives no day is out."""
    weights = _with_deeds(weights)
    enough = sum(sorted(weights.values())[-_TELLING_TERMS:]) or 1
    contents = []
    for passage in passages:
        if held := sorted(weights[term] for term in passage.terms if term in weights):
            contents.append((sum(held[-_TELLING_TERMS:]) / enough, passage))
    best: list[Candidate] = []
    for content, passage in sorted(contents, key=lambda pair: -pair[0]):
        if len(best) == _KEPT and content**0.5 <= best[-1].worth:
            break
        if can_stand_alone(passage.text, passage.span) and (day := dated(passage)) is not None:
            # The root lets a turn's importance count for more than the luck of its best sentence.
            worth = (content * _plainness(passage)) ** 0.5
            best.append(Candidate(worth, passage.position, passage.span, passage.words, passage.terms, day))
            best = sorted(best, key=lambda candidate: -candidate.worth)[:_KEPT]
    # The first report of a thing is the nearest to its day.
    first = min((candidate.day for candidate in best), default=0)
    timely = (one._replace(worth=one.worth * _DOUBT ** min((one.day - first) / 3, 1)) for one in best)
    return sorted(timely, key=lambda candidate: -candidate.worth)


def _with_deeds(weights: Mapping[str, float]) -> dict[str, float]:
    """Where "landing" is among the terms, "landed" is what happened, and counts for more than who was there."""
    deeds = {_DEEDS_BY_NOUN[term] for term in weights if term in _DEEDS_BY_NOUN}
    return {**weights, **dict.fromkeys(deeds, 2 * max(weights.values(), default=0))}


def _plainness(passage: Passage) -> float:
    """How likely it is to tell a stranger that something happened, up to 1. News comes early in a message."""
    words = passage.words.lower()
    has_no_deed = _DEEDS.isdisjoint(re.findall(r"\w+", words))
    is_a_guess = bool(_UNSETTLED.search(passage.words))
    leans_on_the_last = bool(_LEANING.match(words)) or not passage.span.begins
    lateness = passage.span.start / (passage.span.start + 400)
    return _DOUBT ** (has_no_deed + is_a_guess + leans_on_the_last + lateness)


def day_of(span: Span, mentions: Sequence[Mention], written: int) -> int:
    """Give the day that a sentence gives to what it tells, if it speaks of no other, or else `written`.

    A day that is long past is a sentence's background more often than its news.
    """
    inside = [one for one in mentions if span.start <= one.start < span.end and one.role != "letter"]
    if len({one.day for one in inside}) != 1 or all(one.role == "aside" for one in inside):
        return written
    return inside[0].day if 0 < written - inside[0].day <= _OLDEST_NEWS else written


def in_order_of_rank(turns: Sequence[Turn]) -> Iterator[Candidate]:
    """Yield the sentence that adds most to those before it, again and again.

    A sentence's score can only fall as others are chosen, so a turn's messages are read only when it could be next.
    """
    chosen: dict[int, list[Candidate]] = defaultdict(list)  # by fortnight
    said: set[str] = set()
    given = [0] * len(turns)

    def score(candidate: Candidate) -> float:
        near = (other for step in (-1, 0, 1) for other in chosen[candidate.day // _NEAR + step])
        return 0 if candidate.words in said else candidate.worth * prod(_novelty(candidate, other) for other in near)

    waiting = [(-turn.importance, number) for number, turn in enumerate(turns)]
    heapify(waiting)
    while waiting:
        _, number = heappop(waiting)
        best = max(turns[number].candidates(), key=score, default=None)
        if best is None or not (value := score(best) * turns[number].importance * _AGAIN ** given[number]):
            continue
        if not waiting or value >= -waiting[0][0]:
            chosen[best.day // _NEAR].append(best)
            said.add(best.words)
            given[number] += 1
            yield best
        heappush(waiting, (-value, number))


def _novelty(candidate: Candidate, other: Candidate) -> float:
    """What is left of a sentence's worth beside another of its time. Less is, if they have terms in common."""
    nearness = max(1 - abs(candidate.day - other.day) / _NEAR, 0)
    shared = len(candidate.terms & other.terms) / min(len(candidate.terms), len(other.terms))
    return (1 - nearness * shared**0.5) * _DOUBT**nearness
