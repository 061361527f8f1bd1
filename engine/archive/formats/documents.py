"""One document, whatever kind of file it came from, and the entries that it may be split into."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from engine.archive.formats.markup import Element, MarkedText, Stamps


@dataclass(frozen=True)
class Document:
    """Lines are numbered from 0. A format with markup has one paragraph a line, and plain text is as it was saved."""

    path: str
    text: str
    stamps: Stamps = field(default_factory=dict)
    author: str = ""
    whole: bool = False  # it is one page of something, and is never split
    title: str = ""
    notes: dict[int, list[str]] = field(default_factory=dict)  # the footnotes that each line refers to
    headings: frozenset[int] = frozenset()  # the lines that the markup sets as headings
    date: str = ""  # the day that its format gives to all of it
    set_aside: tuple[str, ...] = ()  # a reason for each part that the markup names as no part of the text


def marked_document(
    path: str, marked: MarkedText, notes: Mapping[Element, str], headings: Iterable[Element]
) -> Document:
    """`notes` has each note by the element that calls it. Those elements and the `headings` must have been marked."""
    by_line: dict[int, list[str]] = {}
    for anchor in marked.spans:
        if notes.get(anchor):
            by_line.setdefault(marked.line_of(anchor), []).append(notes[anchor])
    lines = frozenset(line for heading in headings for line in marked.spans.get(heading, ()))
    return Document(path, marked.text, marked.stamps, notes=by_line, headings=lines)


@dataclass(frozen=True)
class Entries:
    """`fields` holds each entry's date and text, and perhaps "from", "subject" and more."""

    kind: str
    fields: list[dict[str, str]] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)  # a reason for each part that is no entry
    inferred: dict[str, str] = field(default_factory=dict)  # a sentence for each kind of inference
