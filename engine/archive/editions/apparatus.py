"""Take the editor's and the printer's matter out of a book's paragraphs, and hang each note where it belongs."""

import re
from collections import Counter, defaultdict, deque
from dataclasses import replace
from typing import NamedTuple

from engine.archive.editions.datelines import read_dateline
from engine.archive.editions.paragraphs import Paragraph, without_emphasis
from engine.archive.formats.documents import Note

_DISTRIBUTOR_START = re.compile(r"\*\*\* ?START OF TH|\*END\*THE SMALL PRINT")
_DISTRIBUTOR_END = re.compile(r"\*\*\* ?END OF TH|Ende? (?:of |the |this |dieses )*Proje[ck]t Gutenberg", re.IGNORECASE)
_LABEL = r"\d{1,4}[a-z]?|[A-Za-z]|\*{1,3}"
_NOTE_WORDS = r"(?:Foot|End)?notes?|Fu(?:ß|ss)noten?|Anmerkung(?:en)?|Nota"
_BRACKETED_NOTE = re.compile(rf"\[(?:{_NOTE_WORDS}) ?(?P<label>{_LABEL})? ?[:.] ?", re.IGNORECASE)
_LABELLED_NOTE = re.compile(
    rf"(?:\[(?P<label>{_LABEL})\]|\{{(?P<braced>\d{{1,4}}[a-z]?)\}}|\*(?=\s*[^\s*])|\*{{2,3}}(?= [^\s*]))\.?\s*"
)
_NOTES_HEADING = re.compile(rf"(?:{_NOTE_WORDS}) ?:|Footnotes?\.?", re.IGNORECASE)
_MARK = re.compile(rf" ?(?:\[({_LABEL})\]|\{{(\d{{1,4}}[a-z]?)\}})")
_INLINE_NOTE = re.compile(rf"\*? ?\(\* (?=\S)| ?{_BRACKETED_NOTE.pattern}", re.IGNORECASE)
_PRINTERS_WORDS = r"Illustration|Picture|Abbildung|Page ?heading|Page head|Sidenote|Randnotiz|Transcriber"
_PRINTERS_MATTER = re.compile(rf"\[(?:{_PRINTERS_WORDS})", re.IGNORECASE)
_PAGE_MARK = re.compile(rf" ?\[(?:(?:Pg|Page|p\.|S\.) ?[\divxlc]+|(?:{_PRINTERS_WORDS})[^][]*)\]", re.IGNORECASE)
# A line of contents leads to its page with dots or a run of spaces.
_CONTENTS_LINE = re.compile(r"(?:\. ?\. ?\. ?\.| {3})[ .]*\d{1,4}(?:-\d+)?$")
_STAR_MARK = re.compile(r"[^\s*]\*+(?!\w)")
_STARRED_WORD = re.compile(r"(?<![^\s(])\*+\w")
_CLOSERS = {"[": "]", "(": ")"}
# A bracket that is still open after this many paragraphs was never closed.
_LONGEST_NOTE = 40


class _Note(NamedTuple):
    label: str  # as its mark has it, or "" if it has none
    text: str
    after: int  # the paragraph that it follows, or -1


class _Call(NamedTuple):
    """A mark that may call a note, and the place of its paragraph."""

    place: int
    mark: re.Match[str]


def between_distributors_notices(lines: list[str]) -> range:
    start = next((number + 1 for number, line in enumerate(lines) if _DISTRIBUTOR_START.match(line)), 0)
    end = next((number for number in range(start, len(lines)) if _DISTRIBUTOR_END.match(lines[number])), len(lines))
    return range(start, end)


def is_contents_line(paragraph: Paragraph) -> bool:
    return bool(_CONTENTS_LINE.search(paragraph.marked[-40:]))


def is_bracketed(paragraph: Paragraph) -> bool:
    return paragraph.marked.startswith("[") and _end_of_bracket(paragraph.marked, 0) >= len(paragraph.marked) - 2


