"""Where each message stands between two poles: by a column, by its sender's side, or by its date."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.archive.dates.days import known_days
from engine.corpus.matrices import Doubles
from engine.errors import InputError
from engine.settings import Settings

TIME = "time"
# A third value this rare, such as a few independents beside two parties, is taken as neutral.
_STRAY_SHARE = 0.05


class Perspective(NamedTuple):
    """`values` are centred and of unit variance, with 0 for a blank. `poles` name the low end and the high."""

    values: Doubles
    poles: tuple[str, str]
    remark: str = ""


def choose_perspective(
    messages: pd.DataFrame, metadata: pd.DataFrame, columns: dict[str, str], settings: Settings
) -> Perspective | None:
    """Build the perspective that the settings ask for, if any, with a value for each message."""
    settings.require_perspective(
        settings.sides is not None or settings.perspective is not None, bool(settings.covariates)
    )
    if settings.sides is not None:
        return _from_sides(messages["author"], settings.sides)
    name = settings.perspective
    if name is None:
        return None
    usable = usable_columns(messages, metadata, columns)
    if name in usable:
        return from_column(name, usable[name])
    if name in (TIME, columns.get("date")):
        return Perspective(standardised(known_days(messages), name), ("early", "late"))
    raise InputError(
        f"There is no column “{name}” to take the perspective from. Choose from {', '.join([*usable, TIME])}."
    )


def from_column(name: str, cells: pd.Series) -> Perspective:
    """Build a perspective from a column of numbers, or of two values."""
    cells = as_text(cells)
    counts = cells[cells != ""].value_counts()
    numbers = as_numbers(cells)
    if numbers is not None:
        return Perspective(standardised(numbers, name), (f"low {name}", f"high {name}"))
    strays = counts.iloc[2:]
    if len(counts) < 2 or strays.sum() > _STRAY_SHARE * counts.sum():
        commonest = ", ".join(f"“{value[:30]}”" for value in counts.index[:3])
        examples = f" (such as {commonest})" if commonest else ""
        raise InputError(
            f"The column “{name}” cannot give a perspective: it has {len(counts):,} different values{examples}. "
            "Choose a column of numbers, or one with two values."
        )
    low, high = sorted(counts.index[:2])
    remark = ""
    if len(strays):
        remark = f"{strays.sum():,} messages with another {name} than {low} or {high} count as neutral."
    return Perspective(standardised(cells.map({low: -1.0, high: 1.0}), name), (low, high), remark)


def usable_columns(messages: pd.DataFrame, metadata: pd.DataFrame, columns: dict[str, str]) -> dict[str, pd.Series]:
    """Gather the archive's columns under its own names for them."""
    return {column: messages[role] for role, column in columns.items() if role in messages} | dict(metadata.items())


def as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("str").fillna("").str.strip()


def as_numbers(cells: pd.Series) -> pd.Series | None:
    """Read text as numbers, if every cell that is not blank is one."""
    filled = cells != ""
    numbers = pd.to_numeric(cells.where(filled), errors="coerce")
    return numbers if filled.any() and np.isfinite(numbers[filled]).all() else None


def _from_sides(authors: pd.Series, sides: tuple[tuple[str, ...], tuple[str, ...]]) -> Perspective:
    if unknown := sorted({*sides[0], *sides[1]} - set(authors)):
        raise InputError(f"No message is from “{unknown[0]}”. Name each side's senders as the archive spells them.")
    values = authors.map(dict.fromkeys(sides[0], -1.0) | dict.fromkeys(sides[1], 1.0))
    low, high = (side[0] + (f" and {len(side) - 1} more" if len(side) > 1 else "") for side in sides)
    return Perspective(standardised(values, "sender"), (low, high))


def standardised(numbers: pd.Series, name: str) -> Doubles:
    if numbers.nunique() < 2:
        raise InputError(f"The column “{name}” cannot give a perspective: it has one value only. Choose another.")
    # One far-off value must not overflow the priors.
    return ((numbers - numbers.mean()) / numbers.std(ddof=0)).clip(-4, 4).fillna(0).to_numpy(float)
