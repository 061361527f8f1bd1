"""What reading yields: the messages, and an account of everything else."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

import pandas as pd
from scipy import sparse

from engine.archive.mending.mends import Mend
from engine.archive.table import WHOLE_FILE
from engine.errors import Remark

FIELDS = ["id", "day", "precision", "author", "recipient", "subject", "text", "file", "row"]
LEFT_OUT_FIELDS = ["file", "row", "id", "reason"]
# The precision of a message that has an interval's number in place of a date.
NUMBERED = "interval"
# The precision and the day of a message that has no date. That day follows every real one, so it sorts last.
UNDATED = "none"
NO_DAY = date.max.toordinal() + 1
# The column of metadata that holds a message as it was written, where the modelled text leaves some of it out.
ORIGINAL_TEXT = "original text"
# Columns of metadata in which an edition's reader says what stood around a message, and how it was dated.
EDITORS_NOTES = "editor's notes"  # head-notes and footnotes, one a line. They are shown and never modelled
DATELINE = "dateline"  # the source's own words for the date
DATE_REASON = "how it was dated"  # a sentence, where the date is not simply the one written
DOUBT = "doubt"  # a sentence, where the reader should check the date, or where the message begins and ends
CARRIED = "carried"  # "year" or "month and year": the parts of the date that come from the messages before it
DAY_AND_MONTH = "day and month"  # such as "03-14", where no year could be found
MENDED = "mended"  # what the reader's mends did to it
MADE_FROM = "made from"  # the ids, as read, of the messages that a mend split or joined into this one, one a line
MARKED_NAMES = "marked names"  # the names that an edition marks in the text (marked_names.py)
# These speak of a message, and are neither its writer's words nor a way to group messages.
APPARATUS = (EDITORS_NOTES, DATELINE, DATE_REASON, DOUBT, CARRIED, DAY_AND_MONTH, MENDED, MADE_FROM, MARKED_NAMES)


@dataclass(frozen=True)
class Mending:
    """The mends that an archive was made with, and what it takes to undo them without its files."""

    mends: tuple[Mend, ...]
    unapplied: dict[str, str]  # why, by the mend's id
    new_ids: list[str]  # of the messages that were split off
    messages: pd.DataFrame  # those that changed, as they were read
    metadata: pd.DataFrame


@dataclass(frozen=True)
class Archive:
    """Messages in file order.

    `messages` has the columns in FIELDS. `day` is `date.toordinal()` of the first day that the date can
    mean, and `precision` is "day", "month", "year" or UNDATED. An unknown author, recipient or subject is "".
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
    tabular_files: frozenset[str] = frozenset()  # those that are plain tables, and of no format with fixed columns
    mending: Mending | None = None

    def order_in(self, files: Iterable[str] = ()) -> bool | None:
        """Whether the day comes first in these files, or else in the whole archive. None if that is not settled."""
        orders = {self.day_first[file] for file in files if file in self.day_first} or set(self.day_first.values())
        return orders.pop() if len(orders) == 1 else None


def cells_of(metadata: pd.DataFrame, column: str) -> pd.Series:
    """A column of metadata, which is blank if the archive does not have it."""
    return metadata[column] if column in metadata else pd.Series("", metadata.index, "str")


def leave_out(messages: pd.DataFrame, reason: "str | pd.Series") -> pd.DataFrame:
    """The report's rows for these messages."""
    return messages.assign(reason=reason)[LEFT_OUT_FIELDS]


def place_of(file: str, row: int) -> str:
    return file if row == WHOLE_FILE else f"{file}, row {row}"


def summarise_reasons(left_out: pd.DataFrame) -> str:
    """The first row that was left out, for a refusal to quote."""
    first = left_out.iloc[0]
    return f"{place_of(first['file'], first['row'])}: {first['reason']}"
