"""A public demo's stores: one for each visitor, private, capped, and removed when it has not been used for a while."""

import hashlib
import shutil
import time
from contextlib import suppress
from itertools import chain
from pathlib import Path

from engine.archive.messages import Archive
from engine.errors import InputError
from engine.files import atomic, copy_folder
from engine.jobs.store import RunStore
from engine.jobs.work import active_jobs
from engine.runs.folder import RunFolder
from engine.settings import Settings

KEPT_HOURS = 6
VISITOR_UPLOAD_BYTES = 20 * 1024**2
MOST_MESSAGES = 20_000
MOST_RUNS = 5
MOST_RUNS_IN_ALL = 200
_MOST = {"topics": 60, "tau": 12, "max_iter": 300, "hierarchy_topics": 40, "parents": 40, "hierarchy_iterations": 500}
_OWN_COPY = "On your own computer there is no such limit."


class VisitorStore(RunStore):
    unpacked_bytes = 3 * VISITOR_UPLOAD_BYTES
    public = True

    def __init__(self, home: Path, token: str) -> None:
        """The token is the visitor's secret. It never becomes part of a path or a URL."""
        visitors = home / "visitors"
        folder = visitors / hashlib.sha256(token.encode()).hexdigest()[:32]
        remove_expired(home)
        held = chain(visitors.glob("*/runs/[!.]*"), visitors.glob("*/runs/.upload/upload.json"))
        if not folder.exists() and len(list(held)) >= MOST_RUNS_IN_ALL:
            raise InputError("The demo is full at the moment. Try again in a few hours.")
        super().__init__(folder)
        folder.touch()

    def borrow(self, run: RunFolder) -> RunFolder:
        """A copy of a shared run, so that the visitor's notes never reach it."""
        with self._lock():
            if not (path := self.folder / run.path.name).exists():
                with atomic(path) as draft:
                    copy_folder(run.path, draft, hidden=False)
        return RunFolder(path)

    def add(self, archive: Archive | RunFolder, settings: Settings, notebook: str | None = None) -> RunFolder:
        if len(self.runs()) >= MOST_RUNS:
            raise InputError(f"The demo keeps {MOST_RUNS} runs for each visitor. Delete one on the Runs page.")
        if isinstance(archive, Archive) and len(archive.messages) > MOST_MESSAGES:
            raise InputError(f"The demo takes up to {MOST_MESSAGES:,} messages. Choose a period. {_OWN_COPY}")
        return super().add(archive, settings, notebook)

    def _allow(self, settings: Settings) -> None:
        for name, most in _MOST.items():
            if (getattr(settings, name) or 0) > most:
                raise InputError(f"In the demo, {name.replace('_', ' ')} can be at most {most}. {_OWN_COPY}")
        if any(active_jobs(run.path) for run in self.runs()):
            raise InputError("The demo runs one fit at a time for each visitor. Wait for yours, or stop it.")


def remove_expired(home: Path) -> None:
    for folder in (home / "visitors").glob("*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_HOURS * 3600:
                shutil.rmtree(folder)
