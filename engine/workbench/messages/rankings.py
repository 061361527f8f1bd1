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

    def stored(name: str, key: int) -> Ranking:
        table = results.table(name)
        declared = schema.FIT_TABLES[name]
        return Ranking.of(table[table[declared.key] == key], declared.score)

    match thing:
        case schema.Event():
            return Ranking.of(event_messages(results.corpus, results.model, thing.interval), "relevance")
        case schema.GradedBurst():
            return stored("story_messages", thing.story)
        case schema.QuietEpisode():
            return stored("quiet_messages", thing.episode)
        case schema.GeneralTopic():
            return stored("topic_messages", thing.topic - 1)
        case schema.EntityTopic():  # their rows follow those of the general topics
            return stored("topic_messages", len(bench.topics) + thing.column)
        case schema.HierarchyTopic() if bench.tree:
            table = bench.tree.saved.table("hierarchy_messages")
            return Ranking.of(table[table["topic"] == thing.topic], "score")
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


def neighbours(
    bench: Workbench, message: schema.Message, ranking: Ranking | None
) -> tuple[int, str | None, str | None]:
    """Give a message's place in a ranking that has it, or else in the archive by date, and the ids on either side."""
    saved = bench.results.messages
    order = ranking.positions if ranking else np.argsort(saved.days, kind="stable")
    place = int(np.argmax(order == message.position))
    before = saved.ids[order[place - 1]] if place else None
    after = saved.ids[order[place + 1]] if place + 1 < len(order) else None
    return place, before, after
