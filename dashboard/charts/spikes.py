"""The Events page's timeline: named spikes, with the volume of messages and the storylines under them."""

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import product
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from dashboard.charts.labels import LINE_HEIGHT, Anchor, Box, Room, across, label_box
from dashboard.charts.lanes import draw_lanes
from dashboard.charts.style import (
    BLUE,
    DAY_MILLISECONDS,
    GREEN,
    GREY,
    MOST_BARS,
    ORANGE,
    PALE,
    STEADY,
    finish,
    midway,
    times_of,
)
from dashboard.markup import chart_text
from dashboard.wording import date_in_words, period_title, plural, span, title_of
from engine.runs.schema import Described, Event
from engine.settings import Interval
from engine.workbench.chronology.days import RememberedDay
from engine.workbench.events.known_events import KnownEvent
from engine.workbench.events.storylines import Storyline
from engine.workbench.events.timeline import Measure, height

HEADROOM = 1.25
# More intervals than `MOST_BARS` share this many bars, each wide enough to click.
_POOLED_BARS = 400
_LONGEST_LABEL = 40
_HIDDEN = "rgba(154, 163, 173, 0.25)"
_VOLUME = "rgba(154, 163, 173, 0.7)"  # on a dark page, solid grey outshines the spikes
_PLOT_PIXELS = 215
_DAYS_PIXELS = 15
_VOLUME_PIXELS = 18
_ANCHORS: tuple[Anchor, ...] = ("center", "left", "right")
_LABEL = {"showarrow": False, "font_size": 14, "borderpad": 0, "yanchor": "bottom"}
_LEADER = {"text": "", "ax": 0, "arrowcolor": GREY, "arrowwidth": 1, "arrowhead": 0}
_ROW_NAME = {"xref": "paper", "x": 0, "y": 0.5, "xanchor": "right", "xshift": -5, "showarrow": False, "font_size": 12}
_BAND = {"yref": "paper", "fillcolor": ORANGE, "line_color": ORANGE, "opacity": 0.35, "layer": "below"}


class Bar(NamedTuple):
    """Some consecutive intervals. The bar is as high as its `peak`, and a click on it opens that."""

    first: Event
    last: Event
    peak: Event
    messages: int


class Spikes(NamedTuple):
    """What a timeline shows. `events` are any run of intervals."""

    events: Sequence[Event]
    measure: Measure
    interval: Interval | None
    is_preview: bool = False
    labelled: Sequence[Event] = ()  # most important first
    leading: Mapping[int, Described] = {}  # by interval, what a click opens if that is not the whole of it
    line: float = 0
    lanes: Sequence[Storyline] = ()
    open_lane: int | None = None
    chosen: Sequence[int] = ()  # the intervals to colour
    band: tuple[int, int] | None = None  # the first and last of the intervals to mark under the spikes
    known: Sequence[KnownEvent] = ()
    days: Sequence[RememberedDay] = ()
    target_of: Callable[[int], object] = str  # where a click on a mark leads, and so one on its label

    def label(self, event: Event, terms: int) -> str:
        return title_of(self.leading.get(event.interval, event), terms)


