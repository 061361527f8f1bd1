"""Dates that are bare numbers. Only the whole column can say what they count."""

import math
import re
from collections.abc import Sequence
from datetime import date

_NUMBER = re.compile(r"-?\d{1,14}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal()
_UNIX_EPOCH = date(1970, 1, 1).toordinal()
_LAST_YEAR = 2099
_LAST_SERIAL = 73_050
_FIRST_SERIAL = date(1000, 1, 1).toordinal() - _SPREADSHEET_EPOCH
_DAY_SECONDS = 86_400
# Fewer than this among written dates are likelier to be typing slips.
_LEAST_SHARE = 0.2


def spell_numbers(cells: Sequence[str]) -> tuple[dict[str, str], str]:
    """Rewrite numeric cells as dates. Returns the rewritten cells, and what the numbers were taken to count."""
    numbers = {cell: float(cell.replace(",", ".")) for cell in cells if _NUMBER.fullmatch(cell)}
    # A column with a blank in it is often saved as 1914.0.
    whole = {cell: re.sub(r"\.0+$", "", cell) for cell in numbers}
    least = max(1, _LEAST_SHARE * len(cells))

    compact = [digits for digits in whole.values() if len(digits) in (7, 8, 12, 14) and digits.isdecimal()]
    if compact and sum(map(_is_year_first, compact)) >= 0.9 * len(compact):
        return whole, ""
    year_last = {cell: digits.zfill(8) for cell, digits in whole.items() if _is_year_last(digits)}
    if len(year_last) >= max(least, len(compact) / 2):
        return whole | {cell: f"{d[:2]}.{d[2:4]}.{d[4:]}" for cell, d in year_last.items()}, ""

    clocked = [abs(value) for value in numbers.values() if abs(value) >= 1e8]
    if len(clocked) >= least:
        unit, per_second = ("milliseconds", 1000) if max(clocked) >= 1e10 else ("seconds", 1)
        day = _DAY_SECONDS * per_second
        days = {cell: _UNIX_EPOCH + int(value // day) for cell, value in numbers.items() if value}
        return _spelled(days), f"{unit} since 1970, in UTC"

    counts = {cell: value for cell, value in numbers.items() if _FIRST_SERIAL <= value <= _LAST_SERIAL}
    # Days before 1900 are negative. A small one may as well be a year BC, or stand for a blank.
    serials = {cell: value for cell, value in counts.items() if abs(value) > _LAST_YEAR}
    if len(serials) >= least:
        # Days up to 2099 fall in 1900–05. They are years unless the other serials lead up to them.
        if min(serials.values()) < 0:
            serials = {cell: value for cell, value in counts.items() if value}
        elif min(serials.values()) <= _LAST_YEAR + 366:
            serials = {cell: value for cell, value in counts.items() if value >= 61}
        days = {cell: _SPREADSHEET_EPOCH + math.floor(value) for cell, value in serials.items()}
        return whole | _spelled(days), "a spreadsheet's count of days from 1900"
    return whole, ""


def _spelled(days: dict[str, int]) -> dict[str, str]:
    return {cell: date.fromordinal(day).isoformat() for cell, day in days.items() if 1 <= day <= date.max.toordinal()}


def _is_year_first(digits: str) -> bool:
    return len(digits) > 7 and int(digits[:4]) <= _LAST_YEAR and int(digits[4:6]) <= 12 and int(digits[6:8]) <= 31


def _is_year_last(digits: str) -> bool:
    if len(digits) not in (7, 8) or not digits.isdecimal():
        return False
    low, high = sorted((int(digits[:-6]), int(digits[-6:-4])))
    return low <= 12 and high <= 31 and 1000 <= int(digits[-4:]) <= _LAST_YEAR
