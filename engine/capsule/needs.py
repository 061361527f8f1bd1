"""What a fit will need, and what this computer has. benchmarks/estimates.py checks the constants."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from engine.corpus.corpus import Corpus
from engine.errors import InputError

# More counts than this are read from disk in each iteration, which costs little beside the work on them.
MOST_HELD_CELLS = 20_000_000
_USUAL_ITERATIONS = 80
_USABLE_MEMORY = 0.9
_TERMS_PER_ROOT_OF_CELLS = 12
# Bytes. The shards hold each message's parameters: a column for each topic, for its sender, and for each lag.
_SHARD_BYTES_PER_CELL = 16
_BYTES_PER_COLUMN = 8
_BASE_BYTES = 4e8
_BYTES_PER_CELL = 22
_BYTES_PER_MESSAGE = 500
_BYTES_PER_PAIR = 60
# Nanoseconds of an iteration on one thread.
_NS_PER_CELL = 35
_NS_PER_CELL_COLUMN = 0.4
_NS_PER_MESSAGE_COLUMN = 10
_NS_PER_PAIR = 20
_BASE_SECONDS = 3
_SETUP_SECONDS_PER_CELL = 3e-6
_SETUP_SECONDS_PER_PAIR = 1e-6
_THREAD_EXPONENT = 0.8
_REFERENCE_SECONDS = 1e-3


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


class Size(NamedTuple):
    messages: int
    cells: int  # (message, term) pairs
    terms: int
    intervals: int
    interval_cells: int  # (interval, term) pairs

    @classmethod
    def of(cls, corpus: Corpus) -> "Size":
        intervals = len(corpus.starts)
        frequencies = corpus.term_totals[1]
        interval_cells = int((-intervals * np.expm1(-frequencies / intervals)).sum())  # if each were spread evenly
        return cls(len(corpus.intervals), corpus.counts.nnz, len(corpus.vocabulary), intervals, interval_cells)

    @classmethod
    def guess(cls, messages: int, cells: int, intervals: int) -> "Size":
        """For words that are not counted yet. A vocabulary grows about as the root of its text."""
        terms = int(_TERMS_PER_ROOT_OF_CELLS * cells**0.5) + 1
        return cls(messages, cells, terms, intervals, min(cells * 2 // 3, terms * intervals // 4))

    def event_pairs(self, tau: int) -> float:
        """Estimate the (term, interval) pairs of the event topics, in which each use of a term reaches τ back."""
        every = self.terms * self.intervals
        return every / (1 + every / max(self.interval_cells * min(tau, self.intervals), 1))


def estimate_needs(size: Size, topics: int, tau: int, threads: int) -> Needs:
    """Estimate a fit's memory, and its time on this computer."""
    messages = size.messages
    cells = size.cells
    lags = min(tau, size.intervals)
    pairs = size.event_pairs(tau)
    held = cells if cells <= MOST_HELD_CELLS else 0
    shards = _SHARD_BYTES_PER_CELL * held + _BYTES_PER_COLUMN * messages * (topics + 1 + lags)
    rest = _BASE_BYTES + _BYTES_PER_CELL * cells + _BYTES_PER_MESSAGE * messages + _BYTES_PER_PAIR * pairs
    nanoseconds = cells * (_NS_PER_CELL + _NS_PER_CELL_COLUMN * (topics + lags)) + _NS_PER_PAIR * pairs
    nanoseconds += _NS_PER_MESSAGE_COLUMN * messages * (topics + lags)
    serial = (
        _USUAL_ITERATIONS * (nanoseconds * 1e-9) + _SETUP_SECONDS_PER_CELL * cells + _SETUP_SECONDS_PER_PAIR * pairs
    )
    return Needs(rest + shards, rest, slowness() * (_BASE_SECONDS + serial / threads**_THREAD_EXPONENT))


@cache
def slowness() -> float:
    """Time a few milliseconds of plain arithmetic, to scale the estimate to this computer."""

    def seconds() -> float:
        began = time.perf_counter()
        sum(number * number % 7 for number in range(20_000))
        return time.perf_counter() - began

    return min(seconds() for _ in range(5)) / _REFERENCE_SECONDS


def available_memory() -> float:
    """Return the bytes that are free for this process."""
    free = float(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # a container's own limit
        free = min(free, float(Path("/sys/fs/cgroup/memory.max").read_text(encoding="ascii")))
    return free
