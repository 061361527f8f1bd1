"""A part of a run's messages: one value of a column, a period, or both."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.analysis.messages.relations import shares_of_events
from engine.archive.amending import given_date
from engine.archive.dates.days import last_day
from engine.errors import InputError
from engine.runs.schema import Episode, Event
from engine.workbench.bench import Workbench


@dataclass(frozen=True)
class Narrowing:
    """`column` is one of the run's categories. The dates are as the reader typed them."""

    column: str | None = None
    values: tuple[str, ...] = ()
    first: str = ""
    last: str = ""

    def __bool__(self) -> bool:
        return bool(self.values or self.first or self.last)

    def days(self, bench: Workbench) -> tuple[float, float]:
        def day(written: str, *, end: bool) -> int:
            if bench.interval is not None:
                return last_day(*given_date(written)) if end else given_date(written).day
            if not written.isdecimal():
                raise InputError("This archive has numbered intervals and no dates. Give an interval's number.")
            return int(written)

        return day(self.first, end=False) if self.first else -np.inf, day(self.last, end=True) if self.last else np.inf

    def chosen(self, bench: Workbench) -> NDArray[np.bool_]:
        """By position in the archive."""
        first, last = self.days(bench)
        return self.of_column(bench) & (bench.results.messages.days >= first) & (bench.results.messages.days <= last)

    def of_column(self, bench: Workbench) -> NDArray[np.bool_]:
        if not (self.column and self.values):
            return np.ones(bench.archive["messages"], bool)
        return np.asarray(bench.results.messages.category(self.column).isin(self.values))

    def events(self, bench: Workbench) -> list[Event]:
        """List the period's intervals, with the part's own messages and its share of each measure."""
        first, last = self.days(bench)
        events = [event for event in bench.events if event.last_day >= first and event.first_day <= last]
        if not self.values:
            return events
        corpus = bench.results.corpus
        chosen = self.of_column(bench)[corpus.positions]
        shares = shares_of_events(corpus, bench.results.model, chosen)
        messages = np.bincount(corpus.intervals[chosen], minlength=len(shares)).tolist()

        def part_of(event: Event) -> Event:
            share, count = shares[event.interval], messages[event.interval]
            return replace(event, messages=count, strength=event.strength * share, eventness=event.eventness * share)

        return list(map(part_of, events))

    def episodes(self, bench: Workbench) -> list[Episode]:
        """List those that have a message in the part."""
        if not self:
            return list(bench.episodes.values())
        members = bench.results.table("story_messages")
        stories = members["story"][self.chosen(bench)[members["position"]]].unique()
        return [bench.episodes[number] for number in sorted({bench.stories[story].episode for story in stories})]
