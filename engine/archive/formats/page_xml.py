"""The text of a page in PAGE XML, as Transkribus and eScriptorium export it."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from engine.archive.formats.contract import Found, OpenedFile, Reader, Withdrawn
from engine.archive.formats.documents import Document
from engine.archive.formats.hyphens import joined_blocks
from engine.archive.formats.markup import Element

# PAGE's own types of region, and SegmOnto's, which eScriptorium writes in `custom` as Transkribus does.
_FURNITURE = re.compile(r"page-number|catch-word|signature-mark|NumberingZone|QuireMarksZone")
_LINE_ORDER = re.compile(r"readingOrder \{index:(\d{1,9})")


class PageXmlReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return file.root_name == "PcGts"

    def read(self, file: OpenedFile) -> Iterator[Found]:
        yield Document(file.name, joined_blocks(map(_lines, _regions(file.xml))), whole=True)
        # Transkribus puts each format that was ticked in a folder of its own.
        path = PurePosixPath(file.name)
        if path.parent.name == "page":
            for copy in (f"alto/{path.stem}.xml", f"txt/{path.stem}.txt"):
                yield Withdrawn(str(path.parent.parent / copy), f"it repeats page/{path.name}")


def _regions(root: Element) -> list[Element]:
    """In the page's reading order. Those that it does not list come last, as they stand in the file."""
    references = sorted(root.iterfind(".//{*}ReadingOrder//*[@regionRef]"), key=_place_in_order)
    places = {reference.get("regionRef"): place for place, reference in enumerate(references)}

    def place(region: Element) -> int:
        listed = (places[part.get("id")] for part in (region, *region.iterancestors()) if part.get("id") in places)
        return next(listed, len(places))

    regions = root.iter("{*}TextRegion", "{*}TableCell")
    with_text = [one for one in regions if not _FURNITURE.search(f"{one.get('type')} {one.get('custom')}")]
    return sorted(with_text, key=place)


def _place_in_order(reference: Element) -> list[int]:
    """Groups may be nested, each with its own index."""
    return [_index(part) for part in reversed([reference, *reference.iterancestors()])]


def _index(element: Element) -> int:
    index = element.get("index", "")
    return int(index) if index.isdecimal() else 0


def _lines(region: Element) -> list[str]:
    """A region repeats its lines' text, and a line its words'. The lines are what transcribers correct."""

    def order(line: Element) -> int:
        match = _LINE_ORDER.search(line.get("custom", ""))
        return int(match[1]) if match else 0

    lines = sorted(region.iterfind("{*}TextLine"), key=order)
    texts = [_text(line) or " ".join(map(_text, line.iterfind("{*}Word"))) for line in lines]
    if any(texts) or region.find("{*}TextRegion") is not None:
        return texts
    return _text(region).split("\n")


def _text(element: Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    main = min(element.iterfind("{*}TextEquiv"), key=_index, default=None)
    return "" if main is None else main.findtext("{*}Unicode", "")
