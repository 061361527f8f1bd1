"""A message's text as the reader shows it, with its marks."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from markupsafe import Markup

from dashboard.markup import joined, tag
from dashboard.state.views import PeopleView
from dashboard.wording import FAMILIES, date_in_words
from engine.runs.schema import Message
from engine.workbench import Workbench
from engine.workbench.chronology.days import mentions_in
from engine.workbench.chronology.own import span_of, text_to_read
from engine.workbench.messages.reading import Marks, marks_of_words
from engine.workbench.people.index import Name, index_at_hand
from engine.workbench.search.concordance import opened_hit

# The rest of a longer text is shown plain, which keeps the page quick.
_COLOURED_CHARACTERS = 60_000


class _Mark(NamedTuple):
    start: int
    end: int
    element: str
    css: str
    title: str | None = None
    name: Name | None = None  # whose page it leads to


def marked_text(
    bench: Workbench, message: Message, sought: Marks, families: dict[str, str], hit: str, person: str
) -> Markup:
    """Mark what was `sought`, the days that it names, and other words by their `families`, and link its names.

    `hit` is where it opens: the offset of a hit, or a passage such as "120-260". Or else it opens on `person`.
    """
    text = text_to_read(message)
    if not text:
        return tag("p", "There is no text to show: the message is empty, or its archive came as word counts.")
    coloured = text[:_COLOURED_CHARACTERS]
    passage = _passage(message, hit)
    hits = sought.find(text)  # all of it, since a line's hit may lie past the coloured part
    opened = None if passage else opened_hit(hits, text, message.text, hit)
    marks = _apart(
        (_Mark(one.start, one.end, "mark", "hit opened" if one is opened else "hit") for one in hits),
        (
            _Mark(one.start, one.end, "abbr", "day", date_in_words(one.day, "day"))
            for one in mentions_in(bench, message, coloured)
        ),
        (
            _Mark(word.start, word.end, "span", f"from-{families[word.term]}", FAMILIES[families[word.term]])
            for word in marks_of_words(bench, dict.fromkeys(families, 1.0)).find(coloured)
        ),
    )
    links = _apart(_name_links(bench, message, person, opens=not (passage or opened)))
    marks = _nested(links, marks)
    start, end = passage or (0, 0)
    quoted = _wrapped(_Mark(start, end, "mark", "quoted opened"), _part(text, marks, start, end)) if passage else None
    lines = joined("", [_part(text, marks, 0, start), quoted, _part(text, marks, end, len(text))]).split("\n")
    return tag("div", *(tag("p", line, dir="auto") for line in lines if line.strip()), css="letter")


def _passage(message: Message, hit: str) -> tuple[int, int] | None:
    """The offsets are in the message's own words, and a mail is shown with what it quotes."""
    if not (offsets := re.fullmatch(r"(\d{1,9})-(\d{1,9})", hit)):
        return None
    start, end = map(int, offsets.groups())
    if text_to_read(message) == message.text:
        return (start, end) if start < end <= len(message.text) else None
    span = span_of(message.text[start:end], text_to_read(message))
    return span and (span.start, span.end)


def _name_links(bench: Workbench, message: Message, person: str, *, opens: bool) -> Iterator[_Mark]:
    if (index := index_at_hand(bench)) is None:
        return
    text = text_to_read(message)
    sought = index.of(person)
    done = 0
    for start, end, name in index.mentions_in(message.position):
        if text != message.text:  # it is shown with more than its own words, which come in the same order
            written = message.text[start:end]
            if (start := text.find(written, done)) < 0:
                continue
            end = done = start + len(written)
        if name is sought:
            yield _Mark(start, end, "mark", "name hit opened" if opens else "name hit", name.name, name)
            opens = False
        elif end <= _COLOURED_CHARACTERS:
            yield _Mark(start, end, "span", "name", name.name, name)


def _nested(links: list[_Mark], marks: list[_Mark]) -> list[_Mark]:
    """Put each link before the marks within it. A link gives way to a mark that runs over its edge."""
    inner = {place for mark in marks for place in range(mark.start + 1, mark.end)}
    whole = [link for link in links if link.start not in inner and link.end not in inner]
    return sorted([*whole, *marks], key=lambda mark: mark.start)


def _apart(*kinds: Iterable[_Mark]) -> list[_Mark]:
    """Where two marks overlap, that of the earlier kind is kept."""
    kept = []
    taken: set[int] = set()
    for marks in kinds:
        for mark in marks:
            if taken.isdisjoint(places := range(mark.start, mark.end)):
                kept.append(mark)
                taken.update(places)
    return sorted(kept, key=lambda mark: mark.start)


def _part(text: str, marks: list[_Mark], start: int, end: int) -> Markup:
    pieces = []
    for place, mark in enumerate(marks):
        if start <= mark.start and mark.end <= end:
            within = marks[place + 1 : place + 1 + mark.end - mark.start] if mark.name else []
            pieces += [text[start : mark.start], _wrapped(mark, _part(text, within, mark.start, mark.end))]
            start = mark.end
    return joined("", [*pieces, text[start:end]])


def _wrapped(mark: _Mark, content: str) -> Markup:
    """What runs over a line's end is marked on each line. A link is no button, whose words could not be selected."""
    attributes: dict[str, Any] = {"css": mark.css, "title": mark.title}
    if mark.name:
        attributes |= {"role": "link", "tabindex": "0", "data_target": json.dumps(PeopleView.link(name=mark.name.key))}
    lines = content.split("\n")
    return Markup("\n").join(tag(mark.element, line, **attributes) if line else "" for line in lines)
