"""The reader's list of known events: kept in the notebook, and set beside what was found."""

from typing import NamedTuple

import pandas as pd

from engine.analysis.events.matching import match_chronology, unlisted_episodes
from engine.archive.dates.days import with_dates
from engine.runs.schema import Episode
from engine.workbench.bench import Workbench


class KnownEvent(NamedTuple):
    date: str
    label: str
    result: str
    episode: int  # 0 for none
    interval: int  # −1 outside the archive


class Chronology(NamedTuple):
    events: list[KnownEvent]
    unlisted: list[Episode]  # those that stand out, and that no known event accounts for


def matched_chronology(bench: Workbench) -> Chronology | None:
    if not (listed := bench.notebook.chronology().entry.get("events")):
        return None
    known, episodes = pd.DataFrame(listed).sort_values("day", kind="stable"), bench.results.table("episodes")
    matches = with_dates(match_chronology(known.reset_index(drop=True), bench.results.table("events"), episodes))
    unlisted = [bench.episodes[number] for number in unlisted_episodes(matches, episodes)["episode"]]
    return Chronology(list(map(KnownEvent._make, matches[list(KnownEvent._fields)].to_numpy())), unlisted)


def save_chronology(bench: Workbench, chronology: pd.DataFrame) -> None:
    """Keep a table of `day`, `precision` and `label`. An empty one removes the list."""
    bench.notebook.chronology().save(bench.run, "events", chronology.to_dict("records"))
