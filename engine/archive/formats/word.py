"""The text of a Word or OpenDocument file."""

import zipfile

from engine.archive.formats.markup import Element, Layout, local_name, parse_xml, text_of

# Tracked deletions, comments and footnotes, in either format.
_NOT_TEXT = {"del", "moveFrom", "Fallback", "pPr", "note", "annotation", "tracked-changes"}
_LAYOUTS: dict[str, Layout] = {"p": "\n", "h": "\n", "br": "\n", "cr": "\n", "line-break": "\n", "tab": " ", "s": " "}


def word_text(name: str, packed: zipfile.ZipFile) -> str | None:
    """The text of a package, or None if it is no text document."""
    parts = packed.namelist()
    if "mimetype" in parts and packed.read("mimetype").endswith(b".text"):
        return text_of(parse_xml(name, packed.read("content.xml")), _layout)
    part = _main_part(name, packed)
    if not part.startswith("word/") or part not in parts:
        return None
    root = parse_xml(name, packed.read(part))
    # Word keeps all its words in <t>. Other elements hold field codes, or a picture's position.
    for element in root.iter("{*}*"):
        if local_name(element) != "t":
            element.text = "-" if local_name(element) == "noBreakHyphen" else None
    return text_of(root, _layout)


def _main_part(name: str, packed: zipfile.ZipFile) -> str:
    """The package says where its document is. Word Online calls it document2.xml."""
    links = parse_xml(name, packed.read("_rels/.rels")) if "_rels/.rels" in packed.namelist() else []
    targets = (link.get("Target", "") for link in links if (link.get("Type") or "").endswith("/officeDocument"))
    return next(targets, "word/document.xml").lstrip("/")


def _layout(element: Element) -> Layout:
    name = local_name(element)
    return "skip" if name in _NOT_TEXT else _LAYOUTS.get(name, "")
