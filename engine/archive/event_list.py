"""Read a list of known events: a date and a label a row."""

import pandas as pd

from engine.archive.columns import guess_columns
from engine.archive.formats.sorting import sort_files
from engine.archive.reading import assemble
from engine.archive.unpacking import File
from engine.errors import CenturyError, DateOrderError, InputError
from engine.settings import Settings

_LABEL_HEADINGS = ("label", "event", "title", "name", "description")


def read_chronology(file: File) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read the known events (`day`, `precision`, `label`), and the rows left out."""
    parsed = sort_files([file], Settings())
    table = parsed.tables[0]
    date = guess_columns(table, Settings()).get("date")
    others = [name for name in table.cells.columns if name != date]
    if date is None or not others or table.roles is not None:
        raise InputError(f"{table.name} needs a column of dates and a column of labels, headed date and label.")
    label = next((name for wanted in _LABEL_HEADINGS for name in others if name.lower() == wanted), others[0])
    try:
        read = assemble(parsed, Settings(date_column=date, text_column=label))
    except (CenturyError, DateOrderError):
        raise InputError(f"{table.name} has dates that can be read two ways. Write them like 1958-07-14.") from None
    events = read.messages.rename(columns={"text": "label"}).sort_values("day", kind="stable", ignore_index=True)
    return events[["day", "precision", "label"]], read.left_out
