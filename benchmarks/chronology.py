"""Score the chronology on archives that have a list of known events (date, keywords), and time it beside the fit.

python -m benchmarks.chronology NAME.csv.gz[:INTERVAL]...

The list is NAME.events.csv, beside the archive. The interval is a week unless it is given.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

import pandas as pd

from engine.archive.reading import read_archive
from engine.jobs.pipeline import Watcher, fit_archive
from engine.runs.results import Results
from engine.settings import Settings
from engine.workbench import Workbench
from engine.workbench.chronology.days import most_remembered
from engine.workbench.chronology.rows import Row, archive_chronology, digest_of, headlines_of

_ROWS = 200
_LISTED_EPISODES = 25
_DAYS_AROUND = range(-2, 8)


def told(rows: list[Row], known: pd.DataFrame) -> float:
    """Give the share of the events that a row of their time names by a keyword."""

    def is_told(day: int, keywords: str) -> bool:
        near = " ".join(row.quotation for row in rows if row.day - day in _DAYS_AROUND)
        return not set(keywords.split(";")).isdisjoint(re.findall(r"\w+", near.lower()))

    days = (date.fromisoformat(written).toordinal() for written in known["date"])
    return sum(map(is_told, days, known["keywords"])) / len(known)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(path: Path, settings: Settings, folder: Path) -> dict[str, float]:
    steps: dict[str, float] = {}
    start = time.perf_counter()
    watcher = Watcher(on_step=lambda name: steps.setdefault(name, time.perf_counter() - start))
    run = fit_archive(partial(read_archive, path, settings), settings, folder, watcher)
    to_timeline = steps["Indexing the words for search"]
    for kept in run.stage("corpus").glob("mentions-*"):
        kept.unlink()
    bench = Workbench(Results(run))
    episodes = bench.standing_episodes[:_LISTED_EPISODES]
    mentions = seconds_of(lambda: bench.results.mentioned_days)
    page = seconds_of(
        lambda: (most_remembered(bench), headlines_of(bench, episodes), digest_of(bench, bench.stories_of(1)[:1]))
    )
    bench = Workbench(Results(run))
    return {
        "to the timeline, s": to_timeline,
        "mentions, s": mentions,
        "first page, s": page,
        "added": (mentions + page) / (to_timeline - mentions),
        "20 rows, s": seconds_of(lambda: archive_chronology(bench, 20)),
        "180 more, s": seconds_of(lambda: archive_chronology(bench, _ROWS)),
        "told": told(archive_chronology(bench, _ROWS), pd.read_csv(path.parent / f"{name_of(path)}.events.csv")),
    }


def name_of(path: Path) -> str:
    return path.name.split(".")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archives", nargs="+")
    figures = {}
    for archive in parser.parse_args().archives:
        file, _, interval = archive.partition(":")
        settings = Settings(interval=interval or "week", hierarchy=False)
        with tempfile.TemporaryDirectory() as scratch:
            figures[f"{name_of(Path(file))[:12]} {interval}"] = measure(Path(file), settings, Path(scratch, "run"))
    print(pd.DataFrame(figures).round(2).to_string())


if __name__ == "__main__":
    main()
