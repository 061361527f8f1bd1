"""Answer a query from the places of its words."""

import re
from difflib import SequenceMatcher, get_close_matches
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.corpus.matrices import Integers
from engine.runs.search_index import ELIDED, MESSAGE_STRIDE, SearchIndex, as_indexed
from engine.runs.word_forms import WordForms
from engine.workbench.bench import Workbench
from engine.workbench.query import Node, Phrase, Query

# What FTS5's tokeniser takes for a word, and perhaps a star.
_INDEXED_WORD = re.compile(r"[a-z0-9_\x80-\U0010ffff]+\*?")
_MOST_VARIANTS, _LEAST_LIKENESS, _SHORTEST_WITH_VARIANTS = 8, 0.8, 4


class _Found(NamedTuple):
    messages: NDArray[np.bool_]  # by position
    firsts: Integers  # the places of each hit's first and last words
    lasts: Integers

    def only(self, kept: NDArray[np.bool_]) -> "_Found":
        return _hits(len(self.messages), self.firsts[kept], self.lasts[kept])


def search(index: SearchIndex, query: Query) -> pd.DataFrame:
    """List the `position` and `hits` of each message whose subject or text matches, with the most hits first."""
    count = index.messages
    found = _evaluate(index, count, query.tree, query.forms)
    positions = np.flatnonzero(found.messages)
    hits = np.bincount(np.unique(found.firsts) // MESSAGE_STRIDE, minlength=count)[positions]
    return pd.DataFrame({"position": positions, "hits": hits}).sort_values(
        "hits", ascending=False, kind="stable", ignore_index=True
    )


def uses_of_phrase(bench: Workbench, phrase: str) -> int | None:
    """Count a listed phrase in the whole archive, unless that would mean waiting for the index to be built."""
    if not (index := bench.results.search_index).is_built:
        return None
    return bench.results.remembered(
        ("uses", phrase), lambda: int(search(index, bench.query(f'"{phrase}"'))["hits"].sum())
    )


def variants(bench: Workbench, query: Query) -> dict[Phrase, dict[str, int]]:
    """Give the archive's words that are spelled much like each of the query's, with their numbers of messages."""
    asked, found = {word for phrase in query.phrases for word in _words(phrase)}, {}
    asked |= {as_indexed(form) for word in asked for form in query.forms.get(word, ())}
    for phrase in query.phrases:
        if len(words := _words(phrase)) == 1 and words[0].isalpha() and len(words[0]) >= _SHORTEST_WITH_VARIANTS:
            candidates = bench.results.search_index.words_like(words[0])
            others = [word for word in candidates if word not in asked and word.isalnum()]
            alike = get_close_matches(words[0], others, 3 * _MOST_VARIANTS, _LEAST_LIKENESS)
            if close := [word for word in alike if _edits(words[0], word) <= 1 + len(words[0]) // 9][:_MOST_VARIANTS]:
                found[phrase] = {word: candidates[word] for word in close}
    return found


def _evaluate(index: SearchIndex, count: int, node: Node, forms: WordForms) -> _Found:
    if isinstance(node, Phrase):
        return _hits(count, *_phrase_places(index, _words(node), forms))
    found = [_evaluate(index, count, operand, forms) for operand in node.operands]
    if node.operator == "NOT":
        return _hits(count, found[0].firsts[:0], found[0].lasts[:0])._replace(messages=~found[0].messages)
    if node.operator == "NEAR":
        found = [one.only(_has_near(one, other, node.distance)) for one, other in (found, found[::-1])]
    messages = reduce(np.logical_and if node.operator == "AND" else np.logical_or, (part.messages for part in found))
    firsts, lasts = np.concatenate([part.firsts for part in found]), np.concatenate([part.lasts for part in found])
    kept = messages[firsts // MESSAGE_STRIDE]
    return _Found(messages, firsts[kept], lasts[kept])


def _hits(count: int, firsts: Integers, lasts: Integers) -> _Found:
    messages = np.zeros(count, bool)
    messages[firsts // MESSAGE_STRIDE] = True
    return _Found(messages, firsts, lasts)


def _words(phrase: Phrase) -> list[str]:
    return _INDEXED_WORD.findall(as_indexed(phrase.text))


def _phrase_places(index: SearchIndex, words: list[str], forms: WordForms) -> tuple[Integers, Integers]:
    firsts = lasts = _places_of(index, words[0], forms) if words else np.zeros(0, np.int64)
    clitics = [index.places_of(f"{clitic}_") for clitic in ELIDED] if len(words) > 1 and len(firsts) else []
    for word in words[1:]:
        if not len(firsts):
            break
        places, steps = _places_of(index, word, forms), lasts + 1
        for _ in range(2):  # a possessive, and then an article
            steps += ~_among(steps, places) & np.any([_among(steps, clitic) for clitic in clitics], axis=0)
        found = _among(steps, places)
        firsts, lasts = firsts[found], steps[found]
    return firsts, lasts


def _places_of(index: SearchIndex, word: str, forms: WordForms) -> Integers:
    """The apostrophe of "l'état" need not be typed."""
    if (bare := word.removesuffix("_")) in ELIDED:
        return np.union1d(index.places_of(bare), index.places_of(f"{bare}_"))
    return reduce(
        np.union1d, (index.places_of(as_indexed(form)) for form in forms.get(word, ())), index.places_of(word)
    )


def _edits(word: str, other: str) -> int:
    changes = SequenceMatcher(None, word, other).get_opcodes()
    return sum(max(end - start, stop - begin) for kind, start, end, begin, stop in changes if kind != "equal")


def _among(places: Integers, ordered: Integers) -> NDArray[np.bool_]:
    return np.searchsorted(ordered, places, "right") > np.searchsorted(ordered, places, "left")


def _has_near(one: _Found, other: _Found, distance: int) -> NDArray[np.bool_]:
    """Whether one of the other's hits ends shortly before each, or begins shortly after it."""
    firsts, lasts = np.sort(other.firsts), np.sort(other.lasts)
    after = np.searchsorted(firsts, one.lasts + distance + 1, "right") > np.searchsorted(firsts, one.lasts, "right")
    return after | (np.searchsorted(lasts, one.firsts) > np.searchsorted(lasts, one.firsts - distance - 1))
