"""Fill the text of documents into a table that lists them."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import compress
from pathlib import PurePosixPath
from unicodedata import normalize

from engine.archive.columns import guess_columns, with_joined_date
from engine.archive.formats.documents import Document
from engine.archive.headings import USUAL, plain
from engine.archive.messages import EDITORS_NOTES
from engine.archive.table import Fault, Table
from engine.settings import Settings

_FIELDS = {"text": "text", "date": "date", "author": "from", "id": "path"}
# Fewer files than this may share a name with a cell by chance.
_FEWEST_BARE_NAMES = 3


class Lookup:
    """Finds a document by its path or its name, with or without the extension, where only one fits."""

    def __init__(self, documents: list[Document]) -> None:
        self.size = len(documents)
        self.claimed: set[str] = set()
        self._paths: dict[str, set[str]] = defaultdict(set)
        for path in (document.path for document in documents):
            for spelling in (path, path.removesuffix(PurePosixPath(path).suffix)):
                for ending in self._endings(spelling):
                    self._paths[ending].add(path)

    def find(self, cell: str) -> str | None:
        found = next((self._paths[ending] for ending in self._endings(cell[:500]) if ending in self._paths), ())
        return next(iter(found)) if len(found) == 1 else None

    @staticmethod
    def _endings(path: str) -> list[str]:
        steps = re.split(r"[/\\]", normalize("NFC", path).strip().casefold())
        return ["/".join(steps[first:]) for first in range(len(steps))]


def with_documents(table: Table, lookup: Lookup, described: dict[str, dict[str, str]]) -> Table:
    """The table with each row's document, if it lists them. `described` has each document's own fields."""
    table = with_joined_date(table)
    found = {name: [lookup.find(cell) for cell in table.cells[name]] for name in table.cells}
    # Files may be named by date, so a column of dates is the last resort.
    counts = {name: (len(set(paths) - {None}), "." in "".join(table.cells[name])) for name, paths in found.items()}
    enough = max(1, min(len(table.cells), lookup.size) / 2)
    keys = [name for name in found if counts[name][0] >= enough and _names_files(table, name, found[name])]
    if not keys:
        return table
    key = max(keys, key=counts.__getitem__)
    lookup.claimed.update(filter(None, found[key]))

    own_text = next((name for name in table.cells if name != key and plain(name) in USUAL["text"]), None)
    own_texts = table.cells[own_text] if own_text else [""] * len(table.cells)
    rows = [described[path] if path else {"text": text} for path, text in zip(found[key], own_texts, strict=True)]
    kept = [bool(fields.get("path") or fields["text"].strip()) for fields in rows]
    missing = table.cells[key][[not is_kept for is_kept in kept]]
    faults = [Fault(table.name, row, f"no readable document is named “{cell[:80]}”") for row, cell in missing.items()]
    cells = table.cells[kept].copy()
    rows = list(compress(rows, kept))

    roles = guess_columns(replace(table, cells=cells), Settings(text_column=""))
    for role, field in _FIELDS.items():
        values = [fields.get(field, "") for fields in rows]
        column = roles.setdefault(role, f"document's {field}")
        cells[column] = cells[column].where(cells[column].str.strip() != "", values) if column in cells else values
    if EDITORS_NOTES not in cells:
        cells[EDITORS_NOTES] = [fields.get(EDITORS_NOTES, "") for fields in rows]
    return replace(table, cells=cells, roles=roles, faults=table.faults + faults)


def _names_files(table: Table, column: str, paths: list[str | None]) -> bool:
    """Whether a column's matches are meant. "Lisbon.txt" is a file's name, but "Lisbon" may well be a sender's."""
    matches = [(cell.strip().lower(), path) for cell, path in zip(table.cells[column], paths, strict=True) if path]
    if any(cell.endswith(PurePosixPath(path).suffix.lower()) for cell, path in matches):
        return True
    filled = table.cells[column][table.cells[column].str.strip() != ""]
    if filled.nunique() <= len(filled) / 2:
        return False
    roles = guess_columns(table, Settings())
    has_text = roles.get("text") not in (None, column, roles.get("subject"))
    return not has_text or len(set(matches)) >= min(_FEWEST_BARE_NAMES, len(table.cells))
