"""Read a run's messages."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from engine.archive.dates.days import last_days, with_dates
from engine.archive.messages import NO_DAY
from engine.corpus.matrices import Integers
from engine.errors import InputError
from engine.runs.folder import RunFolder
from engine.runs.formats import GROUP_ROWS, load_messages_at
from engine.runs.schema import METADATA_PREFIX, Message, rows_of

_KEPT_GROUPS = 32


class SavedMessages:
    """A run's messages. Their text stays on disk until it is asked for."""

    def __init__(self, run: RunFolder) -> None:
        self.run = run
        self._path = run.stage("read") / "messages.parquet"
        self.about = run.about
        with run.reading():
            self._layout = pq.read_metadata(self._path)
        self._categories: dict[str, pd.Categorical] = {}
        self._texts_of_group = lru_cache(_KEPT_GROUPS)(self._read_texts)

    @cached_property
    def ids(self) -> pd.Index:
        return pd.Index(self.columns("id")["id"])

    @cached_property
    def days(self) -> Integers:
        """The first day that each date can mean. An undated message has NO_DAY, which sorts last."""
        return self.columns("day")["day"].to_numpy()

    @cached_property
    def last_days(self) -> Integers:
        return last_days(self.columns("day", "precision"))

    def within(self, first: float, last: float) -> NDArray[np.bool_]:
        """Mark the messages that certainly fall in a period. Two infinite ends are no period, and take them all."""
        if np.isinf(first) and np.isinf(last):
            return np.ones(len(self.days), bool)
        return (self.days >= first) & (self.last_days <= last) & (self.days != NO_DAY)

    def perhaps_within(self, first: float, last: float) -> NDArray[np.bool_]:
        """Mark the messages whose dates are missing, or too vague to say whether they fall in a period."""
        overlapping = (self.last_days >= first) & (self.days <= last)
        return (overlapping | (self.days == NO_DAY)) & ~self.within(first, last)

    @property
    def metadata(self) -> list[str]:
        return [name for name in self._layout.schema.names if name.startswith(METADATA_PREFIX)]

    def category(self, name: str) -> pd.Categorical:
        """One of the columns in `about["categories"]`."""
        if name not in self._categories:
            self._categories[name] = self.columns(name)[name].astype("category").array
        return self._categories[name]

    def batches(self, *names: str) -> Iterator[pa.RecordBatch]:
        with self.run.reading(), pq.ParquetFile(self._path, metadata=self._layout) as file:
            yield from file.iter_batches(20_000, columns=list(names))

    def columns(self, *names: str) -> pd.DataFrame:
        with self.run.reading():
            return pd.read_parquet(self._path, columns=list(names))

    def at(self, positions: Sequence[int]) -> pd.DataFrame:
        with self.run.reading(), pq.ParquetFile(self._path, metadata=self._layout) as file:
            return with_dates(load_messages_at(file, positions))

    def texts_at(self, positions: Sequence[int]) -> list[str]:
        """This is for reading a few at a time, again and again, so the last groups of rows are kept."""
        groups = {group: self._texts_of_group(group) for group in {position // GROUP_ROWS for position in positions}}
        return [groups[position // GROUP_ROWS][position % GROUP_ROWS].as_py() for position in positions]

    def _read_texts(self, group: int) -> pa.ChunkedArray:
        with self.run.reading(), pq.ParquetFile(self._path, metadata=self._layout) as file:
            return file.read_row_group(group, ["text"])["text"]

    def rows_at(self, positions: Sequence[int]) -> list[Message]:
        table = self.at(positions)
        metadata = [dict(zip(self.metadata, cells, strict=True)) for cells in table[self.metadata].to_numpy()]
        return rows_of(Message, table.assign(position=table.index, metadata=metadata))

    def with_id(self, message_id: str) -> Message | None:
        return self.rows_at([self.ids.get_loc(message_id)])[0] if message_id in self.ids else None

    def with_ids(self, ids: Sequence[str]) -> pd.DataFrame:
        positions = self.ids.get_indexer(list(ids))
        if (positions < 0).any():
            raise InputError(f"This run has no message with the id “{list(ids)[np.argmin(positions)]}”.")
        return self.at(positions.tolist())

    def left_out(self) -> pd.DataFrame:
        """The rows that could not be read, then the messages that could not be fitted."""
        tables = [self.run.table("read", "left_out")]
        if self.run.has("corpus"):
            tables.append(self.run.table("corpus", "left_out"))
        return pd.concat(tables, ignore_index=True)
