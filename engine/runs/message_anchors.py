"""Know a message again after its file has been edited, renamed or read another way.

Its id alone is not enough, since rows are numbered afresh. Nor is its text, since another message may be nearly the
same. So a description also says how close the nearest other message came, and only what comes closer is the message.
"""

import hashlib
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd

from engine.archive.messages import MADE_FROM
from engine.corpus.matrices import Integers
from engine.runs.notes import About
from engine.runs.saved_messages import SavedMessages
from engine.runs.schema import METADATA_PREFIX, Message

_OPENING_CHARACTERS = 120
# A text is still the same, after corrections, if it has this share of a sample of its pairs of words.
_SAMPLED_PAIRS = 24
_LEAST_LIKENESS = 0.6
# The likeness of the very same text, which ranks above any that merely holds all of it.
_IDENTICAL = 2.0
# Where more messages than this share a day and parties, they are not read, and are taken to hold all of a text.
_MOST_RIVALS = 200
# The id of a row that has none of its own, such as "letters.csv:12", or of a repeat or a piece of one.
_MADE_ID = re.compile(r".+:\d+([#~]\d+)*")
_MADE_FROM = METADATA_PREFIX + MADE_FROM


def about_message(saved: SavedMessages, message: Message) -> About:
    about: About = {
        "id": message.id,
        "source": saved.run.source,
        "day": message.day,
        "date": message.date,
        "author": message.author,
        "recipient": message.recipient,
        "opening": " ".join((message.subject or message.text)[:_OPENING_CHARACTERS].split()),
        "digest": _digest(message),
        "pairs": sorted(_pairs(message.text))[:_SAMPLED_PAIRS],
    }
    if made_from := message.metadata.get(_MADE_FROM):
        about["made_from"] = made_from
    beside = _rows_beside(saved, message.position)
    return about | {"beside": list(map(_digest, beside)), "closest": _closest_rival(saved, message, about, beside)}


def find_message(saved: SavedMessages, about: About) -> int | None:
    """Find the position of a message: by its id in the same files, or else by its text and two other marks."""
    with_id = saved.with_id(about["id"])
    if not about["digest"]:  # nothing is known of it but its id
        return with_id.position if with_id and about["source"] == saved.run.source else None
    # A DataFrame has no checksum, so two that differ can have the same source.
    same_files = about["source"] == saved.run.source and bool(saved.about["checksums"])
    if same_files and with_id and _digest(with_id) == about["digest"]:
        return with_id.position
    if mended := _split_or_joined(saved, about, same_files=same_files):
        return mended.position
    if same_files and with_id is None and about["id"] in _left_out_ids(saved):
        return None
    for message in likely_messages(saved, about, least_marks=2):
        if _is_same(saved, message, about, id_is_gone=with_id is None):
            return message.position
    if same_files and with_id and (with_id.day, with_id.author) == (about["day"], about["author"]):
        return with_id.position  # its text is taken from another column
    return None


class Digests:
    """Finds many messages at once, by a plainer rule than `find_message`'s."""

    def __init__(self, saved: SavedMessages) -> None:
        self._saved = saved
        batches = (batch.to_pydict() for batch in saved.batches("subject", "text"))
        self.by_position = np.array(
            [d for batch in batches for d in map(_digest_of, batch["subject"], batch["text"])], "U16"
        )

    def find(self, ids: Sequence[str], digests: Sequence[str]) -> Integers:
        """Give each one's position, or −1: by its id and text, by a text that no other has, or by an id of its own."""
        saved = self._saved
        by_id = saved.ids.get_indexer(list(ids))
        found = np.where(self.by_position[by_id] == np.array(digests, "U16"), by_id, -1)
        if (found >= 0).all():
            return found
        unique = pd.Series(self.by_position).drop_duplicates(keep=False)
        by_text = dict(zip(unique.tolist(), unique.index.tolist(), strict=True))
        made_from = saved.category(_MADE_FROM).tolist() if _MADE_FROM in saved.metadata else []
        mended = {one: position for position, cell in reversed(list(enumerate(made_from))) for one in cell.split("\n")}
        for place in np.flatnonzero(found < 0).tolist():
            by_own_id = -1 if _is_row_number(ids[place]) else by_id[place]
            found[place] = by_text.get(digests[place], mended.get(ids[place], by_own_id))
        return found


def likely_messages(saved: SavedMessages, about: About, least_marks: int = 1) -> list[Message]:
    """List the messages of the same day or id, those most like the description first. The third mark is the parties."""
    positions = np.flatnonzero((saved.days == about["day"]) | (saved.ids == about["id"]))
    messages = [message for message in saved.rows_at(positions.tolist()) if sum(_marks(message, about)) >= least_marks]
    return by_likeness(messages, about)


