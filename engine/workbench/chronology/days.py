"""The days that messages speak of."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.chronology.mentions import Mention as Mention
from engine.analysis.chronology.mentions import MentionFinder
from engine.archive.dates.days import format_date
from engine.corpus.matrices import Integers
from engine.corpus.tokens import Token
from engine.runs.schema import Message
from engine.workbench.bench import Workbench
from engine.workbench.chronology.passages import mentions_at
from engine.workbench.keeping import kept
from engine.workbench.messages.rankings import Ranking, by_date
from engine.workbench.messages.reading import Marks

_FEWEST_WITNESSES = 2
_DAYS_AROUND = 61
_SHOWN_DAYS = 40


class RememberedDay(NamedTuple):
    day: int
    positions: Integers  # of the messages that speak of it
    excess: float  # over the days around it, in standard deviations


def mentions_in(bench: Workbench, message: Message, text: str) -> list[Mention]:
    """Find the days that a message names. `text` is its own, or its original."""
    if message.precision != "day":
        return []
    results = bench.results
    finder = results.remembered(
        "mention finder", lambda: MentionFinder(results.summary["languages"], results.mentioned_days.calendar)
    )
    return finder.find(text, message.day)


def witnesses(bench: Workbench) -> pd.DataFrame:
    """List each `day` with the `position` of each message in view that speaks of it, by day.

    A day that is still to come has no witness, and "your letter of the 5th" is none.
    """
    results = bench.results

    def of_the_archive() -> pd.DataFrame:
        mentions = results.mentioned_days.table.query("role != 'letter'")
        mentions = mentions.assign(written=results.messages.days[mentions["position"]])
        past = mentions.query("day <= written")
        return past.sort_values(["day", "written", "position"])[["day", "position"]].drop_duplicates()

    found = results.remembered("witnesses", of_the_archive)
    return found if bench.chosen is None else found[bench.chosen[found["position"]]]


def remembered_days(found: pd.DataFrame, first: int, last: int) -> list[RememberedDay]:
    """List the days of a period that more of these witnesses speak of than of the days around, the most first."""
    found = found[found["day"].between(first, last)]
    if found.empty:
        return []
    counts = np.bincount(found["day"] - first, minlength=last - first + 1)
    usual = pd.Series(counts).rolling(_DAYS_AROUND, center=True, min_periods=1).mean().to_numpy()
    excess = (counts - usual) / np.sqrt(usual + 1)
    ends = np.cumsum(counts)
    positions = found["position"].to_numpy()
    days = [
        RememberedDay(first + place, positions[ends[place] - counts[place] : ends[place]], excess[place])
        for place in np.flatnonzero((counts >= _FEWEST_WITNESSES) & (excess > 0)).tolist()
    ]
    return sorted(days, key=lambda day: -day.excess)


@kept
def most_remembered(bench: Workbench) -> list[RememberedDay]:
    return remembered_days(witnesses(bench), *bench.days_in_view)[:_SHOWN_DAYS]


def speaking_of(bench: Workbench, day: int) -> Ranking:
    found = witnesses(bench)
    return by_date(bench, Ranking.unscored(found["position"][found["day"] == day].tolist()))


def marks_of_day(bench: Workbench, day: int) -> Marks:
    """Mark the words that name a day, in the messages that speak of it."""
    results = bench.results
    positions = speaking_of(bench, day).positions.tolist()
    by_text = {
        text: [Token("", one.start, one.end) for one in mentions_at(results, position) if one.day == day]
        for position, text in zip(positions, results.messages.texts_at(positions), strict=True)
    }
    return Marks(lambda text: by_text.get(text, []), {})


def days_table(bench: Workbench) -> pd.DataFrame:
    days, messages = np.unique_counts(witnesses(bench)["day"].to_numpy())
    dates = [format_date(day, "day") for day in days.tolist()]
    return pd.DataFrame({"day": pd.array(dates, "str"), "messages": messages})
