"""An archive with changes laid over it. Only the messages that change are taken out of its tables."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.archive.messages import FIELDS, MENDED, Archive, cells_of


class Place(NamedTuple):
    """A paragraph of a message as it was read. A message of the draft is known by the place at which it begins."""

    position: int
    paragraph: int = 0


class Draft:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._changes: dict[Place, dict[str, Any]] = defaultdict(dict)
        self._pieces: dict[int, list[Place]] = {}  # for the messages that were split or removed

    def __contains__(self, place: Place) -> bool:
        return place in self.pieces(place.position)

    @property
    def touched(self) -> list[int]:
        """The positions of the messages, as read, that have changed."""
        return sorted({place.position for place in self._changes} | self._pieces.keys())

    def get(self, place: Place, column: str) -> Any:
        """Give a message's field, or one of its metadata."""
        if column in self._changes.get(place, {}):
            return self._changes[place][column]
        table = self.archive.messages if column in FIELDS else self.archive.metadata
        return table[column].iat[place.position] if column in table else ""

    def set(self, place: Place, column: str, value: object) -> None:
        if self.get(place, column) != value:
            self._changes[place][column] = value

    def append(self, place: Place, column: str, lines: str) -> None:
        self.set(place, column, f"{self.get(place, column)}\n{lines}".strip())

    def record(self, place: Place, what_was_done: str) -> None:
        if what_was_done not in self.get(place, MENDED).split("\n"):
            self.append(place, MENDED, what_was_done)

    def pieces(self, position: int) -> list[Place]:
        return self._pieces.get(position, [Place(position)])

    def add(self, place: Place) -> None:
        self._pieces[place.position] = sorted({*self.pieces(place.position), place})

    def remove(self, place: Place) -> None:
        self._pieces[place.position] = [piece for piece in self.pieces(place.position) if piece != place]

    def after(self, place: Place) -> Iterator[Place]:
        for position in range(place.position, len(self.archive.messages)):
            yield from (piece for piece in self.pieces(position) if piece > place)

    def before(self, place: Place) -> Iterator[Place]:
        """The nearest first."""
        for position in range(place.position, -1, -1):
            yield from (piece for piece in reversed(self.pieces(position)) if piece < place)

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Make the messages and the metadata."""
        copies = np.ones(len(self.archive.messages), int)
        for position, pieces in self._pieces.items():
            copies[position] = len(pieces)
        first_rows = np.cumsum(copies) - copies
        sources = np.repeat(np.arange(len(copies)), copies)
        messages = self.archive.messages.iloc[sources].reset_index(drop=True)
        metadata = self.archive.metadata.iloc[sources].reset_index(drop=True)

        by_column: dict[str, dict[int, Any]] = defaultdict(dict)
        for place, changes in self._changes.items():
            if place in self:
                row = first_rows[place.position] + self.pieces(place.position).index(place)
                for column, value in changes.items():
                    by_column[column][row] = value
        for column, values in by_column.items():
            table = messages if column in FIELDS else metadata
            cells = cells_of(table, column).copy()
            cells.iloc[list(values)] = list(values.values())
            table[column] = cells
        return messages, metadata
