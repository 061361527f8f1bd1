"""One run as a reader sees it: typed rows, with the reader's names and notes on them."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.archive.messages import APPARATUS
from engine.corpus.corpus import UNKNOWN_SENDER
from engine.runs import schema
from engine.runs.folder import RunFolder
from engine.runs.notes import TAG
from engine.runs.results import Results, shared_results
from engine.runs.saved_hierarchy import shown_settings
from engine.runs.schema import rows_of
from engine.settings import Settings
from engine.workbench.keeping import kept, shelf_for
from engine.workbench.notebook.notebook import Notebook
from engine.workbench.search.query import Query
from engine.workbench.topics.tree import Tree


def blank_of(column: str) -> str:
    return UNKNOWN_SENDER if column == "author" else "(blank)"


class Workbench:
    """The notes are as they were when it was made. Each table is keyed by the number that URLs and exports use.

    `results` is for the workbench's other modules, and not for pages.
    """

    # By position, the messages that everything is narrowed to, if it is.
    chosen: NDArray[np.bool_] | None = None

    def __init__(self, results: Results) -> None:
        self.results = results
        self.notebook = Notebook(results)
        self.run = results.run
        self.interval = results.settings.interval
        self.summary = results.summary
        self.archive = results.messages.about
        self.levels = results.levels
        self.metadata_columns = [
            name for name in results.messages.metadata if name.removeprefix(schema.METADATA_PREFIX) not in APPARATUS
        ]

    @classmethod
    def open(cls, run: RunFolder) -> "Workbench":
        return cls(shared_results(run))

    @cached_property
    def shelf(self) -> dict[str, Any]:
        return shelf_for(self.notebook, None)

    @property
    @kept
    def events(self) -> list[schema.Event]:
        return self.rows(schema.Event, self.notebook.events())

    @property
    @kept
    def stories(self) -> dict[int, schema.Story]:
        return {story.story: story for story in self.rows(schema.Story, self.notebook.stories())}

    @property
    @kept
    def episodes(self) -> dict[int, schema.Episode]:
        return {episode.episode: episode for episode in self.rows(schema.Episode, self.notebook.episodes())}

    @cached_property
    def quiet_episodes(self) -> dict[int, schema.QuietEpisode]:
        return {quiet.episode: quiet for quiet in self.rows(schema.QuietEpisode, self.notebook.quiet_episodes())}

    @cached_property
    def topics(self) -> dict[int, schema.GeneralTopic]:
        table = self.notebook.topics().query("kind == 'general'").astype({"topic": int})
        return {topic.topic: topic for topic in self.rows(schema.GeneralTopic, table)}

    @cached_property
    def senders(self) -> dict[str, schema.EntityTopic]:
        """In the order of the model's columns. An archive without senders has none."""
        table = self.notebook.topics().query("kind == 'entity'").rename(columns={"topic": "sender"})
        return {topic.sender: topic for topic in self.rows(schema.EntityTopic, table)}

    @cached_property
    def tree(self) -> Tree | None:
        saved = self.notebook.hierarchy
        return None if saved is None else Tree(saved, self.results, self.notebook, self.rows)

    @cached_property
    def settings(self) -> Settings:
        """Those that made the tables shown. The run's own have the hierarchy that was last asked for."""
        return shown_settings(self.run)

    @property
    def days_in_view(self) -> tuple[int, int]:
        """The first and the last, or intervals' numbers in an archive without dates."""
        firsts, lasts = self.results.corpus.day_spans
        return int(firsts[0]), int(lasts[-1])

    @property
    def shown_events(self) -> list[schema.Event]:
        return self.events

    @property
    @kept
    def standing_episodes(self) -> list[schema.Episode]:
        return [episode for episode in self.episodes.values() if episode.stands_out and episode.messages]

    def stories_in(self, interval: int) -> list[schema.Story]:
        """List an interval's stories, strongest first."""
        inside = [story for story in self.stories.values() if story.interval == interval and story.messages]
        return sorted(inside, key=lambda story: story.rank)

    def stories_of(self, episode: int) -> list[schema.Story]:
        return [story for story in self.stories.values() if story.episode == episode and story.messages]

    def messages(self, positions: Sequence[int]) -> list[schema.Message]:
        return self.results.messages.rows_at(positions)

    def message(self, message_id: str) -> schema.Message | None:
        return self.results.messages.with_id(message_id)

    def query(self, written: str, *, filtering: bool = False) -> Query:
        """Read a query. A run that counted lemmas lists them as its terms, so there a lemma finds all its forms."""
        query = Query(written, filtering=filtering)
        if written.strip():  # finding the forms reads all the text
            query.forms = self.results.word_forms
        return query

    @property
    def groupings(self) -> list[str]:
        """What messages can be chosen by: the archive's categories, and TAG once the reader has made one."""
        return self.archive["categories"] + [TAG] * bool(self.notebook.tags.names)

    def values_of(self, column: str) -> list[str]:
        """List the values of one of the `groupings`. The blank has a name, and so have pooled senders."""
        if column == TAG:
            return self.notebook.tags.names
        values = [value or blank_of(column) for value in self.results.messages.category(column).categories]
        return list(dict.fromkeys([*values, *self.results.corpus.entity_names])) if column == "author" else values

    def rows(self, kind: type[schema.Row], table: pd.DataFrame) -> list[schema.Row]:
        """Turn a table into typed rows, whose terms have the archive's capitals."""
        lists = {
            name: pd.Series(list(map(self.spelled, table[name])), table.index, object)
            for name in ("terms", "distinctive_terms")
            if name in table
        }
        return rows_of(kind, table.assign(**lists))

    def spelled(self, terms: Sequence[str]) -> list[str]:
        """Give terms the archive's capitals."""
        return list(map(self._spelling, terms))

    @cached_property
    def _spelling(self) -> Callable[[str], str]:
        capitals = self.results.capitals

        @cache
        def spelling(term: str) -> str:
            return capitals.get(term) or " ".join(capitals.get(word, word) for word in term.split(" "))

        return self.results.remembered("spelling", lambda: spelling)

    def perspective_columns(self) -> list[str]:
        """List the archive's own names for its metadata, and for its recipients."""
        names = [name.removeprefix(schema.METADATA_PREFIX) for name in self.metadata_columns]
        return names + [name for role, name in self.archive["columns"].items() if role == "recipient"]

    def off_timeline(self, positions: NDArray[np.int64] | None = None) -> int:
        """Count those of these messages, or of all, that the fit could not place: undated, vague or without a term."""
        rows = self.results.corpus_rows
        return int(np.count_nonzero((rows if positions is None else rows[positions]) < 0))

    def left_out(self) -> pd.DataFrame:
        return self.results.messages.left_out()
