"""Storylines as labelled lanes under the timeline."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import plotly.graph_objects as go

from dashboard.charts.labels import LINE_HEIGHT, Anchor, Box, Room, across, label_box
from dashboard.charts.style import GREEN, ORANGE, STEADY
from dashboard.markup import chart_text
from dashboard.wording import title_of
from engine.workbench.events.storylines import Storyline

_ROWS = 3
_MOST_LANES = 12
_LONGEST_LABEL = 30
_GAP_PIXELS = 10


class _Spot(NamedTuple):
    row: int
    anchor: Anchor  # a label with its anchor on the left follows its lane


class Lane(NamedTuple):
    storyline: int
    trace: go.Scatter
    label: dict[str, object]  # an annotation


def draw_lanes(lanes: Sequence[Storyline], times: Sequence[object], first: int, open_lane: int | None) -> list[Lane]:
    """Draw those that have room, the most important first. `times` are the intervals' x, from interval `first` on."""
    spots = _spots(lanes, first, len(times))
    if open_lane not in spots:  # only then, so that a click on a lane moves none
        spots = _spots(sorted(lanes, key=lambda line: line.storyline != open_lane), first, len(times))
    drawn = []
    for line in lanes:
        if (spot := spots.get(line.storyline)) is None:
            continue
        places = _places(line, first, len(times))
        trace = go.Scatter(
            x=[times[place] for place in places],
            y=[spot.row] * len(places),
            yaxis="y3",
            customdata=[-line.storyline] * len(places),
            hovertext=f"Storyline: {chart_text(title_of(line, 4))}",
            mode="lines+markers",
            line={"color": ORANGE if line.storyline == open_lane else GREEN, "width": 3},
            marker={"size": [11 if story is line.peak else 6 for story in line.stories], "opacity": 1, "line_width": 0},
            **STEADY,
        )
        follows = spot.anchor == "left"
        at = {"x": times[places[-1 if follows else 0]], "y": spot.row, "yref": "y3", "xshift": 7 if follows else -7}
        label = at | {"text": chart_text(_label(line)), "xanchor": spot.anchor, "yanchor": "middle"}
        drawn.append(Lane(line.storyline, trace, label))
    return drawn


def _label(line: Storyline) -> str:
    return title_of(line, 2)[:_LONGEST_LABEL]


def _places(line: Storyline, first: int, count: int) -> list[int]:
    """The places of its dots among the intervals drawn. One that lies outside them is put at the edge."""
    return [min(max(story.interval - first, 0), count - 1) for story in line.stories]


def _spots(lanes: Sequence[Storyline], first: int, count: int) -> dict[int, _Spot]:
    room = Room()
    spots: dict[int, _Spot] = {}
    for line in lanes:
        places = _places(line, first, count)
        start = across(places[0], count)
        end = across(places[-1], count)
        label_xs: dict[Anchor, float] = {"left": end + _GAP_PIXELS, "right": start - _GAP_PIXELS}
        for row, (anchor, x) in product(range(_ROWS), label_xs.items()):
            label = label_box(_label(line), x, row * LINE_HEIGHT, anchor)
            lane = Box(max(start - _GAP_PIXELS, 0), end, label.bottom, label.top)
            if len(spots) < _MOST_LANES and room.claim(lane, label):
                spots[line.storyline] = _Spot(row, anchor)
                break
    return spots
