"""Find the notes of a page or a book, and the place in the text at which each belongs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.archive.formats.documents import Note
from engine.archive.formats.markup import Element, Layout, html_layout, local_name, text_of
from engine.archive.formats.web.roles import CALLS, NOTE_LISTS, NOTES, classes_of, is_furniture, kinds_of, roles_of

_NUMBER = r"\d{1,4}[a-z]?|[ivxl]{1,7}|[A-Za-z]|[*†‡§]{1,3}"
_CALL = re.compile(rf"(?P<bracket>[\[(])?(?P<number>{_NUMBER})[\])]?")
_LABEL = re.compile(r"\[?(?:Foot)?note (\w{1,4}) ?[:.\]]|\[(\d{1,4}|[A-Z*])\]", re.IGNORECASE)
# Such a class may as well style a writer's own note, so it counts only with a label.
_NOTE_CLASS = re.compile(r"(?:foot)?note\d?[a-z]?")
# The editor's words in the margin, or under a picture.
_ASIDES = {"sidenote", "marginnote", "leftnote", "rightnote", "caption"}
_PARAGRAPHS = ("p", "li", "div", "aside", "dd")


@dataclass
class Footnotes:
    by_anchor: dict[Element, list[Note]] = field(default_factory=dict)
    not_text: set[Element] = field(default_factory=set)  # the notes, and the marks that call them


def find_footnotes(root: Element, targets: Mapping[Element, Element]) -> Footnotes:
    """`targets` has the element to which each link leads."""
    found = Footnotes()
    unlinked: dict[str, Element] = {}  # the latest raised number of each value
    linked: set[Element] = set()
    passed: set[Element] = set()

    def add(anchor: Element, number: str, blocks: list[Element]) -> None:
        found.not_text.update(blocks)
        text = " ".join(text_of(block, _note_layout) for block in blocks)
        found.by_anchor.setdefault(anchor, []).append(Note(number, _without_label(text, number)))

    for element in root.iter("{*}*"):
        passed.add(element)
        if element in found.not_text or not found.not_text.isdisjoint(element.iterancestors()):
            continue
        leads_on = element in targets and targets[element] not in passed
        note = _linked_note(element, targets[element]) if leads_on else []
        if note:
            call = _whole_call(element)
            found.not_text.add(call)
            linked.update(note)
            add(call, _number_of(element), note)
        elif local_name(element) == "sup" and _number_of(element) and element.find("{*}a") is None:
            unlinked[_number_of(element)] = element
        elif classes_of(element) & _ASIDES:
            add(element, "", [element])
        elif _is_note(element) and linked.isdisjoint(element.iter()):
            label = _LABEL.match(text_of(element, _note_layout))
            number = label[1] or label[2] if label else ""
            call = unlinked.pop(number, None)
            if call is not None:
                found.not_text.add(call)
            add(_place_of(element) if call is None else call, number, _with_later_paragraphs(element))
    return found


def _number_of(call: Element) -> str:
    match = _CALL.fullmatch("".join(call.itertext()).strip())
    return match["number"] if match else ""


def _whole_call(link: Element) -> Element:
    """The link, or the raised text around it, which may hold its brackets."""
    parent = link.getparent()
    return parent if local_name(parent) == "sup" and _number_of(parent) else link


def _linked_note(link: Element, target: Element) -> list[Element]:
    """The note that a link calls. A bare number may as well lead from an index to a page, and calls none."""
    mark = _CALL.fullmatch("".join(link.itertext()).strip())
    is_raised = local_name(link.getparent()) == "sup" or link.find(".//{*}sup") is not None
    if not (kinds_of(link) & CALLS or (mark and (mark["bracket"] or is_raised))):
        return []
    around = [target, *target.iterancestors()]
    named = next((part for part in around if local_name(part) != "a" and kinds_of(part) & NOTES), None)
    block = named if named is not None else next((part for part in around if local_name(part) in _PARAGRAPHS), None)
    if block is None or block in link.iterancestors() or any(map(is_furniture, around)):
        return []
    # Without a word from the markup, a paragraph is a note only if it opens with the same mark.
    is_sure = named is not None or kinds_of(link) & CALLS or any(kinds_of(part) & NOTE_LISTS for part in around)
    text = text_of(block, html_layout)
    if is_sure or (mark and _without_label(text, mark["number"]) != text):
        return _with_later_paragraphs(block)
    return []


def _is_note(element: Element) -> bool:
    if local_name(element) in ("a", "sup"):
        return False
    if kinds_of(element) & NOTES:
        return True
    return _has_note_class(element) and bool(_LABEL.match(text_of(element, _note_layout)))


def _has_note_class(element: Element) -> bool:
    return any(map(_NOTE_CLASS.fullmatch, classes_of(element)))


def _with_later_paragraphs(first: Element) -> list[Element]:
    """A note that is a paragraph goes on in those after it that are styled as notes, and have no label or anchor."""

    paragraphs = [first]
    if local_name(first) == "p" and _has_note_class(first):
        for sibling in first.itersiblings("{*}*"):
            is_target = sibling.get("id") or sibling.find("{*}a[@href]") is not None
            if not _has_note_class(sibling) or is_target or _LABEL.match(text_of(sibling, _note_layout)):
                break
            paragraphs.append(sibling)
    return paragraphs


def _place_of(note: Element) -> Element:
    """A note that nothing calls stays where it stands, unless that is among endnotes."""
    lists = [outer for outer in note.iterancestors() if "footnotes" in kinds_of(outer)]
    return lists[-1] if lists else note


def _without_label(text: str, number: str) -> str:
    label = rf"\s*[\[(]?(?:(?:Foot)?note )?{re.escape(number)}(?!\w)[\])]? ?[:.]?"
    return re.sub(f"^{label}", "", text, flags=re.IGNORECASE) if number else text


def _note_layout(element: Element) -> Layout:
    is_way_back = "backlink" in roles_of(element) or (element.text or "").startswith(("↩", "↑"))
    if (local_name(element) == "a" and is_way_back) or is_furniture(element):
        return "skip"
    return " " if classes_of(element) & {"label", "sdfootnotesym", "sdendnotesym"} else html_layout(element)
