"""The Events page: the timeline, the lists beside it, and whatever is opened from either."""

from dataclasses import replace

import streamlit as st

from dashboard.components import narrowing, widgets, work
from dashboard.components.visit import Visit
from dashboard.pages.events import lists, panel, preview, selection, storyline, timeline
from dashboard.state.views import EventsView
from dashboard.wording import ANOTHER_VERSION, nothing_stands_out
from engine.runs.schema import Episode
from engine.workbench import Workbench
from engine.workbench.events.preview import Previewed, previewed_events
from engine.workbench.events.storylines import Storyline
from engine.workbench.events.timeline import Opened


def show(visit: Visit, state: EventsView) -> None:
    whole = visit.workbench()
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading(state, whole.run)
        scale = preview.ask_scale(whole, state)
        narrowing.ask(whole, state.part)
    # Notices come and go in a container of their own, so that nothing under them is drawn afresh.
    with (notices := st.container(key="notices")):
        part = narrowing.announce(visit, whole, state.part)
        bench = part.view(whole)
        if not any(event.messages for event in bench.shown_events):
            widgets.notice("The archive has no such message. Choose other dates or other values.", "warning")
            return
        if whole.summary["ending"] == "stopped":
            work.say_if_unfinished(visit, whole)
        elif not scale:
            _say_if_lacking(visit, whole)

    previewed = previewed_events(bench, scale.decay, scale.tau) if scale else []
    ranked = lists.ranked_things(bench, state, previewed)
    opened = selection.in_address(bench, state, previewed)
    chart = st.container()  # filled last, since the browser takes longest over it
    left, right = st.columns([3, 7], gap="medium")
    with right:
        if opened is None and selection.names_something(state):
            widgets.notice("What was open is hidden, or has no message here. This is the first of the list.", "warning")
        opened = opened or _first(bench, ranked)
        if scale and not isinstance(opened, Previewed):
            st.caption(f"This is from the fit, with {bench.settings.decay} decay and τ = {bench.settings.tau}.")
        if isinstance(opened, Storyline):
            storyline.show(bench, opened)
        else:
            panel.show(bench, state, opened, part)
    with left:
        lists.show(visit, bench, state, ranked, opened)
    if scale:
        with notices:
            preview.offer_fit(visit, bench, scale, opened)
    with chart:
        timeline.show(bench, state, opened, previewed, whole=not part.values)
    if not isinstance(opened, Storyline):
        with right:  # after the timeline, since a small archive may have to be indexed first
            panel.show_cast(bench, opened)


def _first(bench: Workbench, ranked: lists.Ranked) -> Opened:
    if not ranked:
        return max(bench.shown_events, key=lambda event: (event.strength, event.messages))
    return bench.stories[ranked[0].story] if isinstance(ranked[0], Episode) else ranked[0]


def _say_if_lacking(visit: Visit, bench: Workbench) -> None:
    """Say why another fit would show more, and start it in one click."""
    settings = bench.settings
    if bench.run.is_of_another_version:
        said = f"{ANOTHER_VERSION} Ranking it afresh makes a new run, with your notes."
        label = "Rank afresh"
    elif bench.standing_episodes or any(event.stands_out for event in bench.events):
        return
    else:
        said = nothing_stands_out(bench)
        longer = bench.summary["longer_interval"]
        label = f"Fit by {longer}" if longer else ""
        settings = replace(settings, interval=longer)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.notice(said, "warning")
        if label and st.button(label, type="primary"):
            visit.refit(bench.run, settings)
