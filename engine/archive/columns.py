"""Guess which column plays which role, from the headings and the cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from engine.archive.dates.column import DateColumn
from engine.archive.dates.days import Dated, last_day
from engine.archive.dates.forms import looks_like_date
from engine.archive.dates.names import MONTHS
from engine.archive.headings import (
    ROLES,
    USUAL,
    is_boilerplate,
    is_clerical,
    is_dublin_core,
    is_second_hand,
    names_of,
    plain,
    suggests_date,
)
from engine.archive.table import Table
from engine.archive.wording import quoted_list
from engine.errors import InputError, Remark, Remedy
from engine.settings import Settings

Cells = TypeVar("Cells", pd.DataFrame, pd.Series)
_SAMPLE_ROWS = 200
_LEAST_TEXT = 15
# Two columns of dates disagree if they do in more than this share of the rows.
_DISAGREEING_SHARE = 0.1


def guess_columns(table: Table, settings: Settings) -> dict[str, str]:
    """Map each role to its column. The settings' choices come before any guess, where the table has them."""
    chosen = {role: getattr(settings, f"{role}_column") for role in ROLES}  # None to guess, and "" for no column
    found = {role: _find(table, name) for role, name in chosen.items() if name}
    columns = {role: name for role, name in found.items() if name}
    open_roles = [role for role in ROLES if chosen[role] != "" and role not in columns]
    if table.roles is not None:
        return {role: name for role, name in table.roles.items() if role in open_roles} | columns
    filled = [name for name in table.cells if table.cells[name].str.len().any()]
    sample = _sampled(table.cells[filled])
    for guess in (_own_date, _by_heading, _by_content):
        for role in open_roles:
            if role in columns:
                continue
            free = sample.drop(columns=list(columns.values()), errors="ignore")
            if name := guess(role, free):
                columns[role] = name
    if "text" in open_roles and "text" not in columns and "subject" in columns:
        columns["text"] = columns["subject"]  # a list of headlines
    return columns


def require_chosen_columns(tables: Sequence[Table], settings: Settings) -> None:
    for role in ROLES:
        wanted = getattr(settings, f"{role}_column")
        if wanted and not any(_find(table, wanted) for table in tables):
            first = tables[0]
            raise InputError(
                f"{first.name} has no column “{wanted}” to use as the {role}. Choose from {_listing(first)}."
            )


def require_columns(table: Table, columns: dict[str, str]) -> None:
    for role in ("date", "text"):
        if role not in columns:
            remedy = Remedy(f"Add one, or say which of {_listing(table)} it is", f"{role}_column")
            raise InputError.about(table.name, f"has no {role} column that can be recognised", remedy)


def rival_date_remarks(table: Table, chosen: str) -> list[Remark]:
    """Say so if another column could be the date, and gives other days."""
    sample = _sampled(table.cells)
    for name in sample:
        # A field of a field, such as "user.created_at", dates something else.
        is_deeper = name.count(".") > chosen.count(".")
        if is_deeper or name in (chosen, *chosen.split(" + ")) or _date_score(name, sample[name]) <= 0.5:
            continue
        own = sample[chosen].str.strip()
        other = sample[name].str.strip()
        rows = _disagreeing_rows(own, other)
        if len(rows) > _DISAGREEING_SHARE * len(sample):
            cause = f"{table.name}: the dates were taken from “{chosen}”, and not from “{name}”, which disagrees"
            example = f"“{own.iloc[rows[0]]}” against “{other.iloc[rows[0]]}” in row {sample.index[rows[0]]}"
            return [Remark(f"{cause} ({example}).", Remedy("The other can be chosen", "date_column"), kind="guess")]
    return []


def with_joined_date(table: Table) -> Table:
    """Add a column that joins year, month and day, if the table keeps them apart."""
    cells = table.cells

    def column(*meanings: str) -> str | None:
        return next((name for m in meanings for name in cells if set(names_of(name)) & set(USUAL[m])), None)

    year = column("year")
    month = column("month")
    day = column("day", "date")
    if table.roles is not None or year is None or (day and _date_share(cells[day]) > 0.5):
        return table
    parts = [name for name in (day, month, year) if name]
    pieces = {name: cells[name].str.strip().str.replace(r"\.0+$", "", regex=True) for name in parts}
    if month:
        numbers = {f"{number:0{width}}": name for number, name in enumerate(MONTHS, 1) for width in (1, 2)}
        pieces[month] = pieces[month].replace(numbers | {"0": "", "00": ""})
        if day:
            pieces[day] = pieces[day].where(pieces[month] != "", "")
    joined = pieces[parts[0]].str.cat([pieces[name].to_numpy() for name in parts[1:]], sep=" ").str.strip()
    if len(parts) < 2 or _date_share(joined) < 0.5:
        return table
    return replace(table, cells=cells.assign(**{" + ".join(parts): joined.to_numpy()}))


