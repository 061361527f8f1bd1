"""How many messages an archive has, over time and by sender, before any fit."""

import numpy as np
import pandas as pd

from engine.archive.dates.days import format_date
from engine.corpus.intervals import first_days, interval_numbers, precise_enough
from engine.settings import Interval


def messages_over_time(messages: pd.DataFrame, interval: Interval) -> pd.DataFrame:
    """Tabulate `start` and `messages` for each interval that has any."""
    days = messages["day"].to_numpy()[precise_enough(messages["precision"].to_numpy(), interval)]
    numbers, counts = np.unique(interval_numbers(days, interval), return_counts=True)
    starts = [format_date(day, "day") for day in first_days(numbers, interval)]
    return pd.DataFrame({"start": starts, "messages": counts})
