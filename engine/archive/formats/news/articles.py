"""What downloads of articles have in common, whichever database and kind of file they came from."""

import re
from collections.abc import Iterable
from itertools import pairwise

from engine.archive.dates.forms import find_date
from engine.archive.formats.documents import Entries

Fields = dict[str, str]

COPYRIGHT = re.compile(r"copyright|©|\(c\)", re.IGNORECASE)


def filled_lines(lines: list[str]) -> list[str]:
    return [line for spaced in lines if (line := " ".join(spaced.split()))]


def as_entries(found: Iterable[Fields]) -> Entries | None:
    """An article is from its byline, or else from its publication."""
    articles = list(found)
    for article in articles:
        byline = re.sub(r"^(?:By|Von|Par) ", "", article.pop("byline", ""), flags=re.IGNORECASE)
        article["from"] = byline or article.get("publication", "")
    return Entries("articles", articles) if any(article["date"] for article in articles) else None


def places(pattern: re.Pattern[str], lines: list[str]) -> list[int]:
    return [n for n, line in enumerate(lines) if pattern.fullmatch(line)]


def between(lines: list[str], marks: list[int]) -> list[list[str]]:
    """Cut the lines at these places, which are dropped. There is one more piece than there are marks."""
    return [lines[start + 1 : end] for start, end in pairwise([-1, *marks, len(lines)])]


def date_in(line: str) -> str:
    """The date of a line such as "March 14, 2019 Thursday 9:20 AM GMT"."""
    if len(line) > 80 or COPYRIGHT.search(line):
        return ""
    written = find_date(line).written
    return written if len(written) > 4 and line.find(written) <= len("Donnerstag, den ") else ""
