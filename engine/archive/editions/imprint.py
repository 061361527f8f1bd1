"""What a book says of itself: its title, its writers and whom they wrote to."""

import re
from itertools import takewhile
from typing import NamedTuple

from engine.archive.dates.names import fold
from engine.archive.editions.headings import in_ordinary_case

_DISTRIBUTED = re.compile(
    r"Project Gutenberg(?:'s| e-?(?:book|text)(?: of|,))? (?P<title>.+?),? by (?P<author>.+)", re.I
)
_NAME = r"(?:[A-ZÀ-Þ][\w'’-]*\.?|de|von|van)(?: (?:[A-ZÀ-Þ][\w'’-]*\.?|de|von|van))+"
_WORKS = r"(?i:letters|diary|diaries|journals?|correspondence|lettres|correspondance|briefe|briefwechsel|tagebuch)"
_AND = r"(?i: (?:and|et|und|&) )"
_WORK_OF = re.compile(
    rf"{_WORKS} (?i:of|de|von|between|entre|zwischen) (?!(?i:an?|the|la|le|einer?) )({_NAME}(?:{_AND}{_NAME})?)"
)
_WORK_TO = re.compile(rf"{_WORKS} (?i:to|à|an) ({_NAME})")
_VOLUME = re.compile(r" (?:vol|volume|tome|band|part)\b.*", re.IGNORECASE)
_NOBODY = re.compile(r"anonym|various|unknown|divers|verschiedene", re.IGNORECASE)
# A distributor's notice is within this many lines of either end, and a title page within a quarter of them.
_OUTER_LINES = 400


class Imprint(NamedTuple):
    title: str
    writers: list[str]
    recipient: str
    editor: str

    @property
    def surnames(self) -> list[str]:
        """The writers' surnames, and those of their pen names too, as in "Mark Twain (Samuel Clemens)"."""
        return [name for writer in self.writers for name in re.findall(r"(\w+)(?: \(|\)|$)", fold(writer))]


def imprint_of(lines: list[str], title: str, author: str) -> Imprint:
    """Read a book's notices and its title page. `title` and `author` are those that the file's metadata gives."""
    front = lines[:_OUTER_LINES]
    notice = next(filter(None, map(_DISTRIBUTED.search, [*front[:50], *lines[-_OUTER_LINES:]])), None)
    # A title's further lines are its subtitle, unless they go on in small letters.
    first, *further = _stated("Title", front) or [""]
    title = " ".join([first, *takewhile(lambda line: line[0].islower(), further)]) or title
    if notice:
        title = title or notice["title"]
        author = author or notice["author"]
    title = title or _title_page(front)
    writers = _names(_stated("Author", front) or [author])
    # The "author" of a life and letters is often its editor, and that of a correspondence only one side of it.
    work_of = _WORK_OF.search(title)
    named = _names([_VOLUME.sub("", work_of[1])]) if work_of else []
    known = words_of_name(" ".join(writers))
    if len(named) > len(writers) or (named and not words_of_name(" ".join(named)) & known):
        writers = [in_ordinary_case(name).rstrip(".") for name in named]
    work_to = _WORK_TO.search(title)
    recipient = in_ordinary_case(work_to[1]).rstrip(".") if work_to else ""
    if re.search(rf"{_WORKS} (?i:of (?:two|three|four|several))", title):  # its "author" is the compiler
        writers = []
    writers = [name for name in writers if not words_of_name(name) & words_of_name(recipient)]
    return Imprint(title, writers, recipient, " and ".join(_stated("Editor", front)))


def words_of_name(name: str) -> set[str]:
    """Give the words of a name that are longer than an initial or a particle."""
    return {word for word in re.findall(r"\w+", fold(name)) if len(word) > 3}


def _stated(label: str, lines: list[str]) -> list[str]:
    """Give the value of a line such as "Author: Ann Roe", and of the indented lines that go on with it."""
    start = next((number for number, line in enumerate(lines) if line.startswith(f"{label}: ")), None)
    if start is None:
        return []
    further = takewhile(lambda line: line.startswith(" ") and line.strip(), lines[start + 1 :])
    return [line.strip() for line in (lines[start].partition(":")[2], *further)]


def _names(lines: list[str]) -> list[str]:
    names = (name.strip() for line in lines for name in re.split(f"{_AND}|;", line))
    return [name for name in names if name and not _NOBODY.match(name)]


def _title_page(lines: list[str]) -> str:
    """Find a title that names the work's kind: in the first lines in capitals, or else in one of the first lines."""
    page = " ".join(line.strip(" _") if line.isupper() or not line.strip() else "|" for line in lines[:100])
    for piece in [*re.split(r"\|| {4,}", page), *lines[:3]]:
        if re.search(rf"\b{_WORKS}\b", piece) and len(title := " ".join(piece.split())) < 150:
            return in_ordinary_case(re.split(r" BY |(?<=\w{4})\. ", title)[0])
    return ""
