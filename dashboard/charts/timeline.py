"""Event strength and message volume over time."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.bars import MOST_BARS, Bar, intervals_in_a_bar
from dashboard.charts.labels import LINE_HEIGHT, label_annotations
from dashboard.charts.lanes import lane_traces
from dashboard.charts.style import BLUE, DAY_MILLISECONDS, GREY, LEGEND, ORANGE, PALE, SERIES, STEADY, finish, midway
from dashboard.markup import chart_text
from dashboard.wording import period_title, plural, span, title_of
from engine.runs.schema import Event
from engine.settings import Interval
from engine.workbench import Workbench
from engine.workbench.events.known_events import KnownEvent
from engine.workbench.events.storylines import Storyline
from engine.workbench.events.timeline import Measure, height
from engine.workbench.series import pooled_volume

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
    bars: Sequence[Bar],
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
    """Draw any run of intervals, pooled into `bars`. `labelled` are those to name, most important first.

    A mark's customdata is its interval or, in a lane, minus its storyline. A hidden one is grey, and sets no scale.
    """
    times, first = _times(events, interval), events[0].interval
    size, middles = intervals_in_a_bar(len(events)), [_middle(bar, interval) for bar in bars]
    values = np.array([height(bar.peak, measure) for bar in bars])
    hidden = np.array([bar.peak.hidden for bar in bars])
    chosen = [at - first for at in chosen if 0 <= at - first < len(events)]
    if shaded:
        shaded = tuple(np.clip(np.subtract(shaded, first), 0, len(events) - 1))
    top = max(values[~hidden].max(initial=0), chance or 0, 1e-9) * _HEADROOM
    shades = np.where(hidden, 0, 1 + (values > (chance or 0)))
    shades[[place // size for place in chosen]] = 3
    notes = [_describe(bar, measure, interval) for bar in bars]
    marks = {"x": middles, "customdata": [bar.peak.interval for bar in bars], "hovertext": notes, **STEADY}
    if size > 1:  # the last bar may be short, and Plotly would make all as narrow as its distance from the one before
        unit = DAY_MILLISECONDS if interval else 1
        marks["width"] = [(bar.last.last_day - bar.first.first_day + 1) * unit for bar in bars]
    # Bars and not a line: only marks can be clicked, and with hovermode "x" a near miss counts.
    traces = [
        go.Bar(y=values.tolist(), marker_color=_SHADES[shades].tolist(), name=measure, **marks),
        go.Bar(y=[bar.messages for bar in bars], marker_color=_VOLUME, name="messages", yaxis="y2", **marks),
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
    places = {bar.peak.interval: place for place, bar in enumerate(bars)}
    labels = {places[e.interval]: title_of(e, 2)[:_LONGEST_LABEL] for e in labelled if e.interval in places}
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
        "bargap": 0.1 if len(bars) < 400 else 0,
        "shapes": shapes,
        "annotations": label_annotations(labels, middles, values, top, _PLOT_HEIGHT - floor),
    }
    figure = finish(
        go.Figure([*traces, *rows], layout).update_yaxes(fixedrange=True, showgrid=False), _PLOT_HEIGHT + 30
    )
    for name, axis in (("Messages", "y2 domain"), ("Storylines", "y3 domain"))[: 2 if rows else 1]:
        figure.add_annotation(text=name, yref=axis, y=0.5, **_ROW_NAME)
    return figure.update_layout(margin={"l": 64, "r": 8, "t": 4, "b": 26})


def _middle(bar: Bar, interval: Interval | None) -> str | float:
    """An interval is drawn at its first day, and a bar midway between those of its first and last."""
    if not interval:
        return (bar.first.interval + bar.last.interval) / 2
    return bar.first.start if bar.first is bar.last else midway(bar.first.first_day, bar.last.first_day)


def _describe(bar: Bar, measure: Measure, interval: Interval | None) -> str:
    peak = bar.peak
    figure = f"{peak.strength:,.0f}" if measure == "strength" else f"{peak.eventness:.2f}"
    lines = [
        f"<b>{period_title(peak.start, interval)}</b>, {plural(peak.messages, 'message')} written, {measure} {figure}",
        chart_text(title_of(peak, 5)),
    ]
    if bar.first is not bar.last:
        lines.append(f"The highest from {span(bar.first.start, bar.last.start, interval)}")
    return "<br>".join(filter(None, lines))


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
    """Draw `messages` by `start`, in longer periods if there are many. A bar's customdata is its first and last day."""
    periods, messages = pooled_volume(volume, interval, MOST_BARS)
    bars = go.Bar(
        x=periods.starts,
        y=messages.tolist(),
        marker_color=colour,
        customdata=[f"{start} {end}" for start, end in zip(periods.starts, periods.ends, strict=True)],
        hovertext=[period_title(start, periods.unit) for start in periods.starts],
        hovertemplate="%{hovertext}: %{y:,}<extra></extra>",
    )
    figure = go.Figure(bars, {"hovermode": "x", "bargap": 0.1 if len(messages) < 400 else 0})
    figure.update_xaxes(type="date" if interval else "linear")
    figure.update_yaxes(title=f"Messages a {periods.unit}" if interval else "Messages", fixedrange=True)
    return finish(figure, 150).update_layout(margin={"t": 6})


def share_figure(shares: pd.DataFrame, interval: Interval | None) -> go.Figure:
    """Draw each `share` in the middle of the intervals that it pools, from `start` to `last_start`."""
    pairs = list(zip(shares["start"], shares["last_start"], strict=True))
    days = [[date.fromisoformat(start).toordinal() if interval else int(start) for start in pair] for pair in pairs]
    line = go.Scatter(
        x=[midway(first, last) if interval else (first + last) / 2 for first, last in days],
        y=shares["share"].tolist(),
        hovertext=[span(first, last, interval) for first, last in pairs],
        hovertemplate="%{hovertext}: %{y:.1%}<extra></extra>",
        fill="tozeroy",
        line_color=BLUE,
        mode="lines",
    )
    figure = go.Figure(line).update_xaxes(type="date" if interval else "linear")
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
    figure.update_xaxes(type="date" if all(bench.interval for bench in runs.values()) else "linear")
    figure.update_yaxes(title="Strength, against the highest", tickformat=".0%", fixedrange=True)
    return finish(figure, 280).update_layout(showlegend=True, legend=LEGEND, hovermode="x unified")


def _times(events: Sequence[Event], interval: Interval | None) -> list[str | int]:
    return [event.start if interval else event.interval for event in events]
