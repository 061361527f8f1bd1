"""The text of a Word file, with its headings and its footnotes."""

from collections.abc import Iterator
from dataclasses import replace

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.documents import Note, credited, marked_document, matter_reason
from engine.archive.formats.markup import Element, Layout, local_name, skipping, text_of

# Tracked deletions, the second copy of a text box, and a paragraph's settings.
_NOT_TEXT = ("del", "moveFrom", "Fallback", "pPr")
_LAYOUTS: dict[str, Layout] = {"p": "\n", "br": "\n", "cr": "\n", "tab": " "}
# Built-in styles have these names in every language.
_MATTER_STYLES = {"toc": "contents", "index": "index"}
_BODY_LEVEL = "9"


class WordReader(Reader):
    document_suffixes = (".docx",)

    def claims(self, file: OpenedFile) -> bool:
        part = _main_part(file)
        return part.startswith("word/") and part in file.parts

    def read(self, file: OpenedFile) -> Iterator[Found]:
        root = _with_words_only(file.xml_part(_main_part(file)))
        styles = {_attribute(style, "styleId"): style for style in file.xml_part("word/styles.xml").iter("{*}style")}
        headings = []
        matter = {}
        for paragraph in root.iter("{*}p"):
            style = styles.get(_value(paragraph, "{*}pPr/{*}pStyle"))
            if kind := _MATTER_STYLES.get(_value(style, "{*}name").lower().rpartition(" ")[0]):
                matter[paragraph] = kind
            elif _is_heading(paragraph, style, styles):
                headings.append(paragraph)
        document = marked_document(file.name, root, skipping(matter, _layout), _notes(file, root), headings)

        properties = file.xml_part("docProps/core.xml")
        yield replace(
            document,
            title=properties.findtext("{*}title", "").strip(),
            author=credited(properties.findtext("{*}creator", ""), document.text),
            set_aside=matter_reason([(kind, text_of(part, _layout)) for part, kind in matter.items()]),
        )


def _main_part(file: OpenedFile) -> str:
    """The package says where its document is. Word Online calls it document2.xml."""
    links = file.xml_part("_rels/.rels")
    targets = (link.get("Target", "") for link in links if (link.get("Type") or "").endswith("/officeDocument"))
    return next(targets, "word/document.xml").lstrip("/")


def _with_words_only(root: Element) -> Element:
    """Word keeps all its words in <t>. Other elements hold field codes, or a picture's position."""
    for element in root.iter("{*}*"):
        if local_name(element) != "t":
            element.text = "-" if local_name(element) == "noBreakHyphen" else None
    return root


def _notes(file: OpenedFile, root: Element) -> dict[Element, list[Note]]:
    """Each note by its reference. Word stores no numbers: it counts the references."""
    notes = {}
    for kind in ("footnote", "endnote"):
        stored = _with_words_only(file.xml_part(f"word/{kind}s.xml"))
        texts = {_attribute(note, "id"): text_of(note, _layout) for note in stored.iter(f"{{*}}{kind}")}
        count = 0
        for reference in root.iter(f"{{*}}{kind}Reference"):
            if any(local_name(outer) in _NOT_TEXT for outer in reference.iterancestors()):
                continue
            own_mark = reference.getnext() if _attribute(reference, "customMarkFollows") in ("1", "true") else None
            if own_mark is None:
                count += 1
                number = str(count)
            else:
                number = own_mark.text or ""
                own_mark.text = None
            text = texts.get(_attribute(reference, "id"), "")
            notes[reference] = [Note(number, text if own_mark is None else text.removeprefix(number))]
    return notes


def _is_heading(paragraph: Element, style: Element, styles: dict[str, Element]) -> bool:
    """A heading has a level in the outline: its own, its style's, or that of the style on which that is based."""
    for holder in (paragraph, style, styles.get(_value(style, "{*}basedOn"))):
        if level := _value(holder, "{*}pPr/{*}outlineLvl"):
            return level != _BODY_LEVEL
    return _value(style, "{*}name").lower().startswith(("heading ", "title"))


def _attribute(element: Element, name: str) -> str:
    """Strict and transitional files have different namespaces."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _value(element: Element, path: str) -> str:
    setting = None if element is None else element.find(path)
    return "" if setting is None else _attribute(setting, "val")


def _layout(element: Element) -> Layout:
    name = local_name(element)
    return "skip" if name in _NOT_TEXT else _LAYOUTS.get(name, "")
