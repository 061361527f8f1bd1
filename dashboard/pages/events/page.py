"""The Events page: the timeline, the lists beside it, and whatever is chosen from either."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard.charts.spikes import Spikes, bars_of, intervals_in_a_bar, spikes_figure
from dashboard.components import event_lists, narrowing, storyline_panel, widgets
from dashboard.components.address import follow
from dashboard.components.selection import Selection, select, selection_in_url, spike_selection, story_selection
from dashboard.components.visit import Visit
from dashboard.pages.events import known_events
from dashboard.pages.events import panel as event_panel
from dashboard.wording import ANOTHER_VERSION, nothing_stands_out, plural
from engine.workbench import Workbench
from engine.workbench.events import timeline
from engine.workbench.events.known_events import KnownEvent, matched_chronology
from engine.workbench.events.storylines import Storyline, main_storylines, storylines_of
from engine.workbench.events.timeline import Measure

_LABELS, _HIGHEST_LANES = 10, 3
_MEASURES: dict[Measure, str] = {"strength": "Strength", "eventness": "The paper's eventness"}
_LISTS = {"ranked": "Ranked", "storylines": "Storylines", "quiet": "Quiet", "known": "Known events"}
_CLICK = "Click a spike, or a storyline under it. Spikes above the dotted line stand out."
_EXPLANATIONS = {
    "strength": f"Strength is how far the words of a time exceed their usual rate. {_CLICK}",
    "eventness": "Eventness is the event's average share of a message, so it favours thin intervals. Click a spike.",
}
_PART = "Each bar is the part of the spike that these messages supply. To find their own events, fit this part alone."


def show(visit: Visit) -> None:
    whole = visit.workbench()
    with (controls := st.container(horizontal=True, vertical_alignment="center")):
        widgets.heading("Events", whole.run)
        options = {"required": True, "format_func": _MEASURES.__getitem__, "label_visibility": "collapsed"}
        measure = widgets.url_choice(st.segmented_control, "Measure", "measure", list(_MEASURES), **options)
        narrowing.ask(whole)
    part = narrowing.in_url(whole)
    narrowing.announce(visit, whole, part)
    _offer_refit(visit, whole)
    bench = part.view(whole)
    if not any(event.messages for event in bench.shown_events):
        widgets.notice("The archive has no such message. Choose other dates or other values.", "warning")
        return

    storylines = storylines_of(bench)
    selection = selection_in_url(bench, storylines) or _strongest(bench, measure)
    chart = st.container()  # filled last, since the browser takes longest over it
    lists, panel = st.columns([3, 7], gap="medium")
    with panel:
        if selection.storyline:
            storyline_panel.show(bench, storylines, selection.storyline)
        else:
            event_panel.show(bench, selection, storylines, part)
    with controls:
        _offer_steps(bench, measure, selection)
    known = matched_chronology(bench)
    with lists:
        usual = "quiet" if selection.quiet else "storylines" if selection.storyline else "ranked"
        listed = widgets.views("lists", "list", _LISTS, usual)
        if listed == "storylines":
            event_lists.show_storylines(bench, storylines, selection)
        elif listed == "quiet":
            event_lists.show_quiet(bench, selection)
        elif listed == "known":
            known_events.show(bench, known)
        elif measure == "eventness":
            event_lists.show_by_eventness(bench, selection)
        else:
            event_lists.show_ranked(visit.store, bench, selection)
    with chart:
        lanes = _lanes(storylines, selection.storyline)
        _show_timeline(bench, measure, selection, lanes, known.events if known else [], whole=not part.values)


def _lanes(storylines: dict[int, Storyline], chosen: int | None) -> list[Storyline]:
    """Lanes take room in this order. The highest spikes must not lose theirs to long, low storylines."""
    lanes = main_storylines(storylines)
    highest = [line.storyline for line in sorted(lanes, key=lambda line: -line.peak.strength)[:_HIGHEST_LANES]]
    lanes.sort(key=lambda line: not (line.name or line.note or line.storyline in highest))
    if chosen and all(line.storyline != chosen for line in lanes):
        lanes.append(storylines[chosen])
    return lanes


def _strongest(bench: Workbench, measure: Measure) -> Selection:
    """With nothing chosen, the first of the list is open."""
    if measure == "strength" and (episodes := event_lists.listed_episodes(bench)):
        return story_selection(bench, bench.stories[episodes[0].story])
    events = [event for event in timeline.ranked(bench.shown_events, measure) if event.messages]
    return Selection([(events or bench.shown_events)[0].interval])


def _offer_refit(visit: Visit, bench: Workbench) -> None:
    """Say why another fit would show more, and start it in one click."""
    settings = bench.settings
    if bench.run.is_of_another_version:
        said, label = f"{ANOTHER_VERSION} Ranking it afresh makes a new run, with your notes.", "Rank afresh"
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


def _offer_steps(bench: Workbench, measure: Measure, selection: Selection) -> None:
    """Up and down the ranked list, by button or by key."""
    if measure == "eventness":
        here: int | None = selection.intervals[0]
        steps = {
            event.interval: select(interval=event.interval) for event in timeline.ranked(bench.shown_events, measure)
        }
    else:
        here = event_lists.open_episode(bench, selection)
        steps = {episode.episode: select(story=episode.story) for episode in event_lists.listed_episodes(bench)}
    place, targets = list(steps).index(here) if here in steps else -1, dict(enumerate(steps.values()))
    for label, key, to in (("Stronger", "K", place - 1), ("Weaker", "J", place + 1)):
        idle = to not in targets or "message" in st.query_params
        st.button(label, shortcut=key, disabled=idle, on_click=follow, args=(targets.get(to, {}),))


def _show_timeline(
    bench: Workbench,
    measure: Measure,
    selection: Selection,
    lanes: list[Storyline],
    known: list[KnownEvent],
    *,
    whole: bool,
) -> None:
    # A chart reports no second click on the same spike, so it is drawn afresh once the reader has moved on.
    state = st.session_state
    if state.get("timeline-selection", selection) != selection:
        del state["timeline-selection"]
        state["timeline-number"] = state.get("timeline-number", 0) + 1
    key, by_stories = f"timeline-{state.get('timeline-number', 0)}", measure == "strength"

    def clicked() -> None:
        if points := state[key].selection.points:
            if (interval := points[0]["customdata"]) < 0:
                state["timeline-selection"] = None
                follow(select(storyline=-interval))
                return
            opened = state["timeline-selection"] = spike_selection(bench, interval, stories_first=by_stories)
            follow(select(interval=interval) if opened.story is None else select(story=opened.story))

    events = bench.shown_events
    bars = bars_of(events, measure)
    labelled = timeline.peaks(events, measure, standing=by_stories and whole)[:_LABELS]
    leading = {story.interval: story for story in bench.stories.values() if story.rank == 1 and story.messages}
    spikes = Spikes(
        events,
        measure,
        bench.interval,
        labelled=labelled,
        leading=leading if by_stories else {},
        lanes=lanes,
        open_lane=selection.storyline,
        chosen=[] if selection.quiet else selection.intervals,
        band=(selection.intervals[0], selection.intervals[-1 if selection.quiet else 0]),
        line=bench.levels.line if by_stories and whole else 0,
        known=known,
    )
    figure = spikes_figure(spikes, bars)
    # It keeps the zoom from click to click.
    figure.update_layout(uirevision=f"{bench.run.path.name} {events[0].interval} {events[-1].interval}")
    columns = ["start", "messages", "strength", "eventness", "stands_out", "name", "hidden"]
    reading = _EXPLANATIONS[measure] if whole else _PART
    if (pooled := intervals_in_a_bar(len(events))) > 1:
        reading += f" A bar is the highest of {plural(pooled, bench.interval or 'interval')}: narrow to see each."
    table = pd.DataFrame([vars(bar.peak) for bar in bars], columns=columns)
    widgets.chart(figure, "timeline", table, reading, drawing=key, on_select=clicked, selection_mode="points")
