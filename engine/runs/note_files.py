"""A notebook on disk. Every run of an archive holds the whole of it, so any one can be copied, sent or deleted."""

import errno
import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import lru_cache, reduce

from filelock import FileLock

from engine.errors import InputError
from engine.files import is_writable, read_bytes, write_json
from engine.runs.folder import NOTEBOOK, RunFolder
from engine.runs.notes import Notes

_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


def load_notes(run: RunFolder) -> Notes:
    """Read the notes of all the archive's runs. In a store, any copy that lags is brought up to date."""
    copies = _copies(run)
    notes = reduce(Notes.merged, copies.values(), Notes())
    if run.store and any(copy != notes for copy in copies.values()):
        with suppress(OSError):  # a full disk must not keep anyone from reading
            share_notes(run)
    return notes


def share_notes(run: RunFolder, change: Notes | None = None) -> list[RunFolder]:
    """Write the whole notebook, with this change, to each of the archive's runs. Once it returns, it is on disk.

    Give the runs that still lack it because they are read-only.
    """
    with notes_lock(run):
        if not (copies := _copies(run)):
            raise InputError("This run has been deleted, and no other holds its notebook.")
        notes = reduce(Notes.merged, copies.values(), change or Notes())
        read_only: list[RunFolder] = []
        for other, copy in copies.items():
            try:
                if copy != notes:
                    _write(other, notes)
            except OSError as error:
                read_only.append(other)
                if error.errno not in _READ_ONLY or len(read_only) == len(copies):
                    raise
    return read_only


def runs_with_notes_of(run: RunFolder) -> list[RunFolder]:
    """List the other runs that hold this one's notebook, and can keep it up to date."""
    return [other for other in _copies(run, strict=False) if other is not run and is_writable(other.path)]


def notes_lock(run: RunFolder) -> AbstractContextManager[object]:
    """Keep others from writing notes. A dashboard writes them, and only to runs in its store."""
    return FileLock(run.store / ".notes.lock", is_singleton=True) if run.store else nullcontext()


def _write(run: RunFolder, notes: Notes) -> None:
    run.require_writable()
    run.reader_files.mkdir(exist_ok=True)
    write_json(run.path / NOTEBOOK, notes.as_json())


def _copies(run: RunFolder, *, strict: bool = True) -> dict[RunFolder, Notes]:
    """A damaged copy is neither read nor written over. It stops its own run, and no other."""
    copies = {}
    with nullcontext() if strict else suppress(InputError):
        if run.path.exists():
            copies[run] = own_notes(run)
    for other in run.neighbours():
        with suppress(InputError):
            if other.notebook == run.notebook:
                copies[other] = own_notes(other)
    return copies


def own_notes(run: RunFolder) -> Notes:
    """Read this run's copy alone."""
    with reading_notes(run), suppress(FileNotFoundError):
        return _parse(read_bytes(run.files / NOTEBOOK))
    return Notes()


@contextmanager
def reading_notes(run: RunFolder) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError):
        raise InputError(
            f"The notes in {run.reader_files} are damaged. Mend the file there, or move it away: "
            "the archive's other runs, if it has any, hold copies."
        ) from None


@lru_cache(maxsize=4)  # the copies are nearly always the same, and a page reads them on every click
def _parse(content: bytes) -> Notes:
    return Notes.from_json(json.loads(content))
