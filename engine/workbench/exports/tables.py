"""The tables that leave the program, with their promised columns (docs/command-line.md)."""

import io
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from engine.analysis.terms import SHOWN_TERMS
from engine.errors import InputError
from engine.files import atomic
from engine.progress import Progress
from engine.runs.schema import METADATA_PREFIX
from engine.workbench.bench import Workbench
from engine.workbench.events.headlines import headlines_of
from engine.workbench.events.storylines import numbers_of
from engine.workbench.exports.citations import as_ris
from engine.workbench.messages.rankings import Ranking
from engine.workbench.notebook.notebook import Notebook

_COLUMNS = {
    "events": "interval start messages eventness strength terms stands_out rests_on name note hidden",
    "event_messages": "interval rank id relevance",
    "stories": (
        "story interval start rank episode messages strength terms stands_out rests_on name note hidden grade support"
    ),
    "story_messages": "story rank id match",
    "episodes": (
        "episode start peak end story messages strength terms stands_out rests_on holds fits name note hidden "
        "grade support headline storyline"
    ),
    "quiet_episodes": "episode sender start end messages strength terms name note hidden stands_out",
    "quiet_messages": "episode rank id match",
    "topics": "kind topic terms share name note common",
    "topic_messages": "kind topic rank id",
    "hierarchy": "topic parent terms share lean name note common",
    "parents": "parent terms share lean name note",
    "sides": "side terms",
    "effects": "topic column value ratio",
    "starred": "id date author recipient subject starred note footnote",
    "notes": "kind about name note starred hidden placed moved",
    "progress": "stage iteration objective seconds",
    "left_out": "file row id reason",
}
_MESSAGE_COLUMNS = ["id", "date", "author", "recipient", "subject", "text"]
TABLE_NAMES = tuple(_COLUMNS)
_HIERARCHY_TABLES = ("hierarchy", "parents", "sides", "effects")
_SHEET_ROWS = 100_000
# Excel's limit. It counts in UTF-16, where a character beyond U+FFFF is two.
_CELL_CHARACTERS = 32_767
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def exported_table(bench: Workbench, name: str) -> pd.DataFrame:
    results, notebook, hierarchy = bench.results, bench.notebook, bench.tree and bench.tree.saved
    stored: Any = name  # one of the schema's names, where no builder below has it
    if name in _HIERARCHY_TABLES:
        if bench.tree is None:
            raise InputError("This run has no hierarchy. Fit one first.")
        return promised_columns(bench.tree.tables[name], name)

    def progress() -> pd.DataFrame:
        steps = pd.DataFrame(results.run.job("fit").progress(), columns=Progress._fields)
        return pd.concat([steps, hierarchy.table("progress")], ignore_index=True) if hierarchy else steps

    builders: dict[str, Callable[[], pd.DataFrame]] = {
        "events": notebook.events,
        "stories": notebook.stories,
        "episodes": lambda: _episodes_table(bench),
        "quiet_episodes": notebook.quiet_episodes,
        "topics": notebook.topics,
        "starred": notebook.messages,
        "notes": lambda: _notes_table(notebook),
        "left_out": results.messages.left_out,
        "progress": progress,
        "topic_messages": lambda: results.table("topic_messages").join(
            results.table("topics")[["kind", "topic"]], "topic_row"
        ),
    }
    table = builders.get(name, lambda: results.table(stored))()
    if "position" in table:
        table = table.assign(id=results.messages.ids[table["position"]])
    return promised_columns(table, name)


def _episodes_table(bench: Workbench) -> pd.DataFrame:
    headlines = [headline.text if headline else "" for headline in headlines_of(bench, list(bench.episodes.values()))]
    storylines = np.array(list(numbers_of(bench)[0].values()), np.int64)
    return bench.notebook.episodes().assign(headline=pd.array(headlines, "str"), storyline=storylines)


def _notes_table(notebook: Notebook) -> pd.DataFrame:
    blank = {"name": "", "note": "", "starred": False, "hidden": False}
    rows = []
    for place, slot in notebook.everything():
        state = {"placed": place is not None, "moved": slot.is_moved}
        rows.append({"kind": slot.kind, "about": slot.subject(), **blank, **slot.entry, **state})
    return pd.DataFrame(rows, columns=_COLUMNS["notes"].split())


def found_table(bench: Workbench, found: Ranking) -> pd.DataFrame:
    return in_full(bench.results.messages.at(found.positions.tolist()))


def in_full(messages: pd.DataFrame) -> pd.DataFrame:
    """Give stored messages the usual six columns, and then the archive's others under their own names."""
    metadata = {name: name.removeprefix(METADATA_PREFIX) for name in messages if name.startswith(METADATA_PREFIX)}
    plain = {name: short for name, short in metadata.items() if short not in _MESSAGE_COLUMNS}
    return messages[_MESSAGE_COLUMNS + list(metadata)].rename(columns=plain).reset_index(drop=True)


def promised_columns(table: pd.DataFrame, name: str) -> pd.DataFrame:
    if "terms" in table:
        table = table.assign(terms=pd.array([";".join(terms[:SHOWN_TERMS]) for terms in table["terms"]], "str"))
    return table[[column for column in _COLUMNS[name].split() if column in table or column not in ("name", "note")]]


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


def exported_tables(bench: Workbench) -> dict[str, pd.DataFrame]:
    names = (name for name in TABLE_NAMES if name not in _HIERARCHY_TABLES or bench.tree)
    return {name: exported_table(bench, name) for name in names}


def exported_files(bench: Workbench) -> dict[str, bytes]:
    tables = exported_tables(bench)
    files = {f"{name}.csv": as_csv(table) for name, table in tables.items()}
    return files | {"tables.xlsx": as_workbook(tables), "starred.ris": starred_as_ris(bench)}


def starred_as_ris(bench: Workbench) -> bytes:
    return as_ris(bench.notebook.messages().query("starred"), bench.notebook.citing)


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Write an export, over an earlier one but over nothing else."""
    for path in (folder / name for name in files):
        if path.is_file() and not _is_from_an_export(path):
            raise InputError(
                f"{path} is not as an export left it, and would be lost. Move it, or choose another folder."
            )
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with atomic(folder / name) as draft:
            draft.write_bytes(content)


def _is_from_an_export(path: Path) -> bool:
    """A table is known by its headings, of which an earlier release had fewer. Any other file is by such a table."""
    if path.suffix != ".csv":
        tables = (path.with_name(f"{name}.csv") for name in TABLE_NAMES)
        return any(table.is_file() and _is_from_an_export(table) for table in tables)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        headings = file.readline().strip().split(",")
    columns = _COLUMNS[path.stem].split()
    return headings[:2] == columns[:2] and set(headings) <= set(columns)
