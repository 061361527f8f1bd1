"""The reader's own chronology. It is kept as her acts, so Undo takes back one, and two tabs lose nothing."""

import hashlib
import re
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import msgspec
import pandas as pd

from engine.analysis.chronology.quotations import day_of
from engine.analysis.chronology.sentences import Span, quotable_spans
from engine.archive.amending import given_date
from engine.archive.dates.days import format_date
from engine.archive.messages import ORIGINAL_TEXT
from engine.errors import InputError
from engine.runs.message_anchors import find_message
from engine.runs.note_files import share_notes
from engine.runs.notes import ROW, Act, Add, Move, Note, Notes, Redate, Remove, note_id_after
from engine.runs.schema import METADATA_PREFIX, Message
from engine.workbench.bench import Workbench
from engine.workbench.chronology.days import mentions_in
from engine.workbench.exports.citations import Citation
from engine.workbench.notebook.slots import LastAct, Slot

_LONGEST_PASSAGE = 2_000
_UNDOING = {Add: "adding a row", Redate: "a change of date", Move: "a move", Remove: "removing a row"}


@dataclass
class OwnRow:
    """Where this run lacks its message or its passage, `message` is None and the citation is as it was added."""

    id: str
    day: int
    precision: str
    quotation: str
    begins: bool
    ends: bool
    written: str
    citation: Citation
    message: Message | None
    span: Span | None  # in `text_to_read(message)`
    slot: Slot  # of her words

    @property
    def date(self) -> str:
        return format_date(self.day, self.precision)

    @property
    def words(self) -> str:
        return self.slot.entry.get("note", "")


class _Placed(NamedTuple):
    added: Add
    day: int
    precision: str


def text_to_read(message: Message) -> str:
    return message.metadata.get(METADATA_PREFIX + ORIGINAL_TEXT) or message.text


def span_of(passage: str, text: str) -> Span | None:
    """Find a passage in a text, whatever white space either has."""
    found = re.search(r"\s*".join(map(re.escape, passage.split())), text)
    return Span(*found.span()) if found and found[0] else None


def row_id(message: Message, quotation: str) -> str:
    """A passage that is added twice, or again after it was removed, is the same row, with her words."""
    return hashlib.sha256(f"{message.date} {message.author} {quotation}".encode()).hexdigest()[:16]


def row_ids(bench: Workbench) -> set[str]:
    return set(_replayed(bench))


def own_rows(bench: Workbench) -> list[OwnRow]:
    placed = _replayed(bench)
    saved = bench.results.messages
    positions = {}
    for key, (added, *_) in placed.items():
        position = bench.results.remembered(("row", str(added.message)), partial(find_message, saved, added.message))
        if position is not None:
            positions[key] = position
    messages = dict(zip(positions, bench.messages(list(positions.values())), strict=True))
    rows = []
    for key, (added, day, precision) in placed.items():
        message = messages.get(key)
        span = span_of(added.quotation, text_to_read(message)) if message else None
        if not span:
            message = None
        row = OwnRow(
            id=key,
            day=day,
            precision=precision,
            quotation=added.quotation,
            begins=added.begins,
            ends=added.ends,
            written=message.date if message else added.message["date"],
            citation=bench.notebook.citation(message) if message else Citation(added.footnote),
            message=message,
            span=span,
            slot=bench.notebook.row(key),
        )
        rows.append(row)
    return rows


def own_table(bench: Workbench) -> pd.DataFrame:
    cells = [
        (row.date, row.words, row.quotation, row.written, row.message.id if row.message else "", row.citation.text)
        for row in own_rows(bench)
    ]
    return pd.DataFrame(cells, columns=["day", "words", "quotation", "written", "id", "footnote"], dtype="str")


def add_passage(bench: Workbench, message_id: str, passage: str) -> str:
    """Add a row, dated as its passage says or else as its message is, and give its id."""
    if (message := bench.message(message_id)) is None:
        raise InputError("This run has no such message. Reload the page.")
    if len(passage) > _LONGEST_PASSAGE:
        raise InputError(f"A row can quote up to {_LONGEST_PASSAGE:,} characters. Select a shorter passage.")
    text = text_to_read(message)
    if (span := span_of(passage, text)) is None:
        raise InputError("Select some words of the message's own text first, and then add them.")
    quotation = " ".join(text[span.start : span.end].split())
    key = row_id(message, quotation)
    if key not in _replayed(bench):
        cut = [one for one in quotable_spans(text) if one.start <= span.end and one.end >= span.start]
        added = Add(
            day=day_of(span, mentions_in(bench, message, text), message.day),
            precision=message.precision,
            quotation=quotation,
            begins=any(one.begins and span.start <= one.start for one in cut[:1]),
            ends=any(one.ends and span.end >= one.end - 1 for one in cut[-1:]),
            message=bench.notebook.message(message).about,
            footnote=bench.notebook.footnote(message),
        )
        _record(bench, key, added)
    return key


def redate(bench: Workbench, key: str, written: str) -> None:
    _record(bench, key, Redate(*given_date(written)))


def move(bench: Workbench, key: str, before: str) -> None:
    """Put a row before another, or last if `before` is empty."""
    keys = [*_replayed(bench), ""]
    if key in keys and keys[keys.index(key) + 1] != before:  # a double click is one act
        _record(bench, key, Move(before))


def remove(bench: Workbench, key: str) -> None:
    if key in _replayed(bench):
        _record(bench, key, Remove())


def last_act(bench: Workbench) -> LastAct | None:
    return max((LastAct(note_id, 1, _UNDOING[type(act)]) for note_id, _, act in _acts(bench)), default=None)


def _acts(bench: Workbench) -> list[tuple[str, str, Act]]:
    """Each act's note, its row and itself, oldest first."""
    notes = sorted(bench.notebook.row_notes.items())
    return [(key, note.about["row"], msgspec.convert(note.value, Act)) for key, note in notes if note.field == "act"]


def _record(bench: Workbench, key: str, act: Act) -> None:
    note = Note(ROW, {"row": key}, "act", msgspec.to_builtins(act))
    share_notes(bench.run, Notes.change(note_id_after(note_id for note_id, *_ in _acts(bench)), note, {}))


def _replayed(bench: Workbench) -> dict[str, _Placed]:
    """The rows in her order. One that is added or given another date goes after the last that is not later."""
    rows: dict[str, _Placed] = {}
    order: list[str] = []
    for _, key, act in _acts(bench):
        if isinstance(act, Add) == (key in order):  # another tab was quicker
            continue
        if key in order:
            order.remove(key)
        match act:
            case Add() | Redate():
                rows[key] = _Placed(act if isinstance(act, Add) else rows[key].added, act.day, act.precision)
                earlier = [place for place, other in enumerate(order, 1) if rows[other].day <= act.day]
                order.insert(max(earlier, default=0), key)
            case Move():
                order.insert(order.index(act.before) if act.before in order else len(order), key)
    return {key: rows[key] for key in order}
