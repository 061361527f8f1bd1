"""The folder of runs that a dashboard is handed."""

import hashlib
import secrets
import shutil
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
from filelock import FileLock
from numpy.typing import NDArray

from engine.archive.amending import keep_only
from engine.archive.limits import UNPACKED_BYTES
from engine.archive.messages import Archive
from engine.errors import InputError
from engine.files import move, read_json, write_json
from engine.jobs.dispatch import dispatch
from engine.jobs.hierarchy_job import save_hierarchy_settings
from engine.jobs.reuse import reuse
from engine.jobs.stopped import reopen_if_stopped, was_stopped
from engine.jobs.work import WORK, active_jobs
from engine.runs.folder import MANIFEST, STORE_MARKER, RunFolder, folders_in, runs_in
from engine.runs.formats import load_archive
from engine.runs.job_state import JobName, Status
from engine.runs.kept_mends import unfitted_mends, with_latest_mends
from engine.runs.note_files import load_notes, notes_lock, share_notes
from engine.runs.notes import Notes
from engine.runs.packing import pack_run, unpack_run
from engine.runs.results import close_files
from engine.runs.saved_hierarchy import shown_settings
from engine.runs.saved_messages import SavedMessages
from engine.settings import Settings

_SAMPLED_MESSAGES = 30
_DRAFT_SECONDS = 7 * 24 * 3600


