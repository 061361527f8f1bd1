"""A text file that is a document, and not a table."""

from collections.abc import Iterator

from engine.archive.dates.forms import find_date
from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.delimited import has_header
from engine.archive.formats.documents import Document


class PlainTextReader(Reader):
    document_suffixes = (".txt", ".text", ".md")

    def claims(self, file: OpenedFile) -> bool:
        return file.suffix in self.document_suffixes and not has_header(file.text) and not _is_unheaded_table(file)

    def read(self, file: OpenedFile) -> Iterator[Found]:
        yield Document(file.name, file.text)


def _is_unheaded_table(file: OpenedFile) -> bool:
    """Excel's "Unicode Text" has tabs on every line, whatever its headings are called."""
    lines = [line for line in file.text[:5000].splitlines()[:-1] or file.text.splitlines() if line.strip()]
    has_tabs = len(lines) > 1 and all("\t" in line.strip() for line in lines[:2])
    return has_tabs and not find_date(file.name.rpartition("/")[2]).written
