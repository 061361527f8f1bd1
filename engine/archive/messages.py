"""What reading yields: the messages, and an account of everything else."""

from dataclasses import dataclass, field

import pandas as pd
from scipy import sparse

from engine.archive.table import WHOLE_FILE
from engine.errors import Remark

FIELDS = ["id", "day", "precision", "author", "recipient", "subject", "text", "file", "row"]
LEFT_OUT_FIELDS = ["file", "row", "id", "reason"]
# The precision of a message that has an interval's number in place of a date.
NUMBERED = "interval"
# The column of metadata that holds a message as it was written, where the modelled text leaves some of it out.
ORIGINAL_TEXT = "original text"
# Columns of metadata in which an edition's reader says what stood around a message, and how it was dated.
EDITORS_NOTES = "editor's notes"  # head-notes and footnotes, one a line. They are shown and never modelled
DATELINE = "dateline"  # the source's own words for the date
DATE_REASON = "how it was dated"  # a sentence, where the date is not simply the one written
DOUBT = "doubt"  # a sentence, where the reader should check the date, or where the message begins and ends
CARRIED = "carried"  # "year" or "month and year": the parts of the date that come from the messages before it
DAY_AND_MONTH = "day and month"  # such as "03-14", where no year could be found


@dataclass(frozen=True)
class Archive:
    """Messages in file order.

    `messages` has the columns in FIELDS. `day` is `date.toordinal()` of the first day that the date can
    mean, and `precision` is "day", "month" or "year". An unknown author, recipient or subject is "".
    `row` counts as a spreadsheet does. `metadata` holds every other column, as text, row for row.
    """

    name: str
    messages: pd.DataFrame
    metadata: pd.DataFrame
    left_out: pd.DataFrame
    columns: dict[str, str] = field(default_factory=dict)  # role -> the main file's column
    remarks: list[Remark] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)  # file name -> SHA-256
    counts: sparse.csr_array | None = None  # message × term, when the input came already counted
    vocabulary: list[str] | None = None
    parts: list[str] = field(default_factory=list)  # how it was narrowed from the files' messages
    day_first: dict[str, bool] = field(default_factory=dict)  # for each file with dates such as 01/02/1945


def leave_out(messages: pd.DataFrame, reason: "str | pd.Series") -> pd.DataFrame:
    """The report's rows for these messages."""
    return messages.assign(reason=reason)[LEFT_OUT_FIELDS]


def place_of(file: str, row: int) -> str:
    return file if row == WHOLE_FILE else f"{file}, row {row}"


def summarise_reasons(left_out: pd.DataFrame) -> str:
    """The first row that was left out, for a refusal to quote."""
    first = left_out.iloc[0]
    return f"{place_of(first['file'], first['row'])}: {first['reason']}"
