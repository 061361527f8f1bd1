"""The decay curve, the ELBO, and the timeline of a fit that is going on.

Streamlit takes a Plotly chart off the page to change it, which blinks. So the live charts are Vega-Lite, with
specifications that never change: it then replaces only their data.
"""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from dashboard.charts.style import BLUE, GREY, finish
from dashboard.wording import period
from engine.jobs import Sketch
from engine.progress import Progress
from engine.settings import Interval

_HEIGHT = 300
_MOST_BARS = 400
_BAND_OPACITY = 0.15


def decay_figure(weights: NDArray[np.float64], interval: Interval | None) -> go.Figure:
    values = [0, *weights, 0, 0]
    lags = list(range(-1, len(values) - 1))
    figure = go.Figure(go.Scatter(x=lags, y=values, mode="lines+markers", line_shape="hvh", fill="tozeroy"))
    figure.update_traces(line_color=BLUE, hovertemplate="%{y:.0%}<extra></extra>")
    unit = (interval or "interval").title()
    figure.update_xaxes(title=f"{unit}s after the event", dtick=1 if len(lags) < 20 else None)
    figure.update_yaxes(title="The event's pull", tickformat=".0%", range=[0, 1.08])
    return finish(figure, 250)


def climb_table(steps: list[Progress]) -> pd.DataFrame:
    """Give the line of a fit's latest stage, by iteration. The warm-up's iterations end at 0, with no line.

    The warm-up's ELBO is of fewer words, and so higher. On one axis with the rest, the fit would seem to fall.
    """
    table = pd.DataFrame(steps, columns=Progress._fields)
    table = table[["stage", "iteration", "objective"]].astype({"stage": str, "iteration": int, "objective": float})
    if not steps:
        return table
    is_latest = table["stage"] == steps[-1].stage
    table.loc[~is_latest, "iteration"] -= (~is_latest).sum()
    # The first figure is the starting guess, so far below the rest that it would flatten them.
    is_guess = (table["iteration"] == 1) & (is_latest.sum() > 2)
    table["objective"] = table["objective"].where(is_latest & ~is_guess)
    return table


def climb_chart(measure: str) -> dict[str, Any]:
    """Draw a `climb_table`."""
    axis = {"format": "d", "tickMinStep": 1, "labelExpr": "datum.value < 0 ? '' : datum.label"}
    x = {"field": "iteration", "type": "quantitative", "title": "Iteration", "axis": axis, "scale": {"nice": False}}
    y = {"field": "objective", "type": "quantitative", "title": measure, "scale": {"zero": False}}
    ends = [{"op": "min", "field": "iteration", "as": "iteration"}, {"op": "max", "field": "iteration", "as": "last"}]
    warm_up = [{"filter": "datum.stage == 'warm-up'"}, {"aggregate": ends, "groupby": ["stage"]}]
    band = {"type": "rect", "color": GREY, "opacity": _BAND_OPACITY}
    label = {"type": "text", "text": "Warm-up", "color": GREY, "align": "left", "dx": 4, "y": 10, "fontSize": 13}
    line = {"type": "line", "color": BLUE, "point": {"size": 14, "color": BLUE}}
    layers = [
        {"transform": warm_up, "mark": band, "encoding": {"x": x, "x2": {"field": "last"}}},
        {"transform": warm_up, "mark": label, "encoding": {"x": x}},
        {"mark": line, "encoding": {"x": x, "y": y}},
    ]
    return {"height": _HEIGHT, "layer": layers}


def elbo_figure(steps: list[Progress]) -> go.Figure:
    """Draw the climb of a fit that has ended, as a chart that can be saved."""
    table = climb_table(steps)
    figure = go.Figure(go.Scatter(x=table["iteration"].tolist(), y=table["objective"].tolist(), line_color=BLUE))
    figure.update_traces(mode="lines+markers", marker_size=4, hovertemplate="iteration %{x}: %{y:,.0f}<extra></extra>")
    figure.update_xaxes(title="Iteration", range=[0, len(table[table["iteration"] > 0]) + 1])
    figure.update_yaxes(title="Fit quality (ELBO)")
    return finish(figure, 220)


def sketch_table(sketch: Sketch | None, interval: Interval | None) -> pd.DataFrame:
    """Give a bar for each interval or, on a long timeline, for the strongest of every few."""
    starts = sketch["starts"] if sketch else []
    strengths = pd.Series(sketch["strengths"] if sketch else [], dtype=float)
    firsts = range(0, len(starts), len(starts) // _MOST_BARS + 1)
    periods = pd.Series([period(starts[first], interval) for first in firsts], dtype=str)
    return pd.DataFrame({"period": periods, "strength": strengths.groupby(strengths.index // firsts.step).max()})


def sketch_chart() -> dict[str, Any]:
    """Draw a `sketch_table`."""
    axis = {"labelAngle": 0, "labelOverlap": "greedy", "labelSeparation": 40, "ticks": False}
    x = {"field": "period", "type": "ordinal", "sort": None, "title": None, "axis": axis}
    y = {"field": "strength", "type": "quantitative", "title": "Strength so far"}
    return {"height": _HEIGHT, "mark": {"type": "bar", "color": BLUE}, "encoding": {"x": x, "y": y}}
