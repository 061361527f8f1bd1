"""Read the letters of one TEI text: who sent each, to whom and when, and what it says."""

import re
from collections.abc import Iterator

from engine.archive.formats.markup import Element, local_name, text_of
from engine.archive.formats.tei.apparatus import Apparatus, dating
from engine.archive.formats.tei.names import POINTER, marked_names
from engine.archive.formats.tei.text import XML_ID, date_of, layout, layout_without_addresses, within, words
from engine.archive.messages import EDITORS_NOTES, MARKED_NAMES, ORIGINAL_TEXT

Fields = dict[str, str]
_PARTIES = ("persName", "orgName", "name", "rs")
_TO = re.compile(r" (?:to|an|à|aan|til|till) ")


def read_letters(tei: Element, title: str, apparatus: Apparatus) -> Iterator[Fields]:
    """One letter for each <correspDesc>, or the whole text if there is none."""
    descriptions = tei.findall("{*}teiHeader//{*}correspDesc")
    alone = len(descriptions) <= 1
    letters = [tei.find("{*}text")] if alone else _divisions(tei, descriptions)
    shelfmark = [words(part) for part in tei.findall("{*}teiHeader//{*}msIdentifier/*")]
    header = tei.find("{*}teiHeader")
    created = within(header, "{*}creation/{*}date")
    for description, letter in zip(descriptions or [None], letters, strict=True):
        sent, received = (within(description, f"{{*}}correspAction[@type='{kind}']") for kind in ("sent", "received"))
        heading = title if alone else words(within(letter, "{*}head"))
        senders, recipients = _parties(sent, received, heading)
        fallbacks = (within(letter, "{*}dateline//{*}date"), created)
        dates = _sending_dates(sent) or [date for date in fallbacks if date_of(date)][:1]
        fields = {
            "id": (tei if alone else description).get(XML_ID, ""),
            "date": _shared_date(dates),
            "from": "; ".join(senders),
            "to": "; ".join(recipients),
            "heading": heading,
            "place": words(within(sent, "{*}placeName")) or words(within(sent, "{*}settlement")),
            "shelfmark": ", ".join(filter(None, shelfmark)) if alone else "",
            EDITORS_NOTES: apparatus.notes_of(letter, header if alone else description),
        }
        yield texts_of(letter) | dating(dates) | fields


def texts_of(letter: Element) -> Fields:
    """The text to model, and the whole if that has an address too."""
    if letter is None:
        return {"text": ""}
    whole = text_of(letter, layout)
    text = text_of(letter, layout_without_addresses)
    names = marked_names(letter, layout_without_addresses)
    return {"text": text, ORIGINAL_TEXT: "" if whole == text else whole, MARKED_NAMES: names}


def name_of(party: Element) -> str:
    # A forename and a surname are often elements with nothing between them.
    name = " ".join(text_of(party, lambda part: "skip" if layout(part) == "skip" else " ").split())
    pointer = party.get("ref") or party.get("key") or party.get("corresp")
    return name.replace(" ,", ",") or (POINTER + pointer if pointer else "")


def _divisions(tei: Element, descriptions: list[Element]) -> list[Element]:
    """The text of each of several letters: the one that points to it or that it points to, or else by order."""
    parts = [part for part in tei.iterfind("{*}text//*") if local_name(part) in ("div", "text")]
    pointing = {target: part for part in parts for target in f"{part.get('decls')} {part.get('corresp')}".split()}
    named = {f"#{part.get(XML_ID)}": part for part in parts}
    linked = [pointing.get(f"#{d.get(XML_ID)}", named.get(d.get("corresp") or d.get("ref"))) for d in descriptions]
    letters = [part for part in parts if part.get("type") == "letter"]
    return letters if all(part is None for part in linked) and len(letters) == len(descriptions) else linked


def _names_in(action: Element) -> list[str]:
    parties = [] if action is None else [part for part in action if local_name(part) in _PARTIES]
    return list(filter(None, map(name_of, parties)))


def _parties(sent: Element, received: Element, heading: str) -> tuple[list[str], list[str]]:
    senders = _names_in(sent)
    recipients = _names_in(received)
    # Some editions list both parties as sending. The heading then tells them apart.
    halves = _TO.split(heading, 1)
    if not recipients and len(senders) > 1 and len(halves) == 2:
        addressed = [name for name in senders if name in halves[1] and name not in halves[0]]
        if len(addressed) < len(senders):
            return [name for name in senders if name not in addressed], addressed
    return senders, recipients


def _sending_dates(sent: Element) -> list[Element]:
    elements = [] if sent is None else sent.findall("{*}date") or sent.findall("{*}choice/{*}date")
    if len(elements) == 1 and not elements[0].attrib:
        elements = elements[0].findall("{*}date") or elements
    return list(filter(date_of, elements))


def _shared_date(elements: list[Element]) -> str:
    """Of alternative dates, only what they share is known. A letter written in several sittings has its first."""
    dates = list(dict.fromkeys(filter(None, map(date_of, elements))))
    sittings = all(element.get("corresp") and not element.get("exclude") for element in elements)
    ends = sorted(end[:10] for date in dates if date[:4].isdecimal() for end in date.split("/"))
    return f"{ends[0]}/{ends[-1]}" if len(dates) > 1 and len(ends) > 1 and not sittings else next(iter(dates), "")
