"""Several groups of messages over time, with the leading episodes marked."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.labels import Room, across, label_box
from dashboard.charts.style import GREY, LEGEND, SERIES, STEADY, finish, midway
from dashboard.markup import chart_text
from dashboard.wording import period_names, title_of
from engine.runs.schema import Episode
from engine.workbench import Workbench
from engine.workbench.series import Trends

_MARKED_EPISODES = 12
_MARK = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": GREY, "width": 1, "dash": "dot"}}
_LABEL = {"y": 1, "yref": "paper", "showarrow": False, "xanchor": "left", "yanchor": "bottom"}


def trends_figure(bench: Workbench, trends: Trends, title: str, episodes: Sequence[Episode], height: int) -> go.Figure:
    """Draw a line for each column, with a point in the middle of each period.

    Dashes differ too, for readers who cannot tell the colours apart.
    """
    periods = trends.periods
    figure = go.Figure()
    days = zip(periods.first_days.tolist(), periods.last_days.tolist(), strict=True)
    times = [midway(first, last) if periods.unit else (first + last) / 2 for first, last in days]
    notes = _notes(trends)
    for place, (name, values) in enumerate(trends.values.items()):
        figure.add_scatter(
            x=times,
            y=values.tolist(),
            name=chart_text(str(name)),
            line={"color": SERIES[place % len(SERIES)], "width": 2.2, "dash": ("solid", "solid", "6px,3px")[place % 3]},
            mode="lines+markers",  # only markers can be clicked
            marker_size=6 if len(times) < 40 else 4,
            hovertext=notes,
            **STEADY,
        )
    _mark_episodes(figure, bench, episodes)
    figure.update_xaxes(type="date" if periods.unit else "linear")
    figure.update_yaxes(title=title, tickformat=".1~%" if trends.shares else ",d", rangemode="tozero", fixedrange=True)
    return finish(figure, height).update_layout(showlegend=True, legend=LEGEND, hovermode="closest", font_size=13)


def _mark_episodes(figure: go.Figure, bench: Workbench, episodes: Sequence[Episode]) -> None:
    events = bench.shown_events
    room = Room()
    labels: set[str] = set()
    for episode in episodes:
        label = title_of(episode, 1)[:24]
        box = label_box(label, across(episode.interval - events[0].interval, len(events)), 0, "left")
        if label not in labels and len(labels) < _MARKED_EPISODES and room.claim(box):
            labels.add(label)
            x = episode.peak if bench.interval else episode.interval
            figure.add_shape(x0=x, x1=x, **_MARK)
            figure.add_annotation(x=x, text=chart_text(label), **_LABEL)


def _notes(trends: Trends) -> list[str]:
    """Name each period, with every line's value in it."""
    form = ".1%" if trends.shares else ","
    notes = []
    for when, values in zip(period_names(trends.periods), trends.values.to_dict("records"), strict=True):
        lines = (f"{chart_text(name)}: {value:{form}}" for name, value in values.items())
        notes.append("<br>".join([f"<b>{when}</b>", *lines]))
    return notes
