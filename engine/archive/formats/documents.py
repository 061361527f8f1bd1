"""One document, whatever kind of file it came from, and the entries that it may be split into."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.archive.formats.markup import Element, LayoutRule, Stamps, marked_text

_LEMMA_WORDS = 3
_TITLE_PAGE_LINES = 40
_HELPER = re.compile(r"edit|transcri|translat|typed|compiled|herausgeg|übersetz|édit|traduit", re.IGNORECASE)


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


class Note(NamedTuple):
    number: str
    text: str

    def line(self, lead: str = "") -> str:
        """Its mark is gone from the text, so it quotes the words that it hangs on. `lead` ends with those."""
        text = " ".join(self.text.split())
        lemma = " ".join(lead.split()[-_LEMMA_WORDS:]).strip('.,;:"“”«» ')
        number = f"{self.number}. " if self.number.isalnum() else ""
        return f"{number}“{lemma}”: {text}" if lemma else number + text


def marked_document(
    path: str,
    root: Element,
    layout: LayoutRule,
    notes: Mapping[Element, list[Note]],
    headings: list[Element],
    dates: Mapping[Element, str] = {},
) -> Document:
    """Make a document of XML or HTML. `notes` are by the element that calls them, and `dates` by the one they open."""
    marked = marked_text(root, layout, dates, {*notes, *headings})
    by_line: dict[int, list[str]] = {}
    for anchor, lead in marked.leads.items():
        if called := [note.line(lead) for note in notes.get(anchor, ()) if note.text.strip()]:
            by_line.setdefault(marked.line_of(anchor), []).extend(called)
    lines = frozenset(line for heading in headings for line in marked.spans.get(heading, ()))
    return Document(path, marked.text, marked.stamps, notes=by_line, headings=lines)


def matter_reason(parts: list[tuple[str, str]]) -> tuple[str, ...]:
    """What to list of a document's front and back matter, given the name and the text of each part."""
    names = ", ".join(dict.fromkeys(name for name, text in parts if text))
    words = sum(len(text.split()) for _, text in parts)
    return (f"its front and back matter is not read: {names} (words: {words:,})",) if words else ()


def credited(name: str, text: str) -> str:
    """The name, if the text opens by naming this writer. The "author" in a file's properties is usually its typist."""
    name = name.strip()
    lines = text[:5000].split("\n")[:_TITLE_PAGE_LINES]
    byline = re.compile(rf"(?:^|\b(?:by|of|von|par|de) |^author: ){re.escape(name)}\.?$", re.IGNORECASE)
    for number, line in enumerate(lines):
        if byline.search(line) and not _HELPER.search(" ".join(lines[max(0, number - 1) : number + 1])):
            return name
    return ""


@dataclass(frozen=True)
class Entries:
    """`fields` holds each entry's date and text, and perhaps "from", "subject" and more."""

    kind: str
    fields: list[dict[str, str]] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)  # a reason for each part that is no entry
    inferred: dict[str, str] = field(default_factory=dict)  # a sentence for each kind of inference


class Split(NamedTuple):
    """A document that was split, for the report to say so."""

    name: str
    entries: Entries
