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
# It draws a `sketch_table`.
SKETCH_CHART = {
    "height": _HEIGHT,
    "mark": {"type": "bar", "color": BLUE},
    "encoding": {
        "x": {
            "field": "period",
            "sort": None,
            "title": None,
            "axis": {"labelAngle": 0, "labelOverlap": "greedy", "labelSeparation": 40, "ticks": False},
        },
        "y": {"field": "strength", "type": "quantitative", "title": "Strength so far"},
    },
}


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
    """Give the steps of a fit's latest stage.

    The warm-up's ELBO is of fewer words, and so higher. On one line with the rest, the fit would seem to fall.
    """
    latest = [step for step in steps if step.stage == steps[-1].stage]
    # The first figure is the starting guess, so far below the rest that it would flatten them.
    drawn = latest[1:] if len(latest) > 2 else latest
    return pd.DataFrame(drawn)[["stage", "iteration", "objective"]]


def climb_chart(measure: str) -> dict[str, Any]:
    """Draw a `climb_table`. The warm-up is grey."""
    x = {"field": "iteration", "type": "quantitative", "title": "Iteration", "axis": {"format": "d", "tickMinStep": 1}}
    y = {"field": "objective", "type": "quantitative", "title": measure, "scale": {"zero": False}}
    colour = {"condition": {"test": "datum.stage == 'warm-up'", "value": GREY}, "value": BLUE}
    line = {"type": "line", "point": {"size": 14}}
    return {"height": _HEIGHT, "mark": line, "encoding": {"x": x, "y": y, "color": colour}}


def elbo_figure(steps: list[Progress]) -> go.Figure:
    """Draw the climb of a fit that has ended, as a chart that can be saved."""
    table = climb_table(steps)
    figure = go.Figure(go.Scatter(x=table["iteration"].tolist(), y=table["objective"].tolist(), line_color=BLUE))
    figure.update_traces(mode="lines+markers", marker_size=4, hovertemplate="iteration %{x}: %{y:,.0f}<extra></extra>")
    figure.update_xaxes(title="Iteration", rangemode="tozero")
    figure.update_yaxes(title="Fit quality (ELBO)")
    return finish(figure, 220)


def sketch_table(sketch: Sketch, interval: Interval | None) -> pd.DataFrame:
    """Give a bar for each interval or, on a long timeline, for the strongest of every few."""
    starts = sketch["starts"]
    strengths = pd.Series(sketch["strengths"])
    firsts = range(0, len(starts), len(starts) // _MOST_BARS + 1)
    periods = [period(starts[first], interval) for first in firsts]
    return pd.DataFrame({"period": periods, "strength": strengths.groupby(strengths.index // firsts.step).max()})
