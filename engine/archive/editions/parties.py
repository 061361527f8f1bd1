"""Who wrote each of a book's items, and to whom."""

import re
from collections import Counter
from typing import NamedTuple

from engine.archive.dates.names import fold
from engine.archive.editions.formulas import is_salutation
from engine.archive.editions.headings import SAME, Heading
from engine.archive.editions.imprint import Imprint, words_of_name
from engine.archive.editions.items import Item

_MOST_ALTERNATING = 4
_CLOSING_PARAGRAPHS = 8


class Parties(NamedTuple):
    sender: str = ""
    recipient: str = ""


def parties_of(items: list[Item], imprint: Imprint) -> list[Parties]:
    headings = [item.opening.heading for item in items]
    if not _name_people(headings):
        headings = [Heading("")] * len(items)
    if sum(bool(heading.sender) for heading in headings) < len(items) / 5:
        headings = [_borne_out(heading, item, imprint) for heading, item in zip(headings, items, strict=True)]
    names = [_name_alone(item, imprint) for item in items]
    alternating = _alternating(names, items, imprint)
    senders = [heading.sender or (name if alternating else "") for heading, name in zip(headings, names, strict=True)]
    # Where the editor names several senders for most letters, one that has none need not be the author's.
    names_senders = sum(map(bool, senders)) > len(items) / 2 and len(set(senders) - {"", SAME}) > 1
    writers = [] if names_senders and len(imprint.writers) == 1 else imprint.writers
    found: list[Parties] = []
    for item, heading, sender in zip(items, headings, senders, strict=True):
        before = found[-1] if found else Parties()
        recipient = before.recipient if heading.recipient == SAME else heading.recipient
        if sender == SAME or (heading.recipient == SAME and not sender):
            sender = before.sender
        sender = sender or _by_signature(item, writers)
        if _is_letter(item) and not recipient:
            pair = alternating if sender in alternating else writers
            recipient = pair[1 - pair.index(sender)] if len(pair) == 2 and sender in pair else imprint.recipient
        found.append(Parties(sender, recipient))
    return found


def _name_people(headings: list[Heading]) -> bool:
    """An edition is about someone, who is in many of its headings. The stages of a journey have no such name."""
    pairs = [(heading.sender, heading.recipient) for heading in headings if heading.sender and heading.recipient]
    counts = Counter(fold(name) for pair in pairs for name in pair)
    return not pairs or max(counts.values()) >= len(pairs) / 3


def _borne_out(heading: Heading, item: Item, imprint: Imprint) -> Heading:
    """Where few headings name a sender, one that seems to may be a title, such as "Ode to Spring"."""
    known = words_of_name(" ".join([imprint.recipient, *imprint.writers, item.signature]))
    is_known = heading.sender in ("", SAME) or words_of_name(f"{heading.sender} {heading.recipient}") & known
    return heading if is_known or not imprint.writers else Heading("")


def _name_alone(item: Item, imprint: Imprint) -> str:
    """In a journal that several kept, the name may stand beside the date, as in "[Clark, May 14, 1804]"."""
    beside_date = item.opening.dateline.place if item.opening.dateline and len(imprint.writers) > 1 else ""
    return item.opening.heading.name or beside_date


def _alternating(names: list[str], items: list[Item], imprint: Imprint) -> list[str]:
    """A name alone is the sender's if a few such take turns, and the title page or a signature has them."""
    counts = Counter(filter(None, names))
    known = words_of_name(" ".join([imprint.title, *imprint.writers, *{item.signature for item in items}]))
    few = [name for name, count in counts.most_common(_MOST_ALTERNATING) if count > 1 and words_of_name(name) & known]
    return few if len(few) > 1 and sum(counts[name] for name in few) > 0.8 * counts.total() else []


def _is_letter(item: Item) -> bool:
    return bool(item.opening.heading.written or item.signature or any(map(is_salutation, item.body[:2])))


def _by_signature(item: Item, writers: list[str]) -> str:
    """The sender of an item whose heading names none."""
    signature, dateline = item.signature, item.opening.dateline
    if len(writers) > 1:
        return _among(item, writers)
    if not writers:
        # The last line of a diary's entry is no signature, and neither is the name of a letter's place.
        is_other = dateline and (dateline.rest or words_of_name(signature) & words_of_name(dateline.place))
        return "" if is_other else signature
    # A pet name or a pen name does not make another writer, but a namesake's first name does.
    *given, surname = fold(writers[0]).split()
    signed = re.findall(r"\w+", fold(signature))
    is_namesake = len(signed) > 1 and signed[-1] == surname and len(signed[0]) > 2
    return signature if is_namesake and signed[0][0] not in {name[0] for name in given} else writers[0]


def _among(item: Item, writers: list[str]) -> str:
    """The writer whose name or initials close a letter, or else the one of two whom it does not greet."""
    for paragraph in reversed(item.body[-_CLOSING_PARAGRAPHS:]):
        if len(signers := [writer for writer in writers if _ends_with_name(paragraph.text, writer)]) == 1:
            return signers[0]
    greeting = next(
        (words_of_name(paragraph.text[:40]) for paragraph in item.body[:2] if is_salutation(paragraph)), set()
    )
    others = [writer for writer in writers if not words_of_name(writer) & greeting]
    return others[0] if len(writers) == 2 and len(others) == 1 else ""


def _ends_with_name(text: str, writer: str) -> bool:
    names = [re.escape(name) for name in writer.split()]
    initials = r"\.?\s?".join(name[0] for name in writer.split())
    ending = rf"(?:^|\s)(?:{initials}|(?:{names[0]}|{writer[0]}\.)?\s?(?:{names[-1]}|{writer.split()[-1][0]}\.))[.\]]*$"
    return len(text) < 80 and bool(re.search(ending, text, re.IGNORECASE))
