"""Senders by day, and on a map."""

import json
from functools import cache

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.labels import WIDTH, Room, label_box
from dashboard.charts.style import BLUE, GREY, ORANGE, finish
from dashboard.markup import asset, chart_text

_LEAST_DEGREES = 2
_MAP_PIXELS = 360  # about the plot's height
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
    """The chosen sender and then the busiest are labelled. `narrowing` is a degree's width over its height."""
    longitudes = _reach(places["longitude"])
    latitudes = _reach(places["latitude"])
    degree_pixels = min(WIDTH / narrowing / np.ptp(longitudes), _MAP_PIXELS / np.ptp(latitudes))
    queue = places.assign(chosen=places["sender"] == chosen).sort_values(["chosen", "messages"], ascending=False)
    room = Room()
    named: set[str] = set()
    for place in queue.itertuples():
        x = WIDTH / 2 + (place.longitude - np.mean(longitudes)) * narrowing * degree_pixels
        if len(named) < _MOST_LABELS and room.claim(
            label_box(place.sender, x, place.latitude * degree_pixels, "center")
        ):
            named.add(place.sender)
    return named


def _reach(degrees: pd.Series) -> tuple[float, float]:
    margin = max(_LEAST_DEGREES / 2, (degrees.max() - degrees.min()) / 10)
    return degrees.min() - margin, degrees.max() + margin


@cache
def _coasts() -> np.ndarray:
    lines = json.loads(asset("coasts.json"))["lines"]
    return np.array([point for line in lines for point in [*line, (np.nan, np.nan)]], np.float32).T
