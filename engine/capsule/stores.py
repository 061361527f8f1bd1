"""Where the shards are kept: in memory, or on disk. `cluster.py` has the third way."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from engine.capsule.kernels import Cells, Families
from engine.capsule.shards import Shard
from engine.threads import in_order

Argument = TypeVar("Argument")
Result = TypeVar("Result")
Operation = Callable[[Shard, Argument], tuple[Shard, Result]]


class ShardsLostError(RuntimeError):
    """A worker has gone, and its shards with it."""


class ShardStore(Protocol):
    def add(self, shard: Shard) -> None: ...

    def apply(self, operation: Operation[Argument, Result], argument: Callable[[int], Argument]) -> Iterator[Result]:
        """Replace each shard by what the operation makes of it, and yield the results in the shards' order."""
        ...


class LocalStore:
    """Keeps the shards in memory or, given a folder, in files. An array is written again only if it was replaced.

    With `holds_parameters`, what every iteration changes stays in memory, and only the counts are read from disk.
    """

    def __init__(self, pool: Executor, folder: Path | None = None, *, holds_parameters: bool = False) -> None:
        self._pool = pool
        self._folder = folder
        arrays = len(Cells._fields) + (3 if holds_parameters else 6)
        self._on_disk = arrays if folder else 0  # how many of a shard's arrays, from the first
        self._held: list[tuple[Any, ...]] = []

    def add(self, shard: Shard) -> None:
        self._held.append(())
        self._save(len(self._held) - 1, shard, ())

    def apply(self, operation: Operation[Argument, Result], argument: Callable[[int], Argument]) -> Iterator[Result]:
        def run(number: int) -> Result:
            arrays = [*(np.load(self._path(number, part)) for part in range(self._on_disk)), *self._held[number]]
            before = Shard(Cells(*arrays[:-6]), Families(*arrays[-6:-3]), Families(*arrays[-3:]))
            after, result = operation(before, argument(number))
            self._save(number, after, arrays)
            return result

        return in_order(self._pool, run, range(len(self._held)))

    def _save(self, number: int, shard: Shard, saved: Any) -> None:
        arrays: tuple[Any, ...] = (*shard.cells, *shard.groups, *shard.message_counts)
        self._held[number] = arrays[self._on_disk :]
        for part, array in enumerate(arrays[: self._on_disk]):
            if not saved or array is not saved[part]:
                np.save(self._path(number, part), array)

    def _path(self, number: int, part: int) -> str:
        return f"{self._folder}/{number}.{part}.npy"
