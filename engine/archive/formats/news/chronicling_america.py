"""Pages from Chronicling America, whose paths name the paper and the day."""

import re
from collections.abc import Iterator

from engine.archive.formats.alto import alto_text
from engine.archive.formats.contract import Found, OpenedFile, Reader, Withdrawn
from engine.archive.formats.documents import Document

# The bulk downloads have a folder for each part of the date, and the site's own addresses have one for all three.
_PATH = re.compile(
    r"(?:^|/)(?P<lccn>[a-z]{0,3}\d{8,10})/(?P<date>\d{4}[/-]\d\d[/-]\d\d)/ed-\d+/seq-\d+/ocr\.(?:txt|xml)$"
)


class ChroniclingAmericaReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return bool(_PATH.search(file.name))

    def read(self, file: OpenedFile) -> Iterator[Found]:
        lccn, date = _PATH.findall(file.name)[0]
        text = file.text if file.suffix == ".txt" else alto_text(file.xml)
        yield Document(file.name, text, author=lccn, date=date.replace("/", "-"), whole=True)
        if file.suffix == ".xml":  # it says which words are broken
            yield Withdrawn(file.name.removesuffix(".xml") + ".txt", "it repeats ocr.xml")
