"""The names that an edition marks in a message, as one cell of its metadata."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, get_args

Kind = Literal["person", "place", "other"]


class MarkedName(NamedTuple):
    """It is found again by its words and those before it, since a mend may cut the text and move every offset."""

    kind: Kind
    listed: str  # whom the edition takes it for, if it says
    lead: str
    written: str


def as_cell(names: Iterable[MarkedName]) -> str:
    return "\n".join("\t".join(name) for name in names)


def names_in(cell: str) -> list[MarkedName]:
    """A table of the reader's own may have a column of this name, so any other line is passed over."""
    lines = (line.split("\t") for line in cell.split("\n"))
    return [MarkedName._make(parts) for parts in lines if len(parts) == 4 and parts[0] in get_args(Kind) and parts[3]]


def placed_names(cell: str, text: str) -> Iterator[tuple[int, MarkedName]]:
    """Give the offset of each of a cell's names that the text has."""
    done = 0
    last = None
    for name in names_in(cell) if cell else ():
        start = text.find(name.written, done + (name == last))  # one word may be marked as several people
        while start >= 0 and not text[max(start - len(name.lead) - 1, 0) : start].rstrip().endswith(name.lead):
            start = text.find(name.written, start + 1)
        if start >= 0:
            done = start
            last = name
            yield start, name
