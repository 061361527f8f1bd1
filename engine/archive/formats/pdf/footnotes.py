"""Take the footnotes off a PDF's pages, and give each to the line that calls it."""

import re
from dataclasses import dataclass, field, replace

from engine.archive.formats.pdf.lines import RAISED, Line, Page

_SMALLER = 0.95
_LABEL = re.compile(r"\x00\[?([^\x00\x01\]]+)\]?\x01|\[(\d{1,4})\]|(\d{1,4}|[*†‡§]{1,3})[.)]?(?![\d,])")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)\]]*$")


@dataclass
class Footnote:
    number: str
    size: float
    lines: list[str]
    lead: str = ""  # the words before its mark


@dataclass
class NotedLine:
    line: Line
    notes: list[Footnote] = field(default_factory=list)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text))


def with_notes_apart(pages: list[Page], body_size: float) -> list[list[NotedLine]]:
    """Small type at a page's foot is a note only if a mark calls it, or if it goes on with the last page's note."""
    noted_pages = []
    last: Footnote | None = None
    for page in pages:
        lines = [NotedLine(line) for line in page.lines]
        foot = len(lines)
        while foot and lines[foot - 1].line.size < _SMALLER * body_size:
            foot -= 1
        first = next((n for n in range(foot, len(lines)) if _caller(lines[n].line, lines[:n])), len(lines))
        start = _start_of_run_over(page.lines, foot, first, last)
        body = lines[:start]
        if start == first:
            last = None
        for line in page.lines[start:]:
            last = _take(line, body, last)
        noted_pages.append(body)
    return noted_pages


def _start_of_run_over(lines: list[Line], foot: int, first: int, last: Footnote | None) -> int:
    """Where the rest of the last page's note starts: above this page's first note, in the same type."""
    start = first
    while last and start > foot and lines[start - 1].size == last.size:
        start -= 1
    if last is None or start == first:
        return first
    touches_next = first < len(lines) and lines[first - 1].y - lines[first].y < 1.5 * last.size
    return start if touches_next or not ends_sentence(last.lines[-1]) else first


def _take(line: Line, body: list[NotedLine], last: Footnote | None) -> Footnote | None:
    """Start a note with this line, or go on with the last."""
    caller = _caller(line, body)
    label = _LABEL.match(line.text)
    if label and caller:
        number = next(filter(None, label.groups()))
        note = Footnote(number, line.size, [RAISED.sub(r"\1", line.text[label.end() :])])
        note.lead = RAISED.sub("", _call(number).split(caller.line.text)[0])
        caller.line = replace(caller.line, text=_call(number).sub("", caller.line.text, 1))
        caller.notes.append(note)
        return note
    if last:
        last.lines.append(line.plain)
    return last


def _caller(line: Line, above: list[NotedLine]) -> NotedLine | None:
    """The line that has the mark with which this one starts."""
    label = _LABEL.match(line.text)
    if not label:
        return None
    call = _call(next(filter(None, label.groups())))
    return next((noted for noted in above if call.search(noted.line.text)), None)


def _call(number: str) -> re.Pattern[str]:
    """A number calls a note if it is raised or in brackets, and a sign wherever it follows a word."""
    mark = re.escape(number)
    sign = "" if number.isalnum() else rf"|(?<=[^\s*†‡§\x00]){mark}(?![\w*†‡§])"
    return re.compile(rf"\x00\[?{mark}\]?\x01|(?<=.)\[{mark}\]{sign}")
