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


class MemoryStore:
    def __init__(self, pool: Executor) -> None:
        self._pool = pool
        self._shards: list[Shard] = []

    def add(self, shard: Shard) -> None:
        self._shards.append(shard)

    def apply(self, operation: Operation[Argument, Result], argument: Callable[[int], Argument]) -> Iterator[Result]:
        def run(number: int) -> Result:
            self._shards[number], result = operation(self._shards[number], argument(number))
            return result

        return in_order(self._pool, run, range(len(self._shards)))


class DiskStore:
    """Keeps the shards in files. An array is written again only if the operation replaced it."""

    def __init__(self, pool: Executor, folder: Path) -> None:
        self._pool, self._folder, self._count = pool, folder, 0

    def add(self, shard: Shard) -> None:
        self._save(self._count, shard, ())
        self._count += 1

    def apply(self, operation: Operation[Argument, Result], argument: Callable[[int], Argument]) -> Iterator[Result]:
        def run(number: int) -> Result:
            arrays = [np.load(self._path(number, part)) for part in range(len(Cells._fields) + 6)]
            before = Shard(Cells(*arrays[:-6]), Families(*arrays[-6:-3]), Families(*arrays[-3:]))
            after, result = operation(before, argument(number))
            self._save(number, after, arrays)
            return result

        return in_order(self._pool, run, range(self._count))

    def _save(self, number: int, shard: Shard, saved: Any) -> None:
        arrays: tuple[Any, ...] = (*shard.cells, *shard.groups, *shard.message_counts)
        for part, array in enumerate(arrays):
            if not saved or array is not saved[part]:
                np.save(self._path(number, part), array)

    def _path(self, number: int, part: int) -> Path:
        return self._folder / f"{number}.{part}.npy"
