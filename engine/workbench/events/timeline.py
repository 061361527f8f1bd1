"""The spikes of the timeline, the course of an episode, and the same thing in another fit."""

from collections.abc import Sequence
from typing import Literal

from engine.runs.notes import Note
from engine.runs.schema import Event, QuietEpisode, Story
from engine.workbench.bench import Workbench
from engine.workbench.events.preview import Previewed
from engine.workbench.events.storylines import Storyline, storyline_of
from engine.workbench.notebook.placing import about_quiet, about_story, place_of_note

Measure = Literal["strength", "eventness"]
# What a reader can have open. An episode is opened at one of its stories.
Opened = Event | Story | QuietEpisode | Storyline


def height(event: Event, measure: Measure) -> float:
    return event.strength if measure == "strength" else event.eventness


def ranked(events: Sequence[Event], measure: Measure) -> list[Event]:
    """List the intervals that are not hidden, highest first."""
    return sorted((event for event in events if not event.hidden), key=lambda event: -height(event, measure))


def peaks(events: Sequence[Event], measure: Measure) -> list[Event]:
    """List the intervals that are above their neighbours, highest first."""
    heights = [0, *(0 if event.hidden else height(event, measure) for event in events), 0]
    found = [event for at, event in enumerate(events, 1) if heights[at - 1] <= heights[at] > heights[at + 1]]
    return ranked(found, measure)


def leading_story(bench: Workbench, interval: int) -> Story | Event:
    """Give what a click on a spike opens: its strongest story or, if it has none, the whole interval."""
    return next(iter(bench.stories_in(interval)), bench.events[interval])


def course_of(bench: Workbench, episode: int) -> list[Story]:
    """List an episode's leading story in each of its intervals, in order of time."""
    leading: dict[int, Story] = {}
    for story in bench.stories_of(episode):
        leading.setdefault(story.interval, story)
    return list(leading.values())


def intervals_of(bench: Workbench, opened: Opened) -> list[int]:
    """List the intervals of a thing. That of the story that is open, or of a storyline's peak, is first."""
    match opened:
        case Story():
            return [story.interval for story in (opened, *bench.stories_of(opened.episode))]
        case Storyline():
            return [story.interval for story in (opened.peak, *opened.stories)]
        case QuietEpisode():
            starts = bench.results.corpus.starts
            return list(range(starts.index(opened.start), starts.index(opened.end) + 1))
    return [opened.interval]


def counterpart(bench: Workbench, opened: Opened, refit: Workbench) -> Opened:
    """Find a thing again in a refit with the same intervals, as its notes are found, or else open the same dates."""

    def number_in_refit(kind: str, about: dict[str, object]) -> int | None:
        place = place_of_note(refit.results, Note(kind, about, "hidden", True))
        return None if place is None else int(place.key)

    if isinstance(opened, Previewed):
        return leading_story(refit, opened.interval)
    if isinstance(opened, Event):
        return refit.events[opened.interval]
    if isinstance(opened, QuietEpisode):
        if number := number_in_refit("quiet", about_quiet(bench.results, opened.episode)):
            return refit.quiet_episodes[number]
    else:
        story = opened.peak if isinstance(opened, Storyline) else opened
        if (number := number_in_refit("story", about_story(bench.results, story.story))) is not None:
            same = refit.stories[number]
            return same if story is opened else storyline_of(refit, same.episode) or same
    return leading_story(refit, intervals_of(bench, opened)[0])
