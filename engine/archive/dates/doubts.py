"""Dates that are well formed and probably wrong. Either kind would make a false event, or hide the real ones."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc

from engine.archive.dates.days import format_date
from engine.archive.messages import DATELINE, DAY_AND_MONTH, NO_DAY
from engine.settings import Placeholders

# What programs write when they have no date.
_DEFAULT_DATES = ("0001-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01", "1970-01-01", "9999-12-31")
_BEYOND_CHANCE = 1e-4
_YEAR = 365
# Placeholders: at least this many firsts of a month or year, and this many times their share of the calendar.
_FEWEST_PLACEHOLDERS = 3
_PLACEHOLDER_EXCESS = 3
# Outliers: the gap that sets a date apart is the archive's span, within these bounds. Few dates need a wider one.
_SHORTEST_GAP = 2 * _YEAR
_SHORTEST_GAP_IF_SMALL = 20 * _YEAR
_LONGEST_GAP = 50 * _YEAR
_SMALL_ARCHIVE = 20
# The span ignores this share of the dates at each end, or up to _FEW_OUTLIERS if that is no more than a tenth.
_OUTLIER_SHARE = 1 / 200
_FEW_OUTLIERS = 3
# Piles: at least this many messages, and this many times those of any day within the window.
_SMALLEST_PILE = 5
_PILE_EXCESS = 4
_PILE_WINDOW_DAYS = 14


class Doubt(NamedTuple):
    date: str
    messages: int
    place: int  # of the first of them
    why: str
    far_off: bool


def doubtful_dates(messages: pd.DataFrame) -> list[Doubt]:
    """List the dates that lie far from the rest, or that have a suspicious pile of messages."""
    days = messages["day"].to_numpy()
    far = _far_off(days[days != NO_DAY])
    exact = days[(messages["precision"] == "day").to_numpy()]
    doubts = []
    for day in sorted({*far, *_piles(exact)}):
        places = np.flatnonzero(days == day)
        written = format_date(day, messages["precision"].iloc[places[0]])
        typo = day in far and written not in _DEFAULT_DATES
        why = "is far from the other dates, and may be mistyped" if typo else "may stand for an unknown date"
        doubts.append(Doubt(written, len(places), int(places[0]), why, day in far))
    return doubts


def why_undated(metadata: Mapping[str, str]) -> str:
    """Say why a message has no date."""
    if metadata.get(DAY_AND_MONTH):
        return "its year is not known"
    if dateline := metadata.get(DATELINE):
        return f"“{dateline[:60]}” cannot be read as one date"
    return "it has no date"


def likely_placeholders(messages: pd.DataFrame) -> tuple[Placeholders, int] | None:
    """Whether the first of a month, or of a year, is too common to be meant, and how many messages have it."""
    days = messages["day"][messages["precision"] == "day"].to_numpy()
    new_year = first_of(days, "year")
    first = first_of(days, "month")
    # 1 January is left out of the test for months, since it may stand for a whole year.
    if len(np.unique(days[first])) > 1 and _too_many(first[~new_year], usual=11 / 364):
        return "month", int(first.sum())
    if len(np.unique(days[new_year])) > 1 and _too_many(new_year, usual=1 / _YEAR):
        return "year", int(new_year.sum())
    return None


def first_of(days: NDArray[np.int64], unit: Placeholders) -> NDArray[np.bool_]:
    """Mark the days that are the first of a month, or of a year."""
    dates = (days - date(1970, 1, 1).toordinal()).astype("datetime64[D]")
    return dates == dates.astype("datetime64[Y]" if unit == "year" else "datetime64[M]")


def _too_many(marked: NDArray[np.bool_], usual: float) -> bool:
    """Whether far more than the `usual` share are marked, by a binomial test too."""
    count = marked.sum()
    is_excess = count >= _FEWEST_PLACEHOLDERS and count > _PLACEHOLDER_EXCESS * usual * len(marked)
    return is_excess and bdtrc(count - 1, len(marked), usual) < _BEYOND_CHANCE


def _far_off(days: NDArray[np.int64]) -> set[int]:
    """A few dates beyond a gap that is longer than the rest of the archive."""
    defaults = np.isin(days, [date.fromisoformat(written).toordinal() for written in _DEFAULT_DATES])
    ordered = np.sort(days[~defaults])
    if len(ordered) < 3:
        return set()
    trimmed = max(1, min(len(ordered) // 10, _FEW_OUTLIERS), int(len(ordered) * _OUTLIER_SHARE))
    core = ordered[trimmed:-trimmed]
    shortest = _SHORTEST_GAP if len(ordered) >= _SMALL_ARCHIVE else _SHORTEST_GAP_IF_SMALL
    gap = np.clip(core[-1] - core[0], shortest, _LONGEST_GAP)
    distinct = np.unique(days)
    groups = np.split(distinct, np.flatnonzero(np.diff(distinct) > gap) + 1)
    far = [group for group in groups if group[-1] < core[0] or group[0] > core[-1]]
    return {int(day) for group in [*far, distinct[distinct > date.today().toordinal() + 1]] for day in group}


def _piles(days: NDArray[np.int64]) -> set[int]:
    """A first or last of a month with many times the messages of any day near it. A real event lasts longer."""
    distinct, counts = np.unique(days, return_counts=True)
    round_dates = first_of(distinct, "month") | first_of(distinct + 1, "year")
    if round_dates.all():
        return set()
    piles = set()
    candidates = round_dates & (counts >= _SMALLEST_PILE)
    for day, count in zip(distinct[candidates], counts[candidates], strict=True):
        near = counts[(abs(distinct - day) <= _PILE_WINDOW_DAYS) & (distinct != day)]
        if count >= _PILE_EXCESS * near.max(initial=0):
            piles.add(int(day))
    return piles
