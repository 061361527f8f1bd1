"""The days that a run's messages speak of. They are kept beside its counts, since they depend on its languages."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.chronology.mentions import Calendar, Mention, MentionFinder
from engine.files import atomic
from engine.runs.folder import RunFolder
from engine.runs.formats import text_batches
from engine.runs.saved_messages import SavedMessages

# Raise the number whenever a text would give other mentions.
_FILE = "mentions-1.parquet"
_OPENING_CHARACTERS = 60


class MentionedDays(NamedTuple):
    table: pd.DataFrame  # `position` and the fields of a Mention, in order of position
    calendar: Calendar


def mentioned_days(run: RunFolder) -> MentionedDays:
    """Read them from the run or, if it lacks them, from its messages. A run that can be written to keeps them."""
    path = run.stage("corpus") / _FILE
    with suppress(OSError, ValueError, KeyError):  # the file holds nothing that the messages do not
        table = pd.read_parquet(path)
        return MentionedDays(table, table.attrs["calendar"])
    found = _find(run)
    found.table.attrs["calendar"] = found.calendar
    with suppress(OSError), atomic(path) as draft:
        found.table.to_parquet(draft, index=False)
    return found


def _find(run: RunFolder) -> MentionedDays:
    dates = SavedMessages(run).columns("day", "precision")
    days = dates["day"].to_numpy()
    is_exact = (dates["precision"] == "day").to_numpy()  # "yesterday" needs the day that it was written on
    finder = MentionFinder(run.json("corpus", "labels").get("languages", []))
    rows: list[tuple[object, ...]] = []
    with run.reading():
        if finder.may_be_julian(days[is_exact].min(initial=days.max())):
            openings = pd.concat(batch["text"].str[:_OPENING_CHARACTERS] for batch in text_batches(run.stage("read")))
            finder.calendar = finder.calendar_of(openings[is_exact], days[is_exact].tolist())
        for batch in text_batches(run.stage("read")):
            texts = batch["text"][is_exact[batch.index]]
            for position, mentions in zip(texts.index, finder.find_all(texts, days[texts.index].tolist()), strict=True):
                rows += [(position, *mention) for mention in mentions]
    table = pd.DataFrame(rows, columns=["position", *Mention._fields])
    types = dict.fromkeys(("position", "start", "end", "day"), np.int32) | {"role": "category"}
    return MentionedDays(table.astype(types), finder.calendar)