class RunStore:
    """Runs are known by their folder's name, which is all that a URL ever holds."""

    unpacked_bytes = UNPACKED_BYTES
    public = False

    def __init__(self, home: Path) -> None:
        self.folder = home.resolve() / "runs"
        self.downloads = home.resolve() / "frus"
        _require_link_to_lead_somewhere(self.folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / STORE_MARKER).touch()

    def runs(self) -> list[RunFolder]:
        """Those that open, newest first."""
        return runs_in(self.folder)

    def unopened(self) -> dict[str, str]:
        """Why each of the other runs does not open."""
        reasons = {}
        for name, path in folders_in(self.folder).items():
            try:
                if name != path.name:
                    raise InputError(f"{path} has a name in another encoding. Rename it.")
                _require_link_to_lead_somewhere(path)
                if not self.holds_a_run(name):
                    raise InputError(f"{path} is not a saved run. If there is one inside it, move that beside it.")
                RunFolder(path)
            except InputError as error:
                reasons[name] = error.remark.plain.replace(str(path), f"The folder “{name}”")
        return reasons

    def holds_a_run(self, run_id: str) -> bool:
        """Tell a run, even a damaged one, from a folder of something else."""
        path = self._path_of(run_id)
        with suppress(PermissionError):  # such as a disk's own lost+found
            return (path / MANIFEST).exists() or (path / "read" / "messages.parquet").exists()
        return False

    def open(self, run_id: str) -> RunFolder:
        return RunFolder(self._path_of(run_id))

    def fits_of_same_archive(self, run: RunFolder) -> list[RunFolder]:
        """List the other runs that have results, and share this one's notebook or its files."""
        same = []
        files = set(SavedMessages(run).about["checksums"].values())
        for other in run.neighbours():
            with suppress(InputError):  # a damaged run must not stop the others
                other_files = SavedMessages(other).about["checksums"].values()
                related = other.notebook == run.notebook or files.intersection(other_files)
                if related and other.has("tables"):
                    same.append(other)
        return same

    def add(self, archive: Archive | RunFolder, settings: Settings, notebook: str | None = None) -> RunFolder:
        """Add a run, which shares the notebook of the run that it refits or of an earlier state of the same archive."""
        if isinstance(archive, RunFolder):
            notebook = notebook or archive.notebook
            notes = load_notes(archive)
        else:
            notebook = notebook or self.notebook_of(archive, settings)
            notes = None
        run = RunFolder.create(self._new_path(), archive, settings, notebook, notes)
        share_notes(run)
        return run

    def notebook_of(self, archive: Archive, settings: Settings) -> str | None:
        """Find an archive's notebook. A corrected, extended or renamed file still has most of a run's messages."""
        texts = archive.messages["text"]
        for run in self.runs():
            with suppress(InputError):
                saved = SavedMessages(run)
                same_files = archive.checksums and saved.about["checksums"] == archive.checksums
                if same_files and run.settings.sheet == settings.sheet:
                    return run.notebook
                positions = np.unique(np.linspace(0, saved.about["messages"] - 1, _SAMPLED_MESSAGES, dtype=int))
                sample = set(saved.at(positions.tolist())["text"]) - {""}
                if texts[texts.isin(sample)].nunique() > len(sample) / 2:
                    return run.notebook
        return None

    def add_part(self, run: RunFolder, chosen: NDArray[np.bool_], description: str) -> RunFolder:
        """Give an unfitted run of some of a run's messages, with sizes that will suit them. Asking twice makes one."""
        saved = SavedMessages(run)
        name = f"{run.name}: {description}"
        with self._lock():
            for other in run.neighbours():
                is_unfitted_part = other.name == name and not other.has("corpus")
                if is_unfitted_part and SavedMessages(other).ids.equals(saved.ids[chosen]):
                    return other
            archive = load_archive(run.stage("read"))
            reasons = np.where(chosen, "", f"it is outside the part: {description}")
            part = keep_only(archive, pd.Series(reasons, dtype="str"))
            sizes_left_open = replace(run.settings, topics=None, hierarchy_topics=None, parents=None)
            # A side, or one value of the perspective, may be missing from the part.
            settings = replace(sizes_left_open, perspective=None, sides=None, sprite_model="full", covariates=())
            return self.add(replace(part, name=name, parts=[*part.parts, description]), settings, run.notebook)

    def add_packed(self, name: str, packed: IO[bytes]) -> RunFolder:
        run = unpack_run(name, packed, self._new_path())
        share_notes(run)
        return run

    def pack(self, run: RunFolder, packed: IO[bytes]) -> None:
        if run in share_notes(run):
            raise InputError("This run is read-only, so it lacks your latest notes. Make its folder writable first.")
        pack_run(run, packed)

    def delete(self, run_id: str) -> None:
        """Delete a run, once the archive's others have all its notes. It vanishes at once, so no half is left."""
        path = self._path_of(run_id)
        gone = self.folder / f".deleted-{secrets.token_hex(4)}"
        if not self.holds_a_run(run_id):
            raise InputError(f"The folder “{run_id}” is not a run, so it is left alone.")
        if active := active_jobs(path):
            raise InputError(f"{WORK[active[0]].sentence}. Stop that, or wait for it, and then delete the run.")
        close_files(path)
        with ExitStack() as held:
            with suppress(InputError):  # a damaged run has no notes to hand on
                run = RunFolder(path)
                held.enter_context(notes_lock(run))
                share_notes(run)
            move(path, gone)
        self._choices_file(run_id).unlink(missing_ok=True)
        if gone.is_symlink():  # what it leads to is not the store's
            gone.unlink()
        else:
            shutil.rmtree(gone, ignore_errors=True)

    def save_draft(self, notebook: str, change: Notes) -> bool:
        """Save what was typed in a browser, perhaps for a run that has gone since. Say whether its notebook is here."""
        for run in self.runs():
            with suppress(InputError):
                if run.notebook == notebook:
                    share_notes(run, change)
                    return True
        return False

    def remove_leftovers(self) -> None:
        """What a killed server left of a run that it was adding or deleting. It may hold someone's text."""
        for path in [*self.folder.glob(".deleted-*"), *self.folder.glob(".*.tmp")]:
            with suppress(OSError):  # another program may be writing a recent draft
                if path.suffix != ".tmp" or time.time() - path.stat().st_mtime > _DRAFT_SECONDS:
                    shutil.rmtree(path)

    def next_settings(self, run: RunFolder) -> Settings:
        """Give the settings for a run's next fit: its own, with whatever the reader has chosen since."""
        return replace(shown_settings(run), **self._choices(run))

    def choose(self, run: RunFolder, **changes: Any) -> None:
        """Keep some settings for a run's next fit, if they are valid. With none, go back to the run's own."""
        with self._lock():
            choices = self._choices(run) | changes if changes else {}
            replace(run.settings, **choices)
            file = self._choices_file(run.path.name)
            file.parent.mkdir(exist_ok=True)
            write_json(file, choices)

    def fit_with(self, run: RunFolder, settings: Settings) -> RunFolder | None:
        """Find the run, finished or not, that a fit of this one's messages with these settings would only repeat."""
        for other in [run, *run.neighbours()]:
            with suppress(InputError):  # a damaged run must not stop the others
                if other.notebook != run.notebook or settings not in (other.settings, shown_settings(other)):
                    continue
                if _has_latest_messages_of(other, run) and not other.is_of_another_version:
                    return other
        return None

    def start_fit(self, run: RunFolder, settings: Settings) -> RunFolder:
        """Give the run of these messages with these settings, and have a worker fit it if it is not finished.

        Asking twice starts one fit. A run that has been fitted otherwise, or mended since, is kept as it is.
        """
        with self._lock():
            fit = self.fit_with(run, settings)
            if fit is None:
                self._allow(settings)
                fit = self._run_for(run, settings)
            self._start(fit, "fit")
        return fit

    def start_job(self, run: RunFolder, name: JobName) -> None:
        """Start a job, or go on with an unfinished fit. Nothing is done twice."""
        with self._lock():
            self._start(run, name)

    def fit_status(self, run: RunFolder) -> Status:
        """Wait for any start in progress, during which a continued fit has neither its tables nor its place."""
        with self._lock():
            return run.job("fit").status()

    def start_hierarchy(self, run: RunFolder, settings: Settings) -> None:
        """Fit another hierarchy in a worker, leaving Capsule's fit as it is."""
        with self._lock():
            if not run.job("hierarchy").status().active:
                self._allow(settings)
                save_hierarchy_settings(run, settings)
                run.job("hierarchy").forget_progress()
                dispatch(run, "hierarchy")

    def sample_path(self, archive: Path) -> Path:
        return self.folder / f"sample-{hashlib.sha256(archive.read_bytes()).hexdigest()[:8]}"

    def sample(self, archive: Path, packed: Path) -> RunFolder:
        """The run of an archive that ships with the program. One that is kept already may hold notes, and stays."""
        with self._lock():
            path = self.sample_path(archive)
            if path.exists():
                return RunFolder(path)
            with packed.open("rb") as file:
                return unpack_run(packed.name, file, path)

    def _run_for(self, run: RunFolder, settings: Settings) -> RunFolder:
        mended = with_latest_mends(run)
        if mended is not run:
            return self.add(mended, settings, run.notebook)
        if run.has("corpus") or run.job("fit").status().active:
            new = self.add(run, settings)
            reuse(run, new)
            return new
        run.save_settings(settings)
        return run

    def _start(self, run: RunFolder, name: JobName) -> None:
        is_finished = name == "fit" and run.has("tables") and not was_stopped(run)
        if is_finished or run.job(name).status().active:
            return
        self._allow(run.settings)
        if name == "fit":
            reopen_if_stopped(run)  # here, since it is this process that holds the run's files open
        dispatch(run, name)

    def _choices(self, run: RunFolder) -> dict[str, Any]:
        with suppress(FileNotFoundError):
            return read_json(self._choices_file(run.path.name))
        return {}

    def _choices_file(self, run_id: str) -> Path:
        """It is outside the run, which may be read-only."""
        return self.folder / ".next-fits" / f"{run_id}.json"

    def _allow(self, settings: Settings) -> None:
        """A store with limits refuses a fit here."""

    def _path_of(self, run_id: str) -> Path:
        if (path := folders_in(self.folder).get(run_id)) is None:
            raise InputError("That run is not on this computer. Choose one on the Runs page.")
        return path

    def _new_path(self) -> Path:
        return self.folder / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"

    def _lock(self) -> FileLock:
        return FileLock(self.folder / ".lock")


def _has_latest_messages_of(other: RunFolder, run: RunFolder) -> bool:
    """Test whether `other`, of the same notebook, holds the messages that a refit of `run` would start from."""
    if unfitted_mends(other):
        return False
    ours = SavedMessages(run).about
    theirs = SavedMessages(other).about
    if unfitted_mends(run):
        return all(ours.get(key) == theirs.get(key) for key in ("checksums", "columns", "parts"))
    return ours == theirs


def _require_link_to_lead_somewhere(path: Path) -> None:
    if path.is_symlink() and not path.exists():
        raise InputError(f"{path} is a link to {path.readlink()}, which is not there. Connect its disk.")
