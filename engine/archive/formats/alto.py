"""The text of an ALTO page, as libraries publish recognised print and handwriting."""

from collections.abc import Iterator

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.documents import Document
from engine.archive.formats.hyphens import joined_blocks
from engine.archive.formats.markup import Element


class AltoReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return file.root_name == "alto"

    def read(self, file: OpenedFile) -> Iterator[Found]:
        yield Document(file.name, alto_text(file.xml), whole=True)


def alto_text(root: Element) -> str:
    return joined_blocks([_line(line) for line in block.iter("{*}TextLine")] for block in root.iter("{*}TextBlock"))


def _line(line: Element) -> str:
    """A line's words, and ¬ if the markup says that the last goes on in the next line."""
    words = []
    broken = False
    for word in line.iter("{*}String"):
        # Each half of a broken word may carry the whole of it.
        whole = word.get("SUBS_CONTENT")
        half = word.get("SUBS_TYPE", "")
        if whole and half.startswith("HypPart"):
            words.append(whole if half == "HypPart1" else "")
            broken = False
        else:
            words.append(word.get("CONTENT", ""))
            broken = half == "HypPart1" or next(word.itersiblings("{*}HYP"), None) is not None
    return " ".join(words).rstrip() + ("¬" if broken else "")
