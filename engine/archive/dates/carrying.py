"""Complete a diary's dates, by carrying the month and the year forward from one heading to the next."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

from engine.archive.dates.column import DateColumn
from engine.archive.dates.openings import Opening

# A heading that goes back by fewer months than this is out of order. By more, a new year has begun.
_NEW_YEAR_DROP = 2


class Carried(NamedTuple):
    """A part that is not known is 0."""

    year: int
    month: int
    day: int

    @property
    def iso(self) -> str:
        return "-".join([f"{self.year:04}", *(f"{part:02}" for part in self[1:] if part)])


def carry_dates(openings: Sequence[Opening], first_year: int) -> list[Carried | None]:
    """Give each opening its full date, or None if it opens nothing, as "1st." in a list or a page's running head.

    `first_year` serves only if no heading has a year. Without either, every year is 0.
    """
    openings = _spelled_out(openings)
    dates: list[Carried | None] = []
    # Until a heading gives the year, years are counted from 0.
    now, anchored = Carried(0, 0, 0), False
    for place, (opening, next_month) in enumerate(zip(openings, _next_months(openings), strict=True)):
        following = openings[place + 1] if place + 1 < len(openings) else None
        date = _complete(opening, now, next_month)
        dates.append(date)
        if date is None or opening.figures or _is_aside(now, date, following):
            continue
        if opening.year and not anchored:
            counted = now.year + 1 if not opening.month and now.month else _year_of(opening.month, now)
            dates[:-1] = _shifted(openings, dates[:-1], opening.year - counted)
            anchored = True
        now = date
    if anchored:
        return dates
    if first_year:
        return _shifted(openings, dates, first_year)
    return [date and date._replace(year=opening.year) for opening, date in zip(openings, dates, strict=True)]


def _spelled_out(openings: Sequence[Opening]) -> list[Opening]:
    """A date in figures that can be read in only one way gives its month and year to those that follow."""
    plain = DateColumn(opening.figures for opening in openings).unambiguous()
    days = {figures: datetime.date.fromordinal(dated.day) for figures, dated in plain.items()}
    return [
        Opening(day.year, day.month, day.day) if (day := days.get(opening.figures)) else opening for opening in openings
    ]


def _next_months(openings: Sequence[Opening]) -> list[int]:
    months, month = [], 0
    for opening in reversed(openings):
        months.append(month)
        month = opening.month or month
    return months[::-1]


def _complete(opening: Opening, now: Carried, next_month: int) -> Carried | None:
    if opening.figures:
        return Carried(0, 0, 0)
    if opening.month:
        year = opening.year or _year_of(opening.month, now)
        repeated = not opening.day and (year, opening.month) == now[:2]
        return None if repeated else Carried(year, opening.month, opening.day)
    if opening.year:
        return None if opening.year == now.year else Carried(opening.year, 0, 0)
    if not now.month:
        return None
    if opening.day > now.day:
        return now._replace(day=opening.day)
    # The days start again. That is a new month only at the end of one, and if no heading is about to say so.
    month = now.month % 12 + 1
    if now.day - opening.day < 14 or next_month in (now.month, month):
        return None
    return Carried(now.year + 1 if month == 1 else now.year, month, opening.day)


def _year_of(month: int, now: Carried) -> int:
    if now.month - month >= _NEW_YEAR_DROP:
        return now.year + 1
    return now.year - 1 if (now.month, month) == (1, 12) else now.year


def _is_aside(now: Carried, date: Carried, following: Opening | None) -> bool:
    """A copied letter or a slip of the pen: the next heading takes up again from the one before it."""
    if following is None or following.year or not following.day or not now.day or not date.day:
        return False
    months_on = (date.year - now.year) * 12 + date.month - now.month
    if not following.month:
        return months_on not in (0, 1) and now.day < following.day <= now.day + 2 and following.day != date.day + 1
    resumes = (following.month - now.month) % 12 <= 1
    return resumes and months_on not in (0, 1) and following.month != date.month


def _shifted(openings: Sequence[Opening], dates: Sequence[Carried | None], years: int) -> list[Carried | None]:
    return [
        date._replace(year=date.year + years) if date and not opening.year else date
        for opening, date in zip(openings, dates, strict=False)
    ]
