"""An archive before it is fitted: what was read, and the settings that would suit it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.analysis.messages.volume import messages_over_time
from engine.archive.dates.days import format_date, known_days, with_dates
from engine.archive.messages import NUMBERED, UNDATED, Archive
from engine.corpus.building import default_interval
from engine.errors import Remark
from engine.runs.folder import RunFolder
from engine.runs.formats import load_remarks
from engine.runs.saved_messages import SavedMessages
from engine.runs.schema import Message, rows_of
from engine.settings import Interval, Settings

_SHOWN_MESSAGES = 5


class Preview(NamedTuple):
    dated: pd.DataFrame  # every message's `day`, `precision` and `author`
    first_messages: list[Message]
    left_out: pd.DataFrame
    columns: dict[str, str]
    remarks: list[Remark]
    unfitted: int = 0  # messages that were read, and that the fit then left out
    characters: int = 0  # of the text of a saved run

    @classmethod
    def of_archive(cls, archive: Archive) -> "Preview":
        first = with_dates(archive.messages.head(_SHOWN_MESSAGES))
        messages = rows_of(Message, first.assign(position=first.index, metadata=[{}] * len(first)))
        return cls(archive.messages, messages, archive.left_out, archive.columns, archive.remarks)

    @classmethod
    def of_run(cls, run: RunFolder) -> "Preview":
        saved = SavedMessages(run)
        dated = saved.columns("day", "precision", "author")
        messages = saved.rows_at(range(min(_SHOWN_MESSAGES, len(dated))))
        left_out = saved.left_out()
        unfitted = _among_messages(left_out, saved)
        remarks = load_remarks(saved.about)
        about = saved.about
        return cls(
            dated, messages, left_out[~unfitted], about["columns"], remarks, int(unfitted.sum()), about["characters"]
        )

    @property
    def undated(self) -> int:
        return int((self.dated["precision"] == UNDATED).sum())

    def date_range(self) -> list[str]:
        days = known_days(self.dated)
        ends = days.idxmin(), days.idxmax()
        return [format_date(*self.dated.loc[at, ["day", "precision"]]) for at in ends]

    def sender_shares(self) -> dict[str, float]:
        """Give each sender's share of the messages, largest first."""
        return self.dated["author"].value_counts(normalize=True).drop("", errors="ignore").to_dict()

    def suited_interval(self) -> Interval | None:
        """Choose the interval that suits the archive, if it has dates."""
        return None if self.dated["precision"].iloc[0] == NUMBERED else default_interval(self.dated, Settings())

    def volume(self, interval: Interval) -> pd.DataFrame:
        return messages_over_time(self.dated, interval)


def _among_messages(left_out: pd.DataFrame, saved: SavedMessages) -> NDArray[np.bool_]:
    if left_out.empty or not saved.run.has("corpus"):
        return np.zeros(len(left_out), bool)
    place = ["file", "row", "id"]
    messages = saved.columns(*place)
    alike = messages[messages["id"].isin(left_out["id"])]
    return pd.MultiIndex.from_frame(left_out[place]).isin(pd.MultiIndex.from_frame(alike))
