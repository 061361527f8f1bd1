"""The timeline on the Events page: what it shows, how to read it, and where a click leads."""

import pandas as pd

from dashboard.charts.spikes import Spikes, bars_of, intervals_in_a_bar, spikes_figure
from dashboard.components import widgets
from dashboard.markup import joined, link
from dashboard.pages.events.selection import opening, select
from dashboard.state.parameters import Target
from dashboard.state.views import ChronologyView, EventsView
from dashboard.wording import LINE, plural
from engine.runs.schema import QuietEpisode
from engine.workbench import Workbench
from engine.workbench.chronology.days import most_remembered
from engine.workbench.events.known_events import known_events
from engine.workbench.events.preview import Previewed
from engine.workbench.events.storylines import Storyline, main_storylines, storylines_of
from engine.workbench.events.timeline import Opened, intervals_of, leading_story, peaks

_LABELS = 10
_HIGHEST_LANES = 3
_COLUMNS = ["start", "messages", "strength", "eventness", "stands_out", "name", "hidden"]
_STRENGTH = "Strength is how far the words of a time exceed their usual rate."
_EVENTNESS = "Eventness is the event's average share of a message, so it favours thin intervals."
_PART = "Each bar is the part of the spike that these messages supply. To find their own events, fit this part alone."


def show(
    bench: Workbench,
    state: EventsView,
    opened: Opened,
    preview: list[Previewed],
    *,
    whole: bool,
) -> None:
    """`whole` says that the page is not narrowed to some values of a column."""
    events = preview or bench.shown_events
    measure = "strength" if preview else state.measure
    by_episodes = measure == "strength" and not preview
    tested = by_episodes and whole
    intervals = intervals_of(bench, opened)
    is_quiet = isinstance(opened, QuietEpisode)
    open_line = opened if isinstance(opened, Storyline) else None
    labelled = [event for event in peaks(events, measure) if not tested or event.stands_out or event.name]
    leading = {story.interval: story for story in bench.stories.values() if story.rank == 1 and story.messages}

    def target_of(mark: int | str) -> Target:
        if isinstance(mark, str):
            return ChronologyView.link(day=mark)
        if mark < 0:
            return select(storyline=-mark)
        if preview:
            return select(spike=mark)
        return opening(leading_story(bench, mark)) if by_episodes else select(interval=mark)

    spikes = Spikes(
        events,
        measure,
        bench.interval,
        is_preview=bool(preview),
        labelled=labelled[:_LABELS],
        leading=leading if by_episodes else {},
        line=bench.levels.line if tested else 0,
        lanes=[] if preview else _lanes(bench, open_line),
        open_lane=open_line.storyline if open_line else None,
        chosen=[] if is_quiet else intervals,
        band=(intervals[0], intervals[-1 if is_quiet else 0]),
        known=known_events(bench),
        days=most_remembered(bench),
        target_of=target_of,
    )
    bars = bars_of(events, measure)
    # The same revision keeps the zoom from click to click.
    figure = spikes_figure(spikes, bars).update_layout(uirevision=f"{events[0].start} {events[-1].start}")

    def table() -> pd.DataFrame:
        columns = ["start", "messages", "strength"] if preview else _COLUMNS
        return pd.DataFrame([vars(bar.peak) for bar in bars], columns=columns)

    reading = _reading(bench, state, previewed=bool(preview), whole=whole)
    widgets.chart(figure, "timeline", table, joined(" ", reading), lambda point: target_of(point["customdata"]))


def _reading(bench: Workbench, state: EventsView, *, previewed: bool, whole: bool) -> list[str]:
    if previewed:
        said = [_STRENGTH if whole else "The preview's bars are of the whole archive, and not of this part."]
    elif not whole:
        said = [_PART]
    else:
        said = [_EVENTNESS] if state.measure == "eventness" else [_STRENGTH, LINE]
    if (pooled := intervals_in_a_bar(len(bench.shown_events))) > 1:
        said.append(f"A bar is the highest of {plural(pooled, bench.interval or 'interval')}: narrow to see each.")
    said.append("Click a spike.")
    if not previewed:
        other, label = ("eventness", "The paper's eventness") if state.measure == "strength" else (None, "Strength")
        said.append(link(state.change(measure=other, lines=None), f"{label} ›"))
    return said


def _lanes(bench: Workbench, chosen: Storyline | None) -> list[Storyline]:
    """Lanes take room in this order. The highest spikes must not lose theirs to long, low storylines."""
    lanes = main_storylines(storylines_of(bench))
    highest = sorted(lanes, key=lambda line: -line.peak.strength)[:_HIGHEST_LANES]
    lanes.sort(key=lambda line: not (line.name or line.note or line in highest))
    if chosen and chosen not in lanes:
        lanes.append(chosen)
    return lanes
