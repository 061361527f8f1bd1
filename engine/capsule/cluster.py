"""Keep the shards on the workers of a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from operator import getitem
from typing import Any

from engine.capsule.shards import Shard
from engine.capsule.stores import Argument, Operation, Result, ShardsLostError
from engine.errors import InputError

_PATIENCE_SECONDS = 30


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """Open a Dask client on the scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A cluster needs Dask. Install it with: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
    with client:
        yield client


class ClusterStore:
    """Keeps each shard on one Dask worker. Only arguments and results travel."""

    def __init__(self, client: Any) -> None:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise InputError("The cluster has no workers. Start some with `dask worker`, then resume.") from None
        threads = client.nthreads()
        self._client = client
        self._workers = sorted(threads)
        self._ahead = 2 * sum(threads.values())
        self._shards: list[Any] = []

    def add(self, shard: Shard) -> None:
        with self._watching():
            self._shards.append(self._send(len(self._shards), shard))

    def apply(self, operation: Operation[Argument, Result], argument: Callable[[int], Argument]) -> Iterator[Result]:
        pending: deque[Any] = deque()
        with self._watching():
            for number, shard in enumerate(self._shards):
                pinned = {"workers": [self._worker(number)], "pure": False}
                # An argument written into the task would stay in the scheduler's memory until the fit ends.
                both = self._client.submit(_run, operation, shard, self._send(number, argument(number)), **pinned)
                self._shards[number], result = (self._client.submit(getitem, both, part, **pinned) for part in (0, 1))
                pending.append(result)
                if len(pending) > self._ahead:
                    yield self._receive(pending.popleft())
            while pending:
                yield self._receive(pending.popleft())

    def _worker(self, number: int) -> str:
        return self._workers[number % len(self._workers)]

    def _send(self, number: int, value: object) -> Any:
        self._require_workers()
        return self._client.scatter([_Opaque(value)], workers=[self._worker(number)], hash=False, timeout=5)[0]

    def _receive(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=1)
            except TimeoutError:  # a task that is pinned to a lost worker waits for ever
                self._require_workers()

    def _require_workers(self) -> None:
        if not self._client.nthreads().keys() >= set(self._workers):
            raise ShardsLostError

    @contextmanager
    def _watching(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except (CancelledError, KilledWorker, OSError, KeyError) as error:
            raise ShardsLostError from error


class _Opaque:
    """Dask would take a tuple apart, and lose its type."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _run(operation: Operation[Any, Any], shard: _Opaque, argument: _Opaque) -> tuple[_Opaque, Any]:
    after, result = operation(shard.value, argument.value)
    return _Opaque(after), result
