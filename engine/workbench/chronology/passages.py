"""Read some messages' sentences, with their terms and the days that they give."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from engine.analysis.chronology.mentions import Mention
from engine.analysis.chronology.quotations import Candidate, Passage, best_candidates, day_of
from engine.analysis.chronology.sentences import Span, quotable_spans
from engine.corpus.vocabulary import terms_in
from engine.runs.results import Results

_READ_CHARACTERS = 20_000
_AROUND = 100  # characters
# Lists, for a message's position and text, the offsets that a sentence must hold one of.
Anchors = Callable[[int, str], list[int]]


def sentences_in(text: str) -> list[Span]:
    """Only the opening of a very long text is read."""
    return [span for span in quotable_spans(text[:_READ_CHARACTERS]) if span.end < _READ_CHARACTERS]


def passages_of(results: Results, positions: Sequence[int], anchors: Anchors | None = None) -> Iterator[Passage]:
    terms_of = results.remembered("term finder", lambda: _term_finder(results))
    for position, text in zip(positions, results.messages.texts_at(positions), strict=True):
        spans = sentences_in(text)
        if anchors:
            offsets = anchors(position, text[:_READ_CHARACTERS])
            spans = [span for span in spans if any(span.start <= offset < span.end for offset in offsets)]
        for span in spans:
            yield Passage(position, text, span, terms_of(text[span.start : span.end]))


def terms_around(results: Results, positions: Sequence[int], anchors: Anchors) -> Iterator[tuple[int, frozenset[str]]]:
    terms_of = results.remembered("term finder", lambda: _term_finder(results))
    for position, text in zip(positions, results.messages.texts_at(positions), strict=True):
        for offset in anchors(position, text):
            yield position, terms_of(text[max(offset - _AROUND, 0) : offset + _AROUND])


def _term_finder(results: Results) -> Callable[[str], frozenset[str]]:
    """Splitting text is slow, and most runs of characters between spaces come again and again."""
    known = set(results.corpus.vocabulary)
    of_run = lru_cache(200_000)(lambda run: [token.term for token in terms_in(run, known, results.lemmas)])
    return lambda text: frozenset(chain.from_iterable(map(of_run, text.split())))


def mentions_at(results: Results, position: int) -> list[Mention]:
    table = results.mentioned_days.table
    positions, *columns = results.remembered("mentions", lambda: [table[name].to_numpy() for name in table])
    rows = slice(*np.searchsorted(positions, np.array([position, position + 1], positions.dtype)))
    return list(map(Mention, *(column[rows].tolist() for column in columns)))


def candidates_among(
    results: Results, passages: Iterable[Passage], weights: Mapping[str, float], days: Container[int] | None = None
) -> list[Candidate]:
    """List the best few, of these `days` if any are given."""

    def dated(passage: Passage) -> int | None:
        written = int(results.messages.days[passage.position])
        day = day_of(passage.span, mentions_at(results, passage.position), written)
        return day if days is None or day in days else None

    return best_candidates(passages, weights, dated)
