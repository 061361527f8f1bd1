"""What a reader should check in an archive, the most harmful first."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.archive.dates.doubts import doubtful_dates, why_undated
from engine.archive.mending.applying import CHECKED
from engine.archive.mending.cutting import SPLIT_OFF
from engine.archive.mending.dating import DATE_TYPED
from engine.archive.messages import CARRIED, DATELINE, DAY_AND_MONTH, DOUBT, MENDED, UNDATED, Archive, cells_of

Cause = Literal["no year", "stray date", "reading", "no date"]
# A book with no year cannot be fitted, and a stray date squeezes the whole timeline. A missing date misleads nobody.
_HARM: tuple[Cause, ...] = ("no year", "stray date", "reading", "no date")


class Doubted(NamedTuple):
    position: int
    cause: Cause
    why: str
    messages: int  # how many stand or fall with it, itself included


def doubts_of(archive: Archive) -> list[Doubted]:
    """List a message once at most. Within a cause, the one that more dates depend on comes first."""
    messages = archive.messages
    metadata = archive.metadata
    undated = (messages["precision"] == UNDATED).to_numpy()
    yearless = undated & (cells_of(metadata, DAY_AND_MONTH) != "").to_numpy()
    reach = carried_after(archive) + 1
    found: list[Doubted] = []

    covered = 0
    for position in np.flatnonzero(yearless).tolist():
        if covered:
            covered -= 1
        else:
            found.append(Doubted(position, "no year", "No year could be found for it.", int(reach[position])))
            covered = reach[position] - 1
    for doubt in doubtful_dates(messages):
        cause: Cause = "stray date" if doubt.far_off else "reading"
        count = max(doubt.messages, int(reach[doubt.place]))
        found.append(Doubted(doubt.place, cause, f"The date {doubt.date} {doubt.why}.", count))
    stated = cells_of(metadata, DOUBT)
    for position in np.flatnonzero((stated != "") & ~yearless).tolist():
        cause = "no date" if undated[position] else "reading"
        found.append(Doubted(position, cause, stated.iat[position], int(reach[position])))
    dateless = np.flatnonzero(undated & ~yearless)
    for position, dateline in zip(dateless.tolist(), cells_of(metadata, DATELINE).iloc[dateless], strict=True):
        why = why_undated({DATELINE: dateline})
        found.append(Doubted(position, "no date", f"{why[0].upper()}{why[1:]}.", 1))

    checked = cells_of(metadata, MENDED).str.contains(CHECKED, regex=False).to_numpy()
    worst: dict[int, Doubted] = {}
    for doubted in sorted(found, key=lambda one: (_HARM.index(one.cause), -one.messages, one.position)):
        if not checked[doubted.position]:
            worst.setdefault(doubted.position, doubted)
    return list(worst.values())


def carried_after(archive: Archive) -> NDArray[np.int64]:
    """Count, for each message, those whose dates would move with its own."""
    messages = archive.messages
    mended = cells_of(archive.metadata, MENDED)
    dateless = (messages["precision"] == UNDATED) & (cells_of(archive.metadata, DAY_AND_MONTH) == "")
    stepped_over = dateless | mended.str.contains(SPLIT_OFF, regex=False)
    carried = cells_of(archive.metadata, CARRIED) != ""
    begins = ~(carried | stepped_over) | (messages["file"] != messages["file"].shift())
    moving = carried & ~stepped_over & ~mended.str.contains(DATE_TYPED, regex=False)
    chains = moving.groupby(begins.cumsum())
    return (chains.transform("sum") - chains.cumsum()).to_numpy()
