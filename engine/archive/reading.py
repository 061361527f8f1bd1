"""From files or a DataFrame to an Archive."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd

from engine.archive import limits
from engine.archive.amending import amend, with_warnings
from engine.archive.columns import (
    guess_columns,
    require_chosen_columns,
    require_columns,
    rival_date_remarks,
    with_joined_date,
)
from engine.archive.dates.column import DateColumn
from engine.archive.dates.days import Dated
from engine.archive.dates.forms import is_uncertain
from engine.archive.dates.order import Evidence, settle_orders
from engine.archive.formats.count_folder import is_count_folder, read_count_folder
from engine.archive.formats.mail import with_mail_read
from engine.archive.formats.sorting import ParsedFiles, sort_files
from engine.archive.mending.mends import from_file
from engine.archive.messages import (
    DATE_REASON,
    DATELINE,
    FIELDS,
    LEFT_OUT_FIELDS,
    NO_DAY,
    ORIGINAL_TEXT,
    UNDATED,
    Archive,
    cells_of,
    leave_out,
    summarise_reasons,
)
from engine.archive.senders import unify_spellings
from engine.archive.table import WHOLE_FILE, Fault, Table, table_from_frame
from engine.archive.unpacking import load_bytes, load_paths
from engine.errors import CenturyError, InputError, Remark, Remedy
from engine.settings import Settings

FilePath = str | os.PathLike[str]
Source: TypeAlias = pd.DataFrame | FilePath | Sequence[FilePath]
_UNCERTAIN = "The source marks this date as uncertain."


class _MappedTable(NamedTuple):
    """A table, the column of each role, and its parsed dates."""

    table: Table
    columns: dict[str, str]
    written: pd.Series  # each row's date, as it is written
    dates: DateColumn
    sources: pd.Series  # for each row, the file whose order of day and month it has


def read_archive(source: Source, settings: Settings) -> Archive:
    """Read files, folders or a DataFrame into an archive, with the settings' amendments and mends applied."""
    mends = from_file(Path(settings.mends).name, load_bytes(Path(settings.mends))) if settings.mends else []
    if isinstance(source, pd.Series) and not all(map(os.path.exists, source.astype(str))):  # texts, and not paths
        source = source.to_frame("text")
    if isinstance(source, pd.DataFrame):
        parsed = ParsedFiles("DataFrame", [_frame_table(source, settings)], named={"DataFrame"})
    else:
        paths = [Path(source)] if isinstance(source, str | os.PathLike) else [Path(path) for path in source]
        if not paths:
            raise InputError("No file was given. Name a file or a folder of messages.")
        if folder := next(filter(is_count_folder, paths), None):
            if len(paths) > 1:
                raise InputError(
                    f"{folder} is a folder of counts, which cannot be read with other files. Give it alone."
                )
            if mends:
                raise InputError(f"{folder} is a folder of counts, which has no text to mend. Give it without mends.")
            return read_count_folder(folder)
        parsed = sort_files(load_paths(paths), settings)
    return with_warnings(amend(assemble(parsed, settings), settings, mends))


def _frame_table(frame: pd.DataFrame, settings: Settings) -> Table:
    """An index of dates, or one with a name, is read too if no column has the dates."""
    table = with_mail_read(with_joined_date(table_from_frame(frame)))
    dated = isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex)
    if (dated or any(frame.index.names)) and "date" not in guess_columns(table, settings):
        names = [name or "date" for name in frame.index.names]
        return with_joined_date(table_from_frame(frame.reset_index(names=names, allow_duplicates=True)))
    return table


