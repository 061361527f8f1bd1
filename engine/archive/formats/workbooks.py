"""Read Excel and OpenDocument workbooks, and find the sheets that hold the messages."""

import io
import math
import re
import zipfile
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, time, timedelta
from typing import Any

from python_calamine import CalamineError, CalamineSheet, PasswordError, SheetVisibleEnum, load_workbook

from engine.archive.columns import guess_columns, with_joined_date
from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.extents import require_compact
from engine.archive.formats.grid import Rows, table_from_rows
from engine.archive.headings import plain
from engine.archive.table import Table
from engine.errors import InputError, Remark, Remedy
from engine.settings import Settings


class WorkbookReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return file.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    def read(self, file: OpenedFile) -> Iterator[Found]:
        with file.unzipping():
            yield from _read_sheets(file, file.settings.sheet)


def _read_sheets(file: OpenedFile, wanted: str | None) -> list[Table]:
    """Read the sheet that was asked for, or else the fullest table of messages and any that continue it."""
    sheets, hidden = _load(file)
    names = list(sheets)
    if wanted is not None and wanted not in sheets:
        raise InputError.about(file.name, f"has no sheet “{wanted}”", Remedy(f"Choose from {_listing(names)}", "sheet"))
    filled = [name for name in names if sheets[name] and (name == wanted or wanted is None)]
    shown = [name for name in filled if name not in hidden] or filled
    if not shown:
        raise InputError.about(file.name, "is empty", "Choose a workbook with a header row and one message a row.")
    tables = {name: table_from_rows(file.name, sheets[name]) for name in shown}
    best = max(tables.values(), key=_merit)
    chosen = [name for name, table in tables.items() if _headings(table) == _headings(best)]
    if len(chosen) > 1:
        tables = {name: table_from_rows(f"{file.name} [{name}]", sheets[name]) for name in chosen}
    if skipped := [name for name in filled if name not in chosen]:
        cause = f"{file.name}: read {_listing(chosen)}, and not {_listing(skipped)}."
        tables[chosen[0]].remarks.append(Remark(cause, Remedy("Another sheet can be chosen", "sheet"), kind="guess"))
    return [replace(tables[name], sheets=names) for name in chosen]


def _load(file: OpenedFile) -> tuple[dict[str, Rows], set[str]]:
    if file.content.startswith(b"PK"):
        require_compact(file)
    try:
        with load_workbook(io.BytesIO(file.content)) as book:
            hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
            early_day = _EarlyDays(file)
            sheets = {name: _rows(book.get_sheet_by_name(name), early_day) for name in book.sheet_names}
            return sheets, hidden
    except PasswordError:
        raise InputError.about(file.name, "has a password", "Save a copy without one.") from None
    except BaseException as error:
        # The library is written in Rust, whose panics are not Exceptions.
        if not isinstance(error, CalamineError | ValueError | OverflowError) and "Panic" not in type(error).__name__:
            raise
        raise InputError.about(
            file.name, "is damaged, or is not a workbook", "Save it again as .xlsx or .docx."
        ) from None


class _EarlyDays:
    """A day before 1900 is a negative number, of which the library keeps only the time. This finds the number."""

    def __init__(self, file: OpenedFile) -> None:
        self._content = file.content
        self._numbers: dict[str, dict[tuple[int, int], float]] | None = None
        self._epoch = date(1899, 12, 30)

    def __call__(self, sheet: str, row: int, column: int) -> date | None:
        if self._numbers is None:
            self._numbers = self._negative_numbers() if self._content.startswith(b"PK") else {}
        number = self._numbers.get(sheet, {}).get((row, column))
        if number is None or -number >= self._epoch.toordinal():
            return None
        return self._epoch + timedelta(math.floor(number))

    def _negative_numbers(self) -> dict[str, dict[tuple[int, int], float]]:
        # Without its styles, a workbook has no dates, but only numbers.
        unstyled = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self._content)) as packed, zipfile.ZipFile(unstyled, "w") as copy:
            if "xl/workbook.xml" not in packed.namelist():
                return {}
            if re.search(rb'date1904="(?:1|true)"', packed.read("xl/workbook.xml")):
                self._epoch = date(1904, 1, 1)
            for part in set(packed.namelist()) - {"xl/styles.xml"}:
                copy.writestr(part, packed.read(part))
        with load_workbook(io.BytesIO(unstyled.getvalue())) as book:
            return {
                name: {
                    (row, column): value
                    for row, values in _filled_rows(book.get_sheet_by_name(name))
                    for column, value in enumerate(values)
                    if isinstance(value, int | float) and value < 0
                }
                for name in book.sheet_names
            }


def _filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    """Rows count from 1 and columns from 0, wherever the first cell is."""
    if sheet.start is None:
        return
    margin: list[Any] = [""] * sheet.start[1]
    for row, values in enumerate(sheet.iter_rows(), 1):
        if values.count("") < len(values):
            yield row, margin + values


def _rows(sheet: CalamineSheet, early_day: _EarlyDays) -> Rows:
    rows = {}
    for row, values in _filled_rows(sheet):
        for column, value in enumerate(values):
            if isinstance(value, time):
                values[column] = early_day(sheet.name, row, column) or value
        cells = list(map(_as_text, values))
        if any(cell.strip() for cell in cells):
            rows[row] = cells
    # One date or sender is often merged down beside several letters.
    numbers = list(rows)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        if top + 1 in rows and column < len(rows[top + 1]):
            for row in numbers[bisect(numbers, top + 1) : bisect(numbers, bottom + 1)]:
                rows[row][column] = rows[top + 1][column]
    return rows


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value).replace("_x000D_", "")


def _merit(table: Table) -> tuple[int, int]:
    columns = guess_columns(with_joined_date(table), Settings())
    characters = int(table.cells[columns["text"]].str.len().sum()) if "text" in columns else 0
    return len(columns.keys() & {"date", "text"}), characters


def _headings(table: Table) -> set[str]:
    return set(map(plain, table.cells.columns))


def _listing(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)
