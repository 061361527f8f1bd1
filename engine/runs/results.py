"""Read a fitted run: its corpus, its model and its precomputed tables."""

import gc
from collections.abc import Callable, Hashable
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.chronology.storylines import profiles, storyline_numbers
from engine.analysis.events.grades import Levels
from engine.analysis.messages.places import coordinate_columns, sender_places
from engine.analysis.names.finding import FoundNames
from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Integers
from engine.errors import InputError, Remedy
from engine.runs.folder import RunFolder
from engine.runs.formats import load_corpus, load_model
from engine.runs.mentioned_days import MentionedDays, mentioned_days
from engine.runs.mentioned_names import mentioned_names
from engine.runs.saved_hierarchy import digest_of_topics
from engine.runs.saved_messages import SavedMessages
from engine.runs.schema import FitSummary
from engine.runs.search_index import SearchIndex
from engine.runs.word_forms import WordForms, word_forms

T = TypeVar("T")
_PROFILED_MESSAGES = 40
_OPENED: "WeakSet[Results]" = WeakSet()


class Results:
    """The tables of a run whose fit is done or was stopped. They are shared: do not change them."""

    def __init__(self, run: RunFolder) -> None:
        if not run.has("tables"):
            status = run.job("fit").status()
            if status.active:
                raise InputError(f"{run.path} is still being fitted. Wait for it.")
            cause = status.detail if status.state == "failed" else "It was interrupted."
            raise InputError(f"{run.path} was not fitted to the end. {cause}", Remedy("Resume the fit", "resume"))
        self.run = run
        self.settings = run.settings
        self.messages = SavedMessages(run)
        self.summary: FitSummary = run.json("tables", "summary")
        self._remembered: dict[Hashable, Any] = {}
        _OPENED.add(self)

    @cached_property
    def corpus(self) -> Corpus:
        with self.run.reading():
            return load_corpus(self.run.stage("corpus"))

    @cached_property
    def model(self) -> CapsuleModel:
        with self.run.reading():
            return load_model(self.run.stage("capsule"))

    @cached_property
    def corpus_rows(self) -> Integers:
        """Each message's row in the corpus, or −1 if it was not fitted."""
        rows = np.full(self.messages.about["messages"], -1)
        rows[self.corpus.positions] = np.arange(len(self.corpus.positions))
        return rows

    @cached_property
    def document_frequencies(self) -> Integers:
        """Each term's number of messages."""
        return self.table("terms")["messages"].to_numpy()

    @cached_property
    def rarities(self) -> dict[str, float]:
        """Each term's inverse document frequency."""
        rarities = np.log((self.summary["messages"] + 1) / self.document_frequencies)
        return dict(zip(self.corpus.vocabulary, rarities.tolist(), strict=True))

    @cached_property
    def mentioned_days(self) -> MentionedDays:
        return mentioned_days(self.run)

    @cached_property
    def mentioned_names(self) -> FoundNames:
        return mentioned_names(self.run)

    @cached_property
    def places(self) -> pd.DataFrame:
        """Where the senders are, if the archive says."""
        columns = coordinate_columns(self.messages.metadata)
        return sender_places(self.messages.columns("author", *columns)) if columns else pd.DataFrame()

    @cached_property
    def general_topics(self) -> pd.DataFrame:
        """Indexed by their numbers, from 1."""
        return self.table("topics").query("kind == 'general'").astype({"topic": int}).set_index("topic")

    @cached_property
    def digest_of_general_topics(self) -> str:
        return digest_of_topics(self.general_topics)

    @cached_property
    def topic_order(self) -> Integers:
        """The model's column of general topic 1, 2, …"""
        return self.general_topics["column"].to_numpy()

    @cached_property
    def episode_messages(self) -> pd.DataFrame:
        """The messages of the stories that stand out, with their episodes."""
        stories = self.table("stories").query("stands_out")[["story", "episode"]]
        members = self.table("story_messages").merge(stories, on="story")
        return members.sort_values("match", ascending=False, kind="stable").drop_duplicates(["episode", "position"])

    @cached_property
    def search_index(self) -> SearchIndex:
        return SearchIndex(self.messages)

    @cached_property
    def word_forms(self) -> WordForms:
        return word_forms(self.run, self.lemmas) if self.lemmas else {}

    @cached_property
    def capitals(self) -> dict[str, str]:
        """The words that the archive writes with capitals, and its phrases."""
        terms = self.table("terms").query("written != term")
        words = dict(zip(terms["term"], terms["written"], strict=True))
        return words | self.summary["written_phrases"]

    @cached_property
    def storyline_numbers(self) -> Integers:
        """Each episode's storyline, before any change by the reader."""
        return storyline_numbers(self.table("episodes"), self.episode_profiles)

    @cached_property
    def episode_profiles(self) -> sparse.csr_array:
        """Episode × term: what sets each one's messages apart from the whole archive."""
        episodes = self.table("episodes")
        members = self.table("story_messages")
        members = members[members["rank"] <= _PROFILED_MESSAGES]
        episode_of_member = self.table("stories")["episode"].to_numpy()[members["story"]]
        cells = (episode_of_member - 1, self.corpus_rows[members["position"]])
        matches = sparse.csr_array((members["match"], cells), (len(episodes), len(self.corpus.positions)))
        return profiles(self.corpus, matches)

    @property
    def levels(self) -> Levels:
        return Levels(self.summary["chance"], self.summary["ordinary"])

    @property
    def lemmas(self) -> list[str]:
        """The languages whose lemmas were counted."""
        return self.summary["languages"] if self.settings.lemmas else []

    def table(self, name: str) -> pd.DataFrame:
        return self.remembered(("table", name), lambda: self.run.table("tables", name))

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for as long as the run is open."""
        if key not in self._remembered:
            self._remembered.setdefault(key, compute())  # another thread may have been quicker
        return self._remembered[key]

    def episodes(self) -> pd.DataFrame:
        """With `holds` and `fits` for the leading episodes, once they have been checked with other seeds."""
        episodes = self.table("episodes")
        if self.run.has("trust"):
            trust = self.remembered("trust", lambda: self.run.table("trust", "episodes"))
            episodes = episodes.merge(trust, on="episode", how="left")
        else:
            episodes = episodes.assign(holds=pd.NA, fits=pd.NA)
        return episodes.astype({"holds": "Int64", "fits": "Int64"})

    def suggestion(self) -> pd.DataFrame | None:
        """The comparison of decays, once it has been asked for."""
        return self.run.table("suggest", "settings") if self.run.has("suggest") else None


def shared_results(run: RunFolder) -> Results:
    """Open a run's results once for all the pages that show it."""
    results = _cached_results(run.path, run.files, run.created)
    results.run.name = run.name  # it may have been renamed
    return results


@lru_cache(maxsize=8)
def _cached_results(path: Path, files: Path, created: datetime) -> Results:
    """The last two arguments only tell apart the runs that one path has held."""
    return Results(RunFolder(path))


def close_files(path: Path) -> None:
    """Let go of a run's mapped files, whoever holds its results. Windows moves and deletes nothing that is open."""
    _cached_results.cache_clear()
    for results in list(_OPENED):
        if results.run.path.resolve() == path.resolve():
            vars(results).pop("corpus", None)
            vars(results).pop("model", None)
    gc.collect()
