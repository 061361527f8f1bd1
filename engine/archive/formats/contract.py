"""What a reader of one format is given, and what it gives back. `sorting.READERS` lists the readers."""

import io
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeAlias

from engine.archive.formats.documents import Document, Split
from engine.archive.formats.encodings import Decoded, decode
from engine.archive.formats.markup import Element, local_name, parse_xml
from engine.archive.table import Fault, Record, Table
from engine.archive.unpacking import ZIP_FAULTS, File
from engine.errors import InputError, Remark
from engine.settings import Settings

# The field of a record that plays each role. Its other fields are shown with the message.
ROLES = {"id": "id", "date": "date", "author": "from", "recipient": "to", "subject": "subject", "text": "text"}
_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|TEI|teiCorpus|alto|PcGts)")
_CODE_FENCE = re.compile(r"\A\s*```\w*[ \t]*(?=[\r\n])|```\s*\Z")


@dataclass(frozen=True)
class Listing:
    """One file's records, whose roles must be guessed. Listings with like fields become one table."""

    name: str
    records: list[Record]
    faults: list[Fault] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


class Withdrawn(NamedTuple):
    """A file that only repeats or describes others. If it was given, it is left out, whoever read it."""

    name: str
    reason: str


Found: TypeAlias = Record | Document | Table | Listing | Fault | Remark | Split | Withdrawn


class OpenedFile:
    """A file, and the ways of looking into it. Each is worked out once, however many readers ask."""

    def __init__(self, file: File, settings: Settings) -> None:
        self.name = file.name
        self.suffix = file.suffix
        self.content = file.content
        self.head = file.content[:1024]
        self.settings = settings
        self.decoded = Decoded("")  # set once the text has been asked for

    @cached_property
    def text(self) -> str:
        self.decoded = decode(self.name, self.content, self.settings.encoding)
        text = self.decoded.text.strip("\ufeff\0\x1a")  # old programs pad a file's end
        # A text that was copied from a chat or a web page may be fenced as code.
        return _CODE_FENCE.sub("", text) if text.lstrip()[:3] == "```" else text

    @cached_property
    def xml(self) -> Element:
        return parse_xml(self.name, self.content)

    @property
    def root_name(self) -> str:
        """The name of the outermost element, or "" if the file is not XML."""
        is_xml = self.suffix in (".xml", ".tei") or _XML_START.match(self.head)
        return local_name(self.xml) if is_xml else ""

    @cached_property
    def parts(self) -> frozenset[str]:
        """What a package such as .docx holds. Any other file has no parts."""
        return frozenset(self._package.namelist() if self.head.startswith(b"PK\x03\x04") else ())

    def part(self, name: str) -> bytes:
        with self.unzipping():
            return self._package.read(name)

    def xml_part(self, name: str) -> Element:
        """Parse a part of the package. One that it lacks is an empty element."""
        return parse_xml(self.name, self.part(name) if name in self.parts else b"<absent/>")

    @contextmanager
    def unzipping(self) -> Iterator[None]:
        """Refuse the file if its zip turns out to be broken, or to lack a part."""
        try:
            yield
        except InputError:
            raise
        except (*ZIP_FAULTS, KeyError):
            raise InputError.about(self.name, "is damaged or incomplete", "Copy or save it again.") from None

    @cached_property
    def _package(self) -> zipfile.ZipFile:
        with self.unzipping():
            return zipfile.ZipFile(io.BytesIO(self.content))


class Reader(ABC):
    """Reads one format. A new one is made for each set of files, so it may remember those that it has read."""

    roles: ClassVar[dict[str, str]] = ROLES
    # Such files come by the hundred, so a bad one is listed as left out. Any other that the user named stops the work.
    document_suffixes: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def claims(self, file: OpenedFile) -> bool:
        """Whether the file is in this format. It is asked only if no earlier reader has claimed the file."""

    @abstractmethod
    def read(self, file: OpenedFile) -> Iterable[Found]:
        """What the file holds. To refuse all of it, raise `InputError.about`."""

    def finish(self) -> Iterable[Found]:
        """What could not be settled until every file had been read."""
        return ()
