"""The tables that leave the program, with their promised columns (docs/command-line.md)."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.terms import SHOWN_TERMS
from engine.archive.messages import MARKED_NAMES
from engine.errors import InputError
from engine.files import atomic
from engine.progress import Progress
from engine.runs.schema import EXPORTED_COLUMNS, EXPORTED_HIERARCHY_TABLES, METADATA_PREFIX
from engine.workbench.bench import Workbench
from engine.workbench.chronology.days import days_table
from engine.workbench.chronology.own import own_table
from engine.workbench.chronology.rows import MOST_ROWS, archive_chronology, chronology_table, headlines_of
from engine.workbench.events.storylines import numbers_of
from engine.workbench.exports.citations import as_ris, citation
from engine.workbench.exports.spreadsheets import as_csv, as_workbook
from engine.workbench.messages.rankings import Ranking
from engine.workbench.notebook.notebook import Notebook
from engine.workbench.people.correspondents import correspondents_table
from engine.workbench.people.mentions import names_table

TABLE_NAMES = tuple(EXPORTED_COLUMNS)
# A Word file ends with this comment until a word processor saves it.
UNEDITED = b"As Capsule Explorer wrote it"
_MESSAGE_COLUMNS = ["id", "date", "author", "recipient", "subject", "text"]


def exported_table(bench: Workbench, name: str) -> pd.DataFrame:
    results = bench.results
    if name in EXPORTED_HIERARCHY_TABLES:
        if bench.tree is None:
            raise InputError("This run has no hierarchy. Fit one first.")
        return promised_columns(bench.tree.tables[name], name)

    notebook = bench.notebook
    builders: dict[str, Callable[[], pd.DataFrame]] = {
        "events": notebook.events,
        "stories": notebook.stories,
        "episodes": lambda: _episodes_table(bench),
        "quiet_episodes": notebook.quiet_episodes,
        "topics": notebook.topics,
        "chronology": lambda: chronology_table(bench, archive_chronology(bench, MOST_ROWS)),
        "days": lambda: days_table(bench),
        "my_chronology": lambda: own_table(bench),
        "names": lambda: names_table(bench),
        "correspondents": lambda: correspondents_table(bench),
        "tags": lambda: _tags_table(notebook),
        "starred": notebook.messages,
        "notes": lambda: _notes_table(notebook),
        "left_out": results.messages.left_out,
        "progress": lambda: _progress_table(bench),
    }
    table = builders[name]() if name in builders else results.table(name)
    if "topic_row" in table:
        table = table.join(results.table("topics")[["kind", "topic"]], "topic_row")
    if "position" in table:
        table = table.assign(id=results.messages.ids[table["position"]])
    return promised_columns(table, name)


def _progress_table(bench: Workbench) -> pd.DataFrame:
    steps = pd.DataFrame(bench.run.job("fit").progress(), columns=Progress._fields)
    return pd.concat([steps, bench.tree.saved.table("progress")], ignore_index=True) if bench.tree else steps


def _episodes_table(bench: Workbench) -> pd.DataFrame:
    rows = headlines_of(bench, list(bench.episodes.values()))
    return bench.notebook.episodes().assign(
        headline=pd.array([row.quotation if row else "" for row in rows], "str"),
        footnote=pd.array([bench.notebook.footnote(row.message) if row else "" for row in rows], "str"),
        storyline=np.array(list(numbers_of(bench).by_episode.values()), np.int64),
    )


def _notes_table(notebook: Notebook) -> pd.DataFrame:
    blank = {"name": "", "note": "", "starred": False, "hidden": False}
    rows = []
    for place, slot in notebook.everything():
        state = {"placed": place is not None, "moved": slot.is_moved}
        rows.append({"kind": slot.kind, "about": slot.subject(), **blank, **slot.entry, **state})
    return pd.DataFrame(rows, columns=EXPORTED_COLUMNS["notes"])


def _tags_table(notebook: Notebook) -> pd.DataFrame:
    tagged = [(tag, position) for tag in notebook.tags.names for position in notebook.tags.positions_of(tag).tolist()]
    messages = notebook.results.messages.at([position for _, position in tagged])
    footnotes = [citation(message, notebook.citing).text for message in messages.to_dict("records")]
    return messages.assign(tag=pd.array([tag for tag, _ in tagged], "str"), footnote=pd.array(footnotes, "str"))


def found_table(bench: Workbench, found: Ranking) -> pd.DataFrame:
    return in_full(bench.results.messages.at(found.positions.tolist()))


def in_full(messages: pd.DataFrame) -> pd.DataFrame:
    """Give stored messages the usual six columns, and then the archive's others under their own names."""
    messages = messages.drop(columns=METADATA_PREFIX + MARKED_NAMES, errors="ignore")
    metadata = {name: name.removeprefix(METADATA_PREFIX) for name in messages if name.startswith(METADATA_PREFIX)}
    plain = {name: short for name, short in metadata.items() if short not in _MESSAGE_COLUMNS}
    return messages[_MESSAGE_COLUMNS + list(metadata)].rename(columns=plain).reset_index(drop=True)


def promised_columns(table: pd.DataFrame, name: str) -> pd.DataFrame:
    if "terms" in table:
        table = table.assign(terms=pd.array([";".join(terms[:SHOWN_TERMS]) for terms in table["terms"]], "str"))
    absent = {"name", "note"} - set(table)  # a model that belongs to no run has no notebook
    return table[[column for column in EXPORTED_COLUMNS[name] if column not in absent]]


def exported_tables(bench: Workbench) -> dict[str, pd.DataFrame]:
    names = (name for name in TABLE_NAMES if name not in EXPORTED_HIERARCHY_TABLES or bench.tree)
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
    """A table is known by its headings, which may lack later columns. Any other file is known by a table beside it."""
    if path.suffix == ".docx":
        return path.read_bytes().endswith(UNEDITED)
    if path.suffix != ".csv":
        tables = (path.with_name(f"{name}.csv") for name in TABLE_NAMES)
        return any(table.is_file() and _is_from_an_export(table) for table in tables)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        headings = file.readline().strip().split(",")
    columns = EXPORTED_COLUMNS[path.stem]
    return headings[:2] == columns[:2] and set(headings) <= set(columns)
