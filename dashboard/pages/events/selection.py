"""What is open on the Events page, and the links that open something else."""

from dashboard.state.parameters import Target
from dashboard.state.views import EventsView, Listing
from engine.runs.schema import Episode, QuietEpisode, Story
from engine.workbench import Workbench
from engine.workbench.events.preview import Previewed
from engine.workbench.events.storylines import Storyline, storyline_at
from engine.workbench.events.timeline import Opened, leading_story

_FIELDS = ("spike", "storyline", "quiet", "story", "interval")


def select(**field: int) -> Target:
    """Open one thing in place of any other. The list beside it turns to the page that has it."""
    return EventsView.change(**dict.fromkeys(_FIELDS) | field, lines=None) | Listing.change(within=None)


def opening(thing: Opened | Episode) -> Target:
    match thing:
        case Previewed():
            return select(spike=thing.interval)
        case Storyline():
            return select(storyline=thing.storyline)
        case QuietEpisode():
            return select(quiet=thing.episode)
        case Story() | Episode():
            return select(story=thing.story)
    return select(interval=thing.interval)


def names_something(state: EventsView) -> bool:
    return any(getattr(state, field) is not None for field in _FIELDS)


def in_address(bench: Workbench, state: EventsView, preview: list[Previewed]) -> Opened | None:
    """A `spike` is the preview's if there is one, and otherwise what a click on that bar opens."""
    intervals = range(len(bench.events))
    if state.spike is not None and state.spike in intervals:
        previewed = (event for event in preview if event.interval == state.spike)
        return next(previewed, leading_story(bench, state.spike))
    if state.storyline is not None:
        return storyline_at(bench, state.storyline)
    if state.quiet is not None:
        return bench.quiet_episodes.get(state.quiet)
    if state.story is not None:
        return bench.stories.get(state.story)
    if state.interval is not None and state.interval in intervals:
        return bench.events[state.interval]
    return None
