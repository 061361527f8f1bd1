"""Read a column of dates. What is not understood is reported, never guessed."""

from collections.abc import Iterable
from datetime import date
from itertools import pairwise

from engine.archive.dates.days import Dated, dated, spanning
from engine.archive.dates.forms import Parts, is_uncertain, split_date
from engine.archive.dates.names import month_numbers
from engine.archive.dates.numbers import spell_numbers
from engine.archive.dates.order import Evidence, Figures
from engine.errors import CenturyError, DateOrderError, Remedy


class DateColumn:
    """The distinct cells of a column. One language, and one way of counting, serve them all."""

    def __init__(self, cells: Iterable[str]) -> None:
        filled = [cell for cell in dict.fromkeys(cells) if cell]
        spelled, counting = spell_numbers(filled)
        self._written = {cell: ends for cell in filled if (ends := split_date(spelled.get(cell, cell)))}
        self._parts = [(cell, parts) for cell, ends in self._written.items() for parts in ends]
        self.remarks: list[str] = []
        example = next((cell for cell in spelled if "-" in spelled[cell][1:]), None)  # a number that became a date
        if counting and example:
            self.remarks.append(
                f"dates that are plain numbers were read as {counting}: {example} is {spelled[example]}."
            )
        if doubted := [cell for cell in self._written if is_uncertain(cell)]:
            self.remarks.append(f"dates marked as uncertain, such as “{doubted[0]}”, are taken as far as they go.")
        self._put_short_years_last()

    def __len__(self) -> int:
        return len(self._written)

    def evidence(self, cells: Iterable[str]) -> Evidence | None:
        """What some of the cells show of the order of day and month. None if they spell their months out."""
        written = ((cell, parts) for cell in cells for parts in self._written.get(cell, ()) if "first" in parts)
        dates = [Figures(cell, *(int(parts[part]) for part in ("first", "second", "year"))) for cell, parts in written]
        return Evidence(dates) if dates else None

    def unambiguous(self) -> dict[str, Dated]:
        """The dates, if they can be read without asking anything."""
        try:
            return self.read(day_first=None, century=None)
        except (CenturyError, DateOrderError):
            return {}

    def read(self, *, day_first: bool | None, century: int | None) -> dict[str, Dated]:
        """The date of each cell that holds one."""
        years = self._full_years(century)
        if day_first is None:
            day_first = (self.evidence(self._written) or Evidence([])).settle()
        written_months = (parts.get("month", "0") for _, parts in self._parts)
        months = month_numbers(name for name in written_months if not name.isdecimal())
        dates = {}
        for cell, ends in self._written.items():
            first, last = (_resolve(parts, day_first, years, months) for parts in (ends[0], ends[-1]))
            if first is None or last is None:
                continue
            if whole := spanning(first, last):
                dates[cell] = whole
        return dates

    def _put_short_years_last(self) -> None:
        """45-01-29 can only begin with its year, and then so do the others."""
        short = [parts for _, parts in self._parts if "first" in parts and len(parts["year"]) == 2]
        if any(int(parts["first"]) > 31 for parts in short) and all(int(parts["year"]) <= 31 for parts in short):
            for parts in short:
                parts.update(year=parts.pop("first").zfill(2), month=parts.pop("second"), day=parts["year"])

    def _full_years(self, century: int | None) -> dict[str, int]:
        short = {parts["year"] for _, parts in self._parts if len(parts["year"]) == 2}
        if not short:
            return {}
        if century is None:
            example = next(cell for cell, parts in self._parts if len(parts["year"]) == 2)
            raise CenturyError(
                f"the year in “{example}” has two digits.", Remedy("Say which century", "century", "1900")
            )
        years = sorted(map(int, short))
        gap, turn = max(((later - year, later) for year, later in pairwise(years)), default=(0, 0))
        # 98, 99, 00, 01 are four years running, and not both ends of one century.
        if gap < 50 or years[0] + 100 - years[-1] > 3:
            return {written: century + int(written) for written in short}
        if century + turn > date.today().year:
            century -= 100
        self.remarks.append(f"the two-digit years were read as {century + turn} to {century + 100 + turn - gap}.")
        return {written: century + int(written) + (100 if int(written) < turn else 0) for written in short}


def _resolve(parts: Parts, day_first: bool, years: dict[str, int], months: dict[str, int]) -> Dated | None:
    year = years.get(parts["year"]) or int(parts["year"])
    if new_style := parts.get("new_style"):
        year += 1
        if not str(year).endswith(new_style):
            return None
    if "first" in parts:
        first = int(parts["first"])
        second = int(parts["second"])
        day, month = (first, second) if day_first else (second, first)
        if 0 in (first, second) and first + second <= 12:  # the other is the month, in either order
            return dated(year, first + second, 0)
        return dated(year, month, day)
    name = parts.get("month", "0")
    if not name.isdecimal() and name not in months:
        return None
    return dated(year, months.get(name) or int(name), int(parts.get("day", "0")))
