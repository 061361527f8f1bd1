"""The lines of a PDF's page, with their places and the size of their type."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

# A raised number or sign stands between these in a line's text, until it is known whether it calls a note.
RAISED = re.compile("\0([^\0\1]*)\1")
_MARK = re.compile(r"\[?(?:\d{1,4}|[*†‡§]{1,3})\]?")
_SMALLER = 0.85


@dataclass(frozen=True)
class Line:
    text: str
    x: float
    y: float  # from the foot of the page
    size: float

    @property
    def plain(self) -> str:
        return RAISED.sub(r"\1", self.text)


class Page(NamedTuple):
    lines: list[Line]  # in the order in which the file has them, which is nearly always that of reading
    height: float


def read_page(page: Any) -> Page:
    """`page` is one of pypdf's."""
    # Viewers take a page that gives no size for US Letter.
    bottom, height = (float(page.mediabox.bottom), float(page.mediabox.height)) if "/MediaBox" in page else (0, 792)
    rows: list[list[Line]] = [[]]

    def visit(text: str, outer: list[float], inner: list[float], _font: object, size: float) -> None:
        """`inner` is the text's matrix and `outer` the page's, each as PDF's six numbers: a, b, c, d, then x and y."""
        x = inner[4] * outer[0] + inner[5] * outer[2] + outer[4]
        y = inner[4] * outer[1] + inner[5] * outer[3] + outer[5] - bottom
        size = max(0.1, abs(size) * math.hypot(inner[2], inner[3]) * math.hypot(outer[2], outer[3]))
        for below, piece in enumerate(text.replace("\0", "").replace("\1", "").split("\n")):
            if below:
                rows.append([])
            if piece:
                rows[-1].append(Line(piece, x, y - below * size, size))

    page.extract_text(visitor_text=visit)
    lines = [_line(row) for row in rows if any(piece.text.strip() for piece in row)]
    return Page(lines, height)


def _line(pieces: list[Line]) -> Line:
    filled = [piece for piece in pieces if piece.text.strip()]
    sizes: Counter[float] = Counter()
    for piece in filled:
        # Small capitals and marks are smaller than the type that they are set in.
        sizes[round(piece.size, 1)] += 0 if _MARK.fullmatch(piece.text.strip()) else len(piece.text)
    size = max(size for size, count in sizes.items() if count >= max(sizes.values()) / 4)
    baseline = next(piece.y for piece in filled if round(piece.size, 1) == size)

    def written(piece: Line) -> str:
        mark = piece.text.strip()
        is_raised = piece.size < _SMALLER * size and piece.y >= baseline and _MARK.fullmatch(mark)
        return piece.text.replace(mark, f"\0{mark}\1") if is_raised else piece.text

    return Line(" ".join("".join(map(written, pieces)).split()), filled[0].x, baseline, size)