def intervals_in_a_bar(intervals: int) -> int:
    return 1 if intervals <= MOST_BARS else -(-intervals // _POOLED_BARS)


def bars_of(events: Sequence[Event], measure: Measure) -> list[Bar]:
    size = intervals_in_a_bar(len(events))
    bars = []
    for start in range(0, len(events), size):
        pooled = events[start : start + size]
        peak = max(pooled, key=lambda event: (not event.hidden, height(event, measure), event.messages))
        bars.append(Bar(pooled[0], pooled[-1], peak, sum(event.messages for event in pooled)))
    return bars


def spikes_figure(spikes: Spikes, bars: Sequence[Bar]) -> go.Figure:
    """A mark's customdata is its interval, minus its storyline, or its day in ISO form. A hidden bar sets no scale."""
    events = spikes.events
    interval = spikes.interval
    times = times_of(events, interval)
    first = events[0].interval
    middles = [_middle(bar, interval) for bar in bars]
    heights = np.array([height(bar.peak, spikes.measure) for bar in bars])
    top = HEADROOM * max(heights[[not bar.peak.hidden for bar in bars]].max(initial=1e-9), spikes.line)

    lanes = draw_lanes(spikes.lanes, times, first, spikes.open_lane)
    rows = len({lane.trace.y[0] for lane in lanes})
    # These are shares of the plot's height.
    lanes_top = rows * LINE_HEIGHT / _PLOT_PIXELS
    days_top = lanes_top + bool(spikes.days) * _DAYS_PIXELS / _PLOT_PIXELS
    volume_top = days_top + _VOLUME_PIXELS / _PLOT_PIXELS
    floor = volume_top + 0.03

    places = {bar.peak.interval: place for place, bar in enumerate(bars)}
    labels = {places[event.interval]: spikes.label(event, 2) for event in spikes.labelled if event.interval in places}

    def leading_to(mark: int) -> dict[str, object]:
        """assets/links.js follows an annotation's name."""
        return {"name": json.dumps(spikes.target_of(mark)), "captureevents": True}

    links = {place: leading_to(bars[place].peak.interval) for place in labels}
    annotations = spike_labels(labels, middles, heights, top, (1 - floor) * _PLOT_PIXELS, links)
    annotations += [_LABEL | lane.label | leading_to(-lane.storyline) for lane in lanes]
    layout = {
        "xaxis": {"anchor": "free", "position": 0, "range": _reach(events, interval)},
        "yaxis": {
            "title": "Preview" if spikes.is_preview else spikes.measure.title(),
            "domain": [floor, 1],
            "range": [0, top],
            "nticks": 4,
        },
        "yaxis2": {"domain": [days_top, volume_top], "visible": False},
        "yaxis4": {"domain": [lanes_top, max(days_top, lanes_top + 0.001)], "visible": False},
        "yaxis3": {"domain": [0, max(lanes_top, 0.001)], "range": [rows - 0.5, -0.6], "visible": False},
        "hovermode": "x",
        "dragmode": "zoom",
        "bargap": 0.1 if len(bars) < _POOLED_BARS else 0,
        "annotations": annotations,
    }
    figure = go.Figure([*_bar_traces(spikes, bars, middles, heights), *(lane.trace for lane in lanes)], layout)
    figure.add_annotation(text="Messages", yref="y2 domain", **_ROW_NAME)
    if spikes.days:
        figure.add_trace(_day_marks(spikes.days))
        figure.add_annotation(text="Days", yref="y4 domain", **_ROW_NAME)
    if lanes:
        figure.add_annotation(text="Storylines", yref="y3 domain", **_ROW_NAME)
    if spikes.line:
        dotted = {"dash": "dot", "width": 1, "color": GREY}
        figure.add_shape(type="line", xref="paper", x0=0, x1=1, y0=spikes.line, y1=spikes.line, line=dotted)
    if spikes.band:
        start, end = np.clip(np.subtract(spikes.band, first), 0, len(events) - 1)
        figure.add_shape(x0=times[start], x1=times[end], y0=lanes_top, y1=floor, **_BAND)
    if known := [event for event in spikes.known if first <= event.interval <= events[-1].interval]:
        figure.add_scatter(
            x=[times[event.interval - first] for event in known],
            y=[top * 0.98] * len(known),
            customdata=[event.interval for event in known],
            hovertext=[chart_text(event.label) for event in known],
            mode="markers",
            marker={"symbol": "triangle-down", "size": 9, "color": GREEN},
            **STEADY,
        )
    figure.update_xaxes(type="date" if interval else "linear").update_yaxes(fixedrange=True, showgrid=False)
    return finish(figure, _PLOT_PIXELS + 30).update_layout(margin={"l": 64, "r": 8, "t": 4, "b": 26})


def spike_labels(
    labels: Mapping[int, str],
    times: Sequence[object],
    heights: np.ndarray,
    top: float,
    pixels: float,
    links: Mapping[int, dict[str, object]] | None = None,
) -> list[dict[str, object]]:
    """Name the spikes at these places, so that no label crosses a bar, a leader line or another label.

    The plot is `pixels` high, and shows heights up to `top`. `links` has more for each label.
    """
    xs = [across(place, len(heights)) for place in range(len(heights))]
    ys = heights / top * pixels
    room = Room([Box(x - 2, x + 2, 0, y) for x, y in zip(xs, ys, strict=True)])
    annotations: list[dict[str, object]] = []
    for place, label in labels.items():
        text = label[:_LONGEST_LABEL]
        x = xs[place]
        y = ys[place]
        rivals = [xs[other] for other in labels if other != place and ys[other] > y - 2 * LINE_HEIGHT]
        for lift, anchor in product(range(1, int(pixels - y - LINE_HEIGHT) + 2, 6), _anchors(text, x, rivals)):
            leader = Box(x, x, y, y + lift)
            if room.claim(label_box(text, x, y + lift, anchor), leader):
                spike = {"x": times[place], "y": heights[place]}
                placed = {"text": chart_text(text), "xanchor": anchor, "yshift": lift}
                annotations.append(spike | _LABEL | placed | (links[place] if links else {}))
                if lift > LINE_HEIGHT / 2:
                    annotations.append({**spike, **_LEADER, "ay": -lift - 2})
                break
    return annotations


def _anchors(text: str, x: float, rivals: Sequence[float]) -> list[Anchor]:
    """A label keeps off the spikes that are nearly as high, if it can, since they need the room for their own."""

    def covered(anchor: Anchor) -> int:
        box = label_box(text, x, 0, anchor)
        return sum(box.left < rival < box.right for rival in rivals)

    return sorted(_ANCHORS, key=covered)


def _bar_traces(spikes: Spikes, bars: Sequence[Bar], middles: Sequence[object], heights: np.ndarray) -> list[go.Bar]:
    """Bars and not a line: only marks can be clicked, and with hovermode "x" a near miss counts."""

    def colour(bar: Bar) -> str:
        if any(bar.first.interval <= interval <= bar.last.interval for interval in spikes.chosen):
            return ORANGE
        if bar.peak.hidden:
            return _HIDDEN
        stands_out = height(bar.peak, spikes.measure) > spikes.line and not spikes.is_preview
        return BLUE if stands_out else PALE

    marks = {
        "x": middles,
        "customdata": [bar.peak.interval for bar in bars],
        "hovertext": [_describe(spikes, bar) for bar in bars],
        **STEADY,
    }
    if len(bars) < len(spikes.events):  # the last bar may be short, and Plotly would make all as narrow
        unit = DAY_MILLISECONDS if spikes.interval else 1
        marks["width"] = [(bar.last.last_day - bar.first.first_day + 1) * unit for bar in bars]
    return [
        go.Bar(y=heights.tolist(), marker_color=list(map(colour, bars)), **marks),
        go.Bar(y=[bar.messages for bar in bars], marker_color=_VOLUME, yaxis="y2", **marks),
    ]


def _day_marks(days: Sequence[RememberedDay]) -> go.Scatter:
    dates = [date.fromordinal(one.day).isoformat() for one in days]
    return go.Scatter(
        x=dates,
        y=[0] * len(days),
        yaxis="y4",
        customdata=dates,
        hovertext=[f"{len(one.positions):,} messages speak of {date_in_words(one.day, 'day')}" for one in days],
        mode="markers",
        marker={"symbol": "diamond", "size": 7, "color": BLUE},
        **STEADY,
    )


def _middle(bar: Bar, interval: Interval | None) -> str | float:
    """An interval is drawn at its first day, and a bar midway between those of its first and last."""
    if not interval:
        return (bar.first.interval + bar.last.interval) / 2
    return bar.first.start if bar.first is bar.last else midway(bar.first.first_day, bar.last.first_day)


def _describe(spikes: Spikes, bar: Bar) -> str:
    peak = bar.peak
    when = period_title(peak.start, spikes.interval)
    value = f"{peak.strength:,.0f}" if spikes.measure == "strength" else f"{peak.eventness:.2f}"
    lines = [
        f"<b>{when}</b>, {plural(peak.messages, 'message')} written, {spikes.measure} {value}",
        chart_text(spikes.label(peak, 5)),
    ]
    if bar.first is not bar.last:
        lines.append(f"The highest from {span(bar.first.start, bar.last.start, spikes.interval)}")
    return "<br>".join(filter(None, lines))


def _reach(events: Sequence[Event], interval: Interval | None) -> list[str] | list[float]:
    """Without it, the lanes' marks would widen the axis, and the labels' places would be off."""
    if not interval:
        return [events[0].interval - 0.5, events[-1].interval + 0.5]
    half = (events[0].last_day - events[0].first_day + 1) / 2
    start = max(events[0].first_day - half, 1)
    end = min(events[-1].first_day + half, date.max.toordinal())
    return [midway(start, start), midway(end, end)]
