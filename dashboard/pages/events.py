"""The Events page: the timeline, the lists beside it, and whatever is chosen from either."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard.charts.timeline import timeline_figure
from dashboard.components import event_lists, event_panel, known_events, narrowing, widgets
from dashboard.components.selection import Selection, select, selection_in_url, spike_selection
from dashboard.components.visit import Visit, follow
from dashboard.wording import EARLIER_MEASURE, STRENGTH, nothing_stands_out
from engine.runs.schema import Episode, Event
from engine.workbench import Workbench, timeline
from engine.workbench.chronology import KnownEvent, matched_chronology
from engine.workbench.timeline import Measure

_LABELS = 10
_MEASURES: dict[Measure, str] = {"strength": "Strength", "eventness": "The paper's eventness"}
_CLICK = "Click a spike; those above the dotted line stand out."
_EXPLANATIONS = {
    "strength": f"{STRENGTH} {_CLICK}",
    "eventness": (
        "Eventness is the average share of a message that the model credits to the event, so it can be high where "
        "there are few messages. Click a spike."
    ),
}
_PART = "Each bar is the part of the spike that these messages supply. To find their own events, fit this part alone."


def show(visit: Visit) -> None:
    bench = visit.workbench()
    with (controls := st.container(horizontal=True, vertical_alignment="center")):
        widgets.heading("Events", bench.run)
        options = {"required": True, "format_func": _MEASURES.__getitem__, "label_visibility": "collapsed"}
        measure = widgets.url_choice(st.segmented_control, "Measure", "measure", list(_MEASURES), **options)
        narrowing.ask(bench)
    part = narrowing.in_url(bench)
    narrowing.announce(visit, bench, part)
    _offer_refit(visit, bench)
    events, episodes = part.events(bench), part.episodes(bench)
    if not events:
        widgets.notice("The archive has nothing in that period. Choose other dates.", "warning")
        return

    highest = (timeline.ranked(events, measure) or events)[0].interval
    # The leading story is the whole archive's, and may have none of a part's messages.
    selection = selection_in_url(bench, highest, stories_first=measure == "strength" and not part.values)
    chart = st.container()  # filled last, since the browser takes longest over it
    lists, panel = st.columns([3, 7], gap="medium")
    with panel:
        event_panel.show(bench, selection, part)
    with controls:
        _offer_steps(bench, measure, events, episodes, selection)
    known = matched_chronology(bench)
    with lists:
        names = ["Ranked", "Quiet episodes", "Known events"]
        ranked, quiet, chronology = st.tabs(names, key="lists", default=names[bool(selection.quiet)], on_change="rerun")
        with quiet if quiet.open else chronology if chronology.open else ranked:
            if quiet.open:
                event_lists.show_quiet(bench, selection)
            elif chronology.open:
                known_events.show(bench, known)
            elif measure == "eventness":
                event_lists.show_by_eventness(bench, events, selection)
            else:
                event_lists.show_ranked(visit.store, bench, episodes, selection)
    with chart:
        _show_timeline(bench, events, measure, selection, known.events if known else [], whole=not part.values)


def _offer_refit(visit: Visit, bench: Workbench) -> None:
    """Say why another fit would show more, and start it in one click."""
    settings = bench.settings
    if bench.ranked_by_earlier_measure:
        said, label = f"{EARLIER_MEASURE} Ranking it afresh makes a new run, with your notes.", "Rank afresh"
    elif bench.standing_episodes or any(event.stands_out for event in bench.events):
        return
    elif longer := bench.summary["longer_interval"]:
        said, label, settings = nothing_stands_out(bench), f"Fit by {longer}", replace(settings, interval=longer)
    else:
        widgets.notice(nothing_stands_out(bench), "warning")
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.notice(said, "warning")
        if st.button(label, type="primary"):
            visit.refit(bench.run, settings)


def _offer_steps(
    bench: Workbench, measure: Measure, events: list[Event], episodes: list[Episode], selection: Selection
) -> None:
    """Up and down the ranked list, by button or by key."""
    if measure == "eventness":
        here: int | None = selection.intervals[0]
        steps = {event.interval: select(interval=event.interval) for event in timeline.ranked(events, measure)}
    else:
        here = event_lists.open_episode(bench, selection)
        steps = {episode.episode: select(story=episode.story) for episode in event_lists.listed_episodes(episodes)}
    place, targets = list(steps).index(here) if here in steps else -1, dict(enumerate(steps.values()))
    for label, key, to in (("Stronger", "K", place - 1), ("Weaker", "J", place + 1)):
        idle = to not in targets or "message" in st.query_params
        st.button(label, shortcut=key, disabled=idle, on_click=follow, args=(targets.get(to, {}),))


def _show_timeline(
    bench: Workbench,
    events: list[Event],
    measure: Measure,
    selection: Selection,
    known: list[KnownEvent],
    *,
    whole: bool,
) -> None:
    # A chart reports no second click on the same spike, so it is drawn afresh once the reader has moved on.
    state = st.session_state
    if state.get("timeline-selection", selection) != selection:
        del state["timeline-selection"]
        state["timeline-number"] = state.get("timeline-number", 0) + 1
    key, by_stories = f"timeline-{state.get('timeline-number', 0)}", measure == "strength" and whole

    def clicked() -> None:
        if points := state[key].selection.points:
            interval = points[0]["customdata"]
            opened = state["timeline-selection"] = spike_selection(bench, interval, stories_first=by_stories)
            follow(select(interval=interval) if opened.story is None else select(story=opened.story))

    if by_stories:  # a spike is labelled with what a click on it opens
        leading = {story.interval: story.terms for story in bench.stories.values() if story.rank == 1}
        events = [replace(event, terms=leading.get(event.interval, event.terms)) for event in events]
    figure = timeline_figure(
        events,
        measure,
        bench.interval,
        labelled=timeline.peaks(events, measure)[:_LABELS],
        chosen=[] if selection.quiet else selection.intervals,
        shaded=(selection.intervals[0], selection.intervals[-1]) if selection.quiet else None,
        chance=bench.levels.line if by_stories else None,
        known=known,
    )
    # It keeps the zoom from click to click.
    figure.update_layout(uirevision=f"{bench.run.path.name} {events[0].interval} {events[-1].interval}")
    columns = ["start", "messages", "strength", "eventness", "stands_out", "name", "hidden"]
    reading = _EXPLANATIONS[measure] if whole else _PART
    if by_stories and bench.ranked_by_earlier_measure:
        reading = _CLICK
    table = pd.DataFrame(map(vars, events), columns=columns)
    widgets.chart(figure, "timeline", table, reading, drawing=key, on_select=clicked, selection_mode="points")
