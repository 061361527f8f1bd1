"""Hand jobs to worker processes, so that a job outlives a page and never stalls one."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from queue import Empty, Full, Queue

from engine.runs.folder import RunFolder
from engine.runs.job_state import JobName
from engine.threads import cores

_QUEUED = "Waiting for another fit to finish"
# A worker that is only waiting would hold memory, so the queue is here, in the server.
_SLOTS = threading.Semaphore(cores())
_SPARE_SECONDS = 600
# Compiling waits this long, since on two cores it slows the drawing of the first screen.
_FIRST_SCREEN_SECONDS = 5


class _Worker:
    def __init__(self) -> None:
        # -P keeps a folder named "engine" in the user's directory from shadowing the package.
        command = [sys.executable, "-P", "-m", "engine.jobs.worker", str(_SPARE_SECONDS)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    def do(self, *task: str) -> bool:
        """Wait for the task, if one is given, and say whether the worker can take another."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            self._process.stdin.write(json.dumps(task).encode() + b"\n")
            return bool(self._process.stdout.readline())
        return False

    def end(self) -> None:
        self._process.communicate()


# One idle worker is kept, since a new one takes seconds to import and load its kernels. It ends by itself in time.
_spare: Queue[_Worker] = Queue(maxsize=1)


def warm_up() -> None:
    """Start a worker, which compiles the kernels if they are not cached, while the reader is still choosing a file."""
    timer = threading.Timer(_FIRST_SCREEN_SECONDS, _run, ["warm-up"])
    timer.daemon = True
    timer.start()


def dispatch(run: RunFolder, name: JobName) -> None:
    """At most one job for each core runs at a time, and the others wait."""
    job = run.job(name)
    if job.status().active:
        return
    place = job.queue()

    def work() -> None:
        with suppress(OSError):  # the run may have been removed, or the disk filled
            try:
                _take_a_turn(run, name)
            finally:
                place.release()

    threading.Thread(target=work, daemon=True).start()


def _take_a_turn(run: RunFolder, name: JobName) -> None:
    job = run.job(name)
    while not _SLOTS.acquire(timeout=0.3):
        if job.asked_to_stop():
            job.withdraw()
            return
        if job.status().detail != _QUEUED:
            job.record("waiting", _QUEUED)
    try:
        job.record("waiting", "Starting")
        _run(name, str(run.path))
        if job.status().state == "waiting":
            job.record("failed", "The worker could not start. The terminal that runs `capsule` says why.")
    finally:
        _SLOTS.release()


def _run(*task: str) -> None:
    worker = _take_spare() or _Worker()
    if worker.do(*task):
        with suppress(Full):
            _spare.put_nowait(worker)
            return
    worker.end()


def _take_spare() -> _Worker | None:
    with suppress(Empty):
        worker = _spare.get_nowait()
        if worker.do():
            return worker
        worker.end()  # it waited too long, or was killed
    return None
