"""Know a message again after its file has been edited, renamed or read another way. Its id alone is not enough."""

import hashlib
import re
import zlib
from itertools import pairwise

import numpy as np

from engine.runs.folder import RunFolder
from engine.runs.notes import About
from engine.runs.saved_messages import SavedMessages
from engine.runs.schema import Message

_OPENING_CHARACTERS = 120
# A text is still the same, after corrections, if it has this share of a sample of its pairs of words.
_SAMPLED_PAIRS, _LEAST_LIKENESS = 24, 0.6


def about_message(run: RunFolder, message: Message) -> About:
    return {
        "id": message.id,
        "source": run.source,
        "day": message.day,
        "date": message.date,
        "author": message.author,
        "recipient": message.recipient,
        "opening": " ".join((message.subject or message.text)[:_OPENING_CHARACTERS].split()),
        "digest": _digest(message),
        "pairs": sorted(_pairs(message.text))[:_SAMPLED_PAIRS],
    }


def about_absent_message(run: RunFolder, message_id: str) -> About:
    """Describe a message of the run's files of which only the id is known, since the run is of a part of them."""
    unknown = dict.fromkeys(("date", "author", "recipient", "opening", "digest"), "")
    return {"id": message_id, "source": run.source, "day": 0, "pairs": [], **unknown}


def find_message(saved: SavedMessages, about: About) -> int | None:
    """Find the position of a message: by its id in the same files, or else by its text and two other marks."""
    with_id = [position for position in saved.ids.get_indexer([about["id"]]).tolist() if position >= 0]
    same_files = about["source"] == saved.run.source
    for position in with_id if same_files else ():
        marks = saved.days[position], saved.category("author")[position]
        if not about["digest"] or marks == (about["day"], about["author"]):
            return position
    candidates = {}
    for message in saved.rows_at(sorted({*with_id, *np.flatnonzero(saved.days == about["day"]).tolist()})):
        if (
            sum(agreement := _agreement(message, about)) >= 2
            and (likeness := _likeness(message, about)) >= _LEAST_LIKENESS
        ):
            candidates[message.position] = (likeness, *agreement)
    return max(candidates, key=candidates.__getitem__, default=None)


def _agreement(message: Message, about: About) -> tuple[bool, bool, bool]:
    parties = (message.author, message.recipient) == (about["author"], about["recipient"])
    return message.day == about["day"], parties, message.id == about["id"]


def _likeness(message: Message, about: About) -> float:
    """The very same text ranks above any that merely holds all of it."""
    if message.text and _digest(message) == about["digest"]:
        return 2
    return len(_pairs(message.text).intersection(about["pairs"])) / max(len(about["pairs"]), 1)


def _digest(message: Message) -> str:
    return hashlib.sha256(f"{message.subject}\n{message.text}".encode()).hexdigest()[:16]


def _pairs(text: str) -> set[int]:
    return {zlib.crc32(" ".join(pair).encode()) for pair in pairwise(re.findall(r"\w+", text.casefold()))}
