"""The people, places and bodies that an edition marks in its texts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from engine.archive.formats.markup import Element, LayoutRule, local_name, marked_text, text_of
from engine.archive.marked_names import Kind, MarkedName, as_cell, names_in

# Starts a name that is only a pointer, which another file of the edition may explain.
POINTER = "\0"
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("persName", "person"), "person"),
    **dict.fromkeys(("placeName", "geogName", "settlement", "place"), "place"),
    **dict.fromkeys(("orgName", "org", "organisation", "organization"), "other"),
}
_TAGS = [f"{{*}}{tag}" for tag in ("persName", "placeName", "geogName", "settlement", "orgName", "name", "rs")]
_LEAD = 12  # characters
_LINE_ENDING = 60


def marked_names(root: Element, layout: LayoutRule) -> str:
    """Give the cell of a message whose text is this element's."""
    return as_cell(name for _, name in _names_by_line(root, layout))


def marked_names_of_parts(root: Element, layout: LayoutRule) -> Callable[[str], str]:
    """Give a function from a part of this element's text to its cell. A part's first line may have lost its date."""
    by_number = defaultdict(list)
    for (number, line), name in _names_by_line(root, layout):
        by_number[number, line[-_LINE_ENDING:]].append(name)
    by_ending = {ending: names for (_, ending), names in by_number.items()}
    return lambda text: as_cell(name for line in text.split("\n") for name in by_ending.get(line[-_LINE_ENDING:], ()))


def told_apart(names: Mapping[str, str]) -> dict[str, str]:
    """Add its id to each name that a list has twice, such as a father's and a son's."""
    bearers = Counter(names.values())
    return {key: name if bearers[name] == 1 else f"{name} ({key})" for key, name in names.items()}


def with_listed_names(cell: str, names: Mapping[str, str], *, last_try: bool) -> str:
    """Put names in place of pointers. In the end, one that leads nowhere still tells namesakes apart."""

    def named(listed: str) -> str:
        target = listed.rpartition("#")[2].removeprefix(POINTER)
        return (names.get(target) or (f"#{target}" if last_try else listed)) if POINTER in listed else listed

    return as_cell(name._replace(listed=named(name.listed)) for name in names_in(cell))


def _names_by_line(root: Element, layout: LayoutRule) -> list[tuple[tuple[int, str], MarkedName]]:
    kinds = {element: kind for element in root.iter(*_TAGS) if (kind := _kind(element))}
    if not kinds:
        return []
    marked = marked_text(root, layout, {}, kinds)
    lines = marked.text.split("\n")
    names = []
    for element, lead in marked.leads.items():  # those in a footnote are not among them
        # A name that runs over a line's end has its first line.
        written = text_of(element, layout).partition("\n")[0]
        pointers = (element.get("ref") or element.get("key") or element.get("corresp") or "").split()
        if written and layout(element) != "skip" and (pointers or element.getparent() not in kinds):
            number = min(marked.spans[element].start, len(lines) - 1)
            for listed in [POINTER + pointer for pointer in pointers] or [""]:
                name = MarkedName(kinds[element], listed, " ".join(lead.split())[-_LEAD:].lstrip(), written)
                names.append(((number, lines[number]), name))
    return names


def _kind(element: Element) -> Kind | None:
    name = local_name(element)
    return _KINDS.get(element.get("type", "") if name in ("name", "rs") else name)
