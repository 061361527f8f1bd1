"""Run by test_faults.py: fit and save notes, dying or filling the disk at seeded points. Prints what each left.

Each attempt is a fork of this process, which has already imported and loaded everything.
"""

import errno
import json
import os
import random
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pandas as pd

from engine import InputError, Run, Settings
from engine.archive.reading import read_archive
from engine.capsule import checkpoints
from engine.jobs.pipeline import fit_archive, fit_saved
from engine.jobs.store import RunStore
from engine.runs.folder import RunFolder
from tests.noting import noted, on_message, write

SETTINGS = Settings(max_iter=6, topics=3, hierarchy=False, threads=1)
NOTES = 4


class Saboteur:
    """Counts the writes, and strikes at one of them."""

    def __init__(self):
        self.writes, self.at, self.kind = 0, None, None
        sys.addaudithook(self.hear)

    def hear(self, event, arguments):
        writing = event == "open" and isinstance(arguments[1], str) and set(arguments[1]) & set("wa")
        if writing or event in ("os.rename", "os.mkdir"):
            self.writes += 1
            if self.at is not None and self.writes >= self.at:
                if self.kind == "kill":
                    os.kill(os.getpid(), signal.SIGKILL)
                raise OSError(errno.ENOSPC, "No space left on device")


def main(home, messages):
    checkpoints.Checkpoint.is_due = lambda _: True
    store, archive, saboteur = RunStore(home), read_archive(pd.read_csv(messages), SETTINGS), Saboteur()
    earlier = fit_archive(lambda: archive, SETTINGS, store.folder / "earlier")
    expected, out, notes = Run(earlier.path).table("events"), store.folder / "later", earlier.reader_files

    ids = archive.messages["id"].tolist()

    def fit():
        fit_archive(lambda: archive, SETTINGS, out)

    def write_notes():
        for number in range(NOTES):
            write(earlier, on_message(ids[number + 1]), note="words " * 50)

    def clear():
        for folder in (out, notes):
            shutil.rmtree(folder, ignore_errors=True)
        write(earlier, on_message(ids[0]), note="weeks of work")

    for work, points in ((fit, 22), (write_notes, 8)):
        clear()
        saboteur.writes = 0
        work()
        total = saboteur.writes
        for number, at in enumerate(sorted(random.Random(0).sample(range(1, total + 1), points))):
            clear()
            kind = "full" if number % 4 == 3 else "kill"
            if (child := os.fork()) == 0:
                saboteur.writes, saboteur.at, saboteur.kind = 0, at, kind
                with suppress(OSError):
                    work()
                os._exit(0)
            os.waitpid(child, 0)
            found = {"work": work.__name__, "kind": kind, "notes": sorted(noted(earlier).values())}
            found["earlier"] = Run(earlier.path).table("events").equals(expected) and not store.unopened()
            if work is fit and out.exists():
                found["state"] = RunFolder(out).job("fit").status().state
                found["checkpoint"] = (RunFolder(out).workspace / "checkpoint.npz").exists()
                try:
                    found["whole"] = Run(out).table("events").equals(expected)
                except InputError as error:
                    found["refusal"] = str(error)
                fit_saved(RunFolder(out))
                found["resumed"] = all(
                    Run(out)
                    .table(name)
                    .drop(columns="seconds", errors="ignore")
                    .equals(Run(earlier.path).table(name).drop(columns="seconds", errors="ignore"))
                    for name in ("events", "progress")
                )
            print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
