"""A part of a run's messages: one value of a column, a period, or both."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.analysis.messages.relations import shares_of_events
from engine.archive.amending import given_date
from engine.archive.dates.days import last_day
from engine.errors import InputError
from engine.runs.notes import TAG
from engine.runs.schema import FIT_TABLES, Episode, Event, QuietEpisode, Story
from engine.workbench.bench import Workbench, blank_of
from engine.workbench.keeping import kept, shelf_for

Counted = TypeVar("Counted", Story, QuietEpisode)


@dataclass(frozen=True)
class Narrowing:
    """`column` is one of the workbench's groupings. The dates are as the reader typed them."""

    column: str | None = None
    values: tuple[str, ...] = ()
    first: str = ""
    last: str = ""

    def __bool__(self) -> bool:
        return bool(self.values or self.first or self.last)

    def days(self, bench: Workbench) -> tuple[float, float]:
        """Give the period's first and last day. An open end is infinite."""
        first = _day_span(bench, self.first)[0] if self.first else -np.inf
        last = _day_span(bench, self.last)[1] if self.last else np.inf
        return first, last

    def chosen(self, bench: Workbench) -> NDArray[np.bool_]:
        """Mark the part's messages, by position in the archive."""
        return bench.results.messages.within(*self.days(bench)) & self.with_values(bench)

    def unsure(self, bench: Workbench) -> NDArray[np.bool_]:
        """Mark the messages that might be the part's, if their dates were known better."""
        return bench.results.messages.perhaps_within(*self.days(bench)) & self.with_values(bench)

    def with_values(self, bench: Workbench) -> NDArray[np.bool_]:
        """Mark the messages that have one of the values, whatever their dates."""
        saved = bench.results.messages
        corpus = bench.results.corpus
        if not (self.column and self.values):
            return np.ones(len(saved.days), bool)
        if self.column == TAG:
            return bench.notebook.tags.with_any(self.values)
        values = ["" if value == blank_of(self.column) else value for value in self.values]
        with_value = np.array(saved.category(self.column).isin(values))
        if self.column == "author":  # pooled senders have one name in the model
            with_value[corpus.positions] |= np.isin(corpus.entity_names, self.values)[corpus.entities]
        return with_value

    def view(self, bench: Workbench) -> Workbench:
        return NarrowedWorkbench(bench, self) if self else bench


def _day_span(bench: Workbench, written: str) -> tuple[int, int]:
    """The first and the last day that a typed date can mean."""
    if bench.interval is not None:
        date = given_date(written)
        return date.day, last_day(*date)
    if not written.isdecimal():
        raise InputError("This archive has numbered intervals and no dates. Give an interval's number.")
    return int(written), int(written)


