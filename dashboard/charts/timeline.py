"""Small charts over time: spikes to look at, the volume of messages, a topic's share, and runs compared."""

from collections.abc import Mapping
from datetime import date

import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.spikes import HEADROOM, spike_labels
from dashboard.charts.style import BLUE, GREY, LEGEND, MOST_BARS, SERIES, finish, midway, times_of
from dashboard.wording import period_title, span
from engine.settings import Interval
from engine.workbench import Workbench
from engine.workbench.series import pooled_volume


def sample_figure(timeline: pd.DataFrame) -> go.Figure:
    """Draw a timeline to look at and not to click, from `start`, `strength` and a `label` for its peaks."""
    heights = timeline["strength"].to_numpy() / timeline["strength"].max() / HEADROOM
    labels = timeline.sort_values("strength", ascending=False).query("label != ''")["label"].to_dict()
    bars = go.Bar(x=timeline["start"].tolist(), y=heights.tolist(), marker_color=BLUE, hoverinfo="skip")
    figure = go.Figure(bars, {"annotations": spike_labels(labels, timeline["start"].tolist(), heights, 1, 140)})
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
        figure.add_scatter(x=times_of(bench.events, bench.interval), y=heights, name=name, mode="lines", line=line)
    figure.update_traces(hovertemplate="%{y:.0%}")
    figure.update_xaxes(type="date" if all(bench.interval for bench in runs.values()) else "linear")
    figure.update_yaxes(title="Strength, against the highest", tickformat=".0%", fixedrange=True)
    return finish(figure, 280).update_layout(showlegend=True, legend=LEGEND, hovermode="x unified")
