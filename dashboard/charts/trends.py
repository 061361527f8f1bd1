"""Several groups of messages over time, with the leading episodes marked."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard.charts.labels import LETTER_WIDTH, WIDTH
from dashboard.charts.style import GREY, LEGEND, SERIES, STEADY, finish, midway
from dashboard.markup import chart_text
from dashboard.wording import period_names, title_of
from engine.runs.schema import Episode
from engine.workbench import Workbench
from engine.workbench.series import Trends

_MARKED_EPISODES = 12


def trends_figure(bench: Workbench, trends: Trends, title: str, episodes: Sequence[Episode], height: int) -> go.Figure:
    """Draw a line for each column, with a point in the middle of each period.

    Dashes differ too, for readers who cannot tell the colours apart.
    """
    periods, figure = trends.periods, go.Figure()
    days = zip(periods.first_days.tolist(), periods.last_days.tolist(), strict=True)
    times = [midway(first, last) if periods.unit else (first + last) / 2 for first, last in days]
    notes = _notes(trends)
    for place, (name, values) in enumerate(trends.values.items()):
        figure.add_scatter(
            x=times,
            y=values.tolist(),
            name=chart_text(str(name)),
            line={"color": SERIES[place % len(SERIES)], "width": 2.2, "dash": ("solid", "solid", "6px,3px")[place % 3]},
            mode="lines+markers",  # only markers can be clicked
            marker_size=6 if len(times) < 40 else 4,
            hovertext=notes,
            **STEADY,
        )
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
    figure.update_xaxes(type="date" if periods.unit else "linear")
    figure.update_yaxes(title=title, tickformat=".1~%" if trends.shares else ",d", rangemode="tozero", fixedrange=True)
    return finish(figure, height).update_layout(showlegend=True, legend=LEGEND, hovermode="closest", font_size=13)


def _notes(trends: Trends) -> list[str]:
    """Name each period, with every line's value in it."""
    notes, form = [], ".1%" if trends.shares else ","
    for when, values in zip(period_names(trends.periods), trends.values.to_dict("records"), strict=True):
        lines = (f"{chart_text(name)}: {value:{form}}" for name, value in values.items())
        notes.append("<br>".join([f"<b>{when}</b>", *lines]))
    return notes