def without_apparatus(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Keep the writer's paragraphs, with their footnotes on them. A remark in brackets becomes one paragraph."""
    marks = Counter(_label(mark) for paragraph in paragraphs for mark in _MARK.finditer(paragraph.marked, 1))
    kept: list[Paragraph] = []
    notes: list[_Note] = []
    place = 0
    gap = 0  # the widest above the paragraphs that were dropped since the last was kept
    while place < len(paragraphs):
        paragraph = paragraphs[place]
        labelled = _LABELLED_NOTE.match(paragraph.marked)
        label = (labelled["label"] or labelled["braced"] or "") if labelled else ""
        # Without a mark that refers to it, "[1]" or "*" only begins an item of a list.
        if labelled and (marks[label] if label else _follows_star(kept)):
            end = _next_note_of_block(paragraphs, place, label) or _end_of_labelled_note(paragraphs, place)
            notes.append(_Note(label, _joined(paragraphs[place:end])[labelled.end() :], len(kept) - 1))
            place = end
            continue
        end = _end_of_bracketed(paragraphs, place)
        text = _joined(paragraphs[place:end])
        words = _PAGE_MARK.sub("", text).strip()
        if opening := _BRACKETED_NOTE.match(text):
            notes.append(_Note(opening["label"] or "", text[opening.end() :].removesuffix("]"), len(kept) - 1))
        elif _PRINTERS_MATTER.match(text) or not words:
            gap = max(gap, paragraph.gap)
        elif not _NOTES_HEADING.fullmatch(words):
            text, inline = _without_inline_notes(words)
            own = [note for joined in paragraphs[place:end] for note in joined.notes]
            kept.append(replace(paragraph, marked=text, gap=max(gap, paragraph.gap), notes=own + inline))
            gap = 0
        place = end
    _hang(notes, kept)
    return kept


def _label(mark: re.Match[str]) -> str:
    return mark[1] or mark[2]


def _joined(paragraphs: list[Paragraph]) -> str:
    return " ".join(paragraph.marked for paragraph in paragraphs)


def _follows_star(kept: list[Paragraph]) -> bool:
    """Whether a star that opens no emphasis stands after a word shortly above."""
    above = (paragraph.marked for paragraph in kept[-10:])
    return any(_STAR_MARK.search(text) and not _STARRED_WORD.search(text) for text in above)


def _next_note_of_block(paragraphs: list[Paragraph], start: int, label: str) -> int | None:
    """Find the next note by its number. All between the two is this one's, unless it has the next one's mark."""
    if not label.isdecimal():
        return None
    mark = f"[{int(label) + 1}]"
    for place in range(start + 1, min(start + _LONGEST_NOTE, len(paragraphs))):
        paragraph = paragraphs[place]
        if paragraph.marked.startswith(mark):
            return place
        if paragraph.gap > 2 or mark in paragraph.marked or _LABELLED_NOTE.match(paragraph.marked):
            break
    return None


def _end_of_labelled_note(paragraphs: list[Paragraph], start: int) -> int:
    """Find the place after a note. It goes on in the lines straight below it, and in paragraphs indented as it is."""
    note = paragraphs[start]
    for place in range(start + 1, len(paragraphs)):
        other = paragraphs[place]
        is_set_in = other.indent > note.indent or (other.indent == note.indent and len(other.marked) > 100)
        # A note with a blank line above it is in a book that parts its paragraphs so.
        goes_on = (other.gap == 0 and note.gap > 0) or (other.gap <= 1 and note.indent > 0 and is_set_in)
        if not goes_on or _LABELLED_NOTE.match(other.marked):
            return place
    return len(paragraphs)


def _end_of_bracketed(paragraphs: list[Paragraph], start: int) -> int:
    """Find the place after the paragraph that closes a bracket which this one opens."""
    if not paragraphs[start].marked.startswith("["):
        return start + 1
    depth = 0
    for place in range(start, min(start + _LONGEST_NOTE, len(paragraphs))):
        text = paragraphs[place].marked
        if place > start and (paragraphs[place].gap > 2 or _BRACKETED_NOTE.match(text)):
            break
        depth += text.count("[") - text.count("]")
        if depth <= 0:
            return start + 1 if any(map(_is_dated, paragraphs[start + 1 : place + 1])) else place + 1
    return start + 1


def _is_dated(paragraph: Paragraph) -> bool:
    """Whether an entry begins at the margin, which shows that a bracket above it was never closed."""
    dateline = read_dateline(paragraph.marked)
    is_at_margin = paragraph.gap > 0 and paragraph.indent == 0
    return is_at_margin and bool(dateline.day) and dateline.is_clear and not dateline.is_quoted


def _end_of_bracket(text: str, start: int) -> int:
    """Find where the bracket that opens at `start` closes, or give -1."""
    opener = text[start]
    depth = 0
    for bracket in re.compile(f"[{re.escape(opener + _CLOSERS[opener])}]").finditer(text, start):
        depth += 1 if bracket[0] == opener else -1
        if not depth:
            return bracket.start()
    return -1


def _without_inline_notes(text: str) -> tuple[str, list[str]]:
    """Take out the notes that stand in brackets within a paragraph. Returns its text, and the notes."""
    pieces = []
    notes = []
    done = 0
    for opening in _INLINE_NOTE.finditer(text):
        if opening.start() < done:
            continue
        bracket = opening.end() - len(opening[0].lstrip("* "))
        end = _end_of_bracket(text, bracket)
        if end < 0:
            break
        pieces.append(text[done : opening.start()])
        notes.append(_with_lemma(pieces[-1], text[opening.end() : end]))
        done = end + 1
    return "".join([*pieces, text[done:]]), notes


def _hang(notes: list[_Note], kept: list[Paragraph]) -> None:
    """Give each note to the paragraph that has its mark, or else to the one above it, and take the marks out."""
    if not kept:
        return
    calls: dict[str, deque[_Call]] = defaultdict(deque)  # by label: those that no note has reached yet
    for place, paragraph in enumerate(kept):
        for mark in _MARK.finditer(paragraph.marked):
            calls[_label(mark)].append(_Call(place, mark))
    # Where every mark has its note, they pair off in order, however far apart they stand.
    counts = Counter(note.label for note in notes)
    paired = {label for label, count in counts.items() if count == len(calls[label])}
    answered = []
    for label, text, after in notes:
        waiting = calls[label]
        call = waiting.popleft() if label in paired else None
        while label not in paired and waiting and waiting[0].place <= after:  # the last mark above the note calls it
            call = waiting.popleft()
        if call:
            answered.append(call)
            kept[call.place].notes.append(_with_lemma(call.mark.string[: call.mark.start()], text))
        else:
            kept[max(after, 0)].notes.append(without_emphasis(text).strip())
    # A mark without a note stays. It may be the editor's own addition, as in "Jan. [2], 1876".
    for place, mark in sorted(answered, key=lambda call: -call.mark.start()):
        text = kept[place].marked
        kept[place].marked = text[: mark.start()] + text[mark.end() :] or mark.string


def _with_lemma(before: str, note: str) -> str:
    """Begin a note with the words that it hangs on, which end the text `before` its mark."""
    lead = _MARK.sub("", before[-200:]).replace("_", "")
    return Note("", without_emphasis(note)).line(lead)
