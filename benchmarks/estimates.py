"""Set the time and memory that are announced before a fit beside those that it takes, each in a process of its own.

python -m benchmarks.estimates ARCHIVE[:INTERVAL[:TAU]]...
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.tables import print_table
from engine.archive.reading import read_archive
from engine.jobs import Needs, RunFolder, Watcher, fit_saved, needs_of
from engine.settings import Settings


def save(file: str, settings: Settings, path: Path) -> None:
    RunFolder.create(path, read_archive(Path(file), settings), settings)


def fit(path: Path) -> list[float]:
    run = RunFolder(path)
    counted = list[Needs]()
    ends = list[float]()
    before = needs_of(run, run.settings)
    began = time.perf_counter()
    fit_saved(
        run,
        Watcher(on_step=lambda _: ends.append(time.perf_counter()), on_counted=lambda _, needs: counted.append(needs)),
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    seconds = [before.seconds, counted[0].seconds, ends[-1] - began]
    return [*seconds, *(size / 1e9 for size in (before.memory, counted[0].memory, peak))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="+")
    rows = []
    for given in parser.parse_args().archives:
        file, *options = given.split(":")
        chosen: dict[str, Any] = {
            "interval": options[0] if options else "week",
            "tau": int(options[1]) if options[1:] else 4,
        }
        with (
            tempfile.TemporaryDirectory() as scratch,
            multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool,
        ):
            pool.apply(save, (file, Settings(hierarchy=False, **chosen), Path(scratch) / "run"))
            rows.append([Path(given).name, *pool.apply(fit, (Path(scratch) / "run",))])
    print_table(["Archive", "Seconds, uncounted", "counted", "taken", "GB, uncounted", "counted", "taken"], rows)


if __name__ == "__main__":
    main()
