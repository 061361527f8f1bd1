"""Read a fitted run: its corpus, its model and its precomputed tables."""

import gc
import threading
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
from engine.analysis.topics.topic_tables import with_common
from engine.capsule.model import CapsuleModel
from engine.corpus.common_language import CommonLanguage
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Integers
from engine.errors import InputError, Remedy
from engine.files import read_json
from engine.runs.folder import RunFolder
from engine.runs.formats import load_corpus, load_model, load_written_forms
from engine.runs.saved_hierarchy import SavedHierarchy
from engine.runs.saved_messages import SavedMessages
from engine.runs.schema import FitSummary, TableName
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
        self.run, self.settings = run, run.settings
        self.messages = SavedMessages(run)
        with run.reading():
            self.summary: FitSummary = read_json(run.stage("tables") / "summary.json")
        self._tables: dict[str, pd.DataFrame] = {}
        self._loading = threading.Lock()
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
    def places(self) -> pd.DataFrame:
        """Where the senders are, if the archive says."""
        columns = coordinate_columns(self.messages.metadata)
        return sender_places(self.messages.columns("author", *columns)) if columns else pd.DataFrame()

    @cached_property
    def topic_order(self) -> Integers:
        """The model's column of general topic 1, 2, …"""
        return self.table("topics").query("kind == 'general'")["column"].to_numpy()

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
        """The words that the archive writes with capitals, and its phrases. A run of format 1 has not stored them."""
        terms = self.table("terms")
        with self.run.reading():
            written = (
                terms["written"] if "written" in terms else load_written_forms(self.run.stage("read"), terms["term"])
            )
        words = {term: form for term, form in zip(terms["term"].tolist(), written, strict=True) if form != term}
        return words | self.summary.get("written_phrases", {})

    @cached_property
    def storyline_numbers(self) -> Integers:
        """Each episode's storyline, before any change by the reader."""
        episodes, members = self.table("episodes"), self.table("story_messages")
        members = members[members["rank"] <= _PROFILED_MESSAGES]
        cells = self.table("stories")["episode"].to_numpy()[members["story"]] - 1, self.corpus_rows[members["position"]]
        matches = sparse.csr_array((members["match"], cells), (len(episodes), len(self.corpus.positions)))
        return storyline_numbers(episodes, profiles(self.corpus, matches))

    @property
    def ranked_by_earlier_measure(self) -> bool:
        """Its strengths took no account of the decay, and its stories have no grades."""
        return "ordinary" not in self.summary

    @property
    def levels(self) -> Levels:
        return Levels(self.summary["chance"], self.summary.get("ordinary", 0.0))

    @property
    def lemmas(self) -> list[str]:
        """The languages whose lemmas were counted."""
        return self.summary["languages"] if self.settings.lemmas else []

    def table(self, name: TableName) -> pd.DataFrame:
        with self._loading, self.run.reading():
            if name not in self._tables:
                table = pd.read_parquet(self.run.stage("tables") / f"{name}.parquet")
                if name == "topics" and "common" not in table:  # an earlier release did not store it
                    table = with_common(table, self.corpus, self.model)
                self._tables[name] = _with_later_columns(name, table) if self.ranked_by_earlier_measure else table
            return self._tables[name]

    def hierarchy_topics(self, saved: SavedHierarchy) -> pd.DataFrame:
        """Read a tree's table `hierarchy`, and work out `common` if an earlier release did not store it."""
        name = f"hierarchy-{saved.number}-{saved.digest}"
        with self._loading, self.run.reading():
            if name not in self._tables:
                table = saved.table("hierarchy")
                if "common" not in table:
                    shares, terms = saved.arrays("document_topics", "topic_terms").values()
                    words = shares * self.corpus.lengths[:, None]
                    language = CommonLanguage(self.corpus.counts, self.corpus.fresh_counts)
                    table["common"] = language.among(sparse.csr_array(terms.T), words, len(table))[table["column"]]
                self._tables[name] = table
            return self._tables[name]

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something small once for as long as the run is open."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return self._remembered[key]

    def episodes(self) -> pd.DataFrame:
        """With `holds` and `fits` for the leading episodes, once they have been checked with other seeds."""
        return self._checked_episodes if self.run.has("trust") else self._unchecked_episodes

    @cached_property
    def _unchecked_episodes(self) -> pd.DataFrame:
        return self.table("episodes").assign(holds=pd.NA, fits=pd.NA).astype({"holds": "Int64", "fits": "Int64"})

    @cached_property
    def _checked_episodes(self) -> pd.DataFrame:
        with self.run.reading():
            trust = pd.read_parquet(self.run.stage("trust") / "episodes.parquet")
        return self.table("episodes").merge(trust, on="episode", how="left").astype({"holds": "Int64", "fits": "Int64"})

    def suggestion(self) -> pd.DataFrame | None:
        """The comparison of decays, once it has been asked for."""
        with self.run.reading():
            return pd.read_parquet(self.run.stage("suggest") / "settings.parquet") if self.run.has("suggest") else None


def shared_results(run: RunFolder) -> Results:
    """Open a run's results once for all the pages that show it."""
    results = _cached_results(run.path, run.created)
    results.run.name = run.name  # it may have been renamed
    return results


@lru_cache(maxsize=8)
def _cached_results(path: Path, created: datetime) -> Results:
    return Results(RunFolder(path))


def close_files(path: Path) -> None:
    """Let go of a run's mapped files, whoever holds its results. Windows moves and deletes nothing that is open."""
    _cached_results.cache_clear()
    for results in list(_OPENED):
        if results.run.path.resolve() == path.resolve():
            vars(results).pop("corpus", None)
            vars(results).pop("model", None)
    gc.collect()


def _with_later_columns(name: str, table: pd.DataFrame) -> pd.DataFrame:
    if name == "stories":
        table = table.assign(last_interval=table["interval"])
    if name in ("stories", "episodes"):
        return table.assign(support=np.nan, grade=pd.array([""] * len(table), "str"))
    if name == "quiet_episodes":
        return table.assign(stands_out=pd.array([pd.NA] * len(table), "boolean"))
    return table
