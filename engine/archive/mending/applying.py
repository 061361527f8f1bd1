"""Apply mends to an archive, and take them off again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.archive.mending.anchors import Anchors
from engine.archive.mending.cutting import Cutter
from engine.archive.mending.dating import Dater
from engine.archive.mending.draft import Draft, Place
from engine.archive.mending.mends import Mend
from engine.archive.messages import APPARATUS, DOUBT, LEFT_OUT_FIELDS, Archive, Mending

CHECKED = "It was checked, and left as it was read."
WHOLLY_THE_EDITORS = "it was marked as the editor's"
_GONE = "no message has that text and date"
_NO_PIECE = "that message has since been joined, marked as the editor's, or made whole again"
_NO_NEIGHBOUR = "another message now stands before it"
_PARTIES = {"sender": "author", "recipient": "recipient"}


class Mended(NamedTuple):
    archive: Archive
    # By id, for each message that was cut: the place at which it begins, and those of its paragraphs.
    cut: dict[str, tuple[Place, list[Place]]]


def apply_mends(archive: Archive, mends: Sequence[Mend]) -> Mended:
    """Mend an archive as it was read. A mend that does not apply changes nothing, and is listed with the reason."""
    if not mends:
        return Mended(archive, {})
    anchors = Anchors(archive.messages)
    draft = Draft(archive)
    cutter = Cutter(draft)
    places: dict[Mend, Place] = {}
    for mend in mends:
        position = anchors.find(mend.message)
        if position is not None and cutter.has_paragraph(Place(position, mend.paragraph)):
            places[mend] = Place(position, mend.paragraph)
    unapplied = {mend.id: _GONE for mend in mends if mend not in places}

    def in_order(kind: str) -> list[Mend]:
        return sorted((mend for mend in places if mend.kind == kind), key=places.__getitem__)

    for mend in in_order("split"):
        cutter.split(places[mend])
    for mend in in_order("editor"):
        cutter.give_to_editor(places[mend], mend.paragraphs)
    dropped = cutter.drop_empty()
    for mend in in_order("join"):
        before = anchors.find(mend.before) if mend.before else None
        if places[mend] not in draft:
            unapplied[mend.id] = _NO_PIECE
        elif before is None or not cutter.join(places[mend], before):
            unapplied[mend.id] = _NO_NEIGHBOUR
    cutter.finish()

    changes = {mend: place for mend, place in places.items() if mend.kind not in ("split", "editor", "join")}
    unapplied |= {mend.id: _NO_PIECE for mend, place in changes.items() if place not in draft}
    split_off = sorted(piece for piece in cutter.contents if piece.paragraph)
    _change_fields(draft, {mend: place for mend, place in changes.items() if place in draft}, split_off)

    messages, metadata = draft.tables()
    left_out = [(*(draft.get(piece, name) for name in LEFT_OUT_FIELDS[:-1]), WHOLLY_THE_EDITORS) for piece in dropped]
    mending = Mending(
        tuple(mends),
        unapplied,
        [draft.get(piece, "id") for piece in split_off],
        archive.messages.iloc[draft.touched].reset_index(drop=True),
        archive.metadata.iloc[draft.touched].reset_index(drop=True),
    )
    mended = replace(archive, messages=messages, metadata=metadata, mending=mending)
    if left_out:
        report = pd.DataFrame(left_out, columns=LEFT_OUT_FIELDS)
        mended = replace(mended, left_out=pd.concat([archive.left_out, report], ignore_index=True))
    return Mended(mended, {draft.get(piece, "id"): (piece, held) for piece, held in cutter.contents.items()})


def _change_fields(draft: Draft, places: dict[Mend, Place], split_off: list[Place]) -> None:
    """A piece that was split off has the date and the parties of the message before, until it is given its own."""
    dater = Dater(draft)
    own: set[tuple[Place, str]] = set()

    def hand_down() -> None:
        for piece in split_off:
            before = next(draft.before(piece), piece)
            for column in ("day", "precision", "author", "recipient"):
                if (piece, column) not in own:
                    draft.set(piece, column, draft.get(before, column))

    for mend, place in places.items():
        if mend.kind == "accepted":
            draft.set(place, DOUBT, "")
            draft.record(place, CHECKED)
        elif column := _PARTIES.get(mend.kind):
            own.add((place, column))
            draft.record(place, f"Its {mend.kind} was changed from {draft.get(place, column) or 'nobody'}.")
            draft.set(place, column, mend.value)
        else:
            if place.paragraph:
                hand_down()
            own |= {(place, "day"), (place, "precision")}
            if mend.kind == "year":
                dater.set_year(place, int(mend.value))
            else:
                dater.set_date(place, mend.value, carry=mend.carry)
    hand_down()


def unmended(archive: Archive) -> Archive:
    """Put back the messages as they were read, even those that a mend's date had put outside the period."""
    mending = archive.mending
    if mending is None:
        return archive
    made = [*mending.messages["id"], *mending.new_ids]
    kept = ~archive.messages["id"].isin(made).to_numpy()
    messages = pd.concat([mending.messages, archive.messages[kept]], ignore_index=True)
    metadata = pd.concat([mending.metadata, archive.metadata[kept]], ignore_index=True).fillna("")
    rows = [*_rows_in(archive.messages, mending.messages), *np.flatnonzero(kept)]
    order = np.argsort(rows, kind="stable")
    unused = [name for name in metadata if name not in mending.metadata or name in APPARATUS]
    metadata = metadata.drop(columns=[name for name in unused if (metadata[name] == "").all()])
    return replace(
        archive,
        messages=messages.iloc[order].reset_index(drop=True),
        metadata=metadata.iloc[order].reset_index(drop=True),
        left_out=archive.left_out[~archive.left_out["id"].isin(made) | _never_messages(archive.left_out, mending)],
        mending=None,
    )


def _never_messages(left_out: pd.DataFrame, mending: Mending) -> np.ndarray:
    """A row that could not be read may have the id of a message that could."""
    places = pd.MultiIndex.from_frame(mending.messages[["file", "row"]])
    return ~pd.MultiIndex.from_frame(left_out[["file", "row"]]).isin(places)


def _rows_in(messages: pd.DataFrame, originals: pd.DataFrame) -> list[int]:
    """The row of `messages` that each original should stand before: its own, or else the next of its file."""
    ids = pd.Index(messages["id"])
    files = messages.groupby("file", sort=False).indices
    numbers = messages["row"].to_numpy()
    rows = [0]
    for original in originals.itertuples():
        if original.id in ids:
            rows.append(ids.get_loc(original.id))
            continue
        own = files.get(original.file, np.zeros(0, int))
        earlier = own[numbers[own] < original.row]
        if len(earlier):
            rows.append(max(rows[-1], earlier[-1] + 1))
        else:
            rows.append(own[0] if len(own) else rows[-1])
    return rows[1:]
