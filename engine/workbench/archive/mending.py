"""An archive as its mends leave it, and the ways to make another, before a fit or after."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.archive.amending import given_date, mended_within
from engine.archive.dates.days import format_date, with_dates
from engine.archive.mending.anchors import Anchors
from engine.archive.mending.applying import unmended
from engine.archive.mending.cutting import paragraphs_of
from engine.archive.mending.doubts import Doubted, carried_after, doubts_of
from engine.archive.mending.draft import Place
from engine.archive.mending.mends import Kind, Mend, as_file, from_file
from engine.archive.messages import CARRIED, DAY_AND_MONTH, MADE_FROM, UNDATED, Archive, cells_of
from engine.errors import InputError
from engine.runs.folder import RunFolder
from engine.runs.formats import load_archive
from engine.runs.kept_mends import KeptMends
from engine.runs.schema import METADATA_PREFIX, Message, rows_of
from engine.settings import Settings
from engine.workbench.exports.tables import in_full

_OPENING_CHARACTERS = 40


class MendingDesk:
    """It shows the archive with `mends`. A change is saved at once, and it takes a new desk to show it."""

    def __init__(self, archive: Archive, mends: Sequence[Mend], settings: Settings, kept: KeptMends) -> None:
        self.mends = list(mends)
        self._kept = kept
        self._as_read = unmended(archive)
        self._anchors = Anchors(self._as_read.messages)
        self.archive, self._cut = mended_within(archive, mends, settings)
        self.unapplied = self.archive.mending.unapplied if self.archive.mending else {}

    @classmethod
    def of_run(cls, run: RunFolder) -> "MendingDesk":
        return _desk_of_run(run.path, run.created, tuple(KeptMends(run).mends()))

    @cached_property
    def doubts(self) -> list[Doubted]:
        return doubts_of(self.archive)

    def at(self, position: int) -> Message | None:
        return self.message_at(position) if 0 <= position < len(self.archive.messages) else None

    def message_at(self, position: int) -> Message:
        row = with_dates(self.archive.messages.iloc[[position]])
        metadata = self.archive.metadata.iloc[position].add_prefix(METADATA_PREFIX).to_dict()
        return rows_of(Message, row.assign(position=position, metadata=[metadata]))[0]

    def message(self, message_id: str) -> Message | None:
        """Give the message with this id or, if a mend has taken that one away, the one that has its text now."""
        if message_id in self._ids:
            return self.at(self._ids.get_loc(message_id))
        for holder, (_, places) in self._cut.items():
            if holder in self._ids and message_id in {self._id_as_read(place) for place in places}:
                return self.message(holder)
        return self.message(message_id.rpartition("~")[0]) if "~" in message_id else None

    def positions_with(self, words: str) -> list[int]:
        """Find the messages that hold these very words, in any case, or whose ISO date begins with them."""
        messages = self.archive.messages
        if not words:
            return list(range(len(messages)))
        found = messages["text"].str.contains(words, case=False, regex=False)
        return messages.index[found | with_dates(messages)["date"].str.startswith(words)].tolist()

    def paragraphs(self, message: Message) -> list[str]:
        return [paragraph.strip() for paragraph in paragraphs_of(message.text)]

    def carried_from(self, message: Message) -> int:
        return int(self._carried_after[message.position])

    def opener_of(self, message: Message) -> Message | None:
        """Give the first entry of a message's book, if its year was not written there or is carried on from it."""
        messages = self.archive.messages
        metadata = self.archive.metadata
        has_day = (messages["precision"] != UNDATED) | (cells_of(metadata, DAY_AND_MONTH) != "")
        for position in messages.index[has_day & (messages["file"] == message.file)][:1]:
            if cells_of(metadata, CARRIED).iat[position] or self._carried_after[position]:
                return self.at(position)
        return None

    def mends_of(self, message: Message) -> list[Mend]:
        ids = {self._id_as_read(place) for place in self._places(message)}
        return [mend for mend in self.mends if self.id_of(mend) in ids]

    def id_of(self, mend: Mend) -> str | None:
        """Give the id, as it is read now, of a mend's message."""
        position = self._anchors.find(mend.message)
        return None if position is None else self._id_as_read(Place(position))

    def change(self, message: Message, date: str, sender: str, recipient: str, *, carry: bool) -> None:
        """Save whichever of these differ from the message's own. A date is as it was typed, and may be blank."""
        if date := "" if date.strip().lower() in ("n.d.", "n.d", "nd") else date.strip():
            date = format_date(*given_date(date, self.archive.order_in([message.file])))
        start = self._start(message)
        mends = []
        if date != message.date:
            mends.append(replace(self._mend("date", start, date), carry=carry))
        parties: list[tuple[Kind, str, str]] = [
            ("sender", message.author, sender),
            ("recipient", message.recipient, recipient),
        ]
        for kind, old, new in parties:
            if old.split() != new.split():
                mends.append(self._mend(kind, start, " ".join(new.split())))
        self._add(mends)

    def set_first_year(self, opener: Message, year: str) -> None:
        year = year.strip()
        if not (year.isascii() and year.isdecimal() and len(year) in (3, 4) and int(year)):
            raise InputError(f"“{year}” is not a year. Write it in full, like 1870.")
        self._add([self._mend("year", self._start(opener), year.zfill(4))])

    def accept(self, message: Message) -> None:
        self._add([self._mend("accepted", self._start(message))])

    def split(self, message: Message, paragraph: int) -> None:
        """Begin a new message at one of `paragraphs(message)`. Where two were joined, that undoes the join."""
        place = self._places(message)[paragraph]
        joins = [mend for mend in self._made_at("join", place.position) if mend.id not in self.unapplied]
        if joins and self._places(message)[paragraph - 1].position != place.position:
            self.undo(*joins)
        else:
            self._add([self._mend("split", place, self._opening(place))])

    def join(self, message: Message) -> None:
        """Join a message to the one before. Where it was split from that one, that undoes the split."""
        if (before := self.at(message.position - 1)) is None:
            raise InputError("This is the first message, so there is none to join it to.")
        start = self._start(message)
        end = self._places(before)[-1]
        if start.position == end.position:
            self.undo(*(mend for mend in self._made_at("split", start.position) if mend.paragraph == start.paragraph))
        else:
            self._add([replace(self._mend("join", start), before=self._anchors.of(end.position))])

    def give_to_editor(self, message: Message, first: int, last: int) -> None:
        """Mark some of `paragraphs(message)`, from one to another, as the editor's."""
        stretch = self._places(message)[min(first, last) : max(first, last) + 1]
        mends = []
        for _, group in groupby(stretch, key=lambda place: place.position):
            own = list(group)
            mend = self._mend("editor", own[0], self._opening(own[0]))
            mends.append(replace(mend, paragraphs=own[-1].paragraph - own[0].paragraph + 1))
        self._add(mends)

    def undo(self, *mends: Mend) -> None:
        self._kept.undo(mend.id for mend in mends)

    def add_file(self, name: str, content: bytes) -> None:
        known = {replace(mend, id="") for mend in self._kept.mends()}
        self._add([mend for mend in from_file(name, content) if replace(mend, id="") not in known])

    def as_file(self) -> bytes:
        """The mends as they are now, which another page may have added to."""
        return as_file(self._kept.mends())

    def as_table(self) -> pd.DataFrame:
        metadata = self.archive.metadata.drop(columns=MADE_FROM, errors="ignore")
        return in_full(with_dates(self.archive.messages).join(metadata.add_prefix(METADATA_PREFIX)))

    @cached_property
    def _carried_after(self) -> NDArray[np.int64]:
        return carried_after(self.archive)

    @cached_property
    def _ids(self) -> pd.Index:
        return pd.Index(self.archive.messages["id"])

    @cached_property
    def _ids_as_read(self) -> pd.Index:
        return pd.Index(self._as_read.messages["id"])

    def _id_as_read(self, place: Place) -> str:
        return self._ids_as_read[place.position]

    def _start(self, message: Message) -> Place:
        if message.id in self._cut:
            return self._cut[message.id][0]
        return Place(self._ids_as_read.get_loc(message.id))

    def _places(self, message: Message) -> list[Place]:
        """Where each of its paragraphs stood in the messages as they were read."""
        if message.id in self._cut:
            return self._cut[message.id][1]
        return [Place(self._start(message).position, number) for number in range(len(self.paragraphs(message)))]

    def _opening(self, place: Place) -> str:
        paragraph = paragraphs_of(self._as_read.messages["text"].iat[place.position])[place.paragraph]
        return paragraph.strip()[:_OPENING_CHARACTERS]

    def _made_at(self, kind: Kind, position: int) -> list[Mend]:
        return [mend for mend in self.mends if mend.kind == kind and self._anchors.find(mend.message) == position]

    def _mend(self, kind: Kind, place: Place, value: str = "") -> Mend:
        return Mend("", kind, self._anchors.of(place.position), place.paragraph, value)

    def _add(self, mends: list[Mend]) -> None:
        """A double click makes the same mends twice running."""
        latest = [replace(mend, id="") for mend in self._kept.mends()[-len(mends) :]]
        if mends and latest != mends:
            self._kept.add(mends)


@lru_cache(maxsize=1)  # it holds all of an archive's text
def _desk_of_run(path: Path, created: datetime, mends: tuple[Mend, ...]) -> MendingDesk:
    run = RunFolder(path)
    with run.reading():
        archive = load_archive(run.stage("read"))
    return MendingDesk(archive, mends, run.settings, KeptMends(run))
