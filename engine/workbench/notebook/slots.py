"""The notes on one thing: what they say together, and how one is changed."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from engine.runs.folder import RunFolder
from engine.runs.note_files import share_notes
from engine.runs.notes import About, Note, Notes, Versions, new_note_id, note_id_after

_NAMING_TERMS = 4
# The fields in which the reader rearranges a tree or the storylines.
MOVES = ("parent", "storyline", "joins", "struck")
# These describe the run in which a message was met, and not the message.
_SURROUNDINGS = ("beside", "closest")
_SEPARATORS = {"name": " / ", "note": "\n\n"}


class Slot(NamedTuple):
    """`kind` and `about` are what a new note would be given. `notes` are those that it has, oldest first."""

    kind: str
    about: About
    notes: dict[str, Note]

    @property
    def entry(self) -> dict[str, Any]:
        """Each field's value. Texts and lists that were written apart are all kept; of choices, the latest."""
        values = defaultdict(list)
        for note in self.notes.values():
            values[note.field].append(note.value)
        return {field: _combined(field, written) for field, written in values.items()}

    @property
    def is_moved(self) -> bool:
        return any(note.field in MOVES for note in self.notes.values())

    def subject(self, spelled: Callable[[list[str]], list[str]] = list) -> str:
        """Say what it was written about."""
        about = self.about
        if self.kind == "message":
            parts = [about["date"], about["author"], about["opening"] and f"“{about['opening']}”", about["id"]]
        else:
            parts = [about.get("start"), about.get("sender"), *spelled(about.get("terms", [])[:_NAMING_TERMS])]
        return ", ".join(filter(None, parts))

    def key(self, field: str) -> str:
        """Name one of its boxes, the same way on every page."""
        return f"{field}-{hashlib.sha256(subject_key(self.kind, self.about).encode()).hexdigest()[:16]}"

    def seen(self, field: str) -> Versions:
        return {note_id: note.version for note_id, note in self.notes.items() if note.field == field}

    def save(self, run: RunFolder, field: str, value: object) -> None:
        share_notes(run, Notes.change(new_note_id(), Note(self.kind, self.about, field, value), self.seen(field)))

    def add(self, run: RunFolder, field: str, value: object) -> None:
        """Write a note beside those that the field has, so that it can be taken back alone."""
        note = Note(self.kind, self.about, field, value)
        share_notes(run, Notes.change(note_id_after(self.seen(field)), note, {}))

    def written_parts(self) -> list["Slot"]:
        """Split the names and notes by what they were written on. Another fit may have had two things for this one."""
        texts = {key: note for key, note in self.notes.items() if note.field in _SEPARATORS}
        return split_by_subject(texts) or [self]


class LastAct(NamedTuple):
    """What Undo would take back. It names its note, so a double click takes back no more."""

    note_id: str
    version: int
    description: str

    def undo(self, run: RunFolder) -> None:
        share_notes(run, Notes(replaced={self.note_id: self.version}))


def split_by_subject(notes: dict[str, Note]) -> list[Slot]:
    slots: dict[str, Slot] = {}
    for note_id, note in notes.items():
        slots.setdefault(subject_key(note.kind, note.about), Slot(note.kind, note.about, {})).notes[note_id] = note
    return list(slots.values())


def subject_key(kind: str, about: About) -> str:
    own = {name: value for name, value in about.items() if name not in _SURROUNDINGS}
    return json.dumps([kind, own], sort_keys=True)


def _combined(field: str, values: list[Any]) -> Any:
    if field in _SEPARATORS:
        return _SEPARATORS[field].join(dict.fromkeys(values))
    if isinstance(values[0], list):
        return list({str(item): item for listed in values for item in listed}.values())
    return values[-1]
