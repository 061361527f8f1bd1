"""The messages of anything that has some, best first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.analysis.messages.relations import event_messages
from engine.corpus.matrices import Doubles, Integers
from engine.runs import schema
from engine.workbench.bench import Workbench
from engine.workbench.search.answers import search
from engine.workbench.search.query import Query

_KEPT_SEARCHES = 16


@dataclass(frozen=True)
class Ranking:
    positions: Integers  # in the archive
    scores: Doubles
    measure: str  # what the scores are: "relevance", "match", "hits", or "score" for one that is not shown

    @classmethod
    def of(cls, table: pd.DataFrame, measure: str) -> "Ranking":
        return cls(table["position"].to_numpy(), table[measure].to_numpy(float), measure)

    @classmethod
    def unscored(cls, positions: Sequence[int]) -> "Ranking":
        return cls(np.asarray(positions, np.int64), np.ones(len(positions)), "score")

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, chosen: slice | Integers | NDArray[np.bool_]) -> "Ranking":
        return Ranking(self.positions[chosen], self.scores[chosen], self.measure)


def messages_of(bench: Workbench, thing: schema.Described) -> Ranking:
    """Rank the messages of an interval, a story, an episode's peak, a quiet episode or a topic."""
    return _in_view(bench, _all_messages_of(bench, thing))


def _in_view(bench: Workbench, ranking: Ranking) -> Ranking:
    return ranking if bench.chosen is None else ranking[bench.chosen[ranking.positions]]


def _all_messages_of(bench: Workbench, thing: schema.Described) -> Ranking:
    results = bench.results

    def stored(table: pd.DataFrame, name: str, key: int) -> Ranking:
        declared = (schema.FIT_TABLES | schema.HIERARCHY_TABLES)[name]
        return Ranking.of(table[table[declared.key] == key], declared.score)

    match thing:
        case schema.Event():
            return Ranking.of(event_messages(results.corpus, results.model, thing.interval), "relevance")
        case schema.GradedBurst():
            return stored(results.table("story_messages"), "story_messages", thing.story)
        case schema.QuietEpisode():
            return stored(results.table("quiet_messages"), "quiet_messages", thing.episode)
        case schema.GeneralTopic():
            return stored(results.table("topic_messages"), "topic_messages", thing.topic - 1)
        case schema.EntityTopic():  # their rows follow those of the general topics
            return stored(results.table("topic_messages"), "topic_messages", len(bench.topics) + thing.column)
        case schema.HierarchyTopic() if bench.tree:
            return stored(bench.tree.saved.table("hierarchy_messages"), "hierarchy_messages", thing.topic)
    raise TypeError(thing)


def found_by(bench: Workbench, query: Query) -> Ranking:
    """Search the messages in view. The last few searches are kept, since a page repeats its own on every click."""
    recent: dict[str, Ranking] = bench.results.remembered("searches", dict)
    found = recent.get(query.written)
    if found is None:
        found = Ranking.of(search(bench.results.search_index, query), "hits")
        if len(recent) >= _KEPT_SEARCHES:
            recent.clear()
        recent[query.written] = found
    return _in_view(bench, found)


def filtered(bench: Workbench, ranking: Ranking, query: Query) -> Ranking:
    return ranking[np.isin(ranking.positions, found_by(bench, query).positions)]


def by_date(bench: Workbench, ranking: Ranking) -> Ranking:
    return ranking[np.lexsort([ranking.positions, bench.results.messages.days[ranking.positions]])]


def neighbours(bench: Workbench, message: schema.Message, ranking: Ranking) -> tuple[str | None, str | None]:
    """Give the ids of the messages before and after one: in the ranking if it is there, and otherwise by date."""
    listed = message.position in ranking.positions
    order = ranking.positions if listed else np.argsort(bench.results.messages.days, kind="stable")
    ids = bench.results.messages.ids
    places = np.flatnonzero(order == message.position)
    if not len(places):
        return None, None
    before = places[0] - 1
    after = places[0] + 1
    return ids[order[before]] if before >= 0 else None, ids[order[after]] if after < len(order) else None
