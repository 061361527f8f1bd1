"""The folder of runs that a dashboard is handed."""

import hashlib
import re
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
from filelock import FileLock
from numpy.typing import NDArray

from engine.archive.amending import keep_only
from engine.archive.limits import UNPACKED_BYTES
from engine.archive.messages import Archive
from engine.archive.reading import read_archive
from engine.errors import InputError
from engine.jobs.dispatch import dispatch
from engine.jobs.hierarchy_job import save_hierarchy_settings
from engine.runs.folder import RunFolder
from engine.runs.formats import load_archive, load_archive_summary
from engine.runs.job_state import JOB_NAMES, Job, JobName
from engine.runs.packing import unpack_run
from engine.runs.results import forget_shared_results
from engine.settings import Settings

_RUN_ID = re.compile(r"\w[\w .-]*")
_DRAFT_SECONDS = 7 * 24 * 3600


class RunStore:
    """Runs are known by their folder's name, which is all that a URL ever holds."""

    unpacked_bytes = UNPACKED_BYTES
    public = False

    def __init__(self, home: Path) -> None:
        self.folder = home.resolve() / "runs"
        self.downloads = home.resolve() / "frus"
        self.folder.mkdir(parents=True, exist_ok=True)

    def runs(self) -> list[RunFolder]:
        """Those that open, newest first."""
        runs = []
        for path in self.folder.iterdir():
            with suppress(InputError):
                runs.append(self.open(path.name))
        return sorted(runs, key=lambda run: run.created, reverse=True)

    def unopened(self) -> dict[str, str]:
        """Why each of the other runs does not open."""
        reasons = {}
        for path in filter(lambda path: _RUN_ID.fullmatch(path.name) and path.is_dir(), self.folder.iterdir()):
            try:
                RunFolder(path)
            except InputError as error:
                reasons[path.name] = error.remark.plain.replace(str(path), f"The run “{path.name}”")
        return reasons

    def open(self, run_id: str) -> RunFolder:
        return RunFolder(self._path_of(run_id))

    def fits_of_same_archive(self, run: RunFolder) -> list[RunFolder]:
        """The other runs that have results and were read from the same files."""
        others = self._read_from(_source(run))
        return [other for other in others if other.path != run.path and other.has("tables")]

    def add(self, archive: Archive | RunFolder, settings: Settings, notes_of: RunFolder | None = None) -> RunFolder:
        """The notes come from the run that is refitted, or else from the newest run of the same files."""
        if isinstance(archive, RunFolder):
            notes_of = archive
        elif notes_of is None and archive.checksums:
            earlier = self._read_from(sorted(archive.checksums.values()))
            notes_of = next((run for run in earlier if run.reader_files.exists()), None)
        return RunFolder.create(self._new_path(), archive, settings, notes_of)

    def add_part(self, run: RunFolder, chosen: NDArray[np.bool_], description: str) -> RunFolder:
        """A new run of some of a run's messages, with sizes that will suit them."""
        archive = load_archive(run.stage("read"))
        part = keep_only(
            archive, pd.Series(np.where(chosen, "", f"it is outside the part: {description}"), dtype="str")
        )
        # A side, or one value of the perspective, may be missing from the part.
        settings = replace(run.settings, topics=None, hierarchy_topics=None, parents=None, perspective=None, sides=None)
        return self.add(
            replace(part, name=f"{run.name}: {description}", parts=[*part.parts, description]),
            replace(settings, sprite_model="full"),
            run,
        )

    def add_packed(self, name: str, packed: IO[bytes]) -> RunFolder:
        return unpack_run(name, packed, self._new_path())

    def delete(self, run_id: str) -> None:
        """It vanishes at once, so that an interruption cannot leave half a run."""
        path = self._path_of(run_id)
        if any(Job(path, name).status().active for name in JOB_NAMES):
            raise InputError("This run is being fitted. Stop the fit, or wait for it, and then delete the run.")
        forget_shared_results()
        shutil.rmtree(path.rename(path.with_name(f".deleted-{secrets.token_hex(4)}")), ignore_errors=True)

    def remove_leftovers(self) -> None:
        """What a killed server left of a run that it was adding or deleting. It may hold someone's text."""
        for path in [*self.folder.glob(".deleted-*"), *self.folder.glob(".*.tmp")]:
            with suppress(OSError):  # another program may be writing a recent draft
                if path.suffix != ".tmp" or time.time() - path.stat().st_mtime > _DRAFT_SECONDS:
                    shutil.rmtree(path)

    def start_fit(self, run: RunFolder, settings: Settings) -> RunFolder:
        """Fit a run's messages in a worker. A run that has been fitted is kept, and a new one returned."""
        with self._lock():
            self._allow(settings)
            if run.has("corpus") or run.job("fit").status().active:
                run = self.add(run, settings)
            run.save_settings(settings)
            dispatch(run, "fit")
        return run

    def start_job(self, run: RunFolder, name: JobName) -> None:
        with self._lock():
            if not run.job(name).status().active:
                self._allow(run.settings)
                dispatch(run, name)

    def start_hierarchy(self, run: RunFolder, settings: Settings) -> None:
        """Fit another hierarchy in a worker, leaving Capsule's fit as it is."""
        with self._lock():
            if not run.job("hierarchy").status().active:
                self._allow(settings)
                save_hierarchy_settings(run, settings)
                run.job("hierarchy").forget_progress()
                dispatch(run, "hierarchy")

    def fitted_once(self, file: Path, name: str, settings: Settings) -> RunFolder:
        """The run of a file that ships with the program, started now unless it is already kept."""
        path = self.folder / f"sample-{hashlib.sha256(file.read_bytes()).hexdigest()[:8]}"
        with self._lock():
            if path.exists():
                run = RunFolder(path)
                if run.has("tables") or run.job("fit").status().active:
                    return run
            else:
                run = RunFolder.create(path, replace(read_archive(file, settings), name=name), settings)
            dispatch(run, "fit")
        return run

    def _allow(self, settings: Settings) -> None:
        """A store with limits refuses a fit here."""

    def _path_of(self, run_id: str) -> Path:
        if not _RUN_ID.fullmatch(run_id) or not (self.folder / run_id[:200]).is_dir():
            raise InputError("That run is not on this computer. Choose one on the Runs page.")
        return self.folder / run_id

    def _new_path(self) -> Path:
        return self.folder / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"

    def _read_from(self, source: object) -> list[RunFolder]:
        same = []
        for run in self.runs():
            with suppress(OSError, ValueError, KeyError):  # a damaged run must not stop the others
                if _source(run) == source:
                    same.append(run)
        return same

    def _lock(self) -> FileLock:
        return FileLock(self.folder / ".lock")


def _source(run: RunFolder) -> object:
    about = load_archive_summary(run.stage("read"))
    return sorted(about["checksums"].values()) or (about["name"], about["messages"])
