"""A chronology: dated sentences, each of one message, the most important first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.chronology.quotations import Candidate, Turn, in_order_of_rank
from engine.analysis.chronology.sentences import Span
from engine.archive.dates.days import format_date
from engine.runs.schema import Episode, Message, Story
from engine.workbench.bench import Workbench
from engine.workbench.chronology.days import speaking_of
from engine.workbench.chronology.turns import Chosen, day_turn, day_turns, search_turns, story_turn
from engine.workbench.events.storylines import Storyline, messages_in, numbers_of, slot_of
from engine.workbench.messages.rankings import found_by
from engine.workbench.search.query import Query

MOST_ROWS = 500
_DIGEST_ROWS = 3
_DAY_AGAINST_STORY = 0.7


class Row(NamedTuple):
    """`day` is the one that the quotation gives, or else its message's."""

    day: int
    message: Message
    span: Span
    quotation: str
    episode: int = 0  # 0 for none

    @property
    def precision(self) -> str:
        return self.message.precision

    @property
    def date(self) -> str:
        return format_date(self.day, self.precision)

    @property
    def begins(self) -> bool:
        return self.span.begins

    @property
    def ends(self) -> bool:
        return self.span.ends


def archive_chronology(bench: Workbench, count: int) -> list[Row]:
    """Tell the stories and the days in view. What the reader has hidden tells neither."""
    stories = [story for story in bench.stories.values() if story.messages]
    members = bench.results.table("story_messages")
    hidden = members["position"][members["story"].isin([story.story for story in stories if story.hidden])]
    among = _marked(bench)
    among[hidden] = False
    days = day_turns(bench, among, bench.days_in_view)
    return _rows(bench, islice(_in_view(bench, _fused(_story_turns(bench, stories), days)), count))


def storyline_chronology(bench: Workbench, line: Storyline, count: int | None = None) -> list[Row]:
    """By default it has a row for each step, and half as many again. A row that she struck out leaves a gap."""
    episodes = {episode.episode for episode in line.episodes}
    stories = [story for story in bench.stories.values() if story.episode in episodes and story.messages]
    own = np.zeros(len(bench.results.corpus_rows), bool)
    own[messages_in(bench, line).positions] = True
    first = bench.events[max(line.stories[0].interval - 1, 0)].first_day
    period = first, bench.events[line.last_interval].last_day
    days = day_turns(bench, own, period)
    chosen = _in_view(bench, _fused(_story_turns(bench, stories), days))
    struck = slot_of(bench, line).entry.get("struck", [])
    count = count or max(_DIGEST_ROWS, len(line.stories) * 3 // 2)
    return _rows(bench, (one for one in islice(chosen, count) if one.words not in struck))


def search_chronology(bench: Workbench, query: Query, count: int) -> list[Row]:
    return _rows(bench, islice(_in_view(bench, search_turns(bench, query, found_by(bench, query))), count))


def day_chronology(bench: Workbench, day: int) -> list[Row]:
    turn = day_turn(bench.results, _marked(bench), day, speaking_of(bench, day).positions)
    return _rows(bench, islice(in_order_of_rank([turn]), _DIGEST_ROWS))


def digest_of(bench: Workbench, stories: Iterable[Story]) -> list[Row]:
    """Tell a story, or the course of several, in up to three sentences by date."""
    return by_date(_rows(bench, islice(in_order_of_rank(_story_turns(bench, stories)), _DIGEST_ROWS)))


def headlines_of(bench: Workbench, episodes: Sequence[Episode]) -> list[Row | None]:
    """Give the best sentence of each one's peak. Bare counts have nothing to quote."""
    best = [story_turn(bench, bench.stories[episode.story]).candidates()[:1] for episode in episodes]
    rows = iter(_rows(bench, (candidate for found in best for candidate in found)))
    return [next(rows) if found else None for found in best]


def by_date(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row.day, row.message.day, row.message.position, row.span.start))


def chronology_table(bench: Workbench, rows: Sequence[Row]) -> pd.DataFrame:
    """`rows` are in order of rank."""
    storylines = numbers_of(bench).by_episode
    texts = {
        "day": [row.date for row in rows],
        "written": [row.message.date for row in rows],
        "id": [row.message.id for row in rows],
        "quotation": [row.quotation for row in rows],
    }
    return pd.DataFrame(
        {
            "rank": np.arange(len(rows)) + 1,
            **{name: pd.array(cells, "str") for name, cells in texts.items()},
            "episode": pd.array([row.episode or None for row in rows], "Int64"),
            "storyline": pd.array([storylines.get(row.episode) for row in rows], "Int64"),
            "author": pd.array([row.message.author for row in rows], "str"),
            "footnote": pd.array([bench.notebook.footnote(row.message) for row in rows], "str"),
        }
    )


def stories_with(bench: Workbench, position: int) -> list[Story]:
    """List those that have a message and are not hidden: the ones that stand out first, and then by strength."""
    members = bench.results.table("story_messages")
    numbers = members["story"].to_numpy()[members["position"].to_numpy() == position]
    stories = [bench.stories[number] for number in numbers.tolist() if not bench.stories[number].hidden]
    return sorted(stories, key=lambda story: (not bench.episodes[story.episode].stands_out, -story.strength))


def _marked(bench: Workbench) -> Chosen:
    return np.ones(len(bench.results.corpus_rows), bool) if bench.chosen is None else bench.chosen.copy()


def _story_turns(bench: Workbench, stories: Iterable[Story]) -> list[Turn]:
    return [story_turn(bench, story) for story in stories if not story.hidden]


def _fused(stories: list[Turn], days: list[Turn]) -> list[Turn]:
    """A story's strength and a day's witnesses have no common scale, so a turn counts by its rank in its kind."""
    fused = []
    for turns, weight in ((stories, 1), (days, _DAY_AGAINST_STORY)):
        for rank, turn in enumerate(sorted(turns, key=lambda turn: -turn.importance)):
            fused.append(turn._replace(importance=weight / (rank + 10)))
    return fused


def _in_view(bench: Workbench, turns: Sequence[Turn]) -> Iterator[Candidate]:
    """A message of the period that the page is narrowed to may speak of a day before it."""
    first = bench.days_in_view[0] if bench.chosen is not None else 0
    return (candidate for candidate in in_order_of_rank(turns) if candidate.day >= first)


def _rows(bench: Workbench, candidates: Iterable[Candidate]) -> list[Row]:
    chosen = list(candidates)
    messages = bench.messages([one.position for one in chosen])
    rows = []
    for one, message in zip(chosen, messages, strict=True):
        episode = one.episode or _episode_of(bench, one)
        rows.append(Row(one.day, message, one.span, one.words, episode))
    return rows


def _episode_of(bench: Workbench, candidate: Candidate) -> int:
    """A day's or a search's sentence is an episode's if its message is, and it has two of that story's terms."""
    for story in stories_with(bench, candidate.position):
        if len(candidate.terms.intersection(" ".join(story.terms).lower().split())) > 1:
            return story.episode
    return 0
