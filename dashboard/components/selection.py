"""What is open on the Events page: an interval, one of its stories, a quiet episode or a storyline."""

from collections.abc import Mapping
from dataclasses import dataclass

from dashboard.state.parameters import Target
from engine.runs.schema import Story
from engine.workbench import Workbench
from engine.workbench.events.storylines import Storyline, storyline_at


@dataclass(frozen=True)
class Selection:
    intervals: list[int]  # those to colour on the timeline, the open one first
    story: int | None = None
    quiet: int | None = None
    storyline: int | None = None


def select(
    *, interval: int | None = None, story: int | None = None, quiet: int | None = None, storyline: int | None = None
) -> Target:
    return {"interval": interval, "story": story, "quiet": quiet, "storyline": storyline, "within": None}


def selection_in_url(bench: Workbench, storylines: Mapping[int, Storyline]) -> Selection | None:
    if line := storyline_at(bench, number_in_url("storyline", range(10**9)) or 0):
        return Selection([story.interval for story in (line.peak, *line.stories)], storyline=line.storyline)
    if (number := number_in_url("quiet", range(1, len(bench.quiet_episodes) + 1))) is not None:
        quiet, starts = bench.quiet_episodes[number], [event.start for event in bench.events]
        return Selection(list(range(starts.index(quiet.start), starts.index(quiet.end) + 1)), quiet=number)
    if (number := number_in_url("story", range(len(bench.stories)))) is not None:
        return story_selection(bench, bench.stories[number])
    if (number := number_in_url("interval", range(len(bench.events)))) is not None:
        return Selection([number])
    return None


def spike_selection(bench: Workbench, interval: int, *, stories_first: bool) -> Selection:
    """Choose what a click on a spike opens: its leading story if it has one, or the whole interval."""
    inside = bench.stories_in(interval)
    return story_selection(bench, inside[0]) if stories_first and inside else Selection([interval])


def story_selection(bench: Workbench, story: Story) -> Selection:
    others = [other.interval for other in bench.stories_of(story.episode)]
    return Selection([story.interval, *others], story=story.story)
