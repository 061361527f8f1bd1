"""What is open on the Events page: an interval, one of its stories, or a quiet episode."""

from dataclasses import dataclass

from dashboard.components.visit import number_in_url
from dashboard.markup import Target
from engine.runs.schema import Story
from engine.workbench import Workbench


@dataclass(frozen=True)
class Selection:
    intervals: list[int]  # those to colour on the timeline, the open one first
    story: int | None = None
    quiet: int | None = None


def select(*, interval: int | None = None, story: int | None = None, quiet: int | None = None) -> Target:
    return {"interval": interval, "story": story, "quiet": quiet, "within": None}


def selection_in_url(bench: Workbench, highest: int, *, stories_first: bool) -> Selection:
    """With nothing chosen, the `highest` interval is open, on its leading story if `stories_first`."""
    if (number := number_in_url("quiet", range(1, len(bench.quiet_episodes) + 1))) is not None:
        quiet, starts = bench.quiet_episodes[number], [event.start for event in bench.events]
        return Selection(list(range(starts.index(quiet.start), starts.index(quiet.end) + 1)), quiet=number)
    if (number := number_in_url("story", range(len(bench.stories)))) is not None:
        return _story_selection(bench, bench.stories[number])
    if (number := number_in_url("interval", range(len(bench.events)))) is not None:
        return Selection([number])
    return spike_selection(bench, highest, stories_first=stories_first)


def spike_selection(bench: Workbench, interval: int, *, stories_first: bool) -> Selection:
    """Choose what a click on a spike opens: its leading story if it has one, or the whole interval."""
    inside = bench.stories_in(interval)
    return _story_selection(bench, inside[0]) if stories_first and inside else Selection([interval])


def _story_selection(bench: Workbench, story: Story) -> Selection:
    others = [other.interval for other in bench.stories_of(story.episode)]
    return Selection([story.interval, *others], story=story.story)
