"""A worker process. It does one job at a time for the server that started it (dispatch.py), and ends with it."""

import gc
import json
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

import pandas as pd
import psutil

from engine.archive.reading import read_archive
from engine.errors import InputError
from engine.jobs.hierarchy_job import fit_run_hierarchy
from engine.jobs.pipeline import Watcher, fit_archive, fit_saved
from engine.jobs.suggest import suggest_decay
from engine.jobs.trust import check_trust
from engine.memory import release_memory
from engine.runs.folder import RunFolder
from engine.settings import Settings

_JOBS: dict[str, Callable[[RunFolder], None]] = {
    "fit": partial(fit_saved, watcher=Watcher(draws_timeline=True)),
    "hierarchy": fit_run_hierarchy,
    "trust": check_trust,
    "suggest": suggest_decay,
}
# A worker that still holds more than this after a job ends, and so gives it back.
_MOST_IDLE_BYTES = 600e6


def main(most_idle_seconds: float) -> None:
    """A task is a line of JSON on standard input. A line on standard output says that it is ready for another."""
    tasks: SimpleQueue[list[str]] = SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    answers = sys.stdout
    sys.stdout = sys.stderr
    while True:
        if task := tasks.get(timeout=most_idle_seconds):
            _do(*task)
            gc.collect()  # Windows cannot delete a run while its files are mapped
            release_memory()
        if psutil.Process().memory_info().rss > _MOST_IDLE_BYTES:
            return
        print(file=answers, flush=True)


def _listen(tasks: SimpleQueue[list[str]]) -> None:
    """The pipe closes when the server ends, however it ends. A job in hand then shows as interrupted."""
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:  # a buffer's lock would stall the exit
        for line in pipe:
            tasks.put(json.loads(line))
    os._exit(1)


def _do(name: str, run: str = "") -> None:
    with suppress(InputError, OSError):  # the job has recorded the cause, for the page to show
        if name == "warm-up":
            _load_kernels()
        else:
            _JOBS[name](RunFolder(Path(run)))


def _load_kernels() -> None:
    letters = pd.DataFrame(
        {"date": ["1900-01-01", "1900-03-01"] * 2, "author": list("AABB"), "text": ["ship", "mail"] * 2}
    )
    settings = Settings(max_iter=1, hierarchy_iterations=30)
    with tempfile.TemporaryDirectory(prefix="capsule-") as scratch:
        fit_archive(lambda: read_archive(letters, settings), settings, Path(scratch) / "run")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, Empty):
        main(float(sys.argv[1]))
