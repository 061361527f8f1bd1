"""The reader's mends to the index of names, and the names that she might want to merge."""

import unicodedata
from difflib import get_close_matches

import msgspec

from engine.analysis.names.cues import WOMENS_NAMES, WOMENS_TITLES
from engine.analysis.names.persons import person_of
from engine.analysis.names.phrases import words_of
from engine.archive.marked_names import Kind
from engine.errors import InputError
from engine.runs.note_files import share_notes
from engine.runs.notes import (
    INDEX,
    Delete,
    IndexMend,
    Insert,
    Merge,
    Note,
    Notes,
    Reclass,
    Rename,
    Split,
    note_id_after,
)
from engine.workbench.bench import Workbench
from engine.workbench.notebook.slots import LastAct
from engine.workbench.people.index import Name, index_of, occurrences

KINDS: dict[Kind, str] = {"person": "a person", "place": "a place", "other": "a body or another name"}
_LONGEST_NAME = 200
_LEAST_LIKENESS = 0.82
_SUGGESTED = 8


def merge(bench: Workbench, key: str, other_key: str) -> None:
    name, other = _named(bench, key), _named(bench, other_key)
    if other is not name:  # a double click is one act
        _record(bench, name.name, Merge(name.forms, name.name, other.name, other.forms))


def split(bench: Workbench, form: str) -> None:
    name = _named(bench, form)
    if len(name.forms) > 1:
        _record(bench, name.name, Split(name.forms, form))


def rename(bench: Workbench, key: str, typed: str) -> None:
    """A blank gives back the archive's own name."""
    name = _named(bench, key)
    if (new := _tidied(typed)) != name.name:
        _record(bench, name.name, Rename(name.forms, new))


def reclass(bench: Workbench, key: str, kind: Kind) -> None:
    name = _named(bench, key)
    if kind != name.kind:
        _record(bench, name.name, Reclass(name.forms, kind))


def delete(bench: Workbench, key: str) -> None:
    name = _named(bench, key)
    if not name.deleted:
        _record(bench, name.name, Delete(name.forms))


def insert(bench: Workbench, typed: str, kind: Kind) -> str:
    """Add a name that was missed, and give its key."""
    form = _tidied(typed)
    if not any(map(str.isalpha, form)) or occurrences(bench.results, form).empty:
        raise InputError(f"No message has “{form}”. Type it as the archive writes it, with its capitals and accents.")
    mend = Insert([form], kind)
    known = index_of(bench).of(form)
    if known is None or known.deleted or known.kind != kind:
        _record(bench, form, mend)
    return form


def mends_of(bench: Workbench) -> list[LastAct]:
    """List them, the latest first. Any one can be taken back alone."""
    notes = reversed(bench.notebook.index_notes.items())
    return [
        LastAct(key, 1, _described(note.about["name"], msgspec.convert(note.value, IndexMend))) for key, note in notes
    ]


def near_names(bench: Workbench, name: Name) -> list[Name]:
    """Suggest those with the same surname or nearly the same spelling, and an acronym with its name."""
    index = index_of(bench)
    spellings = {other: other.surname.replace(" ", "") for other in index.ranked}
    own = name.surname.replace(" ", "")
    close = set(get_close_matches(own, set(spellings.values()), _SUGGESTED, _LEAST_LIKENESS))
    alike = [
        other
        for other, spelling in spellings.items()
        if spelling == own or (spelling in close and other.kind == name.kind)
    ]
    near = [other for other in alike if not _differ_in_sex(name, other)]
    if name.kind != "person":
        near += [other for other in index.ranked if other.kind != "person" and _abbreviates(name, other)]
    return [other for other in dict.fromkeys(near) if other is not name][:_SUGGESTED]


def _differ_in_sex(name: Name, other: Name) -> bool:
    """A bare surname may be anyone's. Any other name is taken for a man's unless it shows otherwise."""
    people = [person for one in (name, other) if (person := person_of(one.name)) and (person.title or person.given)]
    women = {person.title in WOMENS_TITLES or not WOMENS_NAMES.isdisjoint(person.given[:1]) for person in people}
    return len(women) == 2


def _abbreviates(name: Name, other: Name) -> bool:
    short, long = sorted((name.key, other.key), key=len)
    return short.isupper() and short.replace(".", "") == "".join(word.text[0] for word in words_of(long))


def _named(bench: Workbench, key: str) -> Name:
    if (name := index_of(bench).of(key)) is None:
        raise InputError("The index has no such name. Reload the page.")
    return name


def _tidied(typed: str) -> str:
    if len(typed) > _LONGEST_NAME:
        raise InputError(f"A name can have up to {_LONGEST_NAME} characters.")
    return unicodedata.normalize("NFC", " ".join(typed.split()))


def _record(bench: Workbench, name: str, mend: IndexMend) -> None:
    note = Note(INDEX, {"name": name}, INDEX, msgspec.to_builtins(mend))
    share_notes(bench.run, Notes.change(note_id_after(bench.notebook.index_notes), note, {}))


def _described(name: str, mend: IndexMend) -> str:
    match mend:
        case Merge():
            return f"merging “{mend.other}” into “{name}”"
        case Split():
            return f"splitting “{mend.form}” from “{name}”"
        case Rename():
            return f"renaming “{name}”" + (mend.name and f" as “{mend.name}”")
        case Reclass():
            return f"making “{name}” {KINDS[mend.kind]}"
        case Delete():
            return f"deleting “{name}”"
        case Insert():
            return f"adding “{name}”"
