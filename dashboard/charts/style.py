"""What the charts share."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

import plotly.graph_objects as go

from engine.runs.schema import Event
from engine.settings import Interval

BLUE = "#2f74b5"
PALE = "rgba(74, 147, 217, 0.48)"
ORANGE = "#d97a1e"
GREEN = "#009e73"
GREY = "#9aa3ad"
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
SERIES = (BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", "#8c8c8c")
# For marks that can be clicked: the others must not fade when one is.
STEADY = {"hoverinfo": "text", "unselected_marker_opacity": 1}
MOST_BARS = 1000
DAY_MILLISECONDS = 86_400_000
_DAY = "%-d %b %Y"
# Plotly would write "Sep 2", or a time of day after a zoom. The range is of the milliseconds between ticks.
_DAYS = [{"dtickrange": [None, 14 * DAY_MILLISECONDS], "value": _DAY}]
# With up to this many days or weeks, Plotly's own ticks would fall within a day, or on Sundays.
_SHORT_AXIS_STEPS = 40
LEGEND = {"orientation": "h", "y": -0.12, "font_size": 14}


def finish(figure: go.Figure, height: int) -> go.Figure:
    figure.update_layout(height=height, margin={"l": 8, "r": 8, "t": 24, "b": 8}, showlegend=False)
    figure.update_xaxes(title_font_size=13, tickfont_size=13)
    figure.update_xaxes(tickformatstops=_DAYS, selector={"type": "date"})
    figure.update_yaxes(title_font_size=13, tickfont_size=13)
    if figure.layout.xaxis.type == "date":
        _tick_whole_days(figure)
    return figure


def midway(first_day: float, last_day: float) -> str:
    """Give the place on a date axis between two days, which are numbered from 1."""
    return (datetime.min + timedelta((first_day + last_day) / 2 - 1)).isoformat()


def times_of(events: Sequence[Event], interval: Interval | None) -> list[str | int]:
    """Give each interval's place on the axis: its first day or, in an archive without dates, its number."""
    return [event.start if interval else event.interval for event in events]


def _tick_whole_days(figure: go.Figure) -> None:
    """Put a short axis's ticks on its days, or on its weeks' Mondays."""
    times = {time[:10] for trace in figure.data if trace.x is not None for time in trace.x}
    if not times or len(times) > _SHORT_AXIS_STEPS:
        return
    days = [date.fromisoformat(time).toordinal() for time in sorted(times)]
    first = days[0]
    last = days[-1]
    step = 7 if all((day - first) % 7 == 0 for day in days) else 1
    if (steps := (last - first) // step) <= _SHORT_AXIS_STEPS:
        figure.update_xaxes(tick0=min(times), dtick=(1 + steps // 8) * step * DAY_MILLISECONDS, tickformat=_DAY)
    if first == last and figure.layout.xaxis.range is None:  # Plotly would show two milliseconds
        around = max(first - 1, 1), min(last + 1, date.max.toordinal())
        figure.update_xaxes(range=[midway(day, day) for day in around])
