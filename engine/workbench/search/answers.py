"""Answer a query from the places of its words."""

from difflib import SequenceMatcher, get_close_matches
from functools import cache, reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.corpus.search_words import folded
from engine.runs.search_index import MESSAGE_STRIDE, SearchIndex
from engine.workbench.bench import Workbench
from engine.workbench.search.hits import Hits, PlacesOf, any_of
from engine.workbench.search.query import Node, Phrase, Query, query_for

_MOST_VARIANTS = 8
_LEAST_LIKENESS = 0.8
_SHORTEST_WITH_VARIANTS = 4


class Found(NamedTuple):
    messages: NDArray[np.bool_]  # by position
    hits: Hits  # as places in the index


def find(index: SearchIndex, query: Query) -> Found:
    return _evaluate(query, query.tree, cache(index.places_of), index.messages)


def search(index: SearchIndex, query: Query) -> pd.DataFrame:
    """List the `position` and `hits` of each message whose subject or text matches, with the most hits first."""
    found = find(index, query)
    positions = np.flatnonzero(found.messages)
    hits = np.bincount(found.hits.firsts // MESSAGE_STRIDE, minlength=index.messages)[positions]
    return pd.DataFrame({"position": positions, "hits": hits}).sort_values(
        "hits", ascending=False, kind="stable", ignore_index=True
    )


def uses_of_phrase(bench: Workbench, phrase: str) -> int | None:
    """Count a listed phrase in the whole archive, unless that would mean waiting for the index to be built."""
    index = bench.results.search_index
    if not index.is_built:
        return None
    return bench.results.remembered(
        ("uses", phrase), lambda: int(search(index, bench.query(query_for(phrase)))["hits"].sum())
    )


def folded_terms(bench: Workbench) -> pd.Series:
    """Spell each of the model's terms as a search compares it."""
    return bench.results.remembered("folded terms", lambda: bench.results.table("terms")["term"].map(folded))


def variants(bench: Workbench, query: Query) -> dict[Phrase, dict[str, int]]:
    """Give the archive's words that are spelled much like each of the query's, with their numbers of messages."""
    asked = {folded(phrase.text) for phrase in query.phrases}
    asked |= {folded(form) for word in asked for form in query.forms.get(word, ())}
    found = {}
    for phrase in query.phrases:
        sought = folded(phrase.text)
        if not sought.isalpha() or len(sought) < _SHORTEST_WITH_VARIANTS:
            continue
        candidates = bench.results.search_index.words_like(sought)
        others = [word for word in candidates if word not in asked and word.isalnum()]
        alike = get_close_matches(sought, others, 3 * _MOST_VARIANTS, _LEAST_LIKENESS)
        most_edits = 1 + len(sought) // 9
        close = [word for word in alike if _edits(sought, word) <= most_edits]
        if close:
            found[phrase] = {word: candidates[word] for word in close[:_MOST_VARIANTS]}
    return found


def _evaluate(query: Query, node: Node, places_of: PlacesOf, message_count: int) -> Found:
    if isinstance(node, Phrase) or node.operator == "NEAR":
        hits = query.hits_of(node, places_of)
        messages = np.zeros(message_count, bool)
        messages[hits.firsts // MESSAGE_STRIDE] = True
        return Found(messages, hits)
    found = [_evaluate(query, operand, places_of, message_count) for operand in node.operands]
    if node.operator == "NOT":
        return Found(~found[0].messages, Hits())
    messages = reduce(np.logical_and if node.operator == "AND" else np.logical_or, (part.messages for part in found))
    hits = any_of(part.hits for part in found)
    return Found(messages, hits.only(messages[hits.firsts // MESSAGE_STRIDE]))


def _edits(word: str, other: str) -> int:
    changes = SequenceMatcher(None, word, other).get_opcodes()
    return sum(max(end - start, stop - begin) for kind, start, end, begin, stop in changes if kind != "equal")
