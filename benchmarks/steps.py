"""Time each step from a file to its timeline and its hierarchy. Run it twice: the first run compiles.

python -m benchmarks.steps ARCHIVE
"""

import argparse
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from benchmarks.tables import print_table
from engine.archive.reading import read_archive
from engine.jobs.pipeline import Watcher, fit_archive
from engine.settings import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--no-hierarchy", action="store_true")
    options, marks = parser.parse_args(), []
    file, settings = options.archive, Settings(hierarchy=not options.no_hierarchy)

    def mark(step: str) -> None:
        marks.append((step, time.perf_counter()))

    with tempfile.TemporaryDirectory() as scratch:
        mark("Reading")
        fit_archive(lambda: read_archive(file, settings), settings, Path(scratch) / "run", Watcher(on_step=mark))
        mark("Done")
    rows = [[step, end - start, end - marks[0][1]] for (step, start), (_, end) in pairwise(marks)]
    print_table(["Step", "Seconds", "Since the start"], rows)


if __name__ == "__main__":
    main()
