"""Complete a diary's dates, by carrying the month and the year forward from one heading to the next.

A footnote or a copied letter has dates too, and would misdate all that follows it. So this looks, with a beam
search, for the reading in which time runs on most evenly, and which passes over the fewest headings.
"""

import datetime
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.archive.dates.column import DateColumn
from engine.archive.dates.openings import Opening

_BEAM = 6
_MONTH, _YEAR = 31, 372
# Costs. Passing over a date is dearer than one leap forward, and cheaper than leaping away and back.
_PASS, _PASS_DAY_ALONE = 2.0, 0.5
_YEAR_ON, _LEAP_ON, _LEAP_ON_BY_HEADING, _STEP_BACK, _LEAP_BACK = 2.5, 1.9, 1.2, 1.0, 2.1


class Carried(NamedTuple):
    """A part that is not known is 0."""

    year: int
    month: int
    day: int

    @property
    def iso(self) -> str:
        return "-".join([f"{self.year:04}", *(f"{part:02}" for part in self[1:] if part)])


class Reading(NamedTuple):
    date: Carried | None  # None if the opening gives no date, as "1st." in a list or a page's running head
    aside: bool  # the entries around it do not lead to it


class _Path(NamedTuple):
    cost: float
    now: Carried
    shift: int | None  # what the years before the first written one lack; None until then, while they count from 0
    reading: Reading
    before: "_Path | None"


def carry_dates(openings: Sequence[Opening], first_year: int) -> list[Reading]:
    """Give each opening its full date. `first_year` serves if no heading has a year. Without either, years are 0."""
    openings = _spelled_out(openings)
    paths = [_Path(0, Carried(0, 0, 0), None, Reading(None, False), None)]
    for opening, next_month in zip(openings, _next_months(openings), strict=True):
        best: dict[Carried, _Path] = {}
        for longer in sorted((step for path in paths for step in _steps(path, opening, next_month)), key=_cost):
            best.setdefault(longer.now, longer)
        paths = list(best.values())[:_BEAM]
    path, readings = paths[0], []
    shift = first_year if path.shift is None else path.shift
    for opening in reversed(openings):
        date, aside = path.reading
        if date and path.shift is None and not opening.year and not opening.figures:
            date = date._replace(year=date.year + shift if shift else 0)
        readings.append(Reading(date, aside))
        path = path.before or path
    return readings[::-1]


def _cost(path: _Path) -> float:
    return path.cost


def _steps(path: _Path, opening: Opening, next_month: int) -> Iterator[_Path]:
    """Each way to read one more opening."""
    now = path.now
    if opening.figures:
        yield path._replace(reading=Reading(Carried(0, 0, 0), False), before=path)
        return
    if not opening.day and opening.month in (0, now.month) and opening.year in (0, now.year):
        yield path._replace(reading=Reading(None, False), before=path)
        return
    dates = _candidates(opening, now, next_month)
    for date in dates:
        if opening.year and path.shift is None:
            counted = date._replace(year=now.year + 1 if now.month - date.month > 1 else now.year)
            cost = min(_step_cost(now, counted, opening), _STEP_BACK)
            yield _Path(path.cost + cost, date, date.year - counted.year, Reading(date, False), path)
        else:
            yield _Path(path.cost + _step_cost(now, date, opening), date, path.shift, Reading(date, False), path)
    nearest = min(dates, key=lambda date: abs(_days(date) - _days(now))) if opening.day and opening.month else None
    cost = _PASS if opening.month or opening.year else _PASS_DAY_ALONE
    yield _Path(path.cost + cost, now, path.shift, Reading(nearest, True), path)


def _candidates(opening: Opening, now: Carried, next_month: int) -> list[Carried]:
    if opening.year:
        return [Carried(opening.year, opening.month, opening.day)]
    if opening.month:
        years = (now.year, now.year + 1, now.year - 1) if now.month else (now.year,)
        return [Carried(year, opening.month, opening.day) for year in years]
    if not now.month:
        return []
    if opening.day > now.day:
        return [now._replace(day=opening.day)]
    # The days start again. That is a new month only at the end of one, and if no heading is about to say so.
    month = now.month % 12 + 1
    if now.day - opening.day < 14 or next_month in (now.month, month):
        return []
    return [Carried(now.year + 1 if month == 1 else now.year, month, opening.day)]


def _step_cost(now: Carried, date: Carried, opening: Opening) -> float:
    if not now.month and date.year == now.year:
        return 0
    days = _days(date) - _days(now)
    if days < 0:
        return _STEP_BACK if days >= -_MONTH else _LEAP_BACK
    cost = _YEAR_ON * days / _YEAR
    if not opening.year:
        return min(cost, _LEAP_ON) if days < _YEAR - _MONTH else cost
    return min(cost, _LEAP_ON if opening.day else _LEAP_ON_BY_HEADING)


def _days(date: Carried) -> int:
    return _YEAR * date.year + _MONTH * max(date.month - 1, 0) + date.day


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
