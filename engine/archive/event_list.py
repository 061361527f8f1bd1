"""Read a list of known events: a date and a label a row."""

import re
from typing import NamedTuple

import pandas as pd

from engine.archive.columns import guess_columns
from engine.archive.dates.column import DateColumn
from engine.archive.dates.days import last_day
from engine.archive.dates.forms import looks_like_date
from engine.archive.formats.sorting import sort_files
from engine.archive.headings import plain
from engine.archive.messages import LEFT_OUT_FIELDS
from engine.archive.unpacking import File
from engine.errors import CenturyError, DateOrderError, InputError
from engine.settings import Settings

_LABEL_HEADINGS = ("label", "event", "title", "name", "description", "what happened")
_END_HEADINGS = ("end", "end date", "to", "until", "last day")
_RANGE_MARK = re.compile(r"\s*[–—]\s*|\s+(?:-|to|until|au|bis)\s+|(?<=^\d{4})[-/](?=\d{4}$)|(?<=\d{4}-\d\d-\d\d)/")
_DAYS_OF_ONE_MONTH = re.compile(r"^(?P<before>[^\W\d]+\.? )?(?P<first>\d\d?) ?[-–—] ?(?P<last>\d\d?)(?P<after>,? .+)")


class EventList(NamedTuple):
    events: pd.DataFrame  # `day`, `precision`, `last_day` and `label`
    left_out: pd.DataFrame
    columns: list[str]
    date_column: str
    label_column: str


def read_chronology(file: File, date_column: str | None = None, label_column: str | None = None) -> EventList:
    """Read the known events. A date may be a range, or have a column for its end."""
    table = sort_files([file], Settings()).tables[0]
    cells = table.cells
    columns = list(table.cells.columns)
    date_column = date_column or guess_columns(table, Settings()).get("date") or _column_of_ranges(cells)
    end_column = next((name for name in columns if plain(name) in _END_HEADINGS and name != date_column), None)
    others = [name for name in columns if name not in (date_column, end_column)]
    if date_column is None or not others or table.roles is not None:
        raise InputError(f"{table.name} needs a column of dates and a column of labels, headed date and label.")
    wordiest = max(others, key=lambda name: cells[name].str.count(r"[^\W\d]").sum())
    headed = (name for wanted in _LABEL_HEADINGS for name in others if plain(name) == wanted)
    label_column = label_column or next(headed, wordiest)

    ends = [_ends(cell.strip()) for cell in cells[date_column]]
    if end_column:
        ends = [(first, given.strip() or last) for (first, last), given in zip(ends, cells[end_column], strict=True)]
    try:
        dates = DateColumn(end for pair in ends for end in pair).read(day_first=None, century=None)
    except (CenturyError, DateOrderError):
        raise InputError(f"{table.name} has dates that can be read two ways. Write them like 1958-07-14.") from None
    events = []
    left_out = []
    for row, (first, last), label in zip(cells.index, ends, cells[label_column].str.strip(), strict=True):
        if first not in dates or last not in dates or dates[first].day > last_day(*dates[last]):
            left_out.append((table.name, row, "", f"“{cells[date_column][row]}” cannot be read as a date or a range"))
        elif not label:
            left_out.append((table.name, row, "", "it has no label"))
        else:
            events.append((*dates[first], last_day(*dates[last]), label))
    known = pd.DataFrame(events, columns=["day", "precision", "last_day", "label"])
    known = known.sort_values("day", kind="stable", ignore_index=True)
    return EventList(known, pd.DataFrame(left_out, columns=LEFT_OUT_FIELDS), columns, date_column, label_column)


def _column_of_ranges(cells: pd.DataFrame) -> str | None:
    dated = (name for name in cells if cells[name].map(lambda cell: looks_like_date(_ends(cell)[1])).mean() > 0.5)
    return next(dated, None)


def _ends(cell: str) -> tuple[str, str]:
    """The start takes from the end what it leaves out, as in "23 October – 4 November 1956" and "14–20 July 1958"."""
    if days := _DAYS_OF_ONE_MONTH.match(cell):
        return days.expand(r"\g<before>\g<first>\g<after>"), days.expand(r"\g<before>\g<last>\g<after>")
    parts = _RANGE_MARK.split(cell)
    if len(parts) != 2:
        return cell, cell
    first, last = parts
    if re.fullmatch(r"\d{4}", first) and re.fullmatch(r"\d\d", last):
        return first, first[:2] + last
    words = last.split()
    completed = (" ".join([first, *words[place:]]) for place in range(len(words), 0, -1))
    return next(filter(looks_like_date, completed), first), last
