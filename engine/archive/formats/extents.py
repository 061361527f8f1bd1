"""How far a workbook's sheets reach. One is loaded as a full rectangle, so a stray cell could take all the memory."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.archive import limits
from engine.archive.formats.contract import OpenedFile
from engine.errors import LimitError

_EXCEL_CELL = re.compile(rb'<(?:\w+:)?c (?:\w+="\w*" ){0,4}r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,12})"')


class _Extent(NamedTuple):
    rows: int
    columns: int
    filled: int


def require_compact(file: OpenedFile) -> None:
    extents = [_excel_extent(file.part(part)) for part in sorted(file.parts) if part.startswith("xl/worksheets/")]
    if "content.xml" in file.parts:
        extents += _ods_extents(file.part("content.xml"))
    for rows, columns, filled in extents:
        most = min(limits.SHEET_CELLS, limits.most_cells(filled))
        if rows * columns > most:
            raise LimitError(
                f"{file.name} has a sheet that reaches column {_letters(columns)} and row {rows:,}, past the limit of "
                f"{most:,} cells for what it holds. Delete any stray cells, or save it as CSV."
            )


def _excel_extent(sheet: bytes) -> _Extent:
    cells = _EXCEL_CELL.findall(sheet)
    letters = max((column for column, _ in cells), key=lambda column: (len(column), column), default=b"")
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    return _Extent(max((int(row) for _, row in cells), default=0), columns, len(cells))


def _ods_extents(content: bytes) -> Iterator[_Extent]:
    """OpenDocument gives no addresses, but says how often each row and cell repeats."""
    extent = _Extent(0, 0, 0)
    row = 0
    column = 0
    for tag in _ODS_TAG.finditer(content):
        repeated = _ODS_REPEATS.search(tag[2])
        repeats = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            yield extent
            extent = _Extent(0, 0, 0)
            row = 0
        elif tag[1] == b"table-row":
            row = row + repeats
            column = 0
        else:
            column += repeats
            if b"office:" in tag[2]:  # it has a value
                extent = _Extent(row, max(column, extent.columns), extent.filled + 1)
    yield extent


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""
