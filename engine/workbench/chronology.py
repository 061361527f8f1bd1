"""The reader's list of known events: kept with a run, and set beside what was found."""

from typing import NamedTuple

import pandas as pd

from engine.analysis.events.matching import match_chronology, unlisted_episodes
from engine.archive.dates.days import with_dates
from engine.files import atomic
from engine.runs.folder import RunFolder
from engine.runs.schema import Episode
from engine.workbench.bench import Workbench

_FILE = "chronology.parquet"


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
    if (table := load_chronology(bench.run)) is None:
        return None
    episodes = bench.results.table("episodes")
    matches = with_dates(match_chronology(table, bench.results.table("events"), episodes))
    unlisted = [bench.episodes[number] for number in unlisted_episodes(matches, episodes)["episode"]]
    return Chronology(list(map(KnownEvent._make, matches[list(KnownEvent._fields)].to_numpy())), unlisted)


def save_chronology(run: RunFolder, chronology: pd.DataFrame) -> None:
    run.reader_files.mkdir(exist_ok=True)
    with atomic(run.reader_files / _FILE) as draft:
        chronology.to_parquet(draft, index=False)


def load_chronology(run: RunFolder) -> pd.DataFrame | None:
    path = run.reader_files / _FILE
    return pd.read_parquet(path) if path.exists() else None


def remove_chronology(run: RunFolder) -> None:
    (run.reader_files / _FILE).unlink(missing_ok=True)
