"""A document's lines as paragraphs, each with the way it was set: its indent, its type and the space above it."""

import re
from dataclasses import dataclass, field
from typing import Literal

from engine.archive.formats.documents import Document

Style = Literal["capitals", "emphasised", "plain"]

# Plain text marks italics as _this_, bold as =this= or **this**, and spaced or roman type as +this+ or ~this~.
_EMPHASIS = re.compile(r"(?<![^\W_])(_|=|\+|~|\*\*)(?=[^\s=+*])((?:(?!\1).){1,2000}?)(?<![\s])\1(?![^\W\d_])")
# Italics may begin or end within a word, as in _un_kind and 2_s._, but the_name_of_a_file has none.
_PART_OF_WORD = re.compile(r"(?<!\w)_([^\W_]+)_(?=[^\W_])|(?<=[^\W_])_([^\W_]+\.?)_(?!\w)")
_LABEL = re.compile(r"\[\w{1,4}\] ")
_RULE = re.compile(r"(?:[*_=~—–·.-] *){3,}")
_INVISIBLE = re.compile("[\u2060\u200b\u200e\ufeff]")
# It is tried only at the start of a word, or a long run of letters would take time by its square.
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-\n([^\W\d_]+)")
_WORD = re.compile(r"[^\W\d_]+")
# Lines that were wrapped by hand or by a typesetter have a width within these bounds.
_NARROWEST = 45
_WIDEST = 130
# A line is full if the next word would have taken it beyond this share of the width.
_FULL = 0.8


@dataclass(eq=False)
class Paragraph:
    line: int  # its first, from 0
    marked: str  # with its marks of emphasis
    gap: int = 0  # the blank lines above it
    indent: int = 0
    is_heading: bool = False  # in the markup
    notes: list[str] = field(default_factory=list)  # the editor's, on its words or after them

    @property
    def text(self) -> str:
        return without_emphasis(self.marked)

    @property
    def style(self) -> Style:
        letters = [letter for letter in self.marked[:200] if letter.isalpha()]
        # A heading in capitals may keep a few small letters, as in "Mme".
        if letters and sum(map(str.isupper, letters)) >= 0.75 * len(letters):
            return "capitals"
        small = sum(map(str.islower, _EMPHASIS.sub("", self.marked[:400])))
        return "emphasised" if 4 * small < len(letters) else "plain"


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub(r"\2", _PART_OF_WORD.sub(r"\1\2", text))


def paragraphs_of(document: Document, lines: list[str], within: range) -> list[Paragraph]:
    """Join wrapped lines again. A line that stops short of the width ends its paragraph."""
    own = [lines[number].rstrip() for number in within]
    width = _wrapped_width(own)
    is_spaced = own.count("") > len(own) / 50
    spacing = 2 if width and _is_double_spaced(own) else 1
    paragraphs: list[Paragraph] = []
    pieces: list[list[str]] = []
    gap = 0
    above = ""
    for number in within:
        line = _INVISIBLE.sub("", lines[number]).rstrip().expandtabs(4)
        words = line.strip()
        if not words or _RULE.fullmatch(words):
            gap += bool(words) or not _RULE.fullmatch(above.strip())  # a rule counts as one blank line more
            above = line if words or spacing == 1 else above
            continue
        gap //= spacing
        is_marked = number in document.headings or number in document.stamps
        is_next_note = bool(pieces and _LABEL.match(words) and _LABEL.match(pieces[-1][0]))
        if pieces and width and not (gap or is_marked or is_next_note) and _runs_on(above, words, width, is_spaced):
            pieces[-1].append(words)
        else:
            unmarked = re.sub(r"^#{1,6} ", "", words)  # Markdown's heading
            is_heading = number in document.headings or unmarked != words
            paragraphs.append(Paragraph(number, "", gap, len(line) - len(words), is_heading))
            pieces.append([unmarked])
        paragraphs[-1].notes += document.notes.get(number, [])
        gap = 0
        above = line
    texts = _with_words_mended(["\n".join(piece) for piece in pieces])
    for paragraph, text in zip(paragraphs, texts, strict=True):
        paragraph.marked = text.replace("\n", " ")
    return paragraphs


def _wrapped_width(lines: list[str]) -> int:
    """Find the width at which the text was wrapped, or give 0 if each paragraph has one line."""
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[int(0.95 * (len(lengths) - 1))] if lengths else 0
    full = [line for line in lines if len(line) > _FULL * width]
    in_mid_sentence = sum(line[-1].isalpha() or line[-1] == "," for line in full)
    return width if _NARROWEST <= width <= _WIDEST and in_mid_sentence > len(full) / 3 else 0


def _is_double_spaced(lines: list[str]) -> bool:
    """Whether blank lines stand within sentences, where the next line goes on in small letters."""
    starts = [number for number, line in enumerate(lines) if number and line.lstrip()[:1].islower()]
    is_common = len(starts) > sum(map(bool, lines)) / 3
    return is_common and sum(bool(lines[number - 1]) for number in starts) < len(starts) / 20


def _runs_on(above: str, words: str, width: int, is_spaced: bool) -> bool:
    """Whether a line's words go on with the line `above`. `is_spaced` says that blank lines part the paragraphs."""
    is_full = len(above) + 1 + len(words.split()[0]) > _FULL * width
    # A dateline is set to the right, and reaches the margin without filling its line.
    if not is_full or len(above.strip()) < width / 2:
        return False
    return is_spaced or not above.endswith(tuple('.!?”"])')) or words[0].islower()


def _with_words_mended(texts: list[str]) -> list[str]:
    """Close up a word that a line's end broke. Its hyphen stays unless the book has the word without one."""
    if not any(map(_BROKEN_WORD.search, texts)):
        return texts
    known = {word for text in texts for word in _WORD.findall(text.lower())}

    def mended(broken: re.Match[str]) -> str:
        whole = broken[1] + broken[2]
        return whole if whole.lower() in known else f"{broken[1]}-{broken[2]}"

    return [_BROKEN_WORD.sub(mended, text) for text in texts]
