"""Writes that either happen whole or not at all."""

import json
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yields a path beside `path` at which to write a file or a folder, and then moves it into place.

    A folder that is there already must be empty.
    """
    draft = _draft_of(path)
    try:
        yield draft
        for file in draft.rglob("*") if draft.is_dir() else [draft]:
            if file.is_file():
                with file.open("rb+") as written:
                    os.fsync(written.fileno())
        if draft.is_dir() and path.is_dir():
            path.rmdir()
        move(draft, path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """The folders that a killed writer left half written. Call it only where nobody else writes one."""
    for draft in folder.glob(".*.tmp"):
        shutil.rmtree(draft, ignore_errors=True)


def copy_folder(source: Path, target: Path, *, hidden: bool = True) -> None:
    """Copy the contents alone, and stop at the first error.

    `shutil.copytree` would make the copy of a read-only folder read-only, and would go on filling a full disk.
    """
    target.mkdir(parents=True, exist_ok=True)
    for path in source.iterdir():
        if path.name.startswith(".") and not hidden:
            continue
        if path.is_dir():
            copy_folder(path, target / path.name, hidden=hidden)
        else:
            shutil.copyfile(path, target / path.name)


def is_writable(folder: Path) -> bool:
    """Try it: on Windows, `os.access` says yes to every folder."""
    probe = _draft_of(folder / "probe")
    try:
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True


def write_json(path: Path, value: object) -> None:
    with atomic(path) as draft:
        draft.write_text(json.dumps(value, indent=1), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    return _patiently(path.read_bytes)


def move(source: Path, target: Path) -> None:
    """Rename, over any file at `target`."""
    _patiently(lambda: source.replace(target))


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")


def _patiently(action: Callable[[], T]) -> T:
    """Windows refuses to replace a file while it is being read, and to read one while it is being replaced."""
    for _ in range(20):
        try:
            return action()
        except PermissionError:
            time.sleep(0.05)
    return action()
