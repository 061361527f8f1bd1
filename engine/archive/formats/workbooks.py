"""Read Excel and OpenDocument workbooks, and find the sheets that hold the messages."""

import io
import re
import zipfile
from dataclasses import replace
from datetime import date, time

from python_calamine import CalamineError, CalamineSheet, PasswordError, SheetVisibleEnum, load_workbook

from engine.archive import limits
from engine.archive.columns import guess_columns, with_joined_date
from engine.archive.formats.grid import Rows, table_from_rows
from engine.archive.headings import plain
from engine.archive.table import Table
from engine.archive.unpacking import File
from engine.errors import InputError, LimitError, Remark, Remedy
from engine.settings import Settings

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>')


def read_workbook(file: File, wanted: str | None) -> list[Table]:
    """Read the sheet that was asked for, or else the fullest table of messages and any that continue it."""
    sheets, hidden = _load(file)
    names = list(sheets)
    if wanted is not None and wanted not in sheets:
        raise InputError(f"{file.name} has no sheet “{wanted}”.", Remedy(f"Choose from {_listing(names)}", "sheet"))
    filled = [name for name in names if sheets[name] and (name == wanted or wanted is None)]
    shown = [name for name in filled if name not in hidden] or filled
    if not shown:
        raise InputError(f"{file.name} is empty. Choose a workbook with a header row and one message a row.")
    tables = {name: table_from_rows(file.name, sheets[name]) for name in shown}
    best = max(tables.values(), key=_merit)
    chosen = [name for name, table in tables.items() if _headings(table) == _headings(best)]
    if len(chosen) > 1:
        tables = {name: table_from_rows(f"{file.name} [{name}]", sheets[name]) for name in chosen}
    if skipped := [name for name in filled if name not in chosen]:
        cause = f"{file.name}: read {_listing(chosen)}, and not {_listing(skipped)}."
        tables[chosen[0]].remarks.append(Remark(cause, Remedy("Another sheet can be chosen", "sheet"), kind="guess"))
    return [replace(tables[name], sheets=names) for name in chosen]


def _load(file: File) -> tuple[dict[str, Rows], set[str]]:
    if file.content.startswith(b"PK"):
        _require_compact(file)
    try:
        with load_workbook(io.BytesIO(file.content)) as book:
            hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
            return {name: _rows(book.get_sheet_by_name(name)) for name in book.sheet_names}, hidden
    except PasswordError:
        raise InputError(f"{file.name} has a password. Save a copy without one.") from None
    except BaseException as error:
        # The library is written in Rust, whose panics are not Exceptions.
        if not isinstance(error, CalamineError | ValueError | OverflowError) and "Panic" not in type(error).__name__:
            raise
        raise InputError(f"{file.name} is damaged, or is not a workbook. Save it again as .xlsx or .docx.") from None


def _require_compact(file: File) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away could take all the memory."""
    with zipfile.ZipFile(io.BytesIO(file.content)) as packed:
        for part in packed.namelist():
            if part.startswith("xl/worksheets/") and (cells := _FILLED_CELL.findall(packed.read(part))):
                letters = max((column for column, _ in cells), key=lambda column: (len(column), column))
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
                if columns * (rows := max(int(row) for _, row in cells)) > limits.SHEET_CELLS:
                    raise LimitError(
                        f"{file.name} has a sheet that reaches column {letters.decode()} and row {rows:,}, past the "
                        f"limit of {limits.SHEET_CELLS:,} cells. Delete any stray cells, or save it as CSV."
                    )


def _rows(sheet: CalamineSheet) -> Rows:
    grid = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    filled = [any(cell.strip() for cell in cells) for cells in grid]
    # One date or sender is often merged down beside several letters.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        for cells in grid[top + 1 : bottom + 1]:
            if column < len(cells):
                cells[column] = grid[top][column]
    return {row: cells for row, cells in enumerate(grid, 1) if filled[row - 1]}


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
