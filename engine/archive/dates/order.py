"""Whether the day or the month comes first. Each file answers for itself, and a doubt becomes a question."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.archive.wording import first_and_more
from engine.errors import DateOrderError, InputError, Remark, Remedy
from engine.settings import Settings

# Three dates in five show their order. Where fewer than one in this many do, those few may be slips.
_SUSPECT_RATIO = 10
# Dates bear an order out if it puts them this many times closer to their neighbours than the other does.
_CLOSER = 1.5
_MONTHS = set(range(1, 13))
_REMEDY = Remedy("Say which comes first", "day_first")


class Figures(NamedTuple):
    """A date whose day and month are both numbers, as in 1/2/1945."""

    cell: str
    first: int
    second: int
    year: int


class Evidence:
    """What the distinct dates of one file, in its own order, show."""

    def __init__(self, dates: Sequence[Figures]) -> None:
        self._dates = dates
        self.day_first = [date.cell for date in dates if date.second <= 12 < date.first <= 31]
        self.month_first = [date.cell for date in dates if date.first <= 12 < date.second <= 31]
        self.either = [cell for cell, first, second, _ in dates if first != second and {first, second} <= _MONTHS]

    def shown(self) -> bool | None:
        """Whether the day comes first, if some date shows it and nothing speaks against it."""
        if bool(self.day_first) == bool(self.month_first):
            return None
        return bool(self.day_first) if self._allows(bool(self.day_first)) else None

    def settle(self, usual: bool | None = None) -> bool:
        """The order that is shown, or else the `usual` one of other files. Raises DateOrderError if it is in doubt."""
        shown = self.shown()
        if shown is not None:
            return shown
        if self.day_first and self.month_first:
            raise DateOrderError(
                f"“{self.day_first[0]}” has the day first but “{self.month_first[0]}” the month.", _REMEDY
            )
        if witnesses := self.day_first or self.month_first:
            cause = f"“{witnesses[0]}” has the {_unit(bool(self.day_first))} first, but it may be mistyped"
            raise DateOrderError(f"{cause}: {len(self.either):,} other dates can be read either way.", _REMEDY)
        if not self.either:
            return True
        if usual is None or not self._allows(usual):
            raise DateOrderError(f"“{self.either[0]}” can be read with the day first or the month first.", _REMEDY)
        return usual

    def _allows(self, day_first: bool) -> bool:
        witnesses = len(self.day_first if day_first else self.month_first)
        if len(self.either) >= _SUSPECT_RATIO * max(1, witnesses):
            return _CLOSER * self._distance(day_first) < self._distance(not day_first)
        if witnesses <= 1 and len(self.either) > 3:
            return self._distance(day_first) < _CLOSER * self._distance(not day_first)
        return True

    def _distance(self, day_first: bool) -> int:
        """Roughly the days from each date to the next, over those that can be read either way."""
        days = (
            372 * year + (31 * second + first if day_first else 31 * first + second)
            for _, first, second, year in self._dates
            if first <= 12 and second <= 12
        )
        return sum(abs(later - day) for day, later in pairwise(days))


def settle_orders(files: Mapping[str, Evidence], settings: Settings) -> tuple[dict[str, bool], list[Remark]]:
    """Whether each file has the day first, and a remark on every order that was inferred."""
    chosen = {name: order == "day-first" for name, order in settings.date_orders}
    if unknown := chosen.keys() - files.keys():
        raise InputError(f"No file named “{min(unknown)}” has dates such as 01/02/1945. Name it as the report does.")
    shown = {name: evidence.shown() for name, evidence in files.items() if name not in chosen}
    if settings.day_first is not None:
        # An answer about one file does not overrule another that plainly differs, unless it can mean no other.
        differing = {name for name, order in shown.items() if order not in (None, settings.day_first)}
        answered = shown.keys() - differing or differing
        chosen.update(dict.fromkeys(answered, settings.day_first))
    orders = set(shown.values()) - {None}
    inferred = {}
    for name in (name for name in files if name not in chosen):
        try:
            inferred[name] = files[name].settle(next(iter(orders)) if len(orders) == 1 else None)
        except DateOrderError as error:
            raise DateOrderError(f"{name}: {error.remark.cause}", *error.remark.remedies) from None
    return chosen | inferred, _remarks(files, inferred)


def _remarks(files: Mapping[str, Evidence], inferred: dict[str, bool]) -> list[Remark]:
    groups: dict[tuple[bool, bool], list[str]] = {}
    for name, day_first in inferred.items():
        witnessed = bool(files[name].day_first or files[name].month_first)
        if witnessed or files[name].either:
            groups.setdefault((day_first, witnessed), []).append(name)
    remedy = Remedy("The order can be changed", "day_first" if len(files) == 1 else "date_orders")
    remarks = []
    for (day_first, witnessed), names in groups.items():
        witnesses = files[names[0]].day_first or files[names[0]].month_first
        why = f"as in “{witnesses[0]}”" if witnessed else "like the other files"
        cause = f"{first_and_more(names)}: dates were read with the {_unit(day_first)} first, {why}."
        remarks.append(Remark(cause, remedy, kind="guess"))
    return remarks


def _unit(day_first: bool) -> str:
    return "day" if day_first else "month"
