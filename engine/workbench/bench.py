"""One run as a reader sees it: typed rows, with the reader's names and notes on them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from engine.runs import schema
from engine.runs.folder import RunFolder
from engine.runs.results import Results, shared_results
from engine.runs.saved_hierarchy import SavedHierarchy, latest_hierarchy
from engine.runs.schema import rows_of
from engine.workbench.notebook import Notebook


class Tree(NamedTuple):
    """The hierarchy that is shown."""

    saved: SavedHierarchy
    topics: dict[int, schema.HierarchyTopic]
    parents: dict[int, schema.Parent]
    sides: list[schema.Side]

    @property
    def summary(self) -> schema.HierarchySummary:
        return self.saved.summary

    def children(self, parent: schema.Parent) -> list[schema.HierarchyTopic]:
        return [topic for topic in self.topics.values() if topic.parent == parent.parent]


class Workbench:
    """The notes are as they were when it was made. Each table is keyed by the number that URLs and exports use.

    `results` is for the workbench's other modules, and not for pages.
    """

    def __init__(self, results: Results) -> None:
        self.results, self.notebook = results, Notebook(results)
        self.run, self.settings, self.interval = results.run, results.settings, results.settings.interval
        self.summary, self.archive, self.levels = results.summary, results.messages.about, results.levels
        self.metadata_columns = results.messages.metadata
        self.ranked_by_earlier_measure = results.ranked_by_earlier_measure

    @classmethod
    def open(cls, run: RunFolder) -> "Workbench":
        return cls(shared_results(run))

    @cached_property
    def events(self) -> list[schema.Event]:
        return rows_of(schema.Event, self.notebook.events())

    @cached_property
    def stories(self) -> dict[int, schema.Story]:
        return {story.story: story for story in rows_of(schema.Story, self.notebook.stories())}

    @cached_property
    def episodes(self) -> dict[int, schema.Episode]:
        return {episode.episode: episode for episode in rows_of(schema.Episode, self.notebook.episodes())}

    @cached_property
    def quiet_episodes(self) -> dict[int, schema.QuietEpisode]:
        return {quiet.episode: quiet for quiet in rows_of(schema.QuietEpisode, self.notebook.quiet_episodes())}

    @cached_property
    def topics(self) -> dict[int, schema.GeneralTopic]:
        table = self.notebook.topics().query("kind == 'general'").astype({"topic": int})
        return {topic.topic: topic for topic in rows_of(schema.GeneralTopic, table)}

    @cached_property
    def senders(self) -> dict[str, schema.EntityTopic]:
        """In the order of the model's columns. An archive without senders has none."""
        table = self.notebook.topics().query("kind == 'entity'").rename(columns={"topic": "sender"})
        return {topic.sender: topic for topic in rows_of(schema.EntityTopic, table)}

    @cached_property
    def tree(self) -> Tree | None:
        if (saved := latest_hierarchy(self.run)) is None:
            return None
        table = self.notebook.branches(saved.table("hierarchy"), saved.number).astype({"general_topic": int})
        topics = {topic.topic: topic for topic in rows_of(schema.HierarchyTopic, table)}
        parents = {parent.parent: parent for parent in rows_of(schema.Parent, saved.table("parents"))}
        return Tree(saved, topics, parents, rows_of(schema.Side, saved.table("sides")))

    @property
    def standing_episodes(self) -> list[schema.Episode]:
        return [episode for episode in self.episodes.values() if episode.stands_out]

    def stories_in(self, interval: int) -> list[schema.Story]:
        return [story for story in self.stories.values() if story.interval == interval]

    def stories_of(self, episode: int) -> list[schema.Story]:
        return [story for story in self.stories.values() if story.episode == episode]

    def messages(self, positions: Sequence[int]) -> list[schema.Message]:
        return self.results.messages.rows_at(positions)

    def message(self, message_id: str) -> schema.Message | None:
        position = self.results.messages.ids.get_indexer([message_id])[0]
        return self.messages([position])[0] if position >= 0 else None

    def values_of(self, column: str) -> list[str]:
        """List the values of one of the archive's categories, without the blank."""
        return [value for value in self.results.messages.category(column).categories if value]

    def perspective_columns(self) -> list[str]:
        return self.results.messages.other_columns()

    def left_out(self) -> pd.DataFrame:
        return self.results.messages.left_out()