def assemble(parsed: ParsedFiles, settings: Settings) -> Archive:
    """Turn parsed tables into an archive: the messages as the files give them, before any amendment.

    They may all lack a date, since a mend can supply it.
    """
    require_chosen_columns(parsed.tables, settings)
    mapped = []
    faults = list(parsed.faults)
    refusals = []
    for table in parsed.tables:
        try:
            mapped.append(_map_columns(table, settings))
        except InputError as error:
            if table.name in parsed.named:
                raise
            refusals.append(error)
            faults += (Fault(file, WHOLE_FILE, error.reason) for file in dict.fromkeys(table.files or [table.name]))
    if not mapped:
        raise refusals[0]

    orders, order_remarks = settle_orders(_order_evidence(mapped), settings)
    parts = [_read_table(table, settings, orders) for table in mapped]
    messages = pd.concat([part.messages for part in parts], ignore_index=True)
    left_out = pd.concat([*(part.left_out for part in parts), _report(faults)], ignore_index=True)
    if messages.empty:
        raise InputError(
            f"{parsed.name} has no message with a text ({summarise_reasons(left_out)}).",
            Remedy("Check the column of text", "text_column"),
        )
    remarks = parsed.remarks + [remark for part in parts for remark in part.remarks] + order_remarks
    if repeats := _make_ids_unique(messages):
        remarks.append(Remark(f"Ids that repeat an earlier one ({repeats:,}) had “#2”, “#3” and so on added to them."))
    for role in ("author", "recipient"):
        messages[role] = unify_spellings(messages[role])
    metadata = pd.concat([part.metadata for part in parts], ignore_index=True).fillna("")
    columns = max(parts, key=lambda part: len(part.messages)).columns
    return Archive(
        parsed.name,
        messages,
        metadata,
        left_out,
        columns,
        remarks,
        parsed.checksums,
        parts=parsed.parts,
        day_first=orders,
        tabular_files=frozenset(file for part in parts for file in part.tabular_files),
    )


def _map_columns(table: Table, settings: Settings) -> _MappedTable:
    if table.cells.empty:
        cause = f" ({summarise_reasons(_report(table.faults))})" if table.faults else ""
        advice = "Give one message a row, each with a date and a text."
        raise InputError.about(table.name, f"has no messages{cause}", advice)
    columns = guess_columns(table, settings)
    require_columns(table, columns)
    written = table.cells[columns["date"]].str.strip()
    dates = DateColumn(written.unique())
    if not dates and (table.roles is None or columns["date"] != table.roles.get("date")):
        example = f"row {written.index[0]} holds “{written.iloc[0][:40]}”"
        raise InputError.about(
            table.name,
            f"has no usable dates in column “{columns['date']}” ({example})",
            Remedy("Write dates like 1958-07-14, or name another column", "date_column"),
        )
    # Documents that are dated by their names were named by one hand.
    files = pd.Series(table.files or table.name, table.cells.index, "str")
    sources = files.mask(files.index == WHOLE_FILE, table.name)
    return _MappedTable(table, columns, written.reset_index(drop=True), dates, sources.reset_index(drop=True))


def _order_evidence(tables: list[_MappedTable]) -> dict[str, Evidence]:
    """Gather what each file's dates show of the order of day and month."""
    evidence: dict[str, Evidence] = {}
    for table in tables:
        written = defaultdict(list)
        for file, cell in (
            pd.concat([table.sources, table.written], axis=1, ignore_index=True).drop_duplicates().to_numpy()
        ):
            written[file].append(cell)
        evidence |= {file: found for file in written if (found := table.dates.evidence(written[file]))}
    return evidence


def _read_dates(mapped: _MappedTable, settings: Settings, orders: dict[str, bool]) -> pd.DataFrame:
    """Give each row's `day` and `precision`, in the order of day and month that its file has."""
    day_first = ~mapped.sources.isin([file for file in orders if not orders[file]])
    parts = []
    for order, written in mapped.written.groupby(day_first):
        try:
            dates = mapped.dates.read(day_first=order, century=settings.century)
        except CenturyError as error:
            raise CenturyError(f"{mapped.table.name}: {error.remark.cause}", *error.remark.remedies) from None
        known = pd.DataFrame(dates.values(), list(dates), Dated._fields)
        parts.append(known.reindex(written).set_axis(written.index))
    return pd.concat(parts).fillna({"day": NO_DAY, "precision": UNDATED})


