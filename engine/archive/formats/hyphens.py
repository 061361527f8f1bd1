"""Join the lines of a printed or written page, and the words that their ends broke."""

import re
from collections.abc import Container, Iterable

# Transcribers and recognition programs use the second set only where a word is broken.
_HYPHENS = ("-", "‐", "⸗", "=")
_BREAK_MARKS = ("¬", "\xad")
_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")


def compounds_in(lines: Iterable[str]) -> set[str]:
    """The words that a text writes with a hyphen within a line, and never without, such as "to-morrow"."""
    words = {word for line in lines for word in _WORD.findall(line.lower())}
    return {word for word in words if "-" in word and word.replace("-", "") not in words}


def joined_lines(lines: Iterable[str], compounds: Container[str] = ()) -> str:
    """One paragraph. A hyphen stays in `compounds`, and before a new capital or a figure, as in Saxe-Coburg."""
    pieces: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if pieces and pieces[-1].endswith(_BREAK_MARKS):
            pieces[-1] = pieces[-1].rstrip("".join(_HYPHENS + _BREAK_MARKS))
        elif pieces and ends_broken(pieces[-1]):
            in_capitals = pieces[-1][-2].isupper() and line[:2].isupper()
            word = _WORD.search(pieces[-1].rpartition(" ")[2] + line.partition(" ")[0])
            is_compound = word and word[0].lower() in compounds
            if pieces[-1][-2].isalpha() and (line[0].islower() or in_capitals) and not is_compound:
                pieces[-1] = pieces[-1][:-1]
        elif pieces:
            pieces.append(" ")
        pieces.append(line)
    return " ".join("".join(pieces).split())


def joined_blocks(blocks: Iterable[list[str]]) -> str:
    """One paragraph a line. A word may run on from one block into the next, as from a column's foot."""
    paragraphs: list[list[str]] = []
    for block in blocks:
        lines = list(filter(None, map(str.strip, block)))
        if lines and paragraphs and ends_broken(paragraphs[-1][-1]) and lines[0][0].islower():
            paragraphs[-1] += lines
        elif lines:
            paragraphs.append(lines)
    return "\n".join(map(joined_lines, paragraphs))


def ends_broken(line: str) -> bool:
    return line.endswith(_BREAK_MARKS) or (line.endswith(_HYPHENS) and line[-2:-1].isalnum())
