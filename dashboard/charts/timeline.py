"""Event strength and message volume over time."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.labels import LINE_HEIGHT, label_annotations
from dashboard.charts.lanes import lane_traces
from dashboard.charts.style import BLUE, GREY, LEGEND, ORANGE, PALE, SERIES, STEADY, finish
from dashboard.markup import chart_text
from dashboard.wording import period_title, plural, title_of
from engine.runs.schema import Event
from engine.settings import Interval
from engine.workbench import Workbench
from engine.workbench.chronology import KnownEvent
from engine.workbench.storylines import Storyline
from engine.workbench.timeline import Measure, height

_HEADROOM = 1.25
_LONGEST_LABEL = 40
# Hidden, below chance, above it, chosen. Numbers on a colour scale make Plotly log a warning for every bar.
_SHADES = np.array(["rgba(154, 163, 173, 0.25)", PALE, BLUE, ORANGE])
_VOLUME = "rgba(154, 163, 173, 0.7)"  # on a dark page, solid grey outshines the spikes
_PLOT_HEIGHT, _VOLUME_HEIGHT = 200, 18
_ROW_NAME = {"xref": "paper", "x": 0, "xanchor": "right", "xshift": -5, "showarrow": False, "font_size": 12}
_BAND = {"yref": "paper", "fillcolor": ORANGE, "line_color": ORANGE, "opacity": 0.35, "layer": "below"}


def timeline_figure(
    events: Sequence[Event],
    measure: Measure,
    interval: Interval | None,
    *,
    labelled: Sequence[Event],
    lanes: Sequence[Storyline],
    open_lane: int | None,
    chosen: Sequence[int],
    shaded: tuple[int, int] | None = None,
    chance: float | None = None,
    known: Sequence[KnownEvent] = (),
) -> go.Figure:
    """Draw any run of intervals. `labelled` are those to name, most important first.

    A mark's customdata is its interval or, in a lane, minus its storyline. A hidden one is grey, and sets no scale.
    """
    times, first = _times(events, interval), events[0].interval
    values = np.array([height(event, measure) for event in events])
    hidden = np.array([event.hidden for event in events])
    chosen = [at - first for at in chosen if 0 <= at - first < len(events)]
    if shaded:
        shaded = tuple(np.clip(np.subtract(shaded, first), 0, len(events) - 1))
    top = max(values[~hidden].max(initial=0), chance or 0, 1e-9) * _HEADROOM
    shades = np.where(hidden, 0, 1 + (values > (chance or 0)))
    shades[chosen] = 3
    notes = [
        f"<b>{period_title(event.start, interval)}</b>, {plural(event.messages, 'message')} written<br>"
        + chart_text(title_of(event, 5))
        for event in events
    ]
    marks = {"x": times, "customdata": [event.interval for event in events], "hovertext": notes, **STEADY}
    # Bars and not a line: only marks can be clicked, and with hovermode "x" a near miss counts.
    traces = [
        go.Bar(y=values.tolist(), marker_color=_SHADES[shades].tolist(), name=measure, **marks),
        go.Bar(y=[event.messages for event in events], marker_color=_VOLUME, name="messages", yaxis="y2", **marks),
    ]
    if known := [event for event in known if first <= event.interval <= events[-1].interval]:
        traces.append(_known_marks(known, [times[event.interval - first] for event in known], top))
    shapes = []
    if chance:
        dotted = {"dash": "dot", "width": 1, "color": GREY}
        shapes.append({"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": chance, "y1": chance, "line": dotted})
    rows = lane_traces(lanes, times, first, open_lane)
    lane_height = LINE_HEIGHT * len({trace.y[0] for trace in rows})
    floor = lane_height + _VOLUME_HEIGHT + 6
    if band := shaded or (chosen and (chosen[0], chosen[0])):  # it stops short of the labels, unless it is all there is
        reach = {"y0": lane_height / _PLOT_HEIGHT, "y1": 1 if shaded else floor / _PLOT_HEIGHT}
        shapes.append({"x0": times[band[0]], "x1": times[band[1]], **reach, **_BAND})
    labels = {event.interval - first: title_of(event, 2)[:_LONGEST_LABEL] for event in labelled}
    layout = {
        "xaxis": {
            "anchor": "free",
            "position": 0,
            "type": "date" if interval else "linear",
            "range": _reach(events, interval),
        },
        "yaxis": {"title": measure.title(), "domain": [floor / _PLOT_HEIGHT, 1], "range": [0, top], "nticks": 4},
        "yaxis2": {
            "domain": [lane_height / _PLOT_HEIGHT, (lane_height + _VOLUME_HEIGHT) / _PLOT_HEIGHT],
            "visible": False,
        },
        "yaxis3": {
            "domain": [0, max(lane_height, 1) / _PLOT_HEIGHT],
            "range": [lane_height / LINE_HEIGHT - 0.5, -0.6],
            "visible": False,
        },
        "hovermode": "x",
        "dragmode": "zoom",
        "bargap": 0.1 if len(events) < 400 else 0,
        "shapes": shapes,
        "annotations": label_annotations(labels, times, values, top, _PLOT_HEIGHT - floor),
    }
    figure = finish(
        go.Figure([*traces, *rows], layout).update_yaxes(fixedrange=True, showgrid=False), _PLOT_HEIGHT + 30
    )
    for name, axis in (("Messages", "y2 domain"), ("Storylines", "y3 domain"))[: 2 if rows else 1]:
        figure.add_annotation(text=name, yref=axis, y=0.5, **_ROW_NAME)
    return figure.update_layout(margin={"l": 64, "r": 8, "t": 4, "b": 26})


def _reach(events: Sequence[Event], interval: Interval | None) -> list[str] | list[float]:
    """Without it, the lanes' marks would widen the axis, and the labels' places would be off."""
    if not interval:
        return [events[0].interval - 0.5, events[-1].interval + 0.5]
    half = (events[0].last_day - events[0].first_day + 1) / 2
    days = (max(events[0].first_day - half, 1), min(events[-1].first_day + half, date.max.toordinal()))
    return [(datetime.min + timedelta(day - 1)).isoformat() for day in days]


def _known_marks(known: Sequence[KnownEvent], times: Sequence[object], top: float) -> go.Scatter:
    return go.Scatter(
        x=times,
        y=[top * 0.98] * len(known),
        customdata=[event.interval for event in known],
        hovertext=[chart_text(event.label) for event in known],
        name="known events",
        mode="markers",
        marker={"symbol": "triangle-down", "size": 9, "color": SERIES[2]},
        **STEADY,
    )


def sample_figure(timeline: pd.DataFrame) -> go.Figure:
    """Draw a timeline to look at and not to click, from `start`, `strength` and a `label` for its peaks."""
    heights = timeline["strength"].to_numpy() / timeline["strength"].max() / _HEADROOM
    labels = timeline.sort_values("strength", ascending=False).query("label != ''")["label"].to_dict()
    bars = go.Bar(x=timeline["start"].tolist(), y=heights.tolist(), marker_color=BLUE, hoverinfo="skip")
    figure = go.Figure(bars, {"annotations": label_annotations(labels, timeline["start"].tolist(), heights, 1, 140)})
    figure.update_yaxes(visible=False, range=[0, 1], fixedrange=True).update_xaxes(fixedrange=True)
    return finish(figure, 175).update_layout(margin={"t": 4}, modebar_remove=["zoom", "pan"])


def volume_figure(volume: pd.DataFrame, interval: Interval | None, colour: str = GREY) -> go.Figure:
    bars = go.Bar(
        x=volume["start"].tolist(), y=volume["messages"].tolist(), marker_color=colour, customdata=volume.index.tolist()
    )
    figure = go.Figure(
        bars.update(hovertemplate="%{y:,}<extra></extra>"),
        {"hovermode": "x", "bargap": 0.1 if len(volume) < 400 else 0},
    )
    figure.update_xaxes(type="date" if interval else "linear")
    figure.update_yaxes(title=f"Messages a {interval}" if interval else "Messages", fixedrange=True)
    return finish(figure, 150).update_layout(margin={"t": 6})


def share_figure(shares: pd.DataFrame) -> go.Figure:
    line = go.Scatter(
        x=shares["start"].tolist(), y=shares["share"].tolist(), fill="tozeroy", line_color=BLUE, mode="lines"
    )
    figure = go.Figure(line.update(hovertemplate="%{y:.1%}<extra></extra>"))
    figure.update_yaxes(title="Share of words", tickformat=".1~%", fixedrange=True)
    return finish(figure, 142).update_layout(margin={"t": 6})


def overlay_figure(runs: Mapping[str, Workbench]) -> go.Figure:
    """The strength of several runs, each named by its key. A long τ sums more, so each is scaled to its highest."""
    figure = go.Figure()
    for place, (name, bench) in enumerate(runs.items()):
        line = {"color": SERIES[place % len(SERIES)], "width": 1.5, "dash": ("solid", "dot", "dash")[place % 3]}
        highest = max(event.strength for event in bench.events) or 1
        heights = [event.strength / highest for event in bench.events]
        figure.add_scatter(x=_times(bench.events, bench.interval), y=heights, name=name, mode="lines", line=line)
    figure.update_traces(hovertemplate="%{y:.0%}")
    figure.update_yaxes(title="Strength, against the highest", tickformat=".0%", fixedrange=True)
    return finish(figure, 280).update_layout(showlegend=True, legend=LEGEND, hovermode="x unified")


def _times(events: Sequence[Event], interval: Interval | None) -> list[str | int]:
    return [event.start if interval else event.interval for event in events]
