"""Find the paragraphs of a PDF, which has only lines. One may run over the end of a page."""

from collections import Counter
from itertools import pairwise
from statistics import median_low, quantiles
from typing import NamedTuple

from engine.archive.formats.hyphens import ends_broken
from engine.archive.formats.pdf.footnotes import NotedLine, ends_sentence
from engine.archive.formats.pdf.lines import Line

# pypdf gives no widths, so a line is measured in letters of the body's type. One is about this share of its size.
_LETTER_WIDTH = 0.45
_SHORTEST_MEASURE = 45
# A line is full if it would pass this share of the measure with the next word added.
_FULL = 0.85
_DEEPEST_INDENT = 14


class _Placed(NamedTuple):
    noted: NotedLine
    text: str
    size: float  # as a multiple of the body's
    indent: float  # in letters
    drop: float  # from the line above, as a multiple of its own size. At the top of a page or a column it is 0

    @property
    def end(self) -> float:
        return self.indent + _width(self.text) * self.size


def paragraphs_of(pages: list[list[NotedLine]], body_size: float) -> list[list[NotedLine]]:
    lines = [placed for page in pages for column in _columns(page) for placed in _placed(column, body_size)]
    layout = _Layout(lines)
    paragraphs = [[line.noted] for line in lines[:1]]
    for above, line in pairwise(lines):
        if layout.runs_on(above, line):
            paragraphs[-1].append(line.noted)
        else:
            paragraphs.append([line.noted])
    return paragraphs


def commonest_size(lines: list[Line]) -> float:
    letters: Counter[float] = Counter()
    for line in lines:
        letters[line.size] += len(line.text)
    return max(letters, key=letters.__getitem__, default=1)


class _Layout:
    """How long a document's lines are, how far apart, and how it sets off a paragraph."""

    def __init__(self, lines: list[_Placed]) -> None:
        ends = [line.end for line in lines]
        self._measure = max(_SHORTEST_MEASURE, quantiles(ends, n=5, method="inclusive")[-1] if len(ends) > 1 else 0)
        # A line that starts in lower case surely goes on from the one above.
        drops = [line.drop for line in lines if line.drop and line.text[0].islower()]
        self._leading = median_low(drops) if drops else min((line.drop for line in lines if line.drop), default=1)
        openings = [(above, line) for above, line in pairwise(lines) if line.drop and not self._is_full(above, line)]
        self._indents = sum(line.indent > 1 for _, line in openings) > len(openings) / 2
        self._spaces = sum(self._is_spaced(line) for _, line in openings) > len(openings) / 2

    def runs_on(self, above: _Placed, line: _Placed) -> bool:
        in_lower_case = line.text[0].islower()
        if ends_broken(above.text) and in_lower_case:
            return True
        if abs(line.size - above.size) > 0.05 or self._is_spaced(line):
            return False
        if not self._is_full(above, line) or above.indent > _DEEPEST_INDENT:
            return False
        if in_lower_case:
            return True
        if line.indent > above.indent + 1:
            return False
        # Where nothing would show a new paragraph, one may start at any sentence. Joined, it could hide a date.
        would_show = (self._indents and line.indent <= 1) or (self._spaces and bool(line.drop))
        return would_show or not ends_sentence(above.text)

    def _is_full(self, above: _Placed, line: _Placed) -> bool:
        return above.end + _width(line.text.partition(" ")[0]) * line.size > _FULL * self._measure

    def _is_spaced(self, line: _Placed) -> bool:
        return line.drop > 1.2 * self._leading


def _columns(page: list[NotedLine]) -> list[list[NotedLine]]:
    columns: list[list[NotedLine]] = []
    for noted in (noted for noted in page if noted.line.plain.strip()):
        if columns and noted.line.y <= columns[-1][-1].line.y + noted.line.size:
            columns[-1].append(noted)
        else:
            columns.append([noted])
    return columns


def _placed(column: list[NotedLine], body_size: float) -> list[_Placed]:
    margin = min(noted.line.x for noted in column)
    placed = []
    for above, noted in zip([None, *column], column, strict=False):
        line = noted.line
        drop = max(0, above.line.y - line.y) / line.size if above else 0
        indent = (line.x - margin) / (_LETTER_WIDTH * body_size)
        placed.append(_Placed(noted, line.plain.strip(), line.size / body_size, indent, drop))
    return placed


def _width(text: str) -> float:
    return len(text) + 0.5 * sum(map(str.isupper, text))
