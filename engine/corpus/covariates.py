"""Columns of an archive as the features of a Dirichlet-multinomial regression."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.archive.dates.days import known_days
from engine.corpus.matrices import Doubles
from engine.corpus.perspective import TIME, as_numbers, as_text, standardised, usable_columns
from engine.errors import InputError
from engine.settings import Settings

OTHER_VALUES = "(others)"
_MOST_VALUES = 12


class Covariates(NamedTuple):
    """A numeric column is one feature, in standard deviations, whose value is "". Any other has one for each value."""

    values: Doubles  # message × feature; a blank has 0 throughout its column
    features: list[tuple[str, str]]  # each one's column and value


def choose_covariates(
    messages: pd.DataFrame, metadata: pd.DataFrame, columns: dict[str, str], settings: Settings
) -> Covariates | None:
    """Build the features that the settings ask for, if any, with a row for each message."""
    usable = usable_columns(messages, metadata, columns)
    dates = dict.fromkeys((TIME, columns.get("date", TIME)), known_days(messages))
    for name in settings.covariates:
        if name not in usable | dates:
            raise InputError(f"There is no column “{name}” to regress on. Choose from {', '.join([*usable, TIME])}.")
    return from_columns({name: (dates | usable)[name] for name in settings.covariates})


def from_columns(columns: Mapping[str, pd.Series]) -> Covariates | None:
    """Build features from columns of numbers or of categories."""
    features: dict[tuple[str, str], Doubles] = {}
    for name, column in columns.items():
        cells = as_text(column)
        counts = cells[cells != ""].value_counts()
        numbers = as_numbers(cells)
        if len(counts) < 2 or (numbers is not None and numbers.nunique() < 2):
            raise InputError(f"The column “{name}” cannot explain anything: it has no two values. Choose another.")
        if numbers is not None:
            features[name, ""] = standardised(numbers, name)
            continue
        if counts.iloc[0] == 1:
            raise InputError(f"The column “{name}” cannot explain anything: no value occurs twice. Choose another.")
        cells = cells.where(cells.isin(["", *counts.index[:_MOST_VALUES]]), OTHER_VALUES)
        for value in cells[cells != ""].value_counts().index:
            features[name, value] = (cells == value).to_numpy(float)
    return Covariates(np.column_stack(list(features.values())), list(features)) if features else None
