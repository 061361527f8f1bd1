"""The text of an ALTO page, as libraries publish recognised print and handwriting."""

from collections.abc import Iterator

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.documents import Document
from engine.archive.formats.markup import Element, local_name


class AltoReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return file.root_name == "alto"

    def read(self, file: OpenedFile) -> Iterator[Found]:
        blocks = map(_block, file.xml.iter("{*}TextBlock"))
        yield Document(file.name, "\n".join(filter(None, blocks)), whole=True)


def _block(block: Element) -> str:
    return " ".join("".join(map(_line, block.iter("{*}TextLine"))).split())


def _line(line: Element) -> str:
    """A line's words, and a space unless its last word goes on in the next line."""
    words = []
    for word in line.iter("{*}String"):
        # Each half of a broken word may carry the whole of it.
        whole, half = word.get("SUBS_CONTENT"), word.get("SUBS_TYPE", "")
        if not whole or not half.startswith("HypPart"):
            words.append(word.get("CONTENT", ""))
        elif half == "HypPart1":
            words.append(f"{whole} ")
    text = " ".join(words)
    broken = len(line) and local_name(line[-1]) == "HYP"
    return text.rstrip("-¬") if broken or text.endswith("¬") else f"{text} "
