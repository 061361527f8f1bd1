"""The lists beside the open episode: the ranked one, the storylines, the quiet episodes and the known events."""

from collections.abc import Iterable, Iterator, Sequence

import streamlit as st
from markupsafe import Markup

from dashboard.components import controls, widgets, work
from dashboard.components.address import follow
from dashboard.components.links import quiet_line
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.pages.events import known_events
from dashboard.pages.events.lines import episode_line, page_of, rests_on_badge, show_lines
from dashboard.pages.events.selection import opening
from dashboard.state.views import EventsView, NotebookView
from dashboard.wording import dates_of, period_title, plural, title_of
from engine.jobs import TRUST_FITS
from engine.runs.schema import Described, Episode, Event, QuietEpisode, Story
from engine.workbench import ORDINARY, Workbench
from engine.workbench.chronology.rows import headlines_of
from engine.workbench.events import timeline
from engine.workbench.events.preview import Previewed
from engine.workbench.events.storylines import Storyline, storylines_of
from engine.workbench.events.timeline import Opened

Ranked = Sequence[Episode | Event]
_LISTS = {"ranked": "Ranked", "storylines": "Storylines", "quiet": "Quiet", "known": "Known events"}


def ranked_things(bench: Workbench, state: EventsView, preview: list[Previewed]) -> Ranked:
    if preview:
        return timeline.peaks(preview, "strength")
    if state.measure == "eventness":
        return timeline.ranked(bench.shown_events, "eventness")
    return [episode for episode in bench.episodes.values() if episode.messages and not episode.hidden]


def show(visit: Visit, bench: Workbench, state: EventsView, ranked: Ranked, opened: Opened) -> None:
    usual = {QuietEpisode: "quiet", Storyline: "storylines"}.get(type(opened), "ranked")
    place = _place_in(bench, ranked, opened)
    match controls.tabs(state, "list", _LISTS, usual):
        case "storylines":
            _show_storylines(bench, state, opened)
        case "quiet":
            _show_quiet(bench, state, opened)
        case "known":
            known_events.show(bench, state)
        case _:
            _show_ranked(visit, bench, state, ranked, place)
    _offer_steps(state, ranked, place)


def _place_in(bench: Workbench, ranked: Ranked, opened: Opened) -> int | None:
    """A whole interval has the place of its leading episode."""
    if not ranked or not isinstance(opened, Event | Story):
        return None
    if isinstance(ranked[0], Event):
        matches = [thing.interval == opened.interval for thing in ranked]
    else:
        story = opened if isinstance(opened, Story) else timeline.leading_story(bench, opened.interval)
        episode = bench.episodes[story.episode] if isinstance(story, Story) else None
        matches = [thing is episode for thing in ranked]
    return matches.index(True) if any(matches) else None


def _offer_steps(state: EventsView, ranked: Ranked, place: int | None) -> None:
    """Up and down the ranked list, by button or by key."""
    here = -1 if place is None else place
    with st.container(horizontal=True):
        for label, key, to in (("Stronger", "K", here - 1), ("Weaker", "J", here + 1)):
            idle = to not in range(len(ranked)) or bool(state.listing.opened.message)
            target = {} if idle else opening(ranked[to])
            st.button(label, shortcut=key, type="tertiary", disabled=idle, on_click=follow, args=(target,))


def _show_ranked(visit: Visit, bench: Workbench, state: EventsView, ranked: Ranked, place: int | None) -> None:
    current = None if place is None else ranked[place]
    if events := [thing for thing in ranked if isinstance(thing, Event)]:
        _show_spikes(bench, state, events, current)
        return
    episodes = [thing for thing in ranked if isinstance(thing, Episode)]
    if not episodes:
        st.caption("No two messages of one interval share unusual words. Try a longer interval, or more messages.")
    # Narrowed to some senders, the list is by their share, and those that stand out need not come first.
    standing = max((rank for rank, episode in enumerate(episodes, 1) if episode.stands_out), default=0)
    shown, paging = page_of(state, episodes, "episode", current)
    above = [episode for rank, episode in shown.items() if rank <= standing]
    below = [episode for rank, episode in shown.items() if rank > standing]
    show_lines(list(_episode_lines(bench, above, below, current)), paging)
    _point_to_hidden(bench.episodes.values())
    if apart := sum(place is None and "days" in slot.about for place, slot in bench.notebook.everything()):
        said = f"Your notes on {plural(apart, 'event')} that this fit lacks are in the Notebook"
        widgets.linked("apart", link(NotebookView.link(), said))
    if standing and not bench.run.has("trust") and bench.summary["ending"] != "stopped":
        explanation = f"Fits the model {TRUST_FITS - 1} more times from other random starts, and counts what holds."
        work.offer_job(visit.store, bench.run, "trust", "Check with other seeds", explanation)


def _episode_lines(bench: Workbench, above: list[Episode], below: list[Episode], current: object) -> Iterator[Markup]:
    """Those `above` have headlines, and a divider speaks for the rest."""
    for episode, headline in zip(above, headlines_of(bench, above), strict=True):
        yield episode_line(bench, episode, headline, current=episode is current)
    if below:
        cause = "Chance alone could give"
        if below[0].grade == ORDINARY:
            cause = f"An ordinary {bench.interval or 'interval'} has"
        yield tag("div", f"{cause} a spike as high as these:", css="divider faint")
    for episode in below:
        yield episode_line(bench, episode, current=episode is current)


def _show_spikes(bench: Workbench, state: EventsView, events: list[Event], current: object) -> None:
    shown, paging = page_of(state, events, "spike", current)
    lines = []
    for rank, event in shown.items():
        details = joined(" ", [period_title(event.start, bench.interval), rests_on_badge(event)])
        lines.append(widgets.choice(opening(event), rank, title_of(event, 4), details, current=event is current))
    show_lines(lines, paging)


def _show_storylines(bench: Workbench, state: EventsView, opened: Opened) -> None:
    every = storylines_of(bench).values()
    listed = [line for line in every if line.name or (len(line.stories) > 1 and line.peak.stands_out)]
    if not listed:
        st.caption("No matter that stands out comes back in a later interval.")
    shown, paging = page_of(state, listed, "storyline", opened)
    lines = []
    for rank, line in shown.items():
        details = f"{dates_of(bench, line)} · {plural(len(line.episodes), 'episode')}"
        lines.append(widgets.choice(opening(line), rank, title_of(line, 4), details, current=line is opened))
    show_lines(lines, paging)


def _show_quiet(bench: Workbench, state: EventsView, opened: Opened) -> None:
    listed = [episode for episode in bench.quiet_episodes.values() if episode.messages and not episode.hidden]
    st.caption("Leads to follow: matters that were unusual for one sender over some months, but made no spike.")
    if not listed:
        st.caption("None was found.")
    elif bench.senders:
        senders = {"": "Any sender"} | {sender: sender for sender in sorted(episode.sender for episode in listed)}
        if sender := controls.select("Sender", state, "sender", senders, label_visibility="collapsed"):
            listed = [episode for episode in listed if episode.sender == sender]
    shown, paging = page_of(state, listed, "quiet episode", opened)
    show_lines([quiet_line(bench, one, opening(one), current=one is opened) for one in shown.values()], paging)
    _point_to_hidden(bench.quiet_episodes.values())


def _point_to_hidden(things: Iterable[Described]) -> None:
    if hidden := sum(thing.hidden for thing in things):
        widgets.linked("hidden", link(NotebookView.link(), f"{hidden} hidden: see the Notebook"))