def by_likeness(messages: list[Message], about: About) -> list[Message]:
    return sorted(messages, key=lambda message: (_likeness(message, about), *_marks(message, about)), reverse=True)


def _is_same(saved: SavedMessages, message: Message, about: About, *, id_is_gone: bool) -> bool:
    """Judge a message that has two of the three marks."""
    same_day, same_parties, same_id = _marks(message, about)
    likeness = _likeness(message, about)
    closest = about.get("closest", 0.0)
    if likeness < _LEAST_LIKENESS:
        return False
    # Had the rows only been numbered afresh, some other message would have the id.
    has_another_id = id_is_gone and not _MADE_ID.fullmatch(about["id"]) and not _MADE_ID.fullmatch(message.id)
    if likeness == _IDENTICAL and same_day and same_parties:
        return not (has_another_id and closest == _IDENTICAL)
    if has_another_id or likeness <= closest:
        return False
    if same_day and same_parties and about["date"]:  # to be undated is no mark
        return True
    return same_id and _id_can_be_trusted(saved, message, about)


def _id_can_be_trusted(saved: SavedMessages, message: Message, about: About) -> bool:
    """A row's number passes to another message when a row is removed, so it needs the same text and neighbours."""
    if not _is_row_number(message.id) or "beside" not in about:
        return True
    beside = list(map(_digest, _rows_beside(saved, message.position)))
    return (_digest(message), beside) == (about["digest"], about["beside"])


def _is_row_number(message_id: str) -> bool:
    return message_id.isdecimal() or bool(_MADE_ID.fullmatch(message_id))


def _split_or_joined(saved: SavedMessages, about: About, *, same_files: bool) -> Message | None:
    """Find the message where one side, the run or the description, has had it split or joined by a mend."""
    ids_as_read = (about.get("made_from") or about["id"]).split("\n")
    positions = set(saved.ids.get_indexer(ids_as_read).tolist()) - {-1} if "made_from" in about else set()
    if _MADE_FROM in saved.metadata:
        made_from = saved.category(_MADE_FROM)
        related = [listed for listed in made_from.categories if set(listed.split("\n")).intersection(ids_as_read)]
        positions.update(np.flatnonzero(made_from.isin(related)).tolist())
    if not positions or (not same_files and _is_row_number(ids_as_read[0])):
        return None
    relatives = saved.rows_at(sorted(positions))
    if not same_files:  # even an id of its own may have passed to another message
        relatives = [message for message in relatives if _likeness(message, about) > about.get("closest", 0.0)]

    def closeness(message: Message) -> tuple[bool, bool, float]:
        return _digest(message) == about["digest"], message.id == about["id"], _likeness(message, about)

    return max(relatives, key=closeness, default=None)


def _closest_rival(saved: SavedMessages, message: Message, about: About, beside: list[Message]) -> float:
    """Give the likeness of the best of those that could pass for it: by their day and parties, or by taking its row."""
    alike = saved.days == message.day
    for role in ("author", "recipient"):
        alike &= saved.category(role) == about[role]
    alike[message.position] = False
    crowded = alike.sum() > _MOST_RIVALS
    rivals = beside if crowded else beside + saved.rows_at(np.flatnonzero(alike).tolist())
    return max([float(crowded), *(_likeness(rival, about) for rival in rivals)])


def _rows_beside(saved: SavedMessages, position: int) -> list[Message]:
    return saved.rows_at([other for other in (position - 1, position + 1) if 0 <= other < len(saved.days)])


@lru_cache(maxsize=1)  # a part asks once for every note on the rest of its archive
def _left_out_ids(saved: SavedMessages) -> frozenset[str]:
    return frozenset(saved.left_out()["id"])


def _marks(message: Message, about: About) -> tuple[bool, bool, bool]:
    same_parties = (message.author, message.recipient) == (about["author"], about["recipient"])
    return message.day == about["day"], same_parties, message.id == about["id"]


def _likeness(message: Message, about: About) -> float:
    if message.text and _digest(message) == about["digest"]:
        return _IDENTICAL
    return len(_pairs(message.text).intersection(about["pairs"])) / max(len(about["pairs"]), 1)


def _digest(message: Message) -> str:
    return _digest_of(message.subject, message.text)


def _digest_of(subject: str, text: str) -> str:
    return hashlib.sha256(f"{subject}\n{text}".encode()).hexdigest()[:16]


def _pairs(text: str) -> set[int]:
    return {zlib.crc32(" ".join(pair).encode()) for pair in pairwise(re.findall(r"\w+", text.casefold()))}
