"""Who wrote each of a book's items, and to whom."""

import re
from collections import Counter
from typing import NamedTuple

from engine.archive.dates.names import fold
from engine.archive.editions.headings import SAME, in_ordinary_case
from engine.archive.editions.items import Item

_AUTHOR_LINE = re.compile(r"Author: +(.+)")
_TITLE_LINE = re.compile(r"Title: +(.+)")
_DISTRIBUTED = re.compile(r"Project Gutenberg(?:'s| e-?(?:book|text)(?: of|,))? (?P<title>.+), by (?P<author>.+)", re.I)
_NAME = r"(?:[A-ZÀ-Þ][\w'’-]*\.?|de|von|van)(?: (?:[A-ZÀ-Þ][\w'’-]*\.?|de|von|van))+"
_WORKS = r"(?i:letters|diary|diaries|journals?|correspondence|lettres|correspondance|briefe|tagebuch)"
_WORK_OF = re.compile(rf"{_WORKS} (?i:of|de|von) (?!(?i:an?|the|la|le|einer?) )({_NAME})")
_WORK_TO = re.compile(rf"{_WORKS} (?i:to|à|an) ({_NAME})")
_NOBODY = re.compile(r"anonym|various|unknown|divers|verschiedene", re.IGNORECASE)
_SEVERAL = re.compile(r" (?:and|et|und|&) |;", re.IGNORECASE)
_FRONT_LINES = 400


class Imprint(NamedTuple):
    title: str
    author: str  # of the items, if the book has one
    recipient: str
    several_authors: str  # as the book lists them, if it has no one author


class Parties(NamedTuple):
    sender: str
    recipient: str


def imprint_of(lines: list[str], title: str, author: str) -> Imprint:
    """`title` and `author` are those that the file's own metadata gives."""
    front = lines[:_FRONT_LINES]
    notice = next(filter(None, map(_DISTRIBUTED.search, lines[:5] + lines[-_FRONT_LINES:])), None)
    title = _stated(_TITLE_LINE, front) or title or (notice["title"] if notice else "") or _title_page(front)
    author = _stated(_AUTHOR_LINE, front) or author or (notice["author"].strip() if notice else "")
    # The "author" of a life and letters is often its editor.
    named = _WORK_OF.search(title)
    if named and not _words(named[1]) & _words(author):
        author = in_ordinary_case(named[1]).rstrip(".")
        author = "" if _SEVERAL.match(title, named.end()) else author
    recipient = in_ordinary_case(to[1]).rstrip(".") if (to := _WORK_TO.search(title)) else ""
    is_one = not _NOBODY.match(author) and not _SEVERAL.search(author) and not _words(author) & _words(recipient)
    return Imprint(title, author if is_one else "", recipient, "" if is_one else author)


def _stated(pattern: re.Pattern[str], lines: list[str]) -> str:
    return next((match[1].strip() for line in lines if (match := pattern.fullmatch(line))), "")


def _title_page(lines: list[str]) -> str:
    """The first lines in capitals, or else the first line, that name the work's kind."""
    page = " ".join(line.strip(" _") if line.isupper() or not line.strip() else "|" for line in lines[:100])
    for piece in [*re.split(r"\|| {4,}", page), *lines[:3]]:
        if re.search(rf"\b{_WORKS}\b", piece) and len(title := " ".join(piece.split())) < 150:
            return in_ordinary_case(re.split(r" BY |(?<=\w{4})\. ", title)[0])
    return ""


def parties_of(items: list[Item], imprint: Imprint) -> list[Parties]:
    headings = [item.opening.heading for item in items]
    names = [_name_alone(item, imprint) for item in items]
    writers = _alternating_writers(names, imprint)
    senders = Counter(heading.sender for heading in headings if heading.sender not in ("", SAME))
    pairs = [(heading.sender, heading.recipient) for heading in headings if heading.sender and heading.recipient]
    if not _are_people(pairs):
        return [Parties(_signed(item, imprint.author), imprint.recipient) for item in items]
    # Where the editor names the sender of most letters, one that has none need not be the author's.
    names_senders = senders.total() + sum(name in writers for name in names) > len(items) / 2
    author = "" if names_senders and len({*senders, *writers}) > 1 else imprint.author
    found: list[Parties] = []
    for item, heading, name in zip(items, headings, names, strict=True):
        before = next((parties for parties in found[:-3:-1] if any(parties)), Parties("", ""))
        sender = heading.sender or (name if name in writers else "")
        recipient = before.recipient if heading.recipient == SAME else heading.recipient
        if sender == SAME or (heading.recipient == SAME and not sender):
            sender = before.sender
        sender = sender or _signed(item, author)
        if not recipient and len(writers) == 2 and heading.name in writers:
            recipient = writers[1 - writers.index(heading.name)]
        found.append(Parties(sender, recipient or ("" if sender == imprint.recipient else imprint.recipient)))
    return found


def _name_alone(item: Item, imprint: Imprint) -> str:
    """In a journal that several kept, the name may stand beside the date, as in "[Clark, May 14, 1804]"."""
    beside_date = item.opening.dateline.place if item.opening.dateline and imprint.several_authors else ""
    return item.opening.heading.name or beside_date


def _alternating_writers(names: list[str], imprint: Imprint) -> list[str]:
    """A name alone is the sender's if a few such take turns, and the book's title has them."""
    counts = Counter(filter(None, names))
    known = _words(f"{imprint.title} {imprint.author} {imprint.several_authors}")
    writers = [name for name, count in counts.most_common(4) if count > 1 and _words(name) & known]
    return writers if len(writers) > 1 and sum(counts[name] for name in writers) > 0.8 * counts.total() else []


def _are_people(pairs: list[tuple[str, str]]) -> bool:
    """An edition is about someone, who is in most of its headings. The stages of a journey have no such name."""
    counts = Counter(fold(name) for pair in pairs for name in pair)
    return not pairs or max(counts.values()) >= len(pairs) / 5


def _signed(item: Item, author: str) -> str:
    """The author, unless a namesake signs. A pet name or a pen name does not make another writer."""
    signature = item.signature
    if not author:
        # The last line of a diary's entry is no signature, and neither is the name of a letter's place.
        dateline = item.opening.dateline
        return "" if dateline and (dateline.rest or _words(signature) & _words(dateline.place)) else signature
    own, signed = fold(author).split(), re.findall(r"\w+", fold(signature))
    is_namesake = len(signed) > 1 and signed[-1] == own[-1] and len(signed[0]) > 2
    return signature if is_namesake and signed[0][0] not in {word[0] for word in own[:-1]} else author


def _words(name: str) -> set[str]:
    return {word for word in re.findall(r"\w+", fold(name)) if len(word) > 3}
