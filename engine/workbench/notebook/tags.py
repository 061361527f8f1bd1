"""The reader's tags. They are kept as her acts, so Undo takes back one, and two tabs lose nothing."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine.corpus.matrices import Integers
from engine.errors import InputError
from engine.runs.message_anchors import Digests
from engine.runs.note_files import share_notes
from engine.runs.notes import TAG, Note, Notes, Tagging, note_id_after
from engine.runs.results import Results
from engine.workbench.notebook.slots import LastAct

# Every page reads the notebook, which holds some 35 bytes for each.
MOST_TAGGED_AT_ONCE = 50_000
_LONGEST_TAG = 60


class Tags:
    """`notes` are the acts, oldest first."""

    def __init__(self, results: Results, notes: dict[str, Note]) -> None:
        self._results = results
        self.notes = notes

    @property
    def names(self) -> list[str]:
        """Those that some message of this run has."""
        return sorted((tag for tag, marked in self._marked.items() if marked.any()), key=str.casefold)

    def positions_of(self, tag: str) -> Integers:
        return np.flatnonzero(self.with_any([tag]))

    def with_any(self, tags: Iterable[str]) -> NDArray[np.bool_]:
        chosen = np.zeros(self._results.messages.about["messages"], bool)
        for tag in self._marked.keys() & set(tags):
            chosen |= self._marked[tag]
        return chosen

    def of_message(self, position: int) -> list[str]:
        return sorted((tag for tag, marked in self._marked.items() if marked[position]), key=str.casefold)

    def elsewhere(self) -> dict[str, int]:
        """Count, by tag, the messages that this run does not have. They keep it in any run that does."""
        absent: dict[str, set[str]] = {}
        for key, note in self.notes.items():
            ids = {note.value["ids"][place] for place in np.flatnonzero(self._positions(key) < 0)}
            earlier = absent.get(note.about["name"], set())
            absent[note.about["name"]] = earlier | ids if note.value["on"] else earlier - ids
        return {tag: len(ids) for tag, ids in absent.items() if ids}

    def change(self, typed: str, positions: Sequence[int] | Integers, *, on: bool) -> None:
        """Put a tag on some messages, or take it off. One that differs only in its capitals is the same tag."""
        tag = " ".join(typed.split())
        tag = next((other for other in self._marked if other.casefold() == tag.casefold()), tag)
        if len(tag) > _LONGEST_TAG:
            raise InputError(f"A tag can have up to {_LONGEST_TAG} characters. Write more in a note.")
        changed = np.asarray(positions, np.int64)
        changed = changed[self.with_any([tag])[changed] != on]
        if on and len(changed) > MOST_TAGGED_AT_ONCE:
            raise InputError(f"Up to {MOST_TAGGED_AT_ONCE:,} messages can be tagged at once. Narrow the search first.")
        if tag and len(changed):
            ids = self._results.messages.ids[changed].tolist()
            tagging = Tagging(on, ids, self._digests.by_position[changed].tolist())
            note = Note(TAG, {"name": tag}, TAG, msgspec.to_builtins(tagging))
            share_notes(self._results.run, Notes.change(note_id_after(self.notes), note, {}))

    def last_act(self) -> LastAct | None:
        if not self.notes:
            return None
        key, note = max(self.notes.items())
        count = len(note.value["ids"])
        doing = "putting “{}” on" if note.value["on"] else "taking “{}” off"
        return LastAct(key, 1, f"{doing.format(note.about['name'])} {count:,} message{'s' * (count != 1)}")

    @cached_property
    def _marked(self) -> dict[str, NDArray[np.bool_]]:
        marked: dict[str, NDArray[np.bool_]] = {}
        for key, note in self.notes.items():
            positions = self._positions(key)
            tagged = marked.setdefault(note.about["name"], np.zeros(self._results.messages.about["messages"], bool))
            tagged[positions[positions >= 0]] = note.value["on"]
        return marked

    def _positions(self, key: str) -> Integers:
        act = self.notes[key].value
        return self._results.remembered((TAG, key), lambda: self._digests.find(act["ids"], act["digests"]))

    @property
    def _digests(self) -> Digests:
        return self._results.remembered("digests", lambda: Digests(self._results.messages))
