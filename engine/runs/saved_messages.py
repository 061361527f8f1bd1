"""Read a run's messages."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from engine.archive.dates.days import with_dates
from engine.corpus.matrices import Integers
from engine.errors import InputError
from engine.runs.folder import RunFolder
from engine.runs.formats import load_archive_summary, load_messages_at
from engine.runs.schema import METADATA_PREFIX, Message, rows_of


class SavedMessages:
    """A run's messages. Their text stays on disk until it is asked for."""

    def __init__(self, run: RunFolder) -> None:
        self.run = run
        self._path = run.stage("read") / "messages.parquet"
        with run.reading():
            self.about = load_archive_summary(run.stage("read"))
            self._layout = pq.read_metadata(self._path)
        self._categories: dict[str, pd.Categorical] = {}

    @cached_property
    def ids(self) -> pd.Index:
        return pd.Index(self.columns("id")["id"])

    @cached_property
    def days(self) -> Integers:
        return self.columns("day")["day"].to_numpy()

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

    def other_columns(self) -> list[str]:
        """The archive's own names for its metadata, and for its recipients."""
        names = [name.removeprefix(METADATA_PREFIX) for name in self.metadata]
        return names + [name for role, name in self.about["columns"].items() if role == "recipient"]

    def at(self, positions: Sequence[int]) -> pd.DataFrame:
        with self.run.reading(), pq.ParquetFile(self._path, metadata=self._layout) as file:
            return with_dates(load_messages_at(file, positions))

    def rows_at(self, positions: Sequence[int]) -> list[Message]:
        table = self.at(positions)
        metadata = [dict(zip(self.metadata, cells, strict=True)) for cells in table[self.metadata].to_numpy()]
        return rows_of(Message, table.assign(position=table.index, metadata=metadata))

    def with_ids(self, ids: Sequence[str]) -> pd.DataFrame:
        positions = self.ids.get_indexer(list(ids))
        if (positions < 0).any():
            raise InputError(f"This run has no message with the id “{list(ids)[np.argmin(positions)]}”.")
        return self.at(positions.tolist())

    def left_out(self) -> pd.DataFrame:
        """The rows that could not be read, then the messages that could not be fitted."""
        stages = [self.run.stage("read"), *([self.run.stage("corpus")] if self.run.has("corpus") else [])]
        with self.run.reading():
            return pd.concat([pd.read_parquet(stage / "left_out.parquet") for stage in stages], ignore_index=True)
