"""Event strength and message volume over time."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.style import BLUE, GREY, ORANGE, PALE, SERIES, finish
from dashboard.markup import chart_text
from dashboard.wording import period_title, plural, title_of
from engine.runs.schema import Event
from engine.settings import Interval
from engine.workbench import Workbench
from engine.workbench.chronology import KnownEvent
from engine.workbench.timeline import Measure, height

_HEADROOM = 1.25
_LONGEST_LABEL = 60
# Hidden, below chance, above it, chosen. Numbers on a colour scale make Plotly log a warning for every bar.
_SHADES = np.array(["rgba(154, 163, 173, 0.25)", PALE, BLUE, ORANGE])
# Labels are placed for a plot of about this many pixels.
_WIDTH, _HEIGHT, _LETTER_WIDTH, _LINE_HEIGHT = 1200, 165, 6.3, 16
_STEADY = {"hoverinfo": "text", "unselected_marker_opacity": 1}
_LABEL = {"font_size": 12, "borderpad": 0, "arrowcolor": GREY, "arrowwidth": 1, "arrowhead": 0}
_BAND = {"yref": "paper", "y0": 0, "y1": 1, "fillcolor": ORANGE, "line_color": ORANGE, "opacity": 0.2, "layer": "below"}


def timeline_figure(
    events: Sequence[Event],
    measure: Measure,
    interval: Interval | None,
    *,
    labelled: Sequence[Event],
    chosen: Sequence[int],
    shaded: tuple[int, int] | None = None,
    chance: float | None = None,
    known: Sequence[KnownEvent] = (),
) -> go.Figure:
    """Draw any run of intervals. `labelled` are those to name, most important first.

    Every mark's customdata is its interval. A hidden one is grey, and does not set the scale.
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
        f"<b>{period_title(event.start, interval)}</b>, {plural(event.messages, 'message')}<br>"
        + chart_text(title_of(event, 5))
        for event in events
    ]
    marks = {"x": times, "customdata": [event.interval for event in events], "hovertext": notes, **_STEADY}
    # Bars and not a line: only marks can be clicked, and with hovermode "x" a near miss counts.
    traces = [
        go.Bar(y=values.tolist(), marker_color=_SHADES[shades].tolist(), name=measure, **marks),
        go.Bar(y=[event.messages for event in events], marker_color=GREY, name="messages", yaxis="y2", **marks),
    ]
    if known := [event for event in known if first <= event.interval <= events[-1].interval]:
        traces.append(_known_marks(known, [times[event.interval - first] for event in known], top))
    shapes = []
    if chance:
        dotted = {"dash": "dot", "width": 1, "color": GREY}
        shapes.append({"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": chance, "y1": chance, "line": dotted})
    if band := shaded or (chosen and (chosen[0], chosen[0])):
        shapes.append({"x0": times[band[0]], "x1": times[band[1]], **_BAND})
    labels = {event.interval - first: title_of(event, 3)[:_LONGEST_LABEL] for event in labelled}
    annotations = [
        {"x": times[at], "y": values[at], "text": chart_text(labels[at]), "ax": across, "ay": -up, **_LABEL}
        for at, (across, up) in _place_labels(labels, values / top).items()
    ]
    layout = {
        "xaxis": {"anchor": "y2", "type": "date" if interval else "linear"},
        "yaxis": {"title": measure.title(), "domain": [0.24, 1], "range": [0, top], "showgrid": False},
        "yaxis2": {"title": "Messages", "domain": [0, 0.19], "nticks": 3},
        "hovermode": "x",
        "dragmode": "zoom",
        "bargap": 0.1 if len(events) < 400 else 0,
        "shapes": shapes,
        "annotations": annotations,
    }
    return finish(go.Figure(traces, layout).update_yaxes(fixedrange=True), 265)


def _known_marks(known: Sequence[KnownEvent], times: Sequence[object], top: float) -> go.Scatter:
    return go.Scatter(
        x=times,
        y=[top * 0.98] * len(known),
        customdata=[event.interval for event in known],
        hovertext=[chart_text(event.label) for event in known],
        name="known events",
        mode="markers",
        marker={"symbol": "triangle-down", "size": 9, "color": SERIES[2]},
        **_STEADY,
    )


def volume_figure(volume: pd.DataFrame, interval: Interval | None, colour: str = GREY) -> go.Figure:
    bars = go.Bar(
        x=volume["start"].tolist(), y=volume["messages"].tolist(), marker_color=colour, customdata=volume.index
    )
    figure = go.Figure(
        bars.update(hovertemplate="%{y:,}<extra></extra>"),
        {"hovermode": "x", "bargap": 0.1 if len(volume) < 400 else 0},
    )
    figure.update_xaxes(type="date" if interval else "linear")
    figure.update_yaxes(title=f"Messages a {interval}" if interval else "Messages", fixedrange=True)
    return finish(figure, 180)


def share_figure(shares: pd.DataFrame) -> go.Figure:
    line = go.Scatter(
        x=shares["start"].tolist(), y=shares["share"].tolist(), fill="tozeroy", line_color=BLUE, mode="lines"
    )
    figure = go.Figure(line.update(hovertemplate="%{y:.1%}<extra></extra>"))
    figure.update_yaxes(title="Share of words", tickformat=".1~%", fixedrange=True)
    return finish(figure, 160)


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
    return finish(figure, 280).update_layout(showlegend=True, hovermode="x unified")


def _times(events: Sequence[Event], interval: Interval | None) -> list[str | int]:
    return [event.start if interval else event.interval for event in events]


def _place_labels(labels: Mapping[int, str], heights: np.ndarray) -> dict[int, tuple[float, float]]:
    """Each label's offset in pixels from its spike: the nearest spot clear of bars and of other labels."""
    xs, ys = (np.arange(len(heights)) + 0.5) / len(heights) * _WIDTH, heights * _HEIGHT
    taken: list[tuple[float, float, float]] = []
    offsets: dict[int, tuple[float, float]] = {}
    for at, label in labels.items():
        half = len(label) * _LETTER_WIDTH / 2 + 5
        spots = [(side * half, 12 + line * _LINE_HEIGHT) for line in range(6) for side in (0, 1, -1, 1.5, -1.5)]
        for across, up in sorted(spots, key=lambda spot: abs(spot[0]) / 2 + spot[1]):
            x, y = float(np.clip(xs[at] + across, half, _WIDTH - half)), ys[at] + up
            on_bar = ys[np.abs(xs - x) < half].max(initial=0) > y - _LINE_HEIGHT / 2
            on_label = any(abs(x - x2) < half + half2 and abs(y - y2) < _LINE_HEIGHT for x2, y2, half2 in taken)
            if not on_bar and not on_label and y < _HEIGHT - 8:
                taken.append((x, y, half))
                offsets[at] = (x - xs[at], up)
                break
    return offsets
