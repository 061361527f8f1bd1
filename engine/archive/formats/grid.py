"""From the rows of a sheet or a CSV file to a table: find the header, and set aside what is not a message."""

from collections.abc import Iterable
from itertools import chain, islice, takewhile
from statistics import median_low

import pandas as pd

from engine.archive.dates.forms import looks_like_date
from engine.archive.headings import is_usual
from engine.archive.table import Fault, Table, distinct_headings, require_filled
from engine.errors import InputError, Remark

Rows = dict[int, list[str]]
_SAMPLE_ROWS = 50


def table_from_rows(name: str, rows: Rows, later: Iterable[Rows] = ()) -> Table:
    """Build a table from the filled rows, keyed by their number in a spreadsheet. A large file adds more `later`."""
    if not rows:
        raise InputError.about(name, "is empty", "Choose a file with a header row and one message a row.")
    header_row = _find_header(rows)
    remarks = [Remark(f"{name}, row {row}: taken as a title, not a message.") for row in rows if row < header_row]
    headings = rows[header_row]
    headless = any(map(_is_full_date, headings)) and not any(map(is_usual, headings))
    if headless:
        headings = [""] * len(headings)
        header_row = header_row - 1
        remarks.append(Remark(f"{name} has no header row, so its columns are named by their place."))
    body = {row: cells for row, cells in rows.items() if row > header_row}
    require_filled(name, len(body), len(headings), sum(map(len, body.values())))
    parts, reasons = zip(*(_read_body(batch, headings) for batch in chain([body], later)), strict=True)
    cells = pd.concat(parts)
    # Spreadsheets export columns without headings.
    unused = [
        key for key, heading in zip(cells, headings, strict=True) if not heading.strip() and (cells[key] == "").all()
    ]
    faults = [Fault(name, row, reason) for batch in reasons for row, reason in sorted(batch.items())]
    return Table(name, cells.drop(columns=unused), faults, remarks)


def _read_body(body: Rows, headings: list[str]) -> tuple[pd.DataFrame, dict[int, str]]:
    """The usable rows, and the reason for leaving out each of the others."""
    width = len(headings)
    header = [heading.strip().lower() for heading in headings]
    reasons = {
        row: f"it has more cells than the header's {width}; put quotation marks around its text"
        for row, cells in body.items()
        if len(cells) > width and any(cell.strip() for cell in cells[width:])
    }
    reasons |= {
        row: "it repeats the header"
        for row, cells in body.items()
        if all(cell.strip("\ufeff ").lower() == heading for cell, heading in zip(cells, header, strict=False))
    }
    padding = [""] * width
    kept = {row: (cells + padding)[:width] for row, cells in body.items() if row not in reasons}
    frame = pd.DataFrame(list(kept.values()), pd.Index(list(kept), int), distinct_headings(headings), dtype="str")
    return frame, reasons


def _is_full_date(cell: str) -> bool:
    return len(cell.strip()) > 4 and looks_like_date(cell)


def _find_header(rows: Rows) -> int:
    """The row with most of the usual headings, or else the first that is as full as most and holds no date."""
    filled = {row: [cell for cell in cells if cell.strip()] for row, cells in islice(rows.items(), _SAMPLE_ROWS)}
    usual = median_low(map(len, filled.values()))
    wide = [row for row, cells in filled.items() if len(cells) > 1]
    known = {row: len({cell.lower() for cell in filled[row] if is_usual(cell)}) for row in wide}
    undated = [row for row in wide if not any(map(_is_full_date, filled[row]))]
    if named := [row for row in undated if known[row] >= 2]:
        return max(named, key=known.__getitem__)
    above = takewhile(lambda row: len(filled[row]) < usual or row in undated, wide)
    return next((row for row in above if len(filled[row]) >= usual), min(wide or rows))
