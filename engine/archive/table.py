"""A table of text cells, whatever it was read from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from engine.archive import limits
from engine.errors import LimitError, Remark

WHOLE_FILE = 0


class Fault(NamedTuple):
    """A row, or with WHOLE_FILE a file, that gives no message."""

    file: str
    row: int
    reason: str
    id: str = ""


class Record(NamedTuple):
    file: str
    row: int
    fields: dict[str, str]


@dataclass(frozen=True)
class Table:
    """`cells` is indexed by spreadsheet row. `files` names each row's own file, where a table spans several.

    `roles` holds the columns of a format that says what they mean. Those of other tables are guessed.
    """

    name: str
    cells: pd.DataFrame
    faults: list[Fault] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    roles: dict[str, str] | None = None
    files: list[str] | None = None
    sheets: list[str] = field(default_factory=list)  # all those of its workbook


def distinct_headings(headings: Iterable[object]) -> list[str]:
    """Name blank headings and number repeated ones, so that every column can be asked for."""
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, heading in enumerate(headings, 1):
        name = base = " ".join(str(heading).split()) or f"column {position}"
        while name in names:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        names[name] = None
    return list(names)


def require_filled(name: str, rows: int, columns: int, filled: int) -> None:
    """A table is held as a full rectangle, so a few cells far apart could take all the memory."""
    if rows * columns > limits.most_cells(filled):
        raise LimitError(
            f"{name} spreads {filled:,} values over {rows:,} rows and {columns:,} columns, past the limit for a table "
            "that is nearly empty. Give every row the same few columns."
        )


def table_from_frame(frame: pd.DataFrame) -> Table:
    """A DataFrame's cells as text, with its rows numbered as if it were saved under a header."""
    columns = {}
    for position, name in enumerate(distinct_headings(frame.columns)):
        column = frame.iloc[:, position]
        if pd.api.types.is_float_dtype(column):
            column = column.convert_dtypes()  # one blank turns the year 1914 into 1914.0
        columns[name] = column.astype("str").fillna("").array
    return Table("DataFrame", pd.DataFrame(columns, index=range(2, len(frame) + 2)))


def table_from_records(name: str, records: Sequence[Record], roles: dict[str, str] | None = None) -> Table:
    """Build a table from records. A role with an empty column is dropped, unless no message can do without it."""
    keys = list(dict.fromkeys(key for record in records for key in record.fields))
    require_filled(name, len(records), len(keys), sum(len(record.fields) for record in records))
    columns = {
        heading: _as_text([record.fields.get(key, "") for record in records])
        for key, heading in zip(keys, distinct_headings(map(well_formed, keys)), strict=True)
    }
    cells = pd.DataFrame(columns, index=[record.row for record in records])
    if roles is not None:
        roles = {
            role: column
            for role, column in roles.items()
            if column in cells and (role in ("date", "text") or (cells[column] != "").any())
        }
    return Table(name, cells, roles=roles, files=[record.file for record in records])


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON, PDF and file names can hold and which cannot be saved."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _as_text(values: list[str]) -> pd.api.extensions.ExtensionArray:
    try:
        return pd.array(values, "str")
    except UnicodeEncodeError:
        return pd.array(list(map(well_formed, values)), "str")
