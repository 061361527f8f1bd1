"""The text of a Word or OpenDocument file."""

from collections.abc import Iterator

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.documents import Document
from engine.archive.formats.markup import Element, Layout, local_name, parse_xml, text_of

# Tracked deletions, comments and footnotes, in either format.
_NOT_TEXT = {"del", "moveFrom", "Fallback", "pPr", "note", "annotation", "tracked-changes"}
_LAYOUTS: dict[str, Layout] = {"p": "\n", "h": "\n", "br": "\n", "cr": "\n", "line-break": "\n", "tab": " ", "s": " "}


class WordReader(Reader):
    document_suffixes = (".docx", ".odt")

    def claims(self, file: OpenedFile) -> bool:
        part = _main_part(file)
        return _is_open_document(file) or (part.startswith("word/") and part in file.parts)

    def read(self, file: OpenedFile) -> Iterator[Found]:
        yield Document(file.name, _text(file))


def _is_open_document(file: OpenedFile) -> bool:
    return "mimetype" in file.parts and file.part("mimetype").endswith(b".text")


def _text(file: OpenedFile) -> str:
    if _is_open_document(file):
        return text_of(parse_xml(file.name, file.part("content.xml")), _layout)
    root = parse_xml(file.name, file.part(_main_part(file)))
    # Word keeps all its words in <t>. Other elements hold field codes, or a picture's position.
    for element in root.iter("{*}*"):
        if local_name(element) != "t":
            element.text = "-" if local_name(element) == "noBreakHyphen" else None
    return text_of(root, _layout)


def _main_part(file: OpenedFile) -> str:
    """The package says where its document is. Word Online calls it document2.xml."""
    links = parse_xml(file.name, file.part("_rels/.rels")) if "_rels/.rels" in file.parts else []
    targets = (link.get("Target", "") for link in links if (link.get("Type") or "").endswith("/officeDocument"))
    return next(targets, "word/document.xml").lstrip("/")


def _layout(element: Element) -> Layout:
    name = local_name(element)
    return "skip" if name in _NOT_TEXT else _LAYOUTS.get(name, "")
