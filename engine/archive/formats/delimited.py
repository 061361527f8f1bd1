"""Read CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from engine.archive.formats.catalogues import as_catalogue
from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.grid import Rows, table_from_rows
from engine.archive.headings import is_usual
from engine.archive.table import Table
from engine.errors import InputError, Remark

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 500_000
_LARGE_BYTES = 1024**2
_BATCH_ROWS = 20_000
_LONGEST_CELL = 2**31 - 1
_LINE_END = re.compile(r"\r\n|\r|\n")


class DelimitedReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return True

    def read(self, file: OpenedFile) -> Iterator[Found]:
        yield as_catalogue(read_delimited(file.name, file.text))


class LargeDelimitedReader(Reader):
    """Claims a large file before another reader asks for its whole text, which takes much memory."""

    def claims(self, file: OpenedFile) -> bool:
        return len(file.content) > _LARGE_BYTES and file.suffix in (".csv", ".tsv")

    def read(self, file: OpenedFile) -> Iterator[Found]:
        yield as_catalogue(read_large_delimited(file.name, file.content) or read_delimited(file.name, file.text))


def read_delimited(name: str, text: str) -> Table:
    csv.field_size_limit(_LONGEST_CELL)
    if stated := re.match(r'"?sep=(.)"?.?(?:\r\n|\r|\n)', text):  # Excel's hint, which it does not show as a row
        separator = stated[1]
        text = text[stated.end() :]
    else:
        separator = _guess_separator(text)
    rows, remarks = _split(name, text, separator)
    table = _without_formulas(table_from_rows(name, rows))
    return replace(table, remarks=table.remarks + remarks)


def read_large_delimited(name: str, content: bytes) -> Table | None:
    """Read CSV a batch of rows at a time, in far less memory. None unless it is sound UTF-8 with sound quoting."""
    csv.field_size_limit(_LONGEST_CELL)
    head = content[:_SAMPLE_CHARACTERS].decode("utf-8-sig", "ignore")
    separator = _guess_separator(head)
    if head.lstrip('"').startswith(("sep=", "```")) or "\0" in head:
        return None
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")
    rows = _filled(csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True))
    batches = iter(lambda: dict(islice(rows, _BATCH_ROWS)), {})
    try:
        table = table_from_rows(name, next(batches, {}), batches)
    except (csv.Error, UnicodeDecodeError):
        return None
    doubtful = separator == "\t" and any(table.cells[key].str.contains("\t", regex=False).any() for key in table.cells)
    return None if doubtful else _without_formulas(table)


def _without_formulas(table: Table) -> Table:
    """Excel keeps a leading zero by writing ="007"."""
    marked = (name for name in table.cells if table.cells[name].str.startswith('="').any())
    mended = {name: table.cells[name].str.replace(r'^="([^"]*)"$', r"\1", regex=True) for name in marked}
    return replace(table, cells=table.cells.assign(**mended))


def has_header(text: str) -> bool:
    """Whether a .txt file is a table, and not one letter."""
    lines = _LINE_END.split(text[:5000])[:10]
    rows = ([cell.strip('" ') for cell in line.split(separator)] for line in lines for separator in _SEPARATORS)
    return any(sum(map(is_usual, row)) >= max(2, len(row) / 4) for row in rows)


def _reader(text: str, separator: str, *, strict: bool = True, escape: str | None = None) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=separator != " ", escapechar=escape)


def _filled(rows: Iterable[list[str]]) -> Iterator[tuple[int, list[str]]]:
    return ((row, cells) for row, cells in enumerate(rows, 1) if any(map(str.strip, cells)))


def _guess_separator(text: str) -> str:
    """The separator that gives the usual headings, or that splits the first rows most evenly."""

    def merit(separator: str) -> tuple[bool, float, int]:
        reader = _reader(text[:_SAMPLE_CHARACTERS], separator, strict=False)
        rows = [cells for _, cells in islice(_filled(reader), _SAMPLE_ROWS)]
        split = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not split:
            return False, 0, 0
        width, even = split.most_common(1)[0]
        named = any(sum(map(is_usual, cells)) >= 2 for cells in rows[:10])
        return named, (len(rows[0]) > 1) + even / len(rows), width

    return max(_SEPARATORS, key=merit)


def _split(name: str, text: str, separator: str) -> tuple[Rows, list[Remark]]:
    rows: Rows = {}
    try:
        rows.update(_filled(_reader(text, separator)))
    except csv.Error:
        if mended := _mend_quoting(text, separator):
            return mended, []
    else:
        # Tab-separated files often have no quoting, and two stray marks would swallow the rows between them.
        if separator != "\t" or not any("\t" in cell for cells in rows.values() for cell in cells):
            return rows, []
        lines = _line_by_line(text, separator)
        return (lines if _is_even(lines) else rows), []
    lines = _line_by_line(text, separator)
    row = max(rows, default=0) + 1
    if _is_even(lines):
        remark = Remark(f"{name}, row {row}: a quotation mark does not pair up, so each line was read as one row.")
        return lines, [remark]
    raise InputError.about(
        name,
        f"has a quotation mark in row {row} that opens a cell and does not close it",
        'Double every quotation mark inside a cell (""), or save the file again from a spreadsheet.',
    )


def _mend_quoting(text: str, separator: str) -> Rows | None:
    """Allow for a space after a closing mark, or for marks escaped with a backslash."""
    tight = re.sub(rf'" +(?={re.escape(separator)}|[\r\n]|\Z)', '"', text)
    for attempt, escape in ((tight, None), (text, "\\")):
        with suppress(csv.Error):
            rows = dict(_filled(_reader(attempt, separator, escape=escape)))
            if _is_even(rows):
                return rows
    return None


def _line_by_line(text: str, separator: str) -> Rows:
    def cells(line: str) -> list[str]:
        with suppress(csv.Error):
            return next(_reader(line, separator), [])
        return line.split(separator)

    return dict(_filled(map(cells, _LINE_END.split(text))))


def _is_even(rows: Rows) -> bool:
    """Whether every row is as wide as the first, leaving aside titles above it."""
    widths = [len(cells) for cells in rows.values()]
    first = next((place for place, width in enumerate(widths) if width > 1), None)
    return first is not None and len(set(widths[first:])) == 1
