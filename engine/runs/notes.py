"""What a reader wrote, in a form that merges: any two copies of a notebook combine, and neither loses anything."""

import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import Struct, convert

from engine.archive.marked_names import Kind
from engine.archive.mending.mends import Mend

# Both the kind and the field of a note that holds a mend.
MEND = "mend"
# The kind of a note on a row of the reader's own chronology.
ROW = "row"
# The kinds, and the fields, of a mend to the index of names and of a tag's being put on or taken off.
INDEX = "index"
TAG = "tag"
# What a note is about, in terms that do not depend on a fit's numbering (docs/saved-runs.md).
About = dict[str, Any]
# Notes by their ids, each with the version that the reader had in view.
Versions = Mapping[str, int]


# What a stored note must have at least. It keeps any other keys.
class _Dated(Struct):
    start: str
    days: tuple[int, int]


class _Story(_Dated):
    terms: list[str]


class _Quiet(_Story):
    sender: str


class _Move(_Story):
    apart: bool


class _WithId(Struct):
    id: str


class _Message(_WithId):
    source: str
    date: str
    author: str
    recipient: str
    opening: str
    digest: str
    day: int
    pairs: list[int]


class _Topic(Struct):
    family: str
    number: int
    terms: list[str]


class _Sender(Struct):
    sender: str


class _Part(Struct):
    part: str


class _KnownEvent(Struct):
    day: int
    precision: str
    label: str


class _Row(Struct):
    row: str


class Add(Struct, tag="add"):
    """The footnote is kept for a run that lacks the message."""

    day: int
    precision: str
    quotation: str
    begins: bool
    ends: bool
    message: About
    footnote: str


class Redate(Struct, tag="redate"):
    day: int
    precision: str


class Move(Struct, tag="move"):
    before: str


class Remove(Struct, tag="remove"):
    pass


Act = Add | Redate | Move | Remove


class _Named(Struct):
    name: str


class OfName(Struct):
    """A mend knows its name by the forms that it had, the commonest first."""

    forms: list[str]


class Merge(OfName, tag="merge"):
    name: str
    other: str
    other_forms: list[str]


class Split(OfName, tag="split"):
    form: str


class Rename(OfName, tag="rename"):
    name: str


class Reclass(OfName, tag="reclass"):
    kind: Kind


class Delete(OfName, tag="delete"):
    pass


class Insert(OfName, tag="insert"):
    kind: Kind


IndexMend = Merge | Split | Rename | Reclass | Delete | Insert


class Tagging(Struct):
    """The messages that a tag was put on, or taken off, each with a digest of its subject and text."""

    on: bool
    ids: list[str]
    digests: list[str]

    def __post_init__(self) -> None:
        if len(self.ids) != len(self.digests):
            raise ValueError


_SHAPES_OF_ABOUT = {
    "message": _Message,
    "interval": _Dated,
    "story": _Story,
    "episode": _Story,
    "storyline": _Story,
    "quiet": _Quiet,
    "topic": _Topic,
    "sender": _Sender,
    "citing": _Part,
    "chronology": dict,
    ROW: _Row,
    MEND: _WithId,
    INDEX: _Named,
    TAG: _Named,
}
_SHAPES_OF_VALUE: dict[str, Any] = {
    **dict.fromkeys(("name", "note", "column", "text", "tie"), str),
    **dict.fromkeys(("starred", "hidden"), bool),
    "parent": int,
    "storyline": _Move,
    "joins": list[_Story],
    "events": list[_KnownEvent],
    "struck": list[str],
    "act": Act,
    MEND: dict,
    INDEX: IndexMend,
    TAG: Tagging,
}


class Note(NamedTuple):
    """One field of one thing. A note keeps its id while it is being typed, and its `version` rises."""

    kind: str
    about: About
    field: str
    value: Any
    version: int = 1

    def checked(self) -> "Note":
        """Raise ValueError or KeyError if it is not a note."""
        convert(self.about, _SHAPES_OF_ABOUT[self.kind])
        convert(self.value, _SHAPES_OF_VALUE[self.field])
        convert(self.version, int)
        if self.kind == MEND:
            Mend.from_json(self.value)
        if self.field == "act" and "message" in self.value:
            convert(self.value["message"], _Message)
        return self


@dataclass(frozen=True)
class Notes:
    """`replaced` remembers what was changed or removed, so that an older copy cannot bring it back."""

    current: dict[str, Note] = field(default_factory=dict)
    replaced: dict[str, int] = field(default_factory=dict)

    @classmethod
    def change(cls, note_id: str, note: Note, seen: Versions) -> "Notes":
        """Put a note in place of those that were `seen`. One that was written elsewhere meanwhile stays beside it."""
        replaced = {str(other): int(version) for other, version in seen.items()}
        if note.checked().value or note.field == "column":  # no column is a choice too
            return cls({note_id: note}, replaced)
        return cls({}, replaced | {note_id: note.version})

    @classmethod
    def from_json(cls, saved: Any) -> "Notes":
        current = {note_id: Note(**note).checked() for note_id, note in saved["notes"].items()}
        return cls(current, {note_id: int(version) for note_id, version in saved["replaced"].items()})

    def as_json(self) -> dict[str, Any]:
        return {"notes": {note_id: note._asdict() for note_id, note in self.current.items()}, "replaced": self.replaced}

    def merged(self, other: "Notes") -> "Notes":
        if self == other:
            return self
        replaced = dict(self.replaced)
        current = dict(self.current)
        for note_id, version in other.replaced.items():
            replaced[note_id] = max(version, replaced.get(note_id, 0))
        for note_id, note in other.current.items():
            current[note_id] = max(current.get(note_id, note), note, key=_precedence)
        kept = {note_id: note for note_id, note in sorted(current.items()) if note.version > replaced.get(note_id, 0)}
        return Notes(kept, replaced)


def _precedence(note: Note) -> tuple[int, int, str]:
    """The later version wins, and then the fuller description of the subject."""
    return note.version, len(str(note.about)), str(note.about)


def new_note_id() -> str:
    """Make an id that sorts by time, as those from a browser do (assets/drafts.js)."""
    return f"{time.time_ns() // 10**6:012x}{secrets.token_hex(4)}"


def note_id_after(others: Iterable[str]) -> str:
    """Make an id that sorts after these, even if one came in the same millisecond or from a clock that is fast."""
    latest = max((int(other[:12], 16) for other in others), default=0)
    return max(new_note_id(), f"{latest + 1:012x}{secrets.token_hex(4)}")
