"""Which bars a timeline draws. Their number does not grow with the intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.runs.schema import Event
from engine.workbench.events.timeline import Measure, height

# Up to the first number each interval has a bar. Beyond it they share the second, each wide enough to click.
MOST_BARS, _POOLED_BARS = 1000, 400


class Bar(NamedTuple):
    """Some consecutive intervals. The bar is as high as its `peak`, and a click on it opens that."""

    first: Event
    last: Event
    peak: Event
    messages: int


def intervals_in_a_bar(intervals: int) -> int:
    return 1 if intervals <= MOST_BARS else -(-intervals // _POOLED_BARS)


def bars_of(events: Sequence[Event], measure: Measure) -> list[Bar]:
    size, bars = intervals_in_a_bar(len(events)), []
    heights = np.array([height(event, measure) for event in events])
    messages = np.array([event.messages for event in events])
    hidden = np.array([event.hidden for event in events])
    for start in range(0, len(events), size):
        own = slice(start, start + size)
        peak = np.lexsort((-messages[own], -heights[own], hidden[own]))[0]
        pooled = events[own]
        bars.append(Bar(pooled[0], pooled[-1], pooled[peak], int(messages[own].sum())))
    return bars
