"""The text of an OpenDocument file, with its headings and its footnotes."""

from collections.abc import Iterator
from dataclasses import replace

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.documents import Note, credited, marked_document, matter_reason
from engine.archive.formats.markup import Element, Layout, local_name, parse_xml, text_of

_MATTER = {"table-of-content": "contents", "alphabetical-index": "index", "bibliography": "bibliography"}
_NOT_TEXT = {"note", "annotation", "tracked-changes", *_MATTER}
_LAYOUTS: dict[str, Layout] = {"p": "\n", "h": "\n", "line-break": "\n", "tab": " ", "s": " "}


class OpenDocumentReader(Reader):
    document_suffixes = (".odt",)

    def claims(self, file: OpenedFile) -> bool:
        return "mimetype" in file.parts and file.part("mimetype").endswith(b".text")

    def read(self, file: OpenedFile) -> Iterator[Found]:
        root = parse_xml(file.name, file.part("content.xml"))
        notes = {note: [_note(note)] for note in root.iter("{*}note")}
        document = marked_document(file.name, root, _layout, notes, list(root.iter("{*}h")))
        matter = [(kind, text_of(part, _layout)) for tag, kind in _MATTER.items() for part in root.iter(f"{{*}}{tag}")]

        properties = file.xml_part("meta.xml")
        yield replace(
            document,
            title=properties.findtext(".//{*}title", "").strip(),
            author=credited(properties.findtext(".//{*}initial-creator", ""), document.text),
            set_aside=matter_reason(matter),
        )


def _note(note: Element) -> Note:
    text = " ".join(text_of(body, _layout) for body in note.iterfind("{*}note-body"))
    return Note(note.findtext("{*}note-citation") or "", text)


def _layout(element: Element) -> Layout:
    name = local_name(element)
    return "skip" if name in _NOT_TEXT else _LAYOUTS.get(name, "")