class NarrowedWorkbench(Workbench):
    """A run as a part of its messages shows it: every count is of them, and every strength is their share.

    A period only cuts the timeline: a bar that is left, and its stories, lose no strength to it.
    All rows keep their numbers. One that has no message in the part stays, with a count of 0.
    """

    chosen: NDArray[np.bool_]

    def __init__(self, whole: Workbench, narrowing: Narrowing) -> None:
        super().__init__(whole.results)
        self.notebook = whole.notebook  # its rows are made from the whole's, so under the same notes
        self._whole = whole
        self._narrowing = narrowing
        self._with_values = narrowing.with_values(whole)
        self.chosen = narrowing.chosen(whole)

    @cached_property
    def shelf(self) -> dict[str, Any]:
        return shelf_for(self.notebook, self._narrowing)

    @property
    @kept
    def events(self) -> list[Event]:
        corpus = self.results.corpus
        chosen = self.chosen[corpus.positions]
        shares = shares_of_events(corpus, self.results.model, self._with_values[corpus.positions])
        # A bar shrinks as its stories do, so that it agrees with the strengths in the list.
        stories = self.results.table("stories")
        of_stories = stories["strength"] * self._shares("story_messages", self._with_values)[stories["story"]]
        whole = np.bincount(stories["interval"], stories["strength"], len(shares))
        part = np.bincount(stories["interval"], of_stories, len(shares))
        heights = np.divide(part, whole, out=shares.copy(), where=whole > 0).tolist()
        messages = np.bincount(corpus.intervals[chosen], minlength=len(shares)).tolist()
        return [
            replace(event, messages=count, strength=event.strength * height, eventness=event.eventness * share)
            for event, count, height, share in zip(self._whole.events, messages, heights, shares.tolist(), strict=True)
        ]

    @property
    def days_in_view(self) -> tuple[int, int]:
        first, last = self._narrowing.days(self)
        earliest, latest = self._whole.days_in_view
        return int(max(first, earliest)), int(min(last, latest))

    @cached_property
    def shown_events(self) -> list[Event]:
        first, last = self._narrowing.days(self)
        return [event for event in self.events if event.last_day >= first and event.first_day <= last]

    @property
    @kept
    def stories(self) -> dict[int, Story]:
        stories = self._parts_of(self._whole.stories, "story_messages")
        ranks = Counter[int]()
        shares = self._shares("story_messages", self._with_values)
        drawn = {event.interval for event in self.shown_events}
        for number, last_interval in self._members.groupby("story")["interval"].max().items():
            story = stories[number]
            story.last_interval = last_interval
            if story.interval in drawn:
                story.strength = self._whole.stories[number].strength * shares[number]
        for story in sorted(stories.values(), key=lambda story: -story.strength):
            ranks[story.interval] += 1
            story.rank = ranks[story.interval]
        return stories

    @property
    @kept
    def episodes(self) -> dict[int, Episode]:
        """Strongest first. Each peaks at the story that the part has most of."""
        spans = self._members.groupby("episode").agg(
            messages=("position", "nunique"), first_interval=("story_start", "min"), last_interval=("interval", "max")
        )
        peaks = {story.episode: story for story in sorted(self.stories.values(), key=lambda story: story.strength)}
        episodes = [replace(episode, messages=0, strength=0) for episode in self._whole.episodes.values()]
        for number, messages, first, last in spans.itertuples():
            peak = peaks[number]
            episodes[number - 1] = replace(
                episodes[number - 1],
                messages=messages,
                start=self.events[first].start,
                end=self.events[last].start,
                first_interval=first,
                last_interval=last,
                peak=peak.start,
                **{name: getattr(peak, name) for name in ("story", "interval", "strength", "terms", "weights")},
            )
        by_value = bool(self._narrowing.values)
        episodes.sort(key=lambda episode: (not (by_value or episode.stands_out), -episode.strength))
        return {episode.episode: episode for episode in episodes}

    @cached_property
    def quiet_episodes(self) -> dict[int, QuietEpisode]:
        return self._parts_of(self._whole.quiet_episodes, "quiet_messages")

    @cached_property
    def _members(self) -> pd.DataFrame:
        """The part's rows of `story_messages`, with the `episode`, their own `interval` and their `story_start`."""
        members = self.results.table("story_messages")
        stories = self.results.table("stories")[["episode", "interval"]].rename(columns={"interval": "story_start"})
        members = members[self.chosen[members["position"]]].join(stories, "story")
        return members.assign(interval=self.results.corpus.intervals[self.results.corpus_rows[members["position"]]])

    def _parts_of(self, things: dict[int, Counted], name: str) -> dict[int, Counted]:
        members = self.results.table(name)
        chosen = members[self.chosen[members["position"]]]
        counts = np.bincount(chosen[FIT_TABLES[name].key], minlength=len(things) + 1).tolist()
        shares = self._shares(name, self.chosen)
        return {
            number: replace(thing, messages=counts[number], strength=thing.strength * shares[number])
            for number, thing in things.items()
        }

    def _shares(self, name: str, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        """By number, how much of each story or quiet episode the chosen messages hold."""
        members = self.results.table(name)
        keys = members[FIT_TABLES[name].key]
        matches = members["match"].to_numpy()
        return np.bincount(keys, matches * chosen[members["position"]]) / np.maximum(np.bincount(keys, matches), 1e-300)
