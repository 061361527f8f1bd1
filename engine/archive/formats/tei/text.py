"""What a writer wrote, out of a TEI transcription, and the dates that its editors give."""

import re

from engine.archive.formats.markup import Element, Layout, local_name, text_of
from engine.archive.wording import word_set

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
DIVISIONS = ("{*}div", "{*}div1", "{*}div2", "{*}div3")
_NOT_TEXT = word_set(
    "note noteGrp del fw figure figDesc desc index metamark surplus teiHeader argument listBibl listPerson listPlace "
    "listOrg listEvent listApp witDetail wit"
)
_BLOCKS = word_set(
    "p div div1 div2 div3 head item l lb lg row ab opener closer salute signed dateline postscript address addrLine "
    "byline trailer sp speaker"
)
_SPACED = word_set("cell label gap space street postCode")
# Editions often set these side by side with no space, and also in the middle of a word.
_SEAMS = word_set(
    "pb cb milestone seg date time rs name persName placeName orgName forename surname roleName addName settlement"
)
_HYPHENATING = re.compile("hyph|shy|in-?word|worddiv", re.IGNORECASE)
_UNCORRECTED = {"sic", "orig", "abbr", "am", "rdg", "rdgGrp"}
# The types of division that editors write, and those that repeat the text in other words.
_EDITORIAL = re.compile(
    r"comment|kommentar|summary|abstract|regest|notes?$|apparat|editorial|introduction|provenance|bibliogr|^image$",
    re.IGNORECASE,
)
_RETELLING = re.compile(r"translat|traduc|[uü]e?bersetz|vertaling|normali[sz]|moderni[sz]|regulari[sz]", re.IGNORECASE)
# A pointer to a footnote may show the note's number.
_NOTE_CALL = re.compile(r"\[?(?:\d{1,4}|[*†‡]+)\]?")
_NOTE_TARGET = re.compile(r"note|foot|#f?n[\d._-]", re.IGNORECASE)
_ADDRESS = re.compile(r"addres|adress|envelope|postal", re.IGNORECASE)
# What a letter's own front and back may hold. All else there is the editors'.
_LETTER_PARTS = {"opener", "closer", "salute", "signed", "signature", "dateline", "postscript", "address", "envelope"}


def layout(element: Element) -> Layout:
    name = local_name(element)
    parent = element.getparent()
    around = "" if parent is None else local_name(parent)
    if name in _NOT_TEXT or (around in ("choice", "app") and not _is_chosen(element)):
        return "skip"
    if name == "ref" and _is_note_number(element):
        return "skip"
    if around in ("front", "back") and not {name, element.get("type")} & _LETTER_PARTS:
        return "skip"
    if name.startswith("div") and _is_editors(element):
        return "skip"
    if name in ("lb", "pb", "cb") and _breaks_word(element):
        return "join"
    if name in _BLOCKS:
        return "\n"
    if name in _SPACED or element.get("break") == "yes":
        return " "
    return "seam" if name in _SEAMS else ""


def layout_without_addresses(element: Element) -> Layout:
    """An address names the same street in every letter. One within a sentence is part of that."""
    name = local_name(element)
    if name == "address":
        parent = element.getparent()
        in_sentence = local_name(parent) == "p" and f"{parent.text or ''}{element.tail or ''}".strip()
        return " " if in_sentence else "skip"
    return "skip" if name.startswith("div") and _ADDRESS.search(element.get("type", "")) else layout(element)


def prepare(root: Element) -> None:
    """Drop the indentation within elements that hold no text of their own, and may stand in the middle of a word."""
    for group in root.iter("{*}choice", "{*}subst", "{*}app"):
        if not (group.text or "").strip():
            group.text = None
        for part in group:
            if not (part.tail or "").strip():
                part.tail = None


def within(element: Element, path: str) -> Element:
    """The first match below an element that may be missing, outside any footnote."""
    found = () if element is None else element.iterfind(f".//{path}")
    return next((match for match in found if next(match.iterancestors("{*}note"), None) is None), None)


def words(element: Element) -> str:
    return "" if element is None else " ".join(text_of(element, layout).split())


def date_of(element: Element) -> str:
    if element is None:
        return ""
    if when := element.get("when") or element.get("when-iso"):
        return str(when)
    first = next(filter(None, map(element.get, ("notBefore", "from", "notBefore-iso", "from-iso"))), "")
    last = next(filter(None, map(element.get, ("notAfter", "to", "notAfter-iso", "to-iso"))), "")
    if first and last:
        return f"{first[:10]}/{last[:10]}"
    if first:
        return f"after {first}"
    return f"before {last}" if last else words(element)


def is_editorial(division: Element) -> bool:
    return bool(_EDITORIAL.search(division.get("type", "")))


def _is_note_number(pointer: Element) -> bool:
    """Within a note, such a number is part of a sentence, as in "see footnote 2"."""
    target = f"{pointer.get('type')} {pointer.get('target')}"
    is_number = _NOTE_CALL.fullmatch(pointer.text or "") and _NOTE_TARGET.search(target)
    return bool(is_number) and next(pointer.iterancestors("{*}note"), None) is None


def _is_chosen(reading: Element) -> bool:
    """One of several readings counts: the first that is corrected, or else the first."""
    if local_name(reading) in _UNCORRECTED:
        is_first = next(reading.itersiblings("{*}*", preceding=True), None) is None
        return is_first and not any(map(_is_corrected, reading.itersiblings("{*}*")))
    return not any(map(_is_corrected, reading.itersiblings("{*}*", preceding=True)))


def _is_corrected(reading: Element) -> bool:
    return local_name(reading) not in _UNCORRECTED and local_name(reading) not in _NOT_TEXT


def _is_editors(division: Element) -> bool:
    """A translation or a normalised copy serves only where it is the first text that the edition has."""
    kind = division.get("type", "")
    if not _RETELLING.search(kind):
        return is_editorial(division)
    earlier = (other.get("type", "") for other in division.itersiblings(division.tag, "{*}p", preceding=True))
    later = (other.get("type", "") for other in division.itersiblings(division.tag))
    return any(map(_is_text, earlier)) or any(_is_text(other) and not _RETELLING.search(other) for other in later)


def _is_text(kind: str) -> bool:
    return not _EDITORIAL.search(kind) and not _ADDRESS.search(kind)


def _breaks_word(boundary: Element) -> bool:
    marks = " ".join(boundary.get(attribute, "") for attribute in ("rend", "rendition", "type"))
    return boundary.get("break") == "no" or bool(_HYPHENATING.search(marks))
