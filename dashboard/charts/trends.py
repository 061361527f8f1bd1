"""Several groups of messages over time, with the leading episodes marked."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.labels import LETTER_WIDTH, WIDTH
from dashboard.charts.style import GREY, LEGEND, SERIES, finish
from dashboard.markup import chart_text
from dashboard.wording import title_of
from engine.runs.schema import Episode
from engine.workbench import Workbench

_MARKED_EPISODES = 12


def trends_figure(
    bench: Workbench, trends: pd.DataFrame, title: str, episodes: Sequence[Episode], height: int
) -> go.Figure:
    """Draw a line for each column. Its dashes differ too, for readers who cannot tell the colours apart."""
    figure, times = go.Figure(), trends.index.tolist() if bench.interval else trends.index.astype(int).tolist()
    for place, (name, values) in enumerate(trends.items()):
        line = {"color": SERIES[place % len(SERIES)], "width": 2.2, "dash": ("solid", "solid", "6px,3px")[place % 3]}
        mode = "lines+markers" if len(trends) < 40 else "lines"
        figure.add_scatter(x=times, y=values.tolist(), name=chart_text(str(name)), line=line, mode=mode)
    events, taken = bench.shown_events, dict[str, tuple[float, float]]()
    for episode in episodes:
        label, x = title_of(episode, 1)[:24], (episode.interval - events[0].interval) / len(events) * WIDTH
        left, right = x - 6, x + len(label) * LETTER_WIDTH + 6
        has_room = x >= 0 and right < WIDTH and all(right < a or left > b for a, b in taken.values())
        if has_room and label not in taken and len(taken) < _MARKED_EPISODES:
            taken[label] = left, right
            at = episode.peak if bench.interval else episode.interval
            figure.add_shape(
                type="line", x0=at, x1=at, yref="paper", y0=0, y1=1, line={"color": GREY, "width": 1, "dash": "dot"}
            )
            figure.add_annotation(
                x=at, y=1, yref="paper", text=chart_text(label), showarrow=False, xanchor="left", yanchor="bottom"
            )
    shares = any(map(pd.api.types.is_float_dtype, trends.dtypes))
    figure.update_yaxes(title=title, tickformat=".1~%" if shares else ",d", rangemode="tozero", fixedrange=True)
    return finish(figure, height).update_layout(showlegend=True, legend=LEGEND, hovermode="x unified", font_size=13)
