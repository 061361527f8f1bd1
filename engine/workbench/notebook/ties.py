"""The reader's word that two descriptions are of one thing, where the program could not tell.

A tie is two notes, one about each end, with the same value in the field `tie`. The notes that it brings over are
not changed, so they stay in place in the fit that they were written in, and removing the tie undoes everything.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.runs.folder import RunFolder
from engine.runs.note_files import share_notes
from engine.runs.notes import Note, Notes, new_note_id
from engine.workbench.notebook.placing import Place
from engine.workbench.notebook.slots import MOVES, Slot, subject_key


class Attachment(NamedTuple):
    """The notes that one tie has brought to a thing of this fit. `end` is the tie's note about that thing."""

    brought: Slot
    end: Note


class Ties:
    """Places a notebook's notes in one fit, by their own descriptions or else through their ties."""

    def __init__(self, notes: dict[str, Note], find: Callable[[Note], Place | None]) -> None:
        self._find = find
        self._ends: dict[str, dict[str, Note]] = defaultdict(dict)
        self._ties_of_subject: dict[str, list[str]] = defaultdict(list)
        for note_id, note in reversed(notes.items()):  # the latest tie is tried first
            if note.field == "tie":
                self._ends[note.value][note_id] = note
                self._ties_of_subject[subject_key(note.kind, note.about)].append(note.value)
        self.attachments: dict[str, Attachment] = {}

    def place(self, note_id: str, note: Note) -> Place | None:
        """A move follows no tie, since it means nothing in another arrangement."""
        place = self._find(note)
        if place or note.field in MOVES:
            return place
        for end in self._reached_from(note):
            if place := self._find(note._replace(kind=end.kind, about=end.about)):
                attachment = self.attachments.setdefault(end.value, Attachment(Slot(note.kind, note.about, {}), end))
                attachment.brought.notes[note_id] = note
                return place
        return None

    def untie(self, run: RunFolder, tie: str) -> None:
        share_notes(run, Notes(replaced={note_id: end.version for note_id, end in self._ends[tie].items()}))

    def _reached_from(self, note: Note) -> Iterator[Note]:
        """Yield the ends that a chain of ties leads to, nearest first."""
        subjects = [subject_key(note.kind, note.about)]
        for subject in subjects:  # the list grows
            for tie in self._ties_of_subject.get(subject, []):
                for end in self._ends[tie].values():
                    if (reached := subject_key(end.kind, end.about)) not in subjects:
                        subjects.append(reached)
                        yield end


def tie(run: RunFolder, unplaced: Slot, target: Slot) -> None:
    value = secrets.token_hex(8)
    ends = {new_note_id(): Note(slot.kind, slot.about, "tie", value).checked() for slot in (unplaced, target)}
    share_notes(run, Notes(ends))
