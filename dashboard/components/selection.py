"""What is open on the Events page: an interval, one of its stories, or a quiet episode."""

from dataclasses import dataclass

import pandas as pd

from dashboard.components.visit import number_in_url
from dashboard.markup import Target
from engine.runs.results import Results


@dataclass(frozen=True)
class Selection:
    intervals: list[int]  # those to colour on the timeline, the open one first
    story: int | None = None
    quiet: int | None = None


def select(*, interval: int | None = None, story: int | None = None, quiet: int | None = None) -> Target:
    chosen = {"interval": interval, "story": story, "quiet": quiet}
    return {name: None if value is None else int(value) for name, value in chosen.items()} | {"within": None}


def selection_in_url(results: Results, heights: pd.Series, *, stories_first: bool) -> Selection:
    """With nothing chosen, the highest of `heights` is open, on its leading story if `stories_first`."""
    events, quiet = results.table("events"), results.table("quiet_episodes")
    if (number := number_in_url("quiet", range(1, len(quiet) + 1))) is not None:
        episode = quiet.iloc[number - 1]
        first, last = (int(events.index[events["start"] == episode[end]][0]) for end in ("start", "end"))
        return Selection(list(range(first, last + 1)), quiet=number)
    if (number := number_in_url("story", range(len(results.table("stories"))))) is not None:
        return _story_selection(results, number)
    if (number := number_in_url("interval", range(len(events)))) is not None:
        return Selection([number])
    return spike_selection(results, int(heights.idxmax()), stories_first=stories_first)


def spike_selection(results: Results, interval: int, *, stories_first: bool) -> Selection:
    """What a click on a spike opens: its leading story if it has one, or the whole interval."""
    stories = results.table("stories")
    inside = stories["story"][stories["interval"] == interval]
    return _story_selection(results, int(inside.iloc[0])) if stories_first and len(inside) else Selection([interval])


def _story_selection(results: Results, number: int) -> Selection:
    stories = results.table("stories")
    story = stories.iloc[number]
    others = stories["interval"][stories["episode"] == story["episode"]]
    return Selection([int(story["interval"]), *others], story=number)
