"""What a fit will need, and what this computer has. The constants were measured with benchmarks/scale.py."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from engine.errors import InputError

_USUAL_ITERATIONS = 80
_USABLE_MEMORY = 0.9
# Bytes. The shards hold each message's parameters: a column for each topic, and a few for its sender and its events.
_SHARD_BYTES_PER_CELL, _BYTES_PER_COLUMN, _OTHER_COLUMNS = 16, 12, 5
_BASE_BYTES, _BYTES_PER_CELL, _BYTES_PER_MESSAGE = 4e8, 22, 500
# Nanoseconds of an iteration on one thread.
_NS_PER_CELL, _NS_PER_CELL_TOPIC, _NS_PER_MESSAGE_TOPIC = 35, 0.4, 10
_BASE_SECONDS, _SETUP_SECONDS_PER_CELL, _THREAD_EXPONENT = 5, 3e-6, 0.8


@dataclass(frozen=True)
class Resources:
    """How one fit is run. None of it changes the result, so none of it is saved with the run."""

    memory_gb: float | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.memory_gb is not None and not self.memory_gb > 0:
            raise InputError(f"The memory must be a number of gigabytes above 0, not {self.memory_gb!r}.")

    @property
    def memory(self) -> float:
        return available_memory() if self.memory_gb is None else self.memory_gb * 1e9


class Needs(NamedTuple):
    memory: float  # bytes, with the shards in memory
    memory_with_disk: float
    seconds: float

    def spills(self, resources: Resources) -> bool:
        """Say whether the shards must be kept on disk."""
        return self.memory > _USABLE_MEMORY * resources.memory


def estimate_needs(messages: int, cells: int, topics: int, threads: int) -> Needs:
    """Estimate a fit's memory and time. `cells` is the number of (message, term) pairs."""
    shards = _SHARD_BYTES_PER_CELL * cells + _BYTES_PER_COLUMN * messages * (topics + _OTHER_COLUMNS)
    rest = _BASE_BYTES + _BYTES_PER_CELL * cells + _BYTES_PER_MESSAGE * messages
    nanoseconds = cells * (_NS_PER_CELL + _NS_PER_CELL_TOPIC * topics) + _NS_PER_MESSAGE_TOPIC * messages * topics
    serial = _USUAL_ITERATIONS * (nanoseconds * 1e-9) + _SETUP_SECONDS_PER_CELL * cells
    return Needs(rest + shards, rest, _BASE_SECONDS + serial / threads**_THREAD_EXPONENT)


def available_memory() -> float:
    """Return the bytes that are free for this process."""
    free = float(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # a container's own limit
        free = min(free, float(Path("/sys/fs/cgroup/memory.max").read_text(encoding="ascii")))
    return free
