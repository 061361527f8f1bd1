"""A message's text as the reader shows it, with its marks."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from dashboard.markup import joined, tag
from dashboard.wording import FAMILIES, date_in_words
from engine.runs.schema import Message
from engine.workbench import Workbench
from engine.workbench.chronology.days import mentions_in
from engine.workbench.chronology.own import span_of, text_to_read
from engine.workbench.messages.reading import Marks, marks_of_words
from engine.workbench.search.concordance import opened_hit

# The rest of a longer text is shown plain, which keeps the page quick.
_COLOURED_CHARACTERS = 60_000


class _Mark(NamedTuple):
    start: int
    end: int
    element: str
    css: str
    title: str | None = None


def marked_text(bench: Workbench, message: Message, sought: Marks, families: dict[str, str], hit: str) -> Markup:
    """Mark what was `sought`, the days that it names, and other words by their `families`.

    `hit` is where it opens: the offset of a hit, or a passage such as "120-260".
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
    for mark in marks:
        if start <= mark.start and mark.end <= end:
            pieces += [text[start : mark.start], _wrapped(mark, text[mark.start : mark.end])]
            start = mark.end
    return joined("", [*pieces, text[start:end]])


def _wrapped(mark: _Mark, content: str) -> Markup:
    """What runs over a line's end is marked on each line."""
    lines = content.split("\n")
    return Markup("\n").join(tag(mark.element, line, css=mark.css, title=mark.title) if line else "" for line in lines)
