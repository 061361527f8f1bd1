"""A date as the engine keeps it: a day number and a precision."""

from calendar import monthrange
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.archive.messages import NUMBERED, UNDATED


class Dated(NamedTuple):
    """`day` is the ordinal of the first day that the date can mean."""

    day: int
    precision: str


def dated(year: int, month: int, day: int) -> Dated | None:
    """Make a date, or None if there is no such date. A month or a day of 0 is unknown, as catalogues write it."""
    try:
        if not month:
            return Dated(date(year, 1, 1).toordinal(), "year")
        return Dated(date(year, month, day or 1).toordinal(), "day" if day else "month")
    except ValueError:
        return None


def spanning(first: Dated, last: Dated) -> Dated | None:
    """The day, month or year that holds the whole of a range."""
    start = date.fromordinal(first.day)
    end = date.fromordinal(last_day(*last))
    if start.year != end.year or start > end:
        return None
    month = start.month if start.month == end.month else 0
    day = start.day if start == end else 0
    return dated(start.year, month, day)


def format_date(day: int, precision: str) -> str:
    """Write a date in ISO 8601, only as precise as the date is known. No date gives ""."""
    if precision == UNDATED:
        return ""
    if precision == NUMBERED:
        return str(day)
    return date.fromordinal(day).isoformat()[: {"day": 10, "month": 7, "year": 4}[precision]]


def last_day(day: int, precision: str) -> int:
    """The last day that a date can mean."""
    if precision not in ("month", "year"):
        return day
    first = date.fromordinal(day)
    month = first.month if precision == "month" else 12
    return date(first.year, month, monthrange(first.year, month)[1]).toordinal()


def last_days(messages: pd.DataFrame) -> NDArray[np.int64]:
    """The last day that each message's date can mean."""
    days = messages["day"].to_numpy(copy=True)
    precisions = messages["precision"]
    vague = precisions.isin(["month", "year"]).to_numpy()
    days[vague] = list(map(last_day, days[vague], precisions[vague]))
    return days


def known_days(messages: pd.DataFrame) -> pd.Series:
    """Each message's day, which is missing if it has no date."""
    return messages["day"].astype(float).mask(messages["precision"] == UNDATED)


def with_dates(messages: pd.DataFrame) -> pd.DataFrame:
    """Add a column `date`: ISO, at the precision that is known."""
    dates = [format_date(day, precision) for day, precision in zip(messages["day"], messages["precision"], strict=True)]
    return messages.assign(date=pd.array(dates, "str"))
