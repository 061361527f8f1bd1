"""What is drawn over time stands at its own dates, and does not grow with the intervals."""

from datetime import date

import pandas as pd
import pytest

import engine
from dashboard.charts.senders import days_figure
from dashboard.charts.spikes import Spikes, bars_of, spikes_figure
from dashboard.charts.style import DAY_MILLISECONDS
from dashboard.charts.timeline import share_figure, volume_figure
from dashboard.charts.trends import trends_figure
from engine.runs.schema import Event
from engine.workbench import Narrowing, Query, Workbench, series
from engine.workbench.messages import rankings

FIRST_DAY = date(1800, 1, 1).toordinal()


def event(interval, strength, *, hidden=False):
    day = FIRST_DAY + interval
    dates = {"interval": interval, "start": date.fromordinal(day).isoformat(), "first_day": day, "last_day": day}
    words = {"terms": ["fire"], "weights": [1], "senders": [], "sender_shares": [], "rests_on": ""}
    return Event(**dates, **words, messages=1, strength=strength, eventness=0, stands_out=False, hidden=hidden)


@pytest.mark.parametrize("days", [3_652, 36_524])
def test_a_long_timeline_has_few_bars_and_a_click_finds_its_spike(days):
    events = [event(interval, 0.1) for interval in range(days)]
    events[2001], events[2002] = event(2001, 30), event(2002, 90, hidden=True)
    shown = Spikes(events, "strength", "day", labelled=[events[2001]], chosen=[2001])
    figure = spikes_figure(shown, bars_of(events, "strength"))
    spikes, volume = figure.data
    assert len(spikes.x) == len(volume.x) <= 400
    assert sum(volume.y) == days
    place = spikes.y.index(max(spikes.y))
    assert (spikes.y[place], spikes.customdata[place]) == (30, 2001)
    assert "25 Jun 1805" in spikes.hovertext[place]
    assert abs(pd.Timestamp(spikes.x[place]) - pd.Timestamp("1805-06-25")) < pd.Timedelta(spikes.width[place] / 2, "ms")
    assert (figure.layout.annotations[0].text, figure.layout.annotations[0].x) == ("fire", spikes.x[place])


@pytest.mark.parametrize(("interval", "step", "unit"), [("day", "D", "quarter"), ("week", "W-MON", "quarter")])
def test_a_long_chart_of_volume_is_pooled_and_a_bar_has_the_days_that_it_counts(interval, step, unit):
    starts = pd.date_range("1800-01-06", "1899-12-31", freq=step).strftime("%Y-%m-%d")
    figure = volume_figure(pd.DataFrame({"start": starts, "messages": 1}), interval)
    (bars,) = figure.data
    assert (len(bars.x), sum(bars.y), figure.layout.yaxis.title.text) == (400, len(starts), f"Messages a {unit}")
    days = [len(pd.date_range(*period.split())) for period in bars.customdata]
    assert days == [count * (7 if interval == "week" else 1) for count in bars.y]


@pytest.fixture(scope="module")
def diary():
    days = pd.date_range("1660-01-01", "1669-05-31", freq="2D")
    texts = [f"{'fire' if day.strftime('%Y-%m') == '1666-09' else 'office'} {'abcde'[day.day % 5] * 3}" for day in days]
    messages = pd.DataFrame({"date": [day.date().isoformat() for day in days], "text": texts})
    run = engine.fit(messages, engine.Settings(interval="week", hierarchy=False, max_iter=1))
    yield Workbench(run._results)


def test_a_trend_peaks_within_the_month_of_its_messages_and_a_point_counts_what_a_click_opens(diary):
    found = rankings.found_by(diary, query := Query("fire"))
    trends = series.trends(diary, {"fire": found}, shares=False)
    (line,) = trends_figure(diary, trends, "Messages", [], 400).data
    peak = line.y.index(max(line.y))
    assert (line.x[peak][:10], line.hovertext[peak]) == ("1666-09-15", "<b>Sep 1666</b><br>fire: 15")
    period = Narrowing(first=trends.periods.starts[peak], last=trends.periods.ends[peak])
    assert len(rankings.found_by(period.view(diary), query)) == len(found) == 15


def test_a_topics_share_is_drawn_in_the_middle_of_what_it_pools():
    shares = pd.DataFrame({"start": ["1666-08-06"], "last_start": ["1666-09-17"], "share": [0.5]})
    (line,) = share_figure(shares, "week").data
    assert (line.x[0][:10], line.hovertext[0]) == ("1666-08-27", "6 Aug to 23 Sep 1666")


@pytest.mark.parametrize("days", [2, 5, 12])
def test_a_short_axis_has_no_ticks_within_a_day(days):
    dates = pd.date_range("1666-09-02", periods=days).strftime("%Y-%m-%d")
    table = pd.DataFrame({"start": dates, "date": dates, "sender": "Pepys", "messages": 1, "share": 0.1})
    for figure in (volume_figure(table, "day"), days_figure(table, dated=True)):
        assert figure.layout.xaxis.dtick in (DAY_MILLISECONDS, 2 * DAY_MILLISECONDS)


@pytest.mark.parametrize("weeks", [1, 3, 30])
def test_a_few_weeks_have_their_ticks_on_the_mondays_that_name_them(weeks):
    starts = pd.date_range("1956-10-22", periods=weeks, freq="W-MON").strftime("%Y-%m-%d")
    axis = volume_figure(pd.DataFrame({"start": starts, "messages": 1}), "week").layout.xaxis
    assert (axis.tick0, axis.dtick % (7 * DAY_MILLISECONDS)) == ("1956-10-22", 0)
