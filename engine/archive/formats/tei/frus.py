"""Read a volume of Foreign Relations of the United States."""

import re
from collections.abc import Iterator

from engine.archive.dates.forms import find_date
from engine.archive.formats.markup import Element, text_of
from engine.archive.formats.tei.text import XML_ID, date_of, layout, within, words
from engine.archive.table import Fault, Record

_PARTIES = re.compile(r"\bFrom (?:the )?(?P<from>.+?)(?: to (?:the )?(?P<to>.+))?$")
_DATELINES = ("{*}dateline", "{*}opener/{*}dateline", "{*}closer/{*}dateline")
_BOUNDS = [f"{{http://history.state.gov/frus/ns/1.0}}doc-dateTime-{end}" for end in ("min", "max")]


def read_volume(name: str, root: Element, documents: list[Element]) -> Iterator[Record | Fault]:
    volume = words(root.find(".//{*}idno[@type='frus']"))
    title = words(root.find(".//{*}titleStmt/{*}title"))
    for row, document in enumerate(documents, 1):
        head, xml_id = document.find("{*}head"), document.get(XML_ID, str(row))
        heading = re.sub(r"^(?:No\. )?\d+[a-z]?\.? ", "", words(head))
        if document.get("subtype") == "editorial-note" or heading.lower().startswith("editorial note"):
            yield Fault(name, row, f"document {document.get('n', row)} is an editorial note")
            continue
        datelines = [dateline for path in _DATELINES for dateline in document.findall(path)]
        named = match.groupdict("") if (match := _PARTIES.search(heading)) else {}
        parties = {role: words(within(head, f"*[@type='{role}']")) or named.get(role, "") for role in ("from", "to")}
        place = next(filter(None, (words(within(dateline, "{*}placeName")) for dateline in datelines)), "")
        fields = {
            "id": f"{volume}/{xml_id}" if volume else "",
            "date": _date(document, datelines, heading),
            "from": parties["from"] or place,
            "to": parties["to"],
            "heading": heading,
            "text": _text_without(document, {head, *datelines}),
            "place": place,
            "source": words(document.find(".//{*}note[@type='source']")),
            "volume": title,
            "document": document.get("n", ""),
            "url": f"https://history.state.gov/historicaldocuments/{volume}/{xml_id}" if volume else "",
        }
        yield Record(name, row, fields)


def _text_without(document: Element, framing: set[Element]) -> str:
    return text_of(document, lambda element: "skip" if element in framing else layout(element))


def _date(document: Element, datelines: list[Element], heading: str) -> str:
    """A memorandum of conversation has its date only in its heading. The editors' bounds are in Washington's time."""
    marked = (date_of(within(dateline, "{*}date")) for dateline in datelines)
    lines = [*map(words, datelines), heading]
    written = (found[0] for line in lines if (found := find_date(line)) and len(found[0]) > 4)
    first, last = (document.get(bound, "")[:10] for bound in _BOUNDS)
    return next(filter(None, marked), "") or next(written, "") or (first if first == last else "")
