"""All of a book's dates are chosen together."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.archive.editions.chronology import YearHints, settle_dates
from engine.archive.editions.datelines import read_dateline
from engine.archive.editions.dating import Mark, When


def settled(*lines, stated=0, mentioned=()):
    datelines = map(read_dateline, lines)
    marks = [Mark(one, "item" if one.day or one.weekday is not None else "title") for one in datelines]
    return settle_dates(marks, YearHints(stated, list(mentioned)))


def dates(*lines, **hints):
    return [verdict.date for verdict in settled(*lines, **hints)]


def doubted(*lines):
    return [place for place, verdict in enumerate(settled(*lines)) if verdict.doubt]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.dates(datetime.date(1760, 1, 1), datetime.date(2020, 1, 1)), st.lists(st.integers(0, 120), max_size=25))
def test_one_written_year_dates_a_whole_diary(start, steps):
    days = [start + datetime.timedelta(sum(steps[:count])) for count in range(len(steps) + 1)]
    anchor = len(days) // 2
    lines = [f"{day:%A, %B} {day.day}" + f", {day.year}" * (place == anchor) for place, day in enumerate(days)]
    assert dates(*lines) == [day.isoformat() for day in days]
    assert doubted(*lines) == []


@pytest.mark.parametrize("when", [When(1582, 10, 4), When(1666, 9, 2), When(1700, 3, 1), When(1917, 10, 25)])
def test_julian_weekdays_agree_with_the_day_count(when):
    shifted_year, shifted_month = (when.year - 1, when.month + 12) if when.month < 3 else when[:2]
    julian_day = int(365.25 * (shifted_year + 4716)) + int(30.6001 * (shifted_month + 1)) + when.day - 1524
    assert when.weekday(julian=True) == julian_day % 7


def test_weekdays_that_all_miss_alike_show_the_julian_calendar():
    lines = ["Sunday, 2 September 1666", "Monday, 3 September", "Friday, 7 September", "Monday, 1 October"]
    assert dates(*lines) == ["1666-09-02", "1666-09-03", "1666-09-07", "1666-10-01"]
    assert doubted(*lines) == []


def test_the_old_year_runs_on_to_lady_day():
    found = settled("20 December 1659", "3 January 1659", "9 February 1659", "30 March 1660")
    assert [verdict.date for verdict in found] == ["1659-12-20", "1660-01-03", "1660-02-09", "1660-03-30"]
    assert "25 March" in found[1].reason


@pytest.mark.parametrize("misprint", ["Tuesday, April 15, 1882", "April 15, 1882", "Tuesday, June 15"])
def test_a_misprint_is_put_right_if_its_neighbours_agree_and_it_moves_nothing_else(misprint):
    lines = ["April 5, 1862", "April 10", "April 12", misprint, "April 18", "April 23", "May 2"]
    found = settled(*lines)
    assert [verdict.date for verdict in found[2:5]] == ["1862-04-12", "1862-04-15", "1862-04-18"]
    assert doubted(*lines) == [3]
    assert "misprint" in found[3].reason


def test_an_enclosure_keeps_its_date_and_is_doubted():
    lines = ["April 5, 1862", "April 10", "July 3, 1840", "April 18", "May 2"]
    assert dates(*lines)[2:4] == ["1840-07-03", "1862-04-18"]
    assert "out of turn" in settled(*lines)[2].doubt


def test_one_wrong_weekday_is_a_doubt_and_no_change():
    found = settled("Sunday, 2 October 1870", "Tuesday, 3 October", "Tuesday, 4 October")
    assert found[1].date == "1870-10-03"
    assert found[1].doubt == "It is dated on a Tuesday, but 3 October 1870 was a Monday."


def test_a_writer_who_loses_count_of_the_days_is_not_moved_to_another_year():
    lines = ["Friday, 14 September 1798", "Thursday, 28 September", "Friday, 29 September", "Saturday, 30 September"]
    found = dates("May 2, 1798", "July 9", *lines, "Sunday, 1 October", "May 14, 1800")
    assert [date[:4] for date in found] == ["1798"] * 7 + ["1800"]


def test_a_silence_falls_where_the_next_year_is_written():
    assert dates("1847", "April 7", "April 23", "May 1", "1849", "January 6")[1:4] == [
        "1847-04-07",
        "1847-04-23",
        "1847-05-01",
    ]


def test_a_weekday_alone_is_placed_only_where_one_day_fits():
    assert dates("May 4, 1850", "Monday", "May 8")[1] == "1850-05-06"
    assert dates("May 4, 1850", "Monday", "May 30")[1] == ""


def test_a_year_on_the_title_page_needs_the_weekdays():
    lines = ["Sunday, June 26", "Thursday, June 30", "Saturday, July 23"]
    assert dates(*lines, mentioned=[1890, 1870])[0] == "1870-06-26"
    unsure = settled(*lines, mentioned=[1890]) + settled("June 26", "June 30", mentioned=[1870])
    assert [(verdict.date, verdict.day_and_month) for verdict in unsure[::3]] == [("", "06-26")] * 2


def test_only_the_date_can_be_uncertain():
    assert doubted("CAMP BEFORE ULVAY, 4th May 1850", "[ULVAY?], May 5, 1850", "Ulvay, about May 1850") == [2]


def test_what_is_not_written_is_marked():
    found = settled("May 4, 1850", "May 6", "7th", "May 9 [1850]", "May 12?, 1850", "[Post-mark, May 14, 1850]")
    assert [verdict.carried for verdict in found[:4]] == ["", "year", "month and year", ""]
    assert [bool(verdict.reason) for verdict in found] == [False, True, True, True, False, True]
    assert [bool(verdict.doubt) for verdict in found] == [False] * 4 + [True, False]


def test_an_item_is_of_its_titles_year():
    assert dates("1870", "June 26", "1871", "December 20", "January 3, 1872")[3] == "1871-12-20"


def test_a_short_year_in_figures_has_the_books_century():
    marks = [Mark(read_dateline(line), "item") for line in ("1. September 1914", "6. X. 14", "3. II. 15")]
    assert [verdict.date for verdict in settle_dates(marks, YearHints(0, []))][1:] == ["1914-10-06", "1915-02-03"]


def test_a_year_after_a_long_silence_and_a_day_that_never_was_are_doubts():
    found = settled("February 4, 1850", "November 20", "November 31")
    assert "do not settle" in found[1].doubt
    assert (found[2].date, "no day of the calendar" in found[2].doubt) == ("", True)
