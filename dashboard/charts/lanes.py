"""Storylines as labelled lanes under the timeline."""

from collections.abc import Sequence
from itertools import product

import plotly.graph_objects as go

from dashboard.charts.labels import LETTER_WIDTH, WIDTH
from dashboard.charts.style import ORANGE, SERIES, STEADY
from dashboard.markup import chart_text
from dashboard.wording import title_of
from engine.workbench.events.storylines import Storyline

_LANE_ROWS, _MOST_LANES, _LONGEST_LANE_LABEL = 3, 12, 30


def lane_traces(
    lanes: Sequence[Storyline], times: Sequence[object], first: int, open_lane: int | None
) -> list[go.Scatter]:
    """Draw those that have room, the most important first, with a dot for each step. `first` is the first interval."""
    rows, traces = _lane_rows(lanes, first, len(times)), []
    if open_lane not in rows:  # only then, so that a click on a lane moves none
        rows = _lane_rows(sorted(lanes, key=lambda line: line.storyline != open_lane), first, len(times))
    for line in (line for line in lanes if line.storyline in rows):
        row, side = rows[line.storyline]
        places = [min(max(story.interval - first, 0), len(times) - 1) for story in line.stories]
        texts = [""] * len(places)
        texts[-1 if side == "right" else 0] = f" {chart_text(_lane_label(line))} "
        trace = go.Scatter(
            x=[times[place] for place in places],
            y=[row] * len(places),
            yaxis="y3",
            customdata=[-line.storyline] * len(places),
            hovertext=f"Storyline: {chart_text(title_of(line, 4))}",
            text=texts,
            textposition=f"middle {side}",
            textfont_size=14,
            name="storyline",
            mode="lines+markers+text",
            line={"color": ORANGE if line.storyline == open_lane else SERIES[2], "width": 3},
            marker={"size": [11 if story is line.peak else 6 for story in line.stories], "opacity": 1, "line_width": 0},
            **STEADY,
        )
        traces.append(trace)
    return traces


def _lane_label(line: Storyline) -> str:
    return title_of(line, 2)[:_LONGEST_LANE_LABEL]


def _lane_rows(lanes: Sequence[Storyline], first: int, count: int) -> dict[int, tuple[int, str]]:
    """The row of each lane that has room, and the side that its label is on."""
    taken: list[tuple[int, float, float]] = []
    rows: dict[int, tuple[int, str]] = {}
    for line in lanes:
        start, end = ((story.interval - first + 0.5) / count * WIDTH for story in (line.stories[0], line.stories[-1]))
        width = len(_lane_label(line)) * LETTER_WIDTH + 20
        spots = {"right": (start - 10, end + width), "left": (start - width, end + 10)}
        for row, (side, (left, right)) in product(range(_LANE_ROWS), spots.items()):
            clear = all(
                row != other or right < other_left or left > other_right for other, other_left, other_right in taken
            )
            if clear and (right < WIDTH if side == "right" else left > 0) and len(rows) < _MOST_LANES:
                taken.append((row, left, right))
                rows[line.storyline] = row, side
                break
    return rows
