"""A saved run's folder: its manifest, its stages' outputs and its jobs."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock

from engine.archive.messages import Archive
from engine.errors import DamagedRunError, InputError, Remedy
from engine.files import atomic, read_json, write_json
from engine.runs.formats import save_archive
from engine.runs.job_state import Job, JobName
from engine.settings import Settings

FORMAT = 1
MANIFEST = "run.json"
_READER = "reader"
Stage = Literal["read", "corpus", "capsule", "tables", "hierarchy", "trust", "suggest"]


class RunFolder:
    """A stage's folder appears whole, once the stage has ended, and never changes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            manifest = self._manifest()
            newer = manifest["format"] > FORMAT
            if not newer:
                self.name: str = manifest["name"]
                self.package_version: str = manifest["package_version"]
                self.created = datetime.fromisoformat(manifest["created"])
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{path} is not a saved run. Give the folder that a fit was saved in.") from None
        except (OSError, ValueError, KeyError, TypeError):
            raise DamagedRunError(f"{path} is a damaged run: its {MANIFEST} cannot be read. Fit it again.") from None
        if newer:
            raise InputError(f"{path} was saved by a newer Capsule Explorer. Upgrade to open it.")

    @classmethod
    def create(
        cls, path: Path, archive: "Archive | RunFolder", settings: Settings, notes_of: "RunFolder | None" = None
    ) -> "RunFolder":
        """A new run of an archive or of another run's messages, with what the reader added to `notes_of`."""
        require_unused(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path = path.resolve()
        with atomic(path) as draft:
            if isinstance(archive, RunFolder):
                shutil.copytree(archive.stage("read"), draft / "read")
            else:
                (draft / "read").mkdir(parents=True)
                save_archive(draft / "read", archive)
            if notes_of and notes_of.reader_files.exists():
                shutil.copytree(notes_of.reader_files, draft / _READER, ignore=shutil.ignore_patterns(".*"))
            manifest = {
                "format": FORMAT,
                "name": archive.name,
                "created": datetime.now(UTC).isoformat(),
                "package_version": version("capsule-explorer"),
                "settings": asdict(settings),
            }
            write_json(draft / MANIFEST, manifest)
        return cls(path)

    @property
    def settings(self) -> Settings:
        with self.reading():
            saved = self._manifest()["settings"]
            return Settings(**{field.name: saved[field.name] for field in fields(Settings) if field.name in saved})

    def rename(self, name: str) -> None:
        self._amend(name=name)
        self.name = name

    def save_settings(self, settings: Settings) -> None:
        self._amend(settings=asdict(settings))

    @property
    def reader_files(self) -> Path:
        """What the reader has added. No fit writes here."""
        return self.path / _READER

    @property
    def workspace(self) -> Path:
        """A running fit's checkpoint, and whatever it cannot hold in memory."""
        return self.path / ".workspace"

    def job(self, name: JobName) -> Job:
        return Job(self.path, name)

    def stage(self, stage: Stage) -> Path:
        return self.path / stage

    def has(self, stage: Stage) -> bool:
        return self.stage(stage).is_dir()

    @contextmanager
    def writing(self, stage: Stage) -> Iterator[Path]:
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
        except (OSError, ValueError, KeyError, TypeError, EOFError):
            raise DamagedRunError(
                f"{self.path} is a damaged run: one of its files is missing or cannot be read. Restore it from a copy, "
                "or fit the archive again. Its notes are in the folder “reader”."
            ) from None

    def _amend(self, **changes: object) -> None:
        with FileLock(self.path / ".manifest.lock"):  # a page may rename the run while its worker saves the settings
            write_json(self.path / MANIFEST, self._manifest() | changes)

    def _manifest(self) -> dict[str, Any]:
        return read_json(self.path / MANIFEST)


def is_unused(path: Path) -> bool:
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))


def require_unused(path: Path) -> None:
    if not is_unused(path):
        raise InputError(f"{path} already exists.", Remedy("Choose another name, or replace a run", "overwrite"))