def _read_table(mapped: _MappedTable, settings: Settings, orders: dict[str, bool]) -> Archive:
    table, columns, written, date_column, _ = mapped
    cells = table.cells.reset_index(drop=True).astype("str")
    messages = pd.DataFrame({"file": table.files or table.name, "row": table.cells.index}, index=cells.index)
    for role in ("id", "author", "recipient", "subject", "text"):
        messages[role] = _tidy(cells[columns[role]]) if role in columns else ""
    messages["id"] = messages["id"].str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    messages["id"] = messages["id"].mask(messages["id"] == "", messages["file"] + ":" + messages["row"].astype(str))
    messages[["day", "precision"]] = _read_dates(mapped, settings, orders)

    lengths = messages["text"].str.len()
    reasons = pd.Series("", cells.index, "str").case_when(
        [
            (lengths == 0, "it has no text"),
            (lengths > limits.MESSAGE_CHARACTERS, f"it is past the limit of {limits.MESSAGE_CHARACTERS:,} characters"),
        ]
    )
    usable = reasons == ""
    left_out = pd.concat([_report(table.faults), leave_out(messages[~usable], reasons[~usable])])
    if len(set(table.files or ())) <= 1:
        left_out = left_out.sort_values("row")
    metadata = cells.drop(columns=list(set(columns.values())))
    metadata = _with_unsure_dates(metadata, written, messages["precision"] == UNDATED)[usable]
    if table.roles is not None:  # a fixed format has columns that this archive does not use
        metadata = metadata[[name for name in metadata if (metadata[name] != "").any()]]
        if columns["text"] != table.roles.get("text"):
            metadata = metadata.drop(columns=ORIGINAL_TEXT, errors="ignore")
    remarks = table.remarks + [
        Remark(f"{table.name}: {remark}", kind="guess") for remark in dict.fromkeys(date_column.remarks)
    ]
    if table.roles is None and not settings.date_column:
        remarks += rival_date_remarks(table, columns["date"])
    if table.roles is None and columns["text"] == columns.get("subject") and not settings.text_column:
        remarks.append(Remark(f"{table.name} has no column of text, so “{columns['text']}” is read as the text."))
    if not usable.all():  # choosing rows copies the texts
        messages = messages[usable]
    messages = messages.astype({"day": int, "precision": "str"})[FIELDS]
    tabular = frozenset(table.files or [table.name]) if table.roles is None else frozenset()
    return Archive(table.name, messages, metadata, left_out, columns, remarks, tabular_files=tabular)


def _with_unsure_dates(metadata: pd.DataFrame, written: pd.Series, undated: pd.Series) -> pd.DataFrame:
    """Keep the source's words for a date that could not be read, or that it marks as uncertain."""
    uncertain = written.isin(list(filter(is_uncertain, written.unique()))) & ~undated
    unsure = uncertain | (undated & (written != ""))
    for column, rows, said in ((DATELINE, unsure, written), (DATE_REASON, uncertain, _UNCERTAIN)):
        if rows.any():
            cells = cells_of(metadata, column)
            metadata = metadata.assign(**{column: cells.mask(rows & (cells == ""), said)})
    return metadata


def _tidy(cells: pd.Series) -> pd.Series:
    """One way of writing an accent and a line end, whatever saved the file."""
    # Each step copies the column, so it is taken only where it is needed.
    for odd, plain in (("\0", ""), ("\r\n", "\n"), ("\r", "\n")):
        cells = cells.str.replace(odd, plain) if cells.str.contains(odd, regex=False).any() else cells
    cells = cells.str.strip()
    accented = ~cells.str.isascii()
    composed = cells[accented].map(partial(unicodedata.normalize, "NFC")).astype("str")
    return cells if (composed == cells[accented]).all() else cells.mask(accented, composed)


def _report(faults: list[Fault]) -> pd.DataFrame:
    report = pd.DataFrame(faults, columns=Fault._fields)
    return report.astype({"file": "str", "row": int, "id": "str", "reason": "str"})[LEFT_OUT_FIELDS]


def _make_ids_unique(messages: pd.DataFrame) -> int:
    """Number the ids that repeat. Of two messages with one id, a dated one keeps it before an undated one."""
    if messages["id"].is_unique:
        return 0
    undated = messages["precision"] == UNDATED
    ids = pd.concat([messages["id"][~undated], messages["id"][undated]])
    repeats = int(ids.duplicated().sum())
    while not ids.is_unique:
        occurrence = ids.groupby(ids).cumcount() + 1
        ids = ids.mask(occurrence > 1, ids + "#" + occurrence.astype(str))
    messages["id"] = ids
    return repeats
