"""The state of one piece of work on a run, shared through files between its process and any reader."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from filelock import BaseFileLock, FileLock, Timeout

from engine.errors import InputError
from engine.files import read_json, write_json
from engine.progress import Progress

JobName = Literal["fit", "hierarchy", "trust", "suggest"]
JOB_NAMES: tuple[JobName, ...] = get_args(JobName)
State = Literal["new", "waiting", "running", "done", "stopped", "interrupted", "failed"]
# The settings that a hierarchy was asked for with, and the timeline of a fit as it stands.
Slip = Literal["settings", "timeline"]


class Status(NamedTuple):
    """`detail` names the step in hand or, after a failure, the cause."""

    state: State
    detail: str = ""
    fraction: float = 0.0

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


class Job:
    def __init__(self, run: Path, name: JobName) -> None:
        self.name = name
        self._folder = run / "jobs"

    def status(self) -> Status:
        """The system frees a lock when its process dies, however that happens."""
        status = self._recorded()
        lock = ".queue.lock" if status.state == "waiting" else ".lock"
        if not status.active or self._is_held(lock):
            return status
        has_moved_on = self._recorded() != status
        return self.status() if has_moved_on else Status("interrupted")

    def record(self, state: State, detail: str = "", fraction: float = 0.0) -> None:
        self._write(".json", Status(state, detail, fraction)._asdict())

    def queue(self) -> BaseFileLock:
        """The job counts as waiting until it runs, or until the lock that is returned is released."""
        self._folder.mkdir(exist_ok=True)
        self._file(".stop").unlink(missing_ok=True)
        place = FileLock(self._file(".queue.lock"), thread_local=False)
        place.acquire(timeout=60)  # the worker of a failed attempt may still be ending
        self.record("waiting", "Starting")
        return place

    @contextmanager
    def running(self) -> Iterator[None]:
        """Hold the job's lock, and record a failure. The body records "done" or "stopped" itself."""
        self._folder.mkdir(exist_ok=True)
        try:
            lock = FileLock(self._file(".lock")).acquire(timeout=5)
        except Timeout:
            raise InputError(f"{self._folder.parent} is being fitted already. Wait for that to end.") from None
        with lock:
            self.record("running", "Starting")
            try:
                yield
            except Exception as error:
                with suppress(OSError):  # on a full disk it will show as interrupted
                    self.record("failed", _explain(error))
                raise
            finally:
                self._file(".stop").unlink(missing_ok=True)

    def begin_fit(self, done: int, total: int) -> str:
        """Record that the next of several fits has begun, and return the step's name."""
        step = f"Fit {done + 1} of {total}"
        self.record("running", step, done / total)
        return step

    def withdraw(self) -> None:
        """Leave the queue without having run."""
        self._file(".stop").unlink(missing_ok=True)
        self.record("interrupted" if self.progress() else "new")

    def leave(self, name: Slip, value: object) -> None:
        """Leave something for the other side: the page for the worker, or the worker for the page."""
        self._write(f".{name}.json", value)

    def find(self, name: Slip) -> Any:
        """Give what was last left under this name, or None."""
        with suppress(FileNotFoundError):
            return read_json(self._file(f".{name}.json"))
        return None

    def ask_to_stop(self) -> None:
        self._file(".stop").touch()

    def asked_to_stop(self) -> bool:
        return self._file(".stop").exists()

    def forget_progress(self) -> None:
        for suffix in (".progress.jsonl", ".timeline.json"):
            self._file(suffix).unlink(missing_ok=True)

    def log(self, progress: Progress) -> None:
        with self._file(".progress.jsonl").open("a", encoding="utf-8") as file:
            file.write(json.dumps(progress._asdict()) + "\n")

    def progress(self) -> list[Progress]:
        try:
            lines = self._file(".progress.jsonl").read_text(encoding="utf-8").split("\n")
        except FileNotFoundError:
            return []
        return [Progress(**json.loads(line)) for line in lines[:-1]]  # the last may be half written

    def _file(self, suffix: str) -> Path:
        return self._folder / (self.name + suffix)

    def _write(self, suffix: str, value: object) -> None:
        self._folder.mkdir(exist_ok=True)
        write_json(self._file(suffix), value)

    def _recorded(self) -> Status:
        try:
            return Status(**read_json(self._file(".json")))
        except FileNotFoundError:
            return Status("new")
        except (ValueError, TypeError):
            return Status("interrupted")

    def _is_held(self, suffix: str) -> bool:
        try:
            with FileLock(self._file(suffix), timeout=0):
                return False
        except Timeout:
            return True


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return error.remark.plain
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Try fewer topics, a smaller τ or a part of the archive."
    if isinstance(error, OSError):
        return f"The run could not be saved ({error.strerror}). Check the free space on the disk, and try again."
    return f"Capsule Explorer met a fault of its own ({type(error).__name__}: {error}). Your messages are safe."
