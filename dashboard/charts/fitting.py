"""The decay curve and the ELBO."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray
from plotly.subplots import make_subplots

from dashboard.charts.style import BLUE, GREY, finish
from engine.settings import Interval

_STAGES = {"warm-up": ("Warm-up: the routine", GREY, 1), "capsule": ("Capsule: routine and events", BLUE, 3)}


def decay_figure(weights: NDArray[np.float64], interval: Interval | None) -> go.Figure:
    values = [0, *weights, 0, 0]
    lags = list(range(-1, len(values) - 1))
    figure = go.Figure(go.Scatter(x=lags, y=values, mode="lines+markers", line_shape="hvh", fill="tozeroy"))
    figure.update_traces(line_color=BLUE, hovertemplate="%{y:.0%}<extra></extra>")
    figure.update_xaxes(
        title=f"{(interval or 'interval').title()}s after the event", dtick=1 if len(lags) < 20 else None
    )
    figure.update_yaxes(title="The event's pull", tickformat=".0%", range=[0, 1.08])
    return finish(figure, 250)


def elbo_figure(progress: pd.DataFrame) -> go.Figure:
    """A panel for each stage, since the ELBO rises only within one."""
    stages = list(_STAGES) if progress.empty or (progress["stage"] == "warm-up").any() else ["capsule"]
    titles, colours, widths = zip(*(_STAGES[stage] for stage in stages), strict=True)
    figure = make_subplots(1, len(stages), subplot_titles=titles, column_widths=list(widths), horizontal_spacing=0.06)
    for column, (stage, colour) in enumerate(zip(stages, colours, strict=True), 1):
        steps = progress[progress["stage"] == stage]
        # The first figure is the starting guess, so far below the rest that it would flatten them.
        steps = steps.iloc[1:] if len(steps) > 2 else steps
        line = go.Scatter(x=steps["iteration"].tolist(), y=steps["objective"].tolist(), name=stage, line_color=colour)
        figure.add_trace(line, 1, column)
    figure.update_traces(mode="lines+markers", marker_size=4, hovertemplate="iteration %{x}: %{y:,.0f}<extra></extra>")
    figure.update_annotations(font_size=14)
    figure.update_xaxes(title="Iteration", rangemode="tozero")
    figure.update_yaxes(title="Fit quality (ELBO)", col=1)
    for column, stage in enumerate(stages, 1):
        if not (progress["stage"] == stage).any():
            _wait_for(figure, "the first iteration" if column == 1 else "the warm-up to end", column)
    return finish(figure, 300)


def _wait_for(figure: go.Figure, awaited: str, column: int) -> None:
    """An empty panel would have axes from −1 to 4."""
    cell = {"row": 1, "col": column}
    figure.update_xaxes(visible=False, **cell).update_yaxes(visible=False, **cell)
    middle = {"xref": "x domain", "yref": "y domain", "x": 0.5, "y": 0.5, "showarrow": False}
    figure.add_annotation(text=f"Waiting for {awaited}", font={"size": 14, "color": GREY}, **middle, **cell)


def likelihood_figure(progress: pd.DataFrame) -> go.Figure:
    steps = progress.iloc[min(10, len(progress) // 4) :]
    figure = go.Figure(go.Scatter(x=steps["iteration"].tolist(), y=steps["objective"].tolist(), line_color=BLUE))
    figure.update_xaxes(title="Iteration", rangemode="tozero")
    figure.update_yaxes(title="Fit quality (log likelihood)")
    return finish(figure, 260)
