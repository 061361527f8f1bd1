"""Read a volume of Foreign Relations of the United States."""

import re
from collections.abc import Iterator

from engine.archive.dates.forms import find_date
from engine.archive.formats.markup import Element, skipping, text_of
from engine.archive.formats.tei.apparatus import Apparatus, dating
from engine.archive.formats.tei.names import marked_names
from engine.archive.formats.tei.text import XML_ID, date_of, layout, within, words
from engine.archive.messages import DATE_REASON, EDITORS_NOTES, MARKED_NAMES
from engine.archive.table import Fault, Record

_PARTIES = re.compile(r"\bFrom (?:the )?(?P<from>.+?)(?: to (?:the )?(?P<to>.+))?$")
_DATELINES = ("{*}dateline", "{*}opener/{*}dateline", "{*}closer/{*}dateline")
_SOURCE = ".//{*}note[@type='source']"
_BOUNDS = [f"{{http://history.state.gov/frus/ns/1.0}}doc-dateTime-{end}" for end in ("min", "max")]


def read_volume(name: str, root: Element, documents: list[Element]) -> Iterator[Record | Fault]:
    volume = words(root.find(".//{*}idno[@type='frus']"))
    title = words(root.find(".//{*}titleStmt/{*}title"))
    apparatus = Apparatus(root, shown_apart=(document.find(_SOURCE) for document in documents))
    for row, document in enumerate(documents, 1):
        head = document.find("{*}head")
        xml_id = document.get(XML_ID, str(row))
        heading = re.sub(r"^(?:No\. )?\d+[a-z]?\.? ", "", words(head))
        if document.get("subtype") == "editorial-note" or heading.lower().startswith("editorial note"):
            yield Fault(name, row, f"document {document.get('n', row)} is an editorial note")
            continue
        datelines = [dateline for path in _DATELINES for dateline in document.findall(path)]
        in_heading = _PARTIES.search(heading)
        named = in_heading.groupdict("") if in_heading else {}
        parties = {role: words(within(head, f"*[@type='{role}']")) or named.get(role, "") for role in ("from", "to")}
        place = next(filter(None, (words(within(dateline, "{*}placeName")) for dateline in datelines)), "")
        body = skipping({head, *datelines}, layout)
        fields = _dating(document, datelines, heading) | {
            "id": f"{volume}/{xml_id}" if volume else "",
            "from": parties["from"] or place,
            "to": parties["to"],
            "heading": heading,
            "text": text_of(document, body),
            "place": place,
            "source": words(document.find(_SOURCE)),
            "volume": title,
            "document": document.get("n", ""),
            "url": f"https://history.state.gov/historicaldocuments/{volume}/{xml_id}" if volume else "",
            EDITORS_NOTES: apparatus.notes_of(document),
            MARKED_NAMES: marked_names(document, body),
        }
        yield Record(name, row, fields)


def _dating(document: Element, datelines: list[Element], heading: str) -> dict[str, str]:
    """A memorandum of conversation has its date only in its heading. The editors' bounds are in Washington's time."""
    for dateline in datelines:
        marked = within(dateline, "{*}date")
        if date := date_of(marked):
            return {"date": date} | dating([marked], dateline)
    said = dating([], next(iter(datelines), None))
    for line in [*map(words, datelines), heading]:
        written = find_date(line).written
        if len(written) > 4:
            return {"date": written} | said
    first, last = (document.get(bound, "")[:10] for bound in _BOUNDS)
    if first and first == last:
        said[DATE_REASON] = "It has no date of its own, and the editors place it on this day."
        return {"date": first} | said
    return {"date": ""} | said
