"""The grid of who wrote when."""

import plotly.graph_objects as go

from dashboard.charts.style import BLUE, ORANGE, finish
from dashboard.markup import chart_text
from engine.workbench import Workbench
from engine.workbench.archive.coverage import Coverage

_ROW_PIXELS = 19
_LONGEST_NAME = 40
_FEWEST = "rgba(100, 165, 228, 0.3)"  # one message must not look like none, on a dark page either


def coverage_figure(bench: Workbench, coverage: Coverage) -> go.Figure:
    """Draw a cell for each value and stretch of time. Gaps are outlined, and a dotted line marks a change."""
    grid = coverage.grid
    names = list(grid.index)

    def time(interval: int) -> str | int:
        return bench.events[min(interval, len(bench.events) - 1)].start if bench.interval else interval

    cells = go.Heatmap(
        x=[*map(time, grid.columns), time(len(bench.events))],
        z=[[count**0.5 or None for count in counts] for counts in grid.to_numpy().tolist()],
        customdata=grid.to_numpy().tolist(),
        colorscale=[_FEWEST, BLUE],
        showscale=False,
        hovertemplate="%{x}: %{customdata:,}<extra></extra>",
        hoverongaps=False,
        xgap=1,
        ygap=2,
    )
    figure = go.Figure(cells)
    for gap in coverage.gaps:
        top = names.index(gap.value) if gap.value else 0
        bottom = top if gap.value else len(names) - 1
        figure.add_shape(
            x0=time(gap.first_interval),
            x1=time(gap.last_interval + 1),
            y0=top - 0.45,
            y1=bottom + 0.45,
            line={"color": ORANGE, "width": 1.5},
            fillcolor="rgba(0, 0, 0, 0)",
        )
    for change in coverage.changes:
        figure.add_vline(time(change.interval), line={"color": ORANGE, "width": 1.5, "dash": "dot"})
    labels = [f"{chart_text(name[:_LONGEST_NAME])} ({total:,})" for name, total in grid.sum(axis=1).items()]
    figure.update_yaxes(tickvals=list(range(len(names))), ticktext=labels, autorange="reversed", showgrid=False)
    figure.update_xaxes(side="top", type="date" if bench.interval else "linear")
    figure.update_yaxes(fixedrange=True, zeroline=False, tickfont_size=13)
    return finish(figure, 80 + _ROW_PIXELS * len(names)).update_layout(margin={"t": 36})
