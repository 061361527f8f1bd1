"""The Events page: the timeline, the lists beside it, and whatever is chosen from either."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard.charts.timeline import timeline_figure
from dashboard.components import event_lists, event_panel, known_events, narrowing, widgets
from dashboard.components.selection import Selection, select, selection_in_url, spike_selection
from dashboard.components.visit import Visit, follow
from dashboard.markup import Target
from dashboard.wording import EARLIER_MEASURE, STRENGTH, nothing_stands_out
from engine.runs.results import Results

_LABELS = 10
_MEASURES = {"strength": "Strength", "eventness": "The paper's eventness"}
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
    book = visit.notebook()
    results = book.results
    with (controls := st.container(horizontal=True, vertical_alignment="center")):
        widgets.heading("Events", results.run)
        options = {"required": True, "format_func": _MEASURES.__getitem__, "label_visibility": "collapsed"}
        measure = widgets.url_choice(st.segmented_control, "Measure", "measure", list(_MEASURES), **options)
        narrowing.ask(results)
    part = narrowing.in_url(results)
    narrowing.announce(visit, results, part)
    _offer_refit(visit, results)
    events, episodes = part.events(results, book.events()), part.episodes(results, book.episodes())
    if events.empty:
        widgets.notice("The archive has nothing in that period. Choose other dates.", "warning")
        return

    # The leading story is the whole archive's, and may have none of a part's messages.
    stories_first = measure == "strength" and not part.values
    selection = selection_in_url(results, events[measure].mask(events["hidden"], -1), stories_first=stories_first)
    timeline = st.container()  # filled last, since the browser takes longest over it
    lists, panel = st.columns([3, 7], gap="medium")
    with panel:
        event_panel.show(book, selection, part)
    with controls:
        _offer_steps(results, measure, events, episodes, selection)
    known = known_events.matches(results)
    with lists:
        names = ["Ranked", "Quiet episodes", "Known events"]
        ranked, quiet, chronology = st.tabs(names, key="lists", default=names[bool(selection.quiet)], on_change="rerun")
        with quiet if quiet.open else chronology if chronology.open else ranked:
            if quiet.open:
                event_lists.show_quiet(book, selection)
            elif chronology.open:
                known_events.show(book, known)
            elif measure == "eventness":
                event_lists.show_by_eventness(results, events, selection)
            else:
                event_lists.show_ranked(visit.store, results, episodes, selection)
    with timeline:
        _show_timeline(results, events, measure, selection, known, whole=not part.values)


def _offer_refit(visit: Visit, results: Results) -> None:
    """Say why another fit would show more, and start it in one click."""
    settings = results.settings
    if results.ranked_by_earlier_measure:
        said, label = f"{EARLIER_MEASURE} Ranking it afresh makes a new run, with your notes.", "Rank afresh"
    elif results.table("episodes")["stands_out"].any() or results.table("events")["stands_out"].any():
        return
    elif longer := results.summary["longer_interval"]:
        said, label, settings = nothing_stands_out(results), f"Fit by {longer}", replace(settings, interval=longer)
    else:
        widgets.notice(nothing_stands_out(results), "warning")
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.notice(said, "warning")
        if st.button(label, type="primary"):
            visit.go("fit", run=visit.store.start_fit(results.run, settings).path.name)


def _offer_steps(
    results: Results, measure: str, events: pd.DataFrame, episodes: pd.DataFrame, selection: Selection
) -> None:
    """Up and down the ranked list, by button or by key."""
    if measure == "eventness":
        intervals = events[~events["hidden"]].sort_values(measure, ascending=False, kind="stable")["interval"]
        keys, here, kind, numbers = intervals.tolist(), selection.intervals[0], "interval", intervals.tolist()
    else:
        listed = event_lists.listed_episodes(episodes)
        keys, kind, numbers = listed["episode"].tolist(), "story", listed["story"].tolist()
        here = event_lists.open_episode(results, selection) or 0
    place = keys.index(here) if here in keys else -1
    for label, key, to in (("Stronger", "K", place - 1), ("Weaker", "J", place + 1)):
        target: Target = select(**{kind: numbers[to]}) if 0 <= to < len(numbers) else {}
        idle = not target or "message" in st.query_params
        st.button(label, shortcut=key, disabled=idle, on_click=follow, args=(target,))


def _show_timeline(
    results: Results,
    events: pd.DataFrame,
    measure: str,
    selection: Selection,
    known: pd.DataFrame | None,
    *,
    whole: bool,
) -> None:
    # A chart reports no second click on the same spike, so it is drawn afresh once the reader has moved on.
    state = st.session_state
    if state.get("timeline-selection", selection) != selection:
        del state["timeline-selection"]
        state["timeline-number"] = state.get("timeline-number", 0) + 1
    key = f"timeline-{state.get('timeline-number', 0)}"

    by_strength = measure == "strength"

    def clicked() -> None:
        if points := state[key].selection.points:
            interval = points[0]["customdata"]
            opened = spike_selection(results, interval, stories_first=by_strength and whole)
            state["timeline-selection"] = opened
            follow(select(interval=interval) if opened.story is None else select(story=opened.story))

    if by_strength and whole:  # a spike is labelled with what a click on it opens
        leading = results.table("stories").query("rank == 1").set_index("interval")["terms"]
        events = events.assign(terms=leading.reindex(events.index).combine_first(events["terms"]))
    heights = events[measure].mask(events["hidden"], 0)
    peaks = events[(heights >= heights.shift(1, fill_value=0)) & (heights > heights.shift(-1, fill_value=0))]
    highest = peaks[peaks["stands_out"] | (peaks["name"] != "")] if by_strength else peaks
    figure = timeline_figure(
        events,
        measure,
        results.settings.interval,
        labelled=highest.nlargest(_LABELS, measure)["interval"].tolist(),
        chosen=[] if selection.quiet else selection.intervals,
        shaded=(selection.intervals[0], selection.intervals[-1]) if selection.quiet else None,
        chance=results.levels.line if by_strength and whole else None,
        known=known,
    )
    # It keeps the zoom from click to click.
    figure.update_layout(uirevision=f"{results.run.path.name} {events.index[0]} {events.index[-1]}")
    table = events[["start", "messages", "strength", "eventness", "stands_out", "name", "hidden"]]
    reading = _EXPLANATIONS[measure] if whole else _PART
    if by_strength and whole and results.ranked_by_earlier_measure:
        reading = _CLICK
    widgets.chart(figure, "timeline", table, reading, drawing=key, on_select=clicked, selection_mode="points")
