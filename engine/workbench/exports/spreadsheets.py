"""Write tables for a spreadsheet, in which the reader's text stays text."""

import io
from collections.abc import Mapping

import pandas as pd
import xlsxwriter

_SHEET_ROWS = 100_000
# Excel's limit. It counts in UTF-16, where a character beyond U+FFFF is two.
_CELL_CHARACTERS = 32_767
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_csv(table: pd.DataFrame, *, for_excel: bool = False) -> bytes:
    """Write a table. Text that a spreadsheet would take for a formula gets a leading apostrophe.

    Excel reads UTF-8 only after a byte-order mark, which many programs would take for part of the first heading.
    """
    guarded = {
        name: column.mask(column.str.lstrip(" ").str.startswith(_FORMULA_STARTS, na=False), "'" + column)
        for name, column in table.select_dtypes("str").items()
    }
    text = table.assign(**guarded).to_csv(index=False, lineterminator="\r\n")
    return text.encode("utf-8-sig" if for_excel else "utf-8")


def as_workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet for each table. Text is written as text, so nothing in it is ever a formula or a link."""
    content = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(content, options) as book:
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            cells = _with_long_texts_split(table.head(_SHEET_ROWS)).astype(object)
            sheet.write_row(0, 0, list(cells.columns), book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            for row, values in enumerate(cells.where(cells.notna(), None).itertuples(index=False), 1):
                for column, value in enumerate(values):
                    (sheet.write_string if isinstance(value, str) else sheet.write)(row, column, value)
            if len(table) > _SHEET_ROWS:
                sheet.write_string(_SHEET_ROWS + 1, 0, f"The rest is in {name}.csv.")
    return content.getvalue()


def _with_long_texts_split(table: pd.DataFrame) -> pd.DataFrame:
    """A text that no cell can hold goes on in columns after the last, such as "note (part 2)"."""
    columns: dict[str, pd.Series] = {}
    for name, texts in table.select_dtypes("str").items():
        if (texts.str.len() > _CELL_CHARACTERS // 2).any():
            pieces = pd.DataFrame([dict(enumerate(_cellfuls(text))) for text in texts.fillna("")], table.index)
            columns |= {f"{name} (part {place + 1})" if place else str(name): pieces[place] for place in pieces}
    return table.assign(**columns)


def _cellfuls(text: str) -> list[str]:
    pieces = []
    while text:
        units = text[:_CELL_CHARACTERS].encode("utf-16-le")[: 2 * _CELL_CHARACTERS]
        pieces.append(units.decode("utf-16-le", errors="ignore"))  # half a character waits for the next piece
        text = text[len(pieces[-1]) :]
    return pieces
