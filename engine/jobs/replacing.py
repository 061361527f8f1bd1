"""Replace a saved run with a new fit, and keep everything that is not the old fit's own."""

import re
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from filelock import FileLock, Timeout

from engine.errors import InputError, Remedy
from engine.files import atomic, copy_folder, move
from engine.jobs.work import active_jobs
from engine.runs.folder import MANIFEST, RunFolder, Stage
from engine.runs.job_state import JOB_NAMES
from engine.runs.note_files import load_notes, notes_lock, share_notes
from engine.runs.results import close_files

# Inside the old run, so that a killed fit leaves no copy of the archive anywhere else.
_STAGING = ".replacement"
_LOCK = ".replacement.lock"
_OWN_FOLDERS = (*get_args(Stage), "jobs")
_OWN_OTHERS = (MANIFEST, ".manifest.lock", ".workspace", ".warm-up.npz", ".handed-hierarchy", _STAGING, _LOCK)
_OWN_FILE = re.compile(
    r"[a-z][a-z_.]*\.(?:json|jsonl|parquet|npy|npz|lock|stop)|search(?:-\d+)?\.sqlite|\.search\.lock"
    r"|(?:mentions|names|name_forms)-\d+\.parquet|\.names\.lock"
)
_DRAFT = re.compile(r"\..*\.[0-9a-f]{8}\.tmp")
_SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")


def is_being_replaced(out: Path) -> bool:
    """True also if the replacing fit was killed."""
    return (out / _STAGING).is_dir()


def replace_run(out: Path, fit: Callable[[Path], object], *, resume: bool = False) -> RunFolder:
    """`fit` writes a run at the path that it is given or, with `resume`, finishes the one that is there.

    The old run goes only once the new one is whole.
    """
    old = _replaceable(out.resolve())
    load_notes(old)  # damaged notes are refused before the fit, and not after it
    staging = old.path / _STAGING
    draft = old.path / _STAGING / "run"
    try:
        lock = FileLock(old.path / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"{out} is being replaced already. Wait for that to end.") from None
    try:
        with lock:
            if not resume:
                shutil.rmtree(staging, ignore_errors=True)
                staging.mkdir()
            elif not (draft / MANIFEST).exists():
                raise InputError(
                    f"The fit that was to replace {out} had saved nothing.", Remedy("Start it again", "overwrite")
                )
            fit(draft)
        if old.has("tables") and any(RunFolder(draft).job(name).status().state == "stopped" for name in JOB_NAMES):
            raise InputError(f"The fit was stopped early, so {out} is left as it was.")
        new = RunFolder(draft)
        share_notes(old, load_notes(new))  # a refit brings notes of its own
        shutil.rmtree(new.reader_files, ignore_errors=True)
        new.join_notebook(old.notebook)
        for path in (old.path, draft):
            close_files(path)
        with notes_lock(old):
            _swap(_replaceable(old.path))  # without its own lock, since Windows cannot move a folder with an open file
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return RunFolder(old.path)


def _replaceable(out: Path) -> RunFolder:
    try:
        run = RunFolder(out)
    except InputError:
        run = None
    if run is None or not run.has("read"):
        raise InputError(f"{out} is not a saved run that opens, so overwriting leaves it alone. Choose another name.")
    if active_jobs(out):
        raise InputError(f"{out} is being fitted. Wait for that to end, or choose another name.")
    for folder in _OWN_FOLDERS:
        for path in (out / folder).rglob("*"):
            is_runs_own = _OWN_FILE.fullmatch(path.name) or _DRAFT.fullmatch(path.name) or path.name in _SYSTEM_FILES
            if not is_runs_own and not path.is_dir():
                raise InputError(f"{path} is not the run's own, and overwriting would delete it. Move it away first.")
    return run


def _swap(old: RunFolder) -> None:
    """No system swaps two folders portably. A kill in here leaves whatever has not been moved in plain sight.

    The old run is moved aside before its notes are copied, so that none can be saved to it afterwards.
    """
    notes = old.reader_files.name
    aside = old.path.with_name(f"{old.path.name}-replaced-{uuid.uuid4().hex[:8]}")
    draft = aside / _STAGING / "run"
    move(old.path, aside)
    try:
        if (aside / notes).exists():
            with atomic(draft / notes) as copy:
                copy_folder(aside / notes, copy)
        move(draft, old.path)
    except BaseException:
        aside.rename(old.path)
        raise
    for entry in list(aside.iterdir()):
        if entry.name not in (*_OWN_FOLDERS, *_OWN_OTHERS, notes) and not _DRAFT.fullmatch(entry.name):
            move(entry, old.path / entry.name)
    shutil.rmtree(aside, ignore_errors=True)
