"""Bring a run of an earlier format up to date as it is opened. No other code knows of earlier formats.

A migration only adds to what a file holds, and the manifest changes last. So one that was killed is run again.

The first code of format 3 gave a run that number when it shared its notes, and left its other files as they were.
So a run counts as migrated only once its manifest says `up_to_date`.
"""

import tempfile
from datetime import datetime
from pathlib import Path

import pandas as pd

from engine.errors import InputError
from engine.files import atomic, copy_folder, move, read_json, write_json
from engine.runs.folder import MANIFEST, NOTEBOOK, STORE_MARKER, UP_TO_DATE, RunFolder, is_up_to_date
from engine.runs.migrations.format_1_notes import FORMAT_1_FILES
from engine.runs.migrations.notebook import migrated_notes
from engine.runs.migrations.stages import migrated_files

# They last as long as the process.
_COPIES: dict[tuple[Path, datetime], tempfile.TemporaryDirectory[str]] = {}


def migrate(run: RunFolder) -> Path:
    """Give the folder that holds the run in today's format: its own or, if that cannot be written to, a copy."""
    try:
        with run.manifest_lock():
            if not is_up_to_date(read_json(run.path / MANIFEST)):  # another process may have been quicker
                _mark_store(run)
                _write_migrated(run, run.path)
        return run.path
    except OSError:
        return _migrated_copy(run)


def _migrated_copy(run: RunFolder) -> Path:
    key = (run.path.resolve(), run.created)
    if key not in _COPIES:
        try:
            copy = tempfile.TemporaryDirectory(prefix="capsule-")
            copy_folder(run.path, Path(copy.name), hidden=False)
            _write_migrated(run, Path(copy.name))
        except OSError as error:
            raise InputError(
                f"{run.path} was saved by an earlier release, and could not be brought up to date "
                f"({error.strerror}). Check its permissions and the free space."
            ) from None
        _COPIES.setdefault(key, copy)
    return Path(_COPIES[key].name)


def _write_migrated(run: RunFolder, target: Path) -> None:
    """Everything is read before anything is written, so a damaged run is left as it is."""
    with run.reading():
        files = dict(migrated_files(run))
        notes = migrated_notes(run)
        manifest = {"notebook": run.source} | read_json(run.path / MANIFEST) | UP_TO_DATE

    for name, content in files.items():
        if isinstance(content, pd.DataFrame):
            with atomic(target / name) as draft:
                content.to_parquet(draft, index=False)
        else:
            write_json(target / name, content)
    if notes.current:
        write_json(target / NOTEBOOK, notes.as_json())
    for name in FORMAT_1_FILES:
        if (path := target / NOTEBOOK.parent / name).exists():
            move(path, path.with_stem(f"{path.stem}-format-1"))
    write_json(target / MANIFEST, manifest)


def _mark_store(run: RunFolder) -> None:
    """Format 2 marked a dashboard's home, which is the folder above its runs."""
    store = run.path.absolute().parent
    if store.name == "runs" and (store.parent / ".capsule-home").exists():
        (store / STORE_MARKER).touch()
