"""A part of a run's messages: one value of a column, a period, or both."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.analysis.messages.relations import shares_of_events
from engine.archive.amending import given_date
from engine.archive.dates.days import last_day
from engine.errors import InputError
from engine.runs.results import Results


@dataclass(frozen=True)
class Narrowing:
    """`column` is one of the run's categories. The dates are as the reader typed them."""

    column: str | None = None
    values: tuple[str, ...] = ()
    first: str = ""
    last: str = ""

    def __bool__(self) -> bool:
        return bool(self.values or self.first or self.last)

    def days(self, results: Results) -> tuple[float, float]:
        def day(written: str, *, end: bool) -> int:
            if results.settings.interval is not None:
                return last_day(*given_date(written)) if end else given_date(written).day
            if not written.isdecimal():
                raise InputError("This archive has numbered intervals and no dates. Give an interval's number.")
            return int(written)

        return day(self.first, end=False) if self.first else -np.inf, day(self.last, end=True) if self.last else np.inf

    def chosen(self, results: Results) -> NDArray[np.bool_]:
        """By position in the archive."""
        first, last = self.days(results)
        return self.of_column(results) & (results.messages.days >= first) & (results.messages.days <= last)

    def of_column(self, results: Results) -> NDArray[np.bool_]:
        if not (self.column and self.values):
            return np.ones(results.messages.about["messages"], bool)
        return np.asarray(results.messages.category(self.column).isin(self.values))

    def events(self, results: Results, events: pd.DataFrame) -> pd.DataFrame:
        """The period's intervals, with the part's own messages and its share of each measure."""
        if self.values:
            corpus = results.corpus
            chosen = self.of_column(results)[corpus.positions]
            shares = shares_of_events(corpus, results.model, chosen)
            messages = np.bincount(corpus.intervals[chosen], minlength=len(events))
            events = events.assign(
                messages=messages, strength=events["strength"] * shares, eventness=events["eventness"] * shares
            )
        first, last = self.days(results)
        return events[(events["last_day"] >= first) & (events["first_day"] <= last)]

    def episodes(self, results: Results, episodes: pd.DataFrame) -> pd.DataFrame:
        """Those that have a message in the part."""
        if not self:
            return episodes
        members = results.table("story_messages")
        stories = members["story"][self.chosen(results)[members["position"]]].unique()
        return episodes[episodes["episode"].isin(results.table("stories")["episode"].iloc[stories])]
