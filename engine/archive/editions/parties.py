"""Who wrote each of a book's items, and to whom."""

import re
from collections import Counter
from typing import NamedTuple

from engine.archive.dates.names import fold
from engine.archive.editions.headings import NO_HEADING, SAME, Heading
from engine.archive.editions.imprint import Imprint, words_of_name
from engine.archive.editions.items import Item

_MOST_ALTERNATING = 4
_CLOSING_PARAGRAPHS = 8


class Parties(NamedTuple):
    sender: str = ""
    recipient: str = ""


def parties_of(items: list[Item], imprint: Imprint) -> list[Parties]:
    """Name each item's sender and recipient: from its heading, or else from its signature and the title page."""
    headings = [item.opening.heading for item in items]
    if not _name_people(headings):
        headings = [NO_HEADING] * len(items)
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
    """Whether one name recurs in the headings, as an edition's subject does. The stages of a journey have none."""
    pairs = [(heading.sender, heading.recipient) for heading in headings if heading.sender and heading.recipient]
    counts = Counter(fold(name) for pair in pairs for name in pair)
    return not pairs or max(counts.values()) >= len(pairs) / 3


def _borne_out(heading: Heading, item: Item, imprint: Imprint) -> Heading:
    """Drop a heading that names nobody known. Where few name a sender, it may be a title, like "Ode to Spring"."""
    known = words_of_name(" ".join([imprint.recipient, *imprint.writers, item.signature]))
    is_known = heading.sender in ("", SAME) or words_of_name(f"{heading.sender} {heading.recipient}") & known
    return heading if is_known or not imprint.writers else NO_HEADING


def _name_alone(item: Item, imprint: Imprint) -> str:
    """Give the name that heads an item. If several kept a journal, it may be by the date: "[Clark, May 14, 1804]"."""
    beside_date = item.opening.dateline.place if len(imprint.writers) > 1 else ""
    return item.opening.heading.name or beside_date


def _alternating(names: list[str], items: list[Item], imprint: Imprint) -> list[str]:
    """List the few names that take turns at heading the items, if the title page or a signature has them."""
    counts = Counter(filter(None, names))
    known = words_of_name(" ".join([imprint.title, *imprint.writers, *{item.signature for item in items}]))
    few = [name for name, count in counts.most_common(_MOST_ALTERNATING) if count > 1 and words_of_name(name) & known]
    return few if len(few) > 1 and sum(counts[name] for name in few) > 0.8 * counts.total() else []


def _is_letter(item: Item) -> bool:
    return bool(item.opening.heading or item.signature or _greeting(item))


def _greeting(item: Item) -> str:
    return next((paragraph.text[:40] for paragraph in item.body[:2] if paragraph.greets), "")


def _by_signature(item: Item, writers: list[str]) -> str:
    """Name the sender of an item whose heading names none."""
    signature = item.signature
    dateline = item.opening.dateline
    if len(writers) > 1:
        return _among(item, writers)
    if not writers:
        # The last line of a diary's entry is no signature, and neither is the name of a letter's place.
        is_other = dateline.rest or words_of_name(signature) & words_of_name(dateline.place)
        return "" if is_other else signature
    # A pet name or a pen name does not make another writer, but a namesake's first name does.
    *given, surname = fold(writers[0]).split()
    signed = re.findall(r"\w+", fold(signature))
    is_namesake = len(signed) > 1 and signed[-1] == surname and len(signed[0]) > 2
    return signature if is_namesake and signed[0][0] not in {name[0] for name in given} else writers[0]


def _among(item: Item, writers: list[str]) -> str:
    """Choose the writer whose name or initials close a letter, or else the one of two whom it does not greet."""
    for paragraph in reversed(item.body[-_CLOSING_PARAGRAPHS:]):
        signers = [writer for writer in writers if _ends_with_name(paragraph.text, writer)]
        if len(signers) == 1:
            return signers[0]
    greeting = words_of_name(_greeting(item))
    others = [writer for writer in writers if not words_of_name(writer) & greeting]
    return others[0] if len(writers) == 2 and len(others) == 1 else ""


def _ends_with_name(text: str, writer: str) -> bool:
    """Whether a short text ends as "A. R.", "Ann Roe", "A. Roe", "Roe" or "Ann R." does."""
    names = writer.split()
    initials = [re.escape(name[0]) for name in names]
    given = rf"(?:{re.escape(names[0])}|{initials[0]}\.)"
    surname = rf"(?:{re.escape(names[-1])}|{initials[-1]}\.)"
    all_initials = r"\.?\s?".join(initials)
    ending = rf"(?:^|\s)(?:{all_initials}|{given}?\s?{surname})[.\]]*$"
    return len(text) < 80 and bool(re.search(ending, text, re.IGNORECASE))