def _sampled(cells: Cells) -> Cells:
    """About _SAMPLE_ROWS rows, evenly spaced."""
    return cells.iloc[:: max(1, len(cells) // _SAMPLE_ROWS)]


def _find(table: Table, wanted: str) -> str | None:
    names = list(table.cells.columns)
    return wanted if wanted in names else next((name for name in names if plain(name) == plain(wanted)), None)


def _disagreeing_rows(own: pd.Series, other: pd.Series) -> list[int]:
    """The places at which two dates have no day in common, in whichever order of day and month agrees best."""
    columns = [DateColumn(cells) for cells in (own, other)]
    readings = [[column.read(day_first=order, century=2000) for order in (True, False)] for column in columns]

    def rows(first: dict[str, Dated], second: dict[str, Dated]) -> list[int]:
        pairs = ((n, first.get(a), second.get(b)) for n, (a, b) in enumerate(zip(own, other, strict=True)))
        return [n for n, a, b in pairs if a and b and (a.day > last_day(*b) or b.day > last_day(*a))]

    return min((rows(first, second) for first in readings[0] for second in readings[1]), key=len)


def _own_date(role: str, sample: pd.DataFrame) -> str | None:
    """The message's own date comes before that of its release or its record, however many blanks it has."""
    if role != "date" or not any(map(is_second_hand, sample)):
        return None
    named = [name for name in sample if suggests_date(name) and not is_second_hand(name)]
    # A deeper field, such as "user.date", is not the message's.
    shallowest = min(name.count(".") for name in sample if is_second_hand(name))
    own = sample[[name for name in named if name.count(".") <= shallowest and _date_share(sample[name]) > 0.5]]
    return _by_heading("date", own) or _by_content("date", own)


def _by_heading(role: str, sample: pd.DataFrame) -> str | None:
    # A heading's whole name counts before its telling part.
    matches = [name for place in (0, 1) for usual in USUAL[role] for name in sample if names_of(name)[place] == usual]
    if role == "id":
        # A sender's id is not the message's.
        matches = [name for name in matches if "." not in name and plain(name) in USUAL["id"]]
    if role == "subject":  # Dublin Core's subject is a list of keywords
        matches.sort(key=lambda name: is_dublin_core(name) and plain(name).endswith("subject"))
    if role == "date" and matches:
        # "Date" may hold 1 to 31 beside a month and a year, and "Sent" a yes or a no.
        dated = [name for name in matches if _date_share(sample[name]) > 0 and not is_clerical(name)]
        return next(iter(dated), None) or _by_content(role, sample) or matches[0]
    return next(iter(matches), None)


def _by_content(role: str, sample: pd.DataFrame) -> str | None:
    if role == "date":
        scores = {name: _date_score(name, sample[name]) for name in sample.columns}
        least = 0.5
    elif role == "text":
        scores = {name: _text_score(sample[name]) for name in sample.columns if not is_boilerplate(name)}
        least = _LEAST_TEXT
    elif role in ("author", "recipient"):
        usual = set(USUAL[role][:3]) - {"to"}
        scores = {name: len(usual & set(plain(name).split())) for name in sample.columns if not suggests_date(name)}
        least = 1
    else:
        return None
    return max((name for name in scores if scores[name] >= least), key=scores.__getitem__, default=None)


def _date_share(cells: pd.Series) -> float:
    """The share of the distinct, filled cells that can be read as dates."""
    distinct = [cell.strip() for cell in dict.fromkeys(_sampled(cells))]
    return len(DateColumn(distinct)) / max(1, sum(map(bool, distinct)))


def _date_score(name: str, cells: pd.Series) -> float:
    """Rank a column as the date, from 0 to 3. From 0.5 it may be chosen."""
    if is_clerical(name):
        return 0
    dates = [cell for cell in cells if looks_like_date(cell)]
    if len(dates) < len(cells) / 2 or not dates:
        return 0.75 if suggests_date(name) and _date_share(cells) > 0.5 else 0  # numbers, or mostly blank
    if all(len(cell.strip()) <= 4 for cell in dates):
        # Any four-digit number looks like a year.
        return 0.5 if set(plain(name).split()) & {*USUAL["year"], "date"} else 0
    score = len(dates) / len(cells) + (2 if suggests_date(name) or " + " in name else 1)
    return score - 0.5 if "received" in plain(name) else score


def _text_score(cells: pd.Series) -> float:
    """Mean length, for a column of prose and not of links or codes. Chinese says as much in a third of the space."""
    lengths = [len(cell.encode()) if " " in cell.strip() or not cell.isascii() else 0 for cell in cells]
    mean = sum(lengths) / max(1, len(lengths))
    # A notice that every row repeats is the text only if nothing else can be.
    return min(mean, _LEAST_TEXT) if len(cells) > 2 and cells.nunique() == 1 else mean


def _listing(table: Table) -> str:
    names = table.cells.columns
    return quoted_list(name[:40] for name in names[:20]) + (", …" if len(names) > 20 else "")
