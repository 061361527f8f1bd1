"""The tables behind the small charts. A page draws each, and offers it as it is for download."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.messages.relations import breakdown
from engine.analysis.topics.topic_tables import share_over_time
from engine.archive.dates.days import format_date
from engine.archive.messages import NUMBERED
from engine.corpus.corpus import UNKNOWN_SENDER
from engine.corpus.intervals import first_days, interval_numbers
from engine.corpus.matrices import Integers
from engine.runs.schema import EntityTopic, GeneralTopic, HierarchyTopic
from engine.settings import Interval
from engine.workbench.bench import Workbench, blank_of
from engine.workbench.messages.rankings import Ranking
from engine.workbench.periods import Periods, periods_between
from engine.workbench.topics.tree import Tree

_OTHERS = "(others)"
_TREND_POINTS = 160


class Trends(NamedTuple):
    """`values` is period × ranking: its messages or, with `shares`, their share of all."""

    periods: Periods
    values: pd.DataFrame
    shares: bool

    def table(self) -> pd.DataFrame:
        return pd.concat([pd.DataFrame({"start": self.periods.starts, "end": self.periods.ends}), self.values], axis=1)


def topic_over_time(bench: Workbench, topic: GeneralTopic) -> pd.DataFrame:
    return share_over_time(bench.results.table("words_over_time"), [topic.topic])


def branch_over_time(tree: Tree, topics: Sequence[HierarchyTopic]) -> pd.DataFrame:
    return share_over_time(tree.saved.table("words_over_time"), [topic.topic for topic in topics])


def sender_activity(bench: Workbench, sender: EntityTopic) -> pd.DataFrame:
    corpus = bench.results.corpus
    messages = np.bincount(corpus.intervals[corpus.entities == sender.column], minlength=len(corpus.starts))
    return pd.DataFrame({"start": corpus.starts, "messages": messages})


def places(bench: Workbench) -> pd.DataFrame:
    """Say where the senders are, if the archive does."""
    return bench.results.places


def hits_over_time(bench: Workbench, found: Ranking) -> pd.DataFrame:
    corpus = bench.results.corpus
    rows = bench.results.corpus_rows[found.positions]
    intervals = corpus.intervals[rows[rows >= 0]]
    size = len(corpus.starts)
    return pd.DataFrame(
        {
            "start": corpus.starts,
            "messages": np.bincount(intervals, minlength=size),
            "hits": np.bincount(intervals, found.scores[rows >= 0], size).astype(int),
            "all_messages": [event.messages for event in bench.events],
        }
    ).iloc[[event.interval for event in bench.shown_events]]


def pooled_volume(volume: pd.DataFrame, interval: Interval | None, most: int) -> tuple[Periods, Integers]:
    """Sum a table's `messages`, by `start`, into about `most` periods at most. No interval is divided."""
    days = np.array([date.fromisoformat(start).toordinal() if interval else int(start) for start in volume["start"]])
    periods = periods_between(days[0], days[-1], interval, most)
    if interval:
        # A month of weeks begins on its first Monday.
        numbers = np.append(interval_numbers(periods.first_days - 1, interval), interval_numbers(days[-1:], interval))
        edges = first_days(numbers + 1, interval)
        periods = Periods(edges[:-1], np.minimum(edges[1:] - 1, date.max.toordinal()), periods.unit)
    return periods, periods.tally(days, volume["messages"].to_numpy())


def trends(bench: Workbench, named: Mapping[str, Ranking], *, shares: bool) -> Trends:
    """Count each ranking's messages by their own dates, in the days that are in view."""
    results = bench.results
    periods = periods_between(*bench.days_in_view, bench.interval, _TREND_POINTS)

    def count(positions: Integers) -> Integers:
        return periods.tally(results.messages.days[positions[results.corpus_rows[positions] >= 0]])

    values = pd.DataFrame({name: count(found.positions) for name, found in named.items()})
    if shares:
        totals = count(results.corpus.positions if bench.chosen is None else np.flatnonzero(bench.chosen))
        values = values.div(np.where(totals > 0, totals, np.nan), axis=0)
    return Trends(periods, values, shares)


def shares_by(bench: Workbench, column: str, ranking: Ranking) -> pd.DataFrame:
    shares = breakdown(bench.results.messages.category(column), ranking.positions, ranking.scores)
    return shares.assign(value=shares["value"].replace("", blank_of(column)))


def senders_by_day(bench: Workbench, ranking: Ranking, most: int) -> pd.DataFrame:
    """Give the `messages` and `share` of each `sender` and `date`. Senders beyond the `most` leading count as one."""
    saved = bench.results.messages
    positions = ranking.positions
    senders = saved.category("author")[positions].astype(str)
    shares = ranking.scores / max(ranking.scores.sum(), 1e-300)
    sent = pd.DataFrame({"sender": senders, "day": saved.days[positions], "share": shares})
    leading = sent.groupby("sender")["share"].sum().nlargest(most).index
    order = [*leading.drop(_OTHERS, errors="ignore"), _OTHERS]
    sent["sender"] = pd.Categorical(sent["sender"].where(sent["sender"].isin(leading), _OTHERS), order)
    days = sent.groupby(["sender", "day"], observed=True)["share"].agg(messages="size", share="sum").reset_index()
    precision = NUMBERED if bench.interval is None else "day"
    days.insert(1, "date", [format_date(day, precision) for day in days.pop("day")])
    return days.assign(sender=days["sender"].astype("str").replace("", UNKNOWN_SENDER))
