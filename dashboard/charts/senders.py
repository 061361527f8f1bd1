"""Senders by day, and on a map."""

import json
from functools import cache

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.style import BLUE, GREY, ORANGE, finish
from dashboard.markup import asset, chart_text

_LEAST_DEGREES = 2
_MAP_PIXELS = 1100, 360  # about what the plot has on a laptop
_LETTER_PIXELS, _LINE_PIXELS = 6, 18
_MOST_LABELS = 30


def days_figure(days: pd.DataFrame, *, dated: bool) -> go.Figure:
    """`days` has `sender`, `date`, `messages` and `share`, with the leading sender first."""
    senders = [chart_text(sender) for sender in days["sender"]]
    dots = go.Scatter(
        x=days["date"].tolist(),
        y=senders,
        mode="markers",
        marker={"size": 5 + 22 * np.sqrt(days["share"] / max(days["share"].max(), 1e-12)), "color": BLUE},
        marker_opacity=1,
        customdata=days[["messages", "share"]],
        hovertemplate="%{y}, %{x}<br>Messages: %{customdata[0]}<br>%{customdata[1]:.0%} of the event<extra></extra>",
    )
    figure = go.Figure(dots).update_yaxes(type="category", autorange="reversed", dtick=1, fixedrange=True)
    figure.update_xaxes(side="top", type="date" if dated else "linear", showgrid=True)
    return finish(figure, 60 + 28 * len(set(senders)))


def map_figure(places: pd.DataFrame, chosen: str) -> go.Figure:
    """The coasts ship with the program, since Plotly's own maps fetch theirs. A dot's customdata is its sender."""
    longitudes, latitudes = _coasts()
    coast = go.Scatter(x=longitudes, y=latitudes, mode="lines", line={"color": GREY, "width": 0.8}, hoverinfo="skip")
    narrowing = float(np.cos(np.radians(places["latitude"].mean())).clip(0.3))
    named = _senders_with_room(places, chosen, narrowing)
    dots = go.Scatter(
        x=places["longitude"].tolist(),
        y=places["latitude"].tolist(),
        mode="markers+text",
        text=[chart_text(sender) if sender in named else "" for sender in places["sender"]],
        textposition="top center",
        customdata=places["sender"].tolist(),
        hovertext=[f"{chart_text(place.sender)}: {place.messages:,}" for place in places.itertuples()],
        hoverinfo="text",
        marker={
            "size": 6 + 18 * np.sqrt(places["messages"] / places["messages"].max()),
            "color": np.where(places["sender"] == chosen, ORANGE, BLUE).tolist(),
        },
        unselected={"marker_opacity": 0.7},
    )
    figure = go.Figure([coast, dots])
    figure.update_xaxes(title="Longitude", range=_reach(places["longitude"]), showgrid=False, zeroline=False)
    figure.update_yaxes(title="Latitude", range=_reach(places["latitude"]), showgrid=False, zeroline=False)
    return finish(figure.update_yaxes(scaleanchor="x", scaleratio=1 / narrowing), 440)


def _senders_with_room(places: pd.DataFrame, chosen: str, narrowing: float) -> set[str]:
    """Plotly lets labels overlap, so the chosen sender and then the busiest take what room there is."""
    width, height = np.ptp(_reach(places["longitude"])) * narrowing, np.ptp(_reach(places["latitude"]))
    scale = min(_MAP_PIXELS[0] / width, _MAP_PIXELS[1] / height)
    queue = places.assign(chosen=places["sender"] == chosen).sort_values(["chosen", "messages"], ascending=False)
    labels: dict[str, tuple[float, float]] = {}
    for sender, longitude, latitude in queue[["sender", "longitude", "latitude"]].itertuples(index=False):
        x, y = longitude * narrowing * scale, latitude * scale
        if all(
            abs(y - other_y) > _LINE_PIXELS or abs(x - other_x) > (len(sender) + len(other)) * _LETTER_PIXELS / 2
            for other, (other_x, other_y) in labels.items()
        ):
            labels[sender] = x, y
        if len(labels) == _MOST_LABELS:
            break
    return set(labels)


def _reach(degrees: pd.Series) -> tuple[float, float]:
    margin = max(_LEAST_DEGREES / 2, (degrees.max() - degrees.min()) / 10)
    return degrees.min() - margin, degrees.max() + margin


@cache
def _coasts() -> np.ndarray:
    lines = json.loads(asset("coasts.json"))["lines"]
    return np.array([point for line in lines for point in [*line, (np.nan, np.nan)]], np.float32).T
