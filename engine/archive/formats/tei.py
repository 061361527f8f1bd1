"""Read TEI: editions of letters, and volumes of Foreign Relations of the United States."""

import re
from collections.abc import Iterator

from engine.archive.dates.forms import find_date
from engine.archive.formats.markup import Element, Layout, local_name, parse_xml, text_of
from engine.archive.table import Fault, Record
from engine.archive.unpacking import File
from engine.errors import InputError

ROLES = {"id": "id", "date": "date", "author": "from", "recipient": "to", "subject": "heading", "text": "text"}
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_NOT_TEXT = {"note", "del", "fw", "figure", "figDesc", "index", "rdg", "teiHeader"}
_BLOCKS = {
    "p",
    "div",
    "head",
    "item",
    "l",
    "row",
    "opener",
    "closer",
    "salute",
    "signed",
    "dateline",
    "postscript",
    "ab",
}
_UNCORRECTED = {"sic", "orig", "abbr"}
_PARTIES = re.compile(r"\bFrom (?:the )?(?P<from>.+?)(?: to (?:the )?(?P<to>.+))?$")


def read_tei(file: File) -> Iterator[Record | Fault]:
    """Read each letter or document of a TEI file. A row is its place in its file."""
    root = parse_xml(file.name, file.content)
    if local_name(root) not in ("TEI", "TEI.2", "teiCorpus"):
        raise InputError(f"{file.name} is XML but not TEI. Export its records as CSV or JSON.")
    documents = root.findall(".//{*}div[@type='document']")
    if documents and root.find(".//{*}correspDesc") is None:
        yield from _frus_documents(file.name, root, documents)
        return
    texts = root.iter("{*}TEI", "{*}TEI.2")
    for row, fields in enumerate((letter for text in texts for letter in _letters(text)), 1):
        yield Record(file.name, row, fields)


def _frus_documents(name: str, root: Element, documents: list[Element]) -> Iterator[Record | Fault]:
    volume = _words(root.find(".//{*}idno[@type='frus']"))
    title = _words(root.find(".//{*}titleStmt/{*}title"))
    for row, document in enumerate(documents, 1):
        head, xml_id = document.find("{*}head"), document.get(_XML_ID, str(row))
        heading = re.sub(r"^(?:No\. )?\d+[a-z]?\.? ", "", _words(head))
        if document.get("subtype") == "editorial-note" or heading.lower().startswith("editorial note"):
            yield Fault(name, row, f"document {document.get('n', row)} is an editorial note")
            continue
        dateline = next(iter(document.findall("{*}dateline") + document.findall("{*}opener/{*}dateline")), None)
        named = match.groupdict("") if (match := _PARTIES.search(heading)) else {}
        parties = {role: _words(_within(head, f"*[@type='{role}']")) or named.get(role, "") for role in ("from", "to")}
        place = _words(_within(dateline, "{*}placeName"))
        fields = {
            "id": f"{volume}/{xml_id}" if volume else "",
            "date": _date(_within(dateline, "{*}date")) or _written_date(_words(dateline), heading),
            "from": parties["from"] or place,
            "to": parties["to"],
            "heading": heading,
            "text": _text_without(document, head, dateline),
            "place": place,
            "source": _words(document.find(".//{*}note[@type='source']")),
            "volume": title,
            "document": document.get("n", ""),
            "url": f"https://history.state.gov/historicaldocuments/{volume}/{xml_id}" if volume else "",
        }
        yield Record(name, row, fields)


def _letters(tei: Element) -> Iterator[dict[str, str]]:
    descriptions = tei.findall("{*}teiHeader//{*}correspDesc")
    body = tei.find("{*}text/{*}body")
    bodies: list[Element] = [body]
    if len(descriptions) > 1:
        bodies = _divisions(tei, descriptions)
    shelfmark = [_words(part) for part in tei.findall("{*}teiHeader//{*}msIdentifier/*")]
    for description, letter in zip(descriptions or [None], bodies, strict=True):
        sent, received = (_within(description, f"{{*}}correspAction[@type='{kind}']") for kind in ("sent", "received"))
        dates = (_within(sent, "{*}date"), _within(letter, "{*}dateline//{*}date"), _within(tei, "{*}creation/{*}date"))
        alone = len(bodies) == 1
        yield {
            "id": (tei if alone else description).get(_XML_ID, ""),
            "date": next(filter(None, map(_date, dates)), ""),
            "from": _names(sent),
            "to": _names(received),
            "heading": _words(tei.find(".//{*}titleStmt/{*}title") if alone else _within(letter, "{*}head")),
            "text": "" if letter is None else text_of(letter, _layout),
            "place": _words(_within(sent, "{*}placeName")) or _words(_within(sent, "{*}settlement")),
            "shelfmark": ", ".join(filter(None, shelfmark)) if alone else "",
        }


def _divisions(tei: Element, descriptions: list[Element]) -> list[Element]:
    """The text of each of several letters: the one that points to it or that it points to, or else by order."""
    parts = [part for part in tei.iterfind("{*}text//*") if local_name(part) in ("div", "text")]
    pointing = {target: part for part in parts for target in f"{part.get('decls')} {part.get('corresp')}".split()}
    named = {f"#{part.get(_XML_ID)}": part for part in parts}
    linked = [pointing.get(f"#{d.get(_XML_ID)}", named.get(d.get("corresp") or d.get("ref"))) for d in descriptions]
    letters = [part for part in parts if part.get("type") == "letter"]
    return letters if all(part is None for part in linked) and len(letters) == len(descriptions) else linked


def _layout(element: Element) -> Layout:
    name = local_name(element)
    if name in _NOT_TEXT or (name in _UNCORRECTED and local_name(element.getparent()) == "choice"):
        return "skip"
    if name in ("lb", "pb", "cb"):
        return "join" if element.get("break") == "no" else "\n" if name == "lb" else " "
    return "\n" if name in _BLOCKS else " " if name in ("cell", "label", "gap") else ""


def _text_without(document: Element, *framing: Element) -> str:
    return text_of(document, lambda element: "skip" if element in framing else _layout(element))


def _within(element: Element, path: str) -> Element:
    """The first match below an element that may be missing, outside any footnote."""
    found = () if element is None else element.iterfind(f".//{path}")
    return next((match for match in found if next(match.iterancestors("{*}note"), None) is None), None)


def _words(element: Element) -> str:
    return "" if element is None else " ".join(text_of(element, _layout).split())


def _names(action: Element) -> str:
    people = [] if action is None else [part for part in action if local_name(part) in ("persName", "orgName", "name")]
    # A forename and a surname are often elements with nothing between them.
    names = (text_of(person, lambda part: "skip" if _layout(part) == "skip" else " ") for person in people)
    return "; ".join(name.replace(" ,", ",") for name in names)


def _date(element: Element) -> str:
    if element is None:
        return ""
    if when := element.get("when") or element.get("when-iso"):
        return str(when)
    first, last = (element.get(a) or element.get(b) for a, b in (("notBefore", "from"), ("notAfter", "to")))
    if first and last:
        return f"{first[:10]}/{last[:10]}"
    return f"after {first}" if first else f"before {last}" if last else _words(element)


def _written_date(*lines: str) -> str:
    """A memorandum of conversation has its date only in its heading."""
    return next((found[0] for line in lines if (found := find_date(line)) and len(found[0]) > 4), "")
