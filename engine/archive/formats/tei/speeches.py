"""Read a parliament's sitting, as ParlaMint encodes it. A speech is a message."""

import posixpath
from collections.abc import Iterator

from engine.archive.formats.contract import Withdrawn
from engine.archive.formats.markup import Element, Layout, local_name, text_of
from engine.archive.formats.tei.apparatus import Apparatus
from engine.archive.formats.tei.letters import Fields
from engine.archive.formats.tei.names import POINTER, marked_names
from engine.archive.formats.tei.text import XML_ID, date_of, layout, words
from engine.archive.messages import EDITORS_NOTES, MARKED_NAMES

_SITTING_DATE = "{*}teiHeader//{*}settingDesc//{*}date"


def is_sitting(tei: Element) -> bool:
    return tei.find(_SITTING_DATE) is not None and tei.find("{*}text//{*}u[@who]") is not None


def read_speeches(tei: Element, apparatus: Apparatus) -> Iterator[Fields]:
    date = date_of(tei.find(_SITTING_DATE))
    # The annotated copy has a token a line, and marks those that no space follows.
    for token in tei.iterfind(".//*[@join='right']"):
        token.tail = None
    heading = ""
    for part in tei.find("{*}text").iter("{*}div", "{*}head", "{*}u"):
        if local_name(part) != "u":
            heading = words(part) if local_name(part) == "head" else ""
            continue
        yield {
            "id": part.get(XML_ID, ""),
            "date": date,
            "from": POINTER + part.get("who") if part.get("who") else "",
            "heading": heading,
            "text": text_of(part, _layout),
            EDITORS_NOTES: apparatus.notes_of(part),
            MARKED_NAMES: marked_names(part, _layout),
        }


def other_copies(name: str) -> Iterator[Withdrawn]:
    """ParlaMint publishes each sitting with its grammar marked too, and as plain text with a table of speakers."""
    stem = name.removesuffix(".xml")
    plain = stem.replace(".TEI/", ".txt/")
    annotated = stem.replace(".TEI/", ".TEI.ana/")
    for copy in (f"{annotated}.ana.xml", f"{plain}.txt", f"{plain}-meta.tsv", f"{plain}-meta-en.tsv"):
        yield Withdrawn(copy, f"it repeats {posixpath.basename(name)}")


def _layout(element: Element) -> Layout:
    return "\n" if local_name(element) == "seg" else layout(element)
