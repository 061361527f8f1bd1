"""Settle the date of each of a book's items, and say how it was reached and what speaks against it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from engine.archive.dates.column import DateColumn
from engine.archive.dates.forms import split_date
from engine.archive.dates.names import MONTHS, WEEKDAYS
from engine.archive.editions.datelines import Dateline
from engine.archive.editions.dating import Dating, Mark, Reading, When, date_marks, runs_backwards

# A book may run for this many years before it first writes one.
_YEARS_UNWRITTEN = 8
# Any run of years that begins on each weekday will do for a book that names none.
_ANY_YEARS = range(2000, 2012)
# A misprint is put right only if its neighbours are within this many days of each other.
_CLOSE_NEIGHBOURS = 45
# Where this share of the items are out of turn, the book is not in order of time.
_UNORDERED_SHARE = 0.15
_LONG_SILENCE = 200
_SAME_DAY = re.compile(r"\W*(?:(?:the |le )?(?:same|m[êe]me) (?:date|day|jour)|eodem|(?:am )?selben tage?)\b", re.I)
_BRACKETED = re.compile(r"\[[^]]*\d[^]]*\]|\([^)]*\d{4}[^)]*\)|\[[^]]*$")
_UNCERTAIN = re.compile(
    r"\?|\b(?:circa|probably|wohl)\b|\bca?\. ?\d|\b(?:about|before|after|vers|um) (?:\w+\.? )?\d{4}", re.IGNORECASE
)
_NOT_WRITTEN_THEN = re.compile(r"post-?mark|poststempel|timbre de la poste|received|\bre[çc]ue?\b|docketed", re.I)


@dataclass
class Verdict:
    """`date` is ISO, or figures as they are written, or "" if there is none."""

    date: str = ""
    when: When | None = None
    in_turn: bool = False
    reason: str = ""
    doubt: str = ""
    carried: str = ""
    day_and_month: str = ""


@dataclass(frozen=True)
class YearHints:
    stated: int  # by a diary's title or its file's name
    mentioned: list[int]  # anywhere in its front matter


class _Around(NamedTuple):
    """The nearest dates that are in turn, and the years that all such span."""

    before: When | None = None
    after: When | None = None
    years: range = range(0)


def settle_dates(marks: Sequence[Mark], hints: YearHints) -> list[Verdict]:
    """Give a verdict on each mark. A book that runs backwards is read from its end."""
    written = [mark.dateline for mark in marks]
    marks = _with_figures_read(marks)
    order = slice(None, None, -1 if runs_backwards(marks) else 1)
    marks = marks[order]
    written = written[order]
    dating, has_years = _dating(marks, hints)
    verdicts = [Verdict(when=reading.when, in_turn=reading.in_turn) for reading in dating.readings]
    items = [n for n, mark in enumerate(marks) if mark.role == "item" and verdicts[n].when]
    is_ordered = _out_of_order([dating.readings[n] for n in items]) <= max(2, _UNORDERED_SHARE * len(items))
    in_turn = [reading.when.year for reading in dating.readings if reading.in_turn and reading.when]
    years = range(min(in_turn, default=0), max(in_turn, default=0) + 1)
    for n, (before, after) in enumerate(_neighbours(dating.readings)):
        dateline = marks[n].dateline
        verdict = verdicts[n]
        if when := verdict.when:
            is_under_its_year = n and marks[n - 1].role == "title" and marks[n - 1].dateline.year == when.year
            if dateline.year or not is_under_its_year:
                _explain(verdict, dateline, dating.julian, before, is_ordered)
            _check(verdict, dateline, dating.julian, _Around(before, after, years) if is_ordered else _Around())
        elif not dateline.has_day:
            if n:
                _place_between(verdict, dateline, dating.julian, verdicts[n - 1].when or before, after)
        elif dateline.month:
            verdict.doubt = f"“{dateline.written}” is no day of the calendar."
        _write(verdict, written[n], has_years)
    return verdicts[order]


def _with_figures_read(marks: Sequence[Mark]) -> list[Mark]:
    """Give a year, a month and a day to each date in figures that can be read in only one way."""
    cells = [mark.dateline.figures for mark in marks if mark.dateline.figures]
    has_years = any(mark.dateline.year > 100 for mark in marks)
    # Those who part a date with stops put the day first, and the book's other dates give the century.
    dotted = DateColumn(cell for cell in cells if "." in cell and has_years).read(day_first=True, century=1900)
    dates = dotted | DateColumn(cells).unambiguous()

    def read(dateline: Dateline) -> Dateline:
        day = When.numbered(dates[dateline.figures].day)
        year = day.year if _has_full_year(dateline) else day.year % 100 or 100
        return dateline._replace(year=year, month=day.month, day=day.day, figures="")

    return [mark._replace(dateline=read(mark.dateline)) if mark.dateline.figures in dates else mark for mark in marks]


def _has_full_year(dateline: Dateline) -> bool:
    return len(split_date(dateline.figures)[0]["year"]) == 4


def _dating(marks: Sequence[Mark], hints: YearHints) -> tuple[Dating, bool]:
    """Find the likeliest dates, and say whether their years are known."""
    if written := next((mark.dateline.year for mark in marks if mark.dateline.year > 100), 0):
        return date_marks(marks, range(written, max(written - _YEARS_UNWRITTEN, 0), -1)), True
    yearless = date_marks(marks, _ANY_YEARS)
    weekdays = sum(mark.dateline.weekday is not None and bool(mark.dateline.day) for mark in marks)
    has_short_years = any(mark.dateline.year for mark in marks)
    # A year on the title page may be the printer's, so it needs the weekdays to bear it out.
    stated = [hints.stated] if hints.stated else []
    if weekdays >= 3 or has_short_years:
        for years in filter(None, (stated, hints.mentioned)):
            dating = date_marks(marks, years)
            if has_short_years or dating.cost <= yearless.cost + 1:
                return dating, True
    return (date_marks(marks, stated), True) if stated else (yearless, False)


def _out_of_order(readings: Sequence[Reading]) -> int:
    dates = [reading.when for reading in readings if reading.when]
    return sum(later.last < one.first - _CLOSE_NEIGHBOURS for one, later in pairwise(dates))


def _neighbours(readings: Sequence[Reading]) -> list[tuple[When | None, When | None]]:
    """List the dates in turn before and after each reading."""

    def latest(ordered: Sequence[Reading]) -> list[When | None]:
        dates: list[When | None] = [None]
        for reading in ordered[:-1]:
            dates.append(reading.when if reading.in_turn else dates[-1])
        return dates

    return list(zip(latest(readings), latest(readings[::-1])[::-1], strict=False))


def _explain(verdict: Verdict, dateline: Dateline, julian: bool, before: When | None, is_ordered: bool) -> None:
    """Give the reason for a date that is not simply the one written, and a doubt if nothing bears it out."""
    when = verdict.when
    assert when
    agrees = bool(when.day) and dateline.weekday == when.weekday(julian=julian)
    if not dateline.year:
        verdict.carried = "year" if dateline.month else "month and year"
        checked = ", and the weekday agrees" if agrees else ""
        verdict.reason = f"The {verdict.carried} came from the dates around it{checked}."
        is_after_silence = before and when.first - before.last > _LONG_SILENCE
        if not agrees and (is_after_silence or not is_ordered):
            verdict.doubt = "Its year is not written, and the dates around it do not settle it."
    elif dateline.year > 100 and when.year != dateline.year:
        verdict.reason = f"It is dated {dateline.year}, as the year then began on 25 March."
    elif dateline.is_double:
        verdict.reason = "It is dated in both calendars, and the Gregorian day is used."
    elif _NOT_WRITTEN_THEN.search(dateline.written):
        verdict.reason = "This is the day of its postmark or its receipt. It may have been written earlier."
    elif _BRACKETED.search(dateline.written):
        verdict.reason = "The editor supplied the date, or the part of it that is in brackets."
    # A question mark after the place says nothing of the date.
    of_the_date = dateline.written.replace(f"{dateline.place}?", "") if dateline.place else dateline.written
    if _UNCERTAIN.search(of_the_date):
        verdict.doubt = "The edition marks its date as uncertain."


def _check(verdict: Verdict, dateline: Dateline, julian: bool, around: _Around) -> None:
    """Doubt a date that its weekday or its neighbours contradict. Where they agree on one other, that is taken."""
    before, after, _ = around
    when = verdict.when
    assert when
    weekday = when.weekday(julian=julian)
    is_early = before and when.last < before.first
    is_late = after and when.first > after.last
    is_stray = (is_early or is_late) and not (before and after and before.first > after.last)
    if is_stray and (right := _misprinted(when, dateline, julian, around)):
        witnesses = "the dates around it" if dateline.weekday is None else "its weekday and the dates around it"
        verdict.reason = f"“{dateline.written}” was taken for a misprint: {witnesses} point to {_spelled(right)}."
        verdict.when = right
        verdict.doubt = verdict.reason
        verdict.in_turn = True
    elif when.day and dateline.weekday is not None and dateline.weekday != weekday:
        said = WEEKDAYS[dateline.weekday].title()
        verdict.doubt = f"It is dated on a {said}, but {_spelled(when)} was a {WEEKDAYS[weekday].title()}."
    elif is_stray and not verdict.in_turn:
        sides = [f"{side} {_spelled(other)}" for side, other in (("after", before), ("before", after)) if other]
        verdict.doubt = f"It is out of turn: it stands {' and '.join(sides)}."


def _misprinted(when: When, dateline: Dateline, julian: bool, around: _Around) -> When | None:
    """Find the one day between its neighbours that differs in one written part, if there is evidence of a misprint.

    That is a weekday which fits it, or a year that lies outside the book and differs from theirs in one figure.
    """
    before, after, years = around
    if not when.day or dateline.weekday == when.weekday(julian=julian):
        return None
    earliest = after.first - _LONG_SILENCE if after else 0
    first = before.first if before else earliest
    last = after.last if after else first + _LONG_SILENCE
    if last - first > (_CLOSE_NEIGHBOURS if when.year in years else 365):
        return None
    days = [When.numbered(day) for day in range(max(first, 1), last + 1)]
    if dateline.weekday is not None:
        unwritten = 0 if dateline.year else 1
        near = [day for day in days if _differences(day[unwritten:], when[unwritten:]) == 1]
        fitting = [day for day in near if day.weekday(julian=julian) == dateline.weekday]
    else:
        near = [day for day in days if day[1:] == when[1:] and after and when.year not in years]
        fitting = [day for day in near if _differences(f"{day.year:04}", f"{when.year:04}") == 1]
    return fitting[0] if len(fitting) == 1 else None


def _differences(one: Sequence[object], other: Sequence[object]) -> int:
    return sum(own != others for own, others in zip(one, other, strict=True))


def _place_between(verdict: Verdict, dateline: Dateline, julian: bool, before: When | None, after: When | None) -> None:
    """Date an item that gives only its weekday, or says that it is of the same day."""
    if not before or not before.day:
        return
    if _SAME_DAY.match(dateline.written):
        verdict.when = before
        verdict.carried = "month and year"
        verdict.in_turn = True
        verdict.reason = "It has the date of the one before."
    elif dateline.weekday is not None and after:
        day = before.first + (dateline.weekday - before.weekday(julian=julian)) % 7
        if day <= after.last < day + 7 + (day == before.first):
            verdict.when = When.numbered(day)
            verdict.carried = "month and year"
            verdict.in_turn = day > before.first
            verdict.reason = f"It is the only {WEEKDAYS[dateline.weekday].title()} between the dates around it."


def _write(verdict: Verdict, written: Dateline, has_years: bool) -> None:
    """Fill in the verdict's `date`, or its `day_and_month` in a book that has no years."""
    when = verdict.when
    if written.figures and (not when or (_has_full_year(written) and not verdict.reason)):
        # The whole archive's reading settles the order of day and month, and the reader may change it.
        verdict.date = written.figures
        verdict.in_turn = verdict.in_turn or not when
    elif when and has_years:
        verdict.date = when.iso
    elif when:
        verdict.day_and_month = when.iso[5:]
        verdict.reason = ""
        verdict.doubt = ""


def _spelled(when: When) -> str:
    parts = [when.day, when.month and MONTHS[when.month - 1].title(), when.year]
    return " ".join(str(part) for part in parts if part)
