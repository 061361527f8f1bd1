"""The spikes of the timeline, and the course of an episode."""

from collections.abc import Sequence
from typing import Literal

from engine.runs.schema import Event, Story
from engine.workbench.bench import Workbench

Measure = Literal["strength", "eventness"]


def height(event: Event, measure: Measure) -> float:
    return event.strength if measure == "strength" else event.eventness


def ranked(events: Sequence[Event], measure: Measure) -> list[Event]:
    """List the intervals that are not hidden, highest first."""
    return sorted((event for event in events if not event.hidden), key=lambda event: -height(event, measure))


def peaks(events: Sequence[Event], measure: Measure, *, standing: bool) -> list[Event]:
    """List the intervals that are above their neighbours, highest first: all, or the named and `standing` ones."""
    heights = [0, *(0 if event.hidden else height(event, measure) for event in events), 0]
    found = [event for at, event in enumerate(events, 1) if heights[at - 1] <= heights[at] > heights[at + 1]]
    return ranked([event for event in found if not standing or event.stands_out or event.name], measure)


def course_of(bench: Workbench, episode: int) -> list[Story]:
    """List an episode's leading story in each of its intervals, in order of time."""
    leading: dict[int, Story] = {}
    for story in bench.stories_of(episode):
        leading.setdefault(story.interval, story)
    return list(leading.values())
