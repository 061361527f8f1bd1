"""A saved run's folder: its manifest, its stages' outputs and its jobs."""

import errno
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal
from zipfile import BadZipFile

import pandas as pd
from filelock import FileLock

from engine.archive.messages import Archive
from engine.errors import DamagedRunError, InputError, Remedy
from engine.files import atomic, copy_folder, read_json, write_json
from engine.runs.formats import load_archive_summary, save_archive
from engine.runs.job_state import Job, JobName
from engine.runs.notes import Notes
from engine.runs.schema import ArchiveSummary
from engine.settings import SETTINGS, Settings

# What a manifest says once its run has all that is read today. The number alone does not show that (see migrations).
UP_TO_DATE = {"format": 3, "up_to_date": True}
MANIFEST = "run.json"
NOTEBOOK = Path("reader", "notebook.json")
# It marks a dashboard's folder of runs, in which the runs of one archive share their notes.
STORE_MARKER = ".capsule-runs"
_FAULTS_OF_THE_COMPUTER = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EACCES)
Stage = Literal["read", "corpus", "capsule", "tables", "hierarchy", "trust", "suggest"]


class RunFolder:
    """A stage's folder appears whole, once the stage has ended, and never changes.

    `files` is where it is read from. That is `path`, unless it had to be migrated and cannot be written to.
    """

    def __init__(self, path: Path) -> None:
        self.path = self.files = path
        self.reader_files = path / NOTEBOOK.parent  # what the reader has added; no fit writes here
        self.workspace = path / ".workspace"  # a running fit's checkpoint, and whatever it cannot hold in memory
        self.warm_up = path / ".warm-up.npz"  # the fit's state after its warm-up, for a refit to start from
        self.handed_hierarchy = path / ".handed-hierarchy"  # an earlier run's, until there are episodes to tie it to
        if not is_up_to_date(self._open()):
            from engine.runs.migrations import migrate  # it reads the run through this class

            self.files = migrate(self)
            self._open()

    def _open(self) -> dict[str, Any]:
        """Read the manifest, check it and return it."""
        try:
            manifest = self._manifest()
            if manifest["format"] <= UP_TO_DATE["format"]:
                self.name: str = manifest["name"]
                self.package_version: str = manifest["package_version"]
                self.created = datetime.fromisoformat(manifest["created"])
                self.notebook: str = manifest.get("notebook", "")  # the id that the runs of one archive share
                return manifest
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{self.path} is not a saved run. Give the folder that a fit was saved in.") from None
        except (OSError, ValueError, KeyError, TypeError):
            cause = f"{self.path} is a damaged run: its {MANIFEST} cannot be read. Fit it again."
            raise DamagedRunError(cause) from None
        raise InputError(f"{self.path} was saved by a newer Capsule Explorer. Upgrade to open it.")

    @classmethod
    def create(
        cls,
        path: Path,
        archive: "Archive | RunFolder",
        settings: Settings,
        notebook: str | None = None,
        notes: Notes | None = None,
    ) -> "RunFolder":
        """Make a run of an archive or of another run's messages. By default its notebook is that of its files.

        It appears with its `notes` or not at all.
        """
        require_unused(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path = path.resolve()
        with atomic(path) as draft:
            if isinstance(archive, RunFolder):
                copy_folder(archive.stage("read"), draft / "read", hidden=False)
            else:
                (draft / "read").mkdir(parents=True)
                save_archive(draft / "read", archive)
            manifest = {
                **UP_TO_DATE,
                "name": archive.name,
                "created": datetime.now(UTC).isoformat(),
                "package_version": version("capsule-explorer"),
                "notebook": notebook or _source(load_archive_summary(draft / "read"), settings),
                "settings": asdict(settings),
            }
            write_json(draft / MANIFEST, manifest)
            if notes and notes != Notes():
                (draft / NOTEBOOK).parent.mkdir()
                write_json(draft / NOTEBOOK, notes.as_json())
        return cls(path)

    @property
    def settings(self) -> Settings:
        with self.reading():
            saved = self._manifest()["settings"]
            return Settings(**{name: saved[name] for name in SETTINGS if name in saved})

    @property
    def about(self) -> ArchiveSummary:
        return self.json("read", "archive")

    @cached_property
    def source(self) -> str:
        """A digest of the files, and the sheet, that the messages were read from."""
        with self.reading():
            return _source(self.about, self.settings)

    @cached_property
    def is_of_another_version(self) -> bool:
        """Another version may have counted words and measured strength otherwise."""
        return self.package_version != version("capsule-explorer")

    def join_notebook(self, notebook: str) -> None:
        self._amend(notebook=notebook)
        self.notebook = notebook

    @cached_property
    def store(self) -> Path | None:
        """The dashboard's folder that holds this run or a link to it, if one does."""
        for folder in (self.path.absolute().parent, self.path.resolve().parent):
            if (folder / STORE_MARKER).exists():
                return folder.resolve()
        return None

    def neighbours(self) -> list["RunFolder"]:
        """List the other runs of the same dashboard."""
        others = runs_in(self.store) if self.store else []
        own_path = self.path.resolve()
        return [other for other in others if other.path.resolve() != own_path]

    def rename(self, name: str) -> None:
        self._amend(name=name)
        self.name = name

    def renew(self) -> None:
        """Mark it as another fit. Notes and open results know a fit by when it was made."""
        self.created = datetime.now(UTC)
        self._amend(created=self.created.isoformat())

    def save_settings(self, settings: Settings) -> None:
        self._amend(settings=asdict(settings))

    def job(self, name: JobName) -> Job:
        return Job(self.path, name)

    def stage(self, stage: Stage) -> Path:
        return self.files / stage

    def has(self, stage: Stage) -> bool:
        return self.stage(stage).is_dir()

    def table(self, stage: Stage, name: str) -> pd.DataFrame:
        with self.reading():
            return pd.read_parquet(self.stage(stage) / f"{name}.parquet")

    def json(self, stage: Stage, name: str) -> Any:
        with self.reading():
            return read_json(self.stage(stage) / f"{name}.json")

    @contextmanager
    def writing(self, stage: Stage) -> Iterator[Path]:
        self.require_writable()
        with atomic(self.stage(stage)) as draft:
            draft.mkdir()
            yield draft

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Names the run as damaged if one of its own files cannot be read."""
        try:
            yield
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
            if isinstance(error, OSError) and error.errno in _FAULTS_OF_THE_COMPUTER:
                raise
            raise DamagedRunError(
                f"{self.path} is a damaged run: one of its files is missing or cannot be read. Restore it from a copy, "
                "or fit the archive again. Its notes are in the folder “reader”."
            ) from None

    def require_writable(self) -> None:
        """Refuse to write beside a temporary copy, where the change would not be seen."""
        if self.files != self.path:
            raise OSError(errno.EROFS, "The run is read-only", str(self.path))

    def manifest_lock(self) -> FileLock:
        return FileLock(self.path / ".manifest.lock")

    def _amend(self, **changes: object) -> None:
        self.require_writable()
        with self.manifest_lock():  # a page may rename the run while its worker saves the settings
            write_json(self.path / MANIFEST, self._manifest() | changes)

    def _manifest(self) -> dict[str, Any]:
        return read_json(self.files / MANIFEST)


def is_up_to_date(manifest: dict[str, Any]) -> bool:
    return UP_TO_DATE.items() <= manifest.items()


def _source(about: ArchiveSummary, settings: Settings) -> str:
    files = sorted(about["checksums"].values()) or [str((about["name"], about["messages"], about["characters"]))]
    return hashlib.sha256(json.dumps([files, settings.sheet]).encode()).hexdigest()[:16]


def folders_in(folder: Path) -> dict[str, Path]:
    """List the folders and links that are not hidden, by name. Bytes of a name that are not text become "?"."""
    with os.scandir(folder) as entries:
        names = [entry.name for entry in entries if entry.is_symlink() or entry.is_dir()]
    return {name.encode(errors="replace").decode(): folder / name for name in names if not name.startswith(".")}


def runs_in(folder: Path) -> list[RunFolder]:
    """List those that open, newest first."""
    runs = []
    for name, path in folders_in(folder).items():
        with suppress(InputError):
            if name == path.name:
                runs.append(RunFolder(path))
    return sorted(runs, key=lambda run: run.created, reverse=True)


def is_unused(path: Path) -> bool:
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))


def require_unused(path: Path) -> None:
    if not is_unused(path):
        raise InputError(f"{path} already exists.", Remedy("Choose another name, or replace a run", "overwrite"))
