"""Take the running heads and the page numbers off a PDF's pages."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from engine.archive.dates.forms import day_in, looks_like_date
from engine.archive.formats.pdf.lines import Line, Page

_MARGIN = 0.15  # the share of a page's height, at each end, in which they stand
_LEAST_REPEATS = 3
# A book may number its left-hand pages in the head, and name a different letter on each right-hand one.
_LEAST_SHARE = 0.4
_PAGE_OF = re.compile(r"(?:page|seite) \d+(?: ?(?:of|von|sur|de|/) ?\d+)?", re.IGNORECASE)
_OUTER_NUMBER = re.compile(r"^\W{0,2}(\d{1,4})\b|\b(\d{1,4})(?:(?:/| of )\d{1,4})?\W{0,2}$")


def without_furniture(pages: list[Page], body_size: float) -> tuple[list[Page], list[str]]:
    """The pages, and the lines that were taken off them."""
    taken: list[str] = []
    # A head may have two lines, or a number beside it that is a line of its own.
    for at_top in (True, False, True, False):
        outermost = {number: line for number, page in enumerate(pages) if (line := _outermost(page, at_top))}
        dropped = _furniture(outermost, len(pages), body_size)
        taken += (line.plain for line in dropped.values())
        pages = [
            page._replace(lines=[line for line in page.lines if line is not dropped.get(number)])
            for number, page in enumerate(pages)
        ]
    return pages, taken


def _outermost(page: Page, at_top: bool) -> Line | None:
    """The highest or the lowest line, if it is in the margin and stands apart from the rest."""
    lines = sorted(page.lines, key=lambda line: line.y, reverse=at_top)
    if not lines:
        return None
    line = lines[0]
    from_edge = page.height - line.y if at_top else line.y
    # The third line serves to measure the gap below a head of two lines.
    gaps = [abs(outer.y - inner.y) / inner.size for outer, inner in pairwise(lines[:3])]
    is_apart = not gaps or max(gaps) > 1.5
    return line if from_edge < _MARGIN * page.height and is_apart else None


def _furniture(outermost: dict[int, Line], page_count: int, body_size: float) -> dict[int, Line]:
    """If many of these lines repeat or count the pages, all that stand at their height are furniture."""
    # Letters that have a page each may repeat their heading, which is larger, or their greeting.
    heads = (line.plain for line in outermost.values() if line.size <= body_size and not line.plain.endswith(","))
    repeats = Counter(heads)
    offsets = {number: _offsets(line, number) for number, line in outermost.items()}
    in_step = Counter(offset for found in offsets.values() for offset in found)
    sure = {
        number: line
        for number, line in outermost.items()
        if repeats[line.plain] >= _LEAST_REPEATS
        or _PAGE_OF.fullmatch(line.plain)
        or any(in_step[offset] >= 2 for offset in offsets[number])
    }
    if not sure:
        return {}
    height = median(line.y for line in sure.values())
    level = {number: line for number, line in outermost.items() if abs(line.y - height) < line.size}
    if len(level.keys() & sure.keys()) < _LEAST_SHARE * page_count:
        return {}
    # The first page may have its title or its date where the others have their heads.
    if 0 not in sure or day_in(sure[0].plain):
        return {number: line for number, line in (sure | level).items() if number > 0}
    return sure | level


def _offsets(line: Line, page_number: int) -> set[int]:
    """How far each number at an end of the line is from the page's place. A diary may give each day a page."""
    if re.search(r"[^\W\d]|\d\D+\d", line.plain) and _is_date(line.plain):
        return set()
    return {int(first or last) - page_number for first, last in _OUTER_NUMBER.findall(line.plain)}


def _is_date(text: str) -> bool:
    return looks_like_date(text) or looks_like_date(f"{text.rstrip('.')} 2000")
