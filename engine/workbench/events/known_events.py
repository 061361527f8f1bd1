"""The reader's list of known events: kept in the notebook, and set beside what was found."""

from typing import Any, NamedTuple

import pandas as pd

from engine.analysis.chronology.matching import FOUND, match_chronology
from engine.archive.dates.days import format_date, last_day
from engine.runs.schema import Episode
from engine.workbench.bench import Workbench

# A name in more of the messages than this, as “Soviet” may be, tells no event from another.
_COMMONEST_NAME = 0.15


class KnownEvent(NamedTuple):
    date: str
    label: str
    result: str
    episode: int  # 0 for none
    words: str  # of the label, which the episode has too
    interval: int  # −1 outside the archive


class Chronology(NamedTuple):
    events: list[KnownEvent]
    unlisted: list[Episode]  # those that stand out, and that no known event accounts for


def matched_chronology(bench: Workbench) -> Chronology | None:
    if not (listed := bench.notebook.chronology().entry.get("events")):
        return None
    results = bench.results
    known = pd.DataFrame(listed).sort_values("day", kind="stable", ignore_index=True)
    terms = results.table("terms")
    rare = terms["term"][terms["messages"] < _COMMONEST_NAME * bench.summary["messages"]]
    names = results.capitals.keys() & set(rare)
    matches = match_chronology(known, results.table("events"), results.table("episodes"), names)
    matches["date"] = list(map(_dates_of, known.to_dict("records")))
    events = list(map(KnownEvent._make, matches[list(KnownEvent._fields)].to_numpy()))
    found = {event.episode for event in events if event.result == FOUND}
    if len(shown := bench.shown_events) < len(bench.events):
        events = [event for event in events if shown[0].interval <= event.interval <= shown[-1].interval]
    return Chronology(events, [one for one in bench.standing_episodes if one.episode not in found and not one.hidden])


def _dates_of(known: dict[str, Any]) -> str:
    first = format_date(known["day"], known["precision"])
    until = known.get("last_day", 0)
    is_range = until > last_day(known["day"], known["precision"])
    return f"{first} to {format_date(int(until), known['precision'])}" if is_range else first


def save_chronology(bench: Workbench, chronology: pd.DataFrame) -> None:
    """Keep a table of `day`, `precision`, `last_day` and `label`. An empty one removes the list."""
    bench.notebook.chronology().save(bench.run, "events", chronology.to_dict("records"))
