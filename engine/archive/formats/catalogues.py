"""Zotero's and Tropy's CSV exports, whose columns have fixed meanings."""

import re
from dataclasses import replace

import pandas as pd

from engine.archive.formats.markup import html_text
from engine.archive.table import Table, distinct_headings
from engine.errors import Remark

_ZOTERO_MARKS = {"Key", "Item Type", "Date Added"}
_ZOTERO_ROLES = {"id": "Key", "date": "Date", "author": "Author", "recipient": "Recipient", "subject": "Title"}
_TROPY = "https://tropy.org/v1/tropy#"
_TROPY_ROLES = {
    "date": ("date", "created", "issued"),
    "author": ("creator", "aut"),
    "recipient": ("audience", "recipient", "rcp"),
    "subject": ("title",),
}
_TAG = re.compile(r"</?(?:p|div|br|span|h\d|em|strong|b|i|ul|ol|li|blockquote|a)\b[^<>]*>")


def as_catalogue(table: Table) -> Table:
    """Fill in the roles of a table that is such an export. Any other comes back as it is."""
    if set(table.cells.columns) >= _ZOTERO_MARKS:
        return _zotero(table)
    if any(name.startswith((_TROPY, "http://purl.org/dc/")) for name in table.cells.columns):
        return _tropy(table)
    return table


def _zotero(table: Table) -> Table:
    cells = table.cells.copy()
    remarks = list(table.remarks)
    blank = pd.Series("", cells.index, "str")
    # Zotero puts "; " between an item's notes.
    notes = cells.get("Notes", blank).str.replace(r">; <", "><", regex=False).map(_plain_note)
    cells["Notes"] = notes.where(notes != "", cells.get("Abstract Note", blank))
    dates = cells.get("Date", blank)
    # Some versions write the date as sorted and then as typed: "1850-03-00 March 1850".
    dates = dates.str.replace(r"^(\d{4}-\d\d-\d\d) .*", r"\1", regex=True)
    cells["Date"] = dates.where(dates != "", cells.get("Publication Year", blank))
    roles = {role: name for role, name in _ZOTERO_ROLES.items() if name in cells} | {"text": "Notes"}
    if (cells["Notes"] == "").all() and "Title" in cells:
        roles["text"] = "Title"
        remarks.append(Remark(f"{table.name} has no notes, so titles are the text. Tick “Export Notes” in Zotero."))
    return replace(table, cells=cells, roles=roles, remarks=remarks)


def _tropy(table: Table) -> Table:
    """The item's columns come first. Each photo follows with its path, its own date and title, and its notes."""
    names = list(table.cells.columns)
    paths = [name for name in names if name.startswith(f"{_TROPY}path")]
    notes = [name for name in names if name.startswith(f"{_TROPY}note")]
    item_columns = [name for name in names[: names.index(paths[0]) if paths else None] if name not in notes]
    items = table.cells[item_columns].set_axis(
        distinct_headings(re.split(r"[/#]", name)[-1] for name in item_columns), axis=1
    )

    # An item that was split into its photos has a row for each, with the same description.
    described = items.filter(items=["title", "identifier"]).ne("").any(axis=1)
    letter = (items.ne(items.shift()).any(axis=1) | ~described).cumsum()
    cells = items[~letter.duplicated()].copy()

    def gathered(columns: list[str], separator: str) -> list[str]:
        groups = table.cells[columns].groupby(letter)
        return [separator.join(cell for cell in pages.to_numpy().ravel() if cell.strip()) for _, pages in groups]

    cells["notes"] = [_plain_note(text.replace(" --- ", "\n")) for text in gathered(notes, "\n")]
    cells["photos"] = gathered(paths, "; ")
    filled = [name for name in cells if (cells[name] != "").any()]
    roles = {role: name for role, usual in _TROPY_ROLES.items() for name in reversed(usual) if name in filled}
    remarks = list(table.remarks)
    if joined := len(items) - len(cells):
        remarks.append(Remark(f"{table.name}: {joined:,} rows are further pages, and were joined to their letters."))
    return replace(table, cells=cells, roles=roles | {"text": "notes"}, remarks=remarks)


def _plain_note(note: str) -> str:
    return html_text(note) if _TAG.search(note) else note.strip()
