"""Read Excel and OpenDocument workbooks, and find the sheets that hold the messages."""

import io
import math
import re
import zipfile
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, time, timedelta
from functools import cache
from typing import Any

from python_calamine import CalamineError, CalamineSheet, PasswordError, SheetVisibleEnum, load_workbook

from engine.archive.columns import guess_columns, with_joined_date
from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.extents import require_compact
from engine.archive.formats.grid import Rows, table_from_rows
from engine.archive.headings import plain
from engine.archive.table import Table
from engine.archive.wording import quoted_list
from engine.errors import InputError, Remark, Remedy
from engine.settings import Settings

_Cell = tuple[str, int, int]  # its sheet, row and column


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
        raise InputError.about(
            file.name, f"has no sheet “{wanted}”", Remedy(f"Choose from {quoted_list(names)}", "sheet")
        )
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
        cause = f"{file.name}: read {quoted_list(chosen)}, and not {quoted_list(skipped)}."
        tables[chosen[0]].remarks.append(Remark(cause, Remedy("Another sheet can be chosen", "sheet"), kind="guess"))
    return [replace(tables[name], sheets=names) for name in chosen]


def _load(file: OpenedFile) -> tuple[dict[str, Rows], set[str]]:
    if file.content.startswith(b"PK"):
        require_compact(file)
    try:
        with load_workbook(io.BytesIO(file.content)) as book:
            hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
            early_days = cache(lambda: _early_days(file))  # it reads the file again, so only if a cell needs it
            is_excel = "content.xml" not in file.parts  # the library refuses to look for merged cells in OpenDocument
            sheets = {}
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=is_excel)
                sheets[name] = _rows(sheet, early_days)
                if is_excel:
                    _fill_merged_cells(sheets[name], sheet)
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


def _early_days(file: OpenedFile) -> dict[_Cell, date]:
    """A day before 1900 is a negative number, of which the library keeps only the time. This finds the numbers."""
    if "xl/workbook.xml" not in file.parts:
        return {}
    from_1904 = re.search(rb'date1904="(?:1|true)"', file.part("xl/workbook.xml"))
    epoch = date(1904, 1, 1) if from_1904 else date(1899, 12, 30)
    # Without its styles, a workbook has no dates, but only numbers.
    unstyled = io.BytesIO()
    with zipfile.ZipFile(unstyled, "w") as copy:
        for part in file.parts - {"xl/styles.xml"}:
            copy.writestr(part, file.part(part))
    with load_workbook(io.BytesIO(unstyled.getvalue())) as book:
        return {
            (name, row, column): epoch + timedelta(math.floor(value))
            for name in book.sheet_names
            for row, values in _filled_rows(book.get_sheet_by_name(name, load_merged_cells=False))
            for column, value in enumerate(values)
            if isinstance(value, int | float) and 0 < -value < epoch.toordinal()
        }


def _filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    """Rows count from 1 and columns from 0, wherever the first cell is."""
    if sheet.start is None:
        return
    margin: list[Any] = [""] * sheet.start[1]
    for row, values in enumerate(sheet.iter_rows(), 1):
        if values.count("") < len(values):
            yield row, margin + values


def _rows(sheet: CalamineSheet, early_days: Callable[[], dict[_Cell, date]]) -> Rows:
    rows = {}
    for row, values in _filled_rows(sheet):
        for column, value in enumerate(values):
            if isinstance(value, time):
                values[column] = early_days().get((sheet.name, row, column), value)
        cells = list(map(_as_text, values))
        if any(cell.strip() for cell in cells):
            rows[row] = cells
    return rows


def _fill_merged_cells(rows: Rows, sheet: CalamineSheet) -> None:
    """Repeat a merged cell in each of its rows. One date or sender is often merged down beside several letters."""
    numbers = list(rows)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        if top + 1 in rows and column < len(rows[top + 1]):
            for row in numbers[bisect(numbers, top + 1) : bisect(numbers, bottom + 1)]:
                rows[row][column] = rows[top + 1][column]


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
