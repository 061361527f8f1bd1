"""Hand each file to the reader that claims it, and turn all that they find into tables."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from engine.archive.formats.alto import AltoReader
from engine.archive.formats.collections import tables_of_documents
from engine.archive.formats.contract import Found, Listing, OpenedFile, Reader, Split, Withdrawn
from engine.archive.formats.day_one import DayOneReader
from engine.archive.formats.delimited import DelimitedReader, LargeDelimitedReader
from engine.archive.formats.documents import Document, Entries
from engine.archive.formats.encodings import guessed_encoding_remark, stray_bytes_remark
from engine.archive.formats.entries import splitting_remarks
from engine.archive.formats.listings import tables_of
from engine.archive.formats.mail import MailReader
from engine.archive.formats.nested import JsonReader, ParquetReader
from engine.archive.formats.news.chronicling_america import ChroniclingAmericaReader
from engine.archive.formats.news.trove import TroveReader
from engine.archive.formats.open_document import OpenDocumentReader
from engine.archive.formats.page_xml import PageXmlReader
from engine.archive.formats.pdf.reader import PdfReader
from engine.archive.formats.plain_text import PlainTextReader
from engine.archive.formats.signal_export import SignalExportReader
from engine.archive.formats.tei.edition import TeiReader
from engine.archive.formats.unreadable import ClosedFormatReader, OtherXmlReader, PictureReader, SavedRunReader
from engine.archive.formats.web.epub import EpubReader
from engine.archive.formats.web.pages import WebpageReader
from engine.archive.formats.word import WordReader
from engine.archive.formats.workbooks import WorkbookReader
from engine.archive.limits import UNPACKED_BYTES
from engine.archive.naming import distinctly_named
from engine.archive.table import WHOLE_FILE, Fault, Record, Table, table_from_records
from engine.archive.unpacking import File, Unpacker
from engine.archive.wording import first_and_more
from engine.errors import InputError, LimitError, Remark
from engine.settings import Settings

# The first that claims a file reads it, so a special case stands above the general one. The last claims anything.
READERS: list[type[Reader]] = [
    SavedRunReader,
    ClosedFormatReader,
    PictureReader,
    EpubReader,
    WordReader,
    OpenDocumentReader,
    WorkbookReader,
    PdfReader,
    ParquetReader,
    ChroniclingAmericaReader,
    WebpageReader,
    TeiReader,
    AltoReader,
    PageXmlReader,
    OtherXmlReader,
    MailReader,
    TroveReader,
    LargeDelimitedReader,
    SignalExportReader,
    DayOneReader,
    JsonReader,
    PlainTextReader,
    DelimitedReader,
]


@dataclass
class ParsedFiles:
    """What a set of files held. `named` are the tables that the user gave one by one, which must all be usable."""

    name: str
    tables: list[Table]
    faults: list[Fault] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)
    named: set[str] = field(default_factory=set)
    guessed_encodings: dict[str, str] = field(default_factory=dict)
    parts: list[str] = field(default_factory=list)


def sort_files(files: Iterable[File], settings: Settings, unpacked_bytes: int = UNPACKED_BYTES) -> ParsedFiles:
    """Unpack files and parse each by its format."""
    return _Sorter(settings).sort(files, Unpacker(unpacked_bytes))


class _Sorter:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._readers = [reader() for reader in READERS]
        self._parsed = ParsedFiles("", [])
        self._documents: list[Document] = []
        self._tables: list[Table | Listing] = []
        self._records: dict[Reader, list[Record]] = defaultdict(list)
        self._split: dict[str, Entries] = {}
        self._withdrawn: dict[str, str] = {}
        self._refusals: list[InputError] = []

    def sort(self, files: Iterable[File], unpacker: Unpacker) -> ParsedFiles:
        parsed = self._parsed
        for file in distinctly_named(unpacker.unpack(self._summing(distinctly_named(files)))):
            try:
                self._read(file)
            except InputError as error:
                self._refuse(file, error)
        for reader in self._readers:
            for found in reader.finish():
                self._keep(reader, found)
        parsed.faults += unpacker.faults
        parsed.name = first_and_more(list(parsed.checksums) or ["The folder"])
        self._withdraw()
        self._make_tables()
        if not parsed.tables:
            raise next(iter(self._refusals), InputError(f"{parsed.name} holds no messages. Choose another file."))
        for encoding in dict.fromkeys(parsed.guessed_encodings.values()):
            guessed = [name for name, guess in parsed.guessed_encodings.items() if guess == encoding]
            parsed.remarks.append(guessed_encoding_remark(guessed, encoding))
        return parsed

    def _summing(self, files: Iterable[File]) -> Iterator[File]:
        """A folder has one checksum, made from those of its files."""
        sums = self._parsed.checksums
        for file in files:
            checksum = hashlib.sha256(file.content).hexdigest()
            if file.inside:
                folder = file.name.lstrip("/").split("/")[0]
                sums[folder] = hashlib.sha256(f"{sums.get(folder, '')}{file.name}{checksum}".encode()).hexdigest()
            else:
                sums[file.name] = checksum
            yield file

    def _read(self, file: File) -> None:
        opened = OpenedFile(file, self._settings)
        reader = next(reader for reader in self._readers if reader.claims(opened))
        # A file that is refused half way through gives nothing.
        for found in list(reader.read(opened)):
            self._keep(reader, found)
            if isinstance(found, Table | Listing) and not file.inside:
                self._parsed.named.add(found.name)
        if opened.decoded and opened.decoded.guess:
            self._parsed.guessed_encodings[file.name] = opened.decoded.guess
        if opened.decoded and opened.decoded.strays:
            self._parsed.remarks.append(stray_bytes_remark(file.name, opened.decoded.strays))

    def _refuse(self, file: File, error: InputError) -> None:
        """List a file that is one of many. Any other stops the reading, as does a limit."""
        is_document = any(file.suffix in reader.document_suffixes for reader in self._readers)
        if isinstance(error, LimitError) or not (file.inside or is_document):
            raise error
        self._refusals.append(error)
        self._parsed.faults.append(Fault(file.name, WHOLE_FILE, error.reason))

    def _keep(self, reader: Reader, found: Found) -> None:
        match found:
            case Record():
                self._records[reader].append(found)
            case Document():
                self._documents.append(found)
                self._parsed.faults += (Fault(found.path, WHOLE_FILE, reason) for reason in found.set_aside)
            case Table() | Listing():
                self._tables.append(found)
            case Fault():
                self._parsed.faults.append(found)
            case Remark():
                self._parsed.remarks.append(found)
            case Split():
                self._split[found.name] = found.entries
            case Withdrawn():
                self._withdrawn[found.name] = found.reason

    def _withdraw(self) -> None:
        withdrawn = self._withdrawn
        given = {document.path for document in self._documents} | {table.name for table in self._tables}
        self._documents = [document for document in self._documents if document.path not in withdrawn]
        self._tables = [table for table in self._tables if table.name not in withdrawn]
        for records in self._records.values():
            given.update(record.file for record in records)
            records[:] = [record for record in records if record.file not in withdrawn]
        self._parsed.faults += (Fault(name, WHOLE_FILE, withdrawn[name]) for name in withdrawn if name in given)

    def _make_tables(self) -> None:
        parsed = self._parsed
        tables = tables_of(self._tables)
        parsed.named |= {table.name for table in tables if parsed.named.intersection(table.files or ())}
        parsed.tables, split = tables_of_documents(
            parsed.name, self._documents, tables, split=self._settings.split_entries
        )
        for reader, records in self._records.items():
            parsed.tables.append(table_from_records(parsed.name, records, reader.roles))
        split |= self._split
        for name, entries in split.items():
            parsed.faults += (Fault(name, WHOLE_FILE, reason) for reason in entries.set_aside)
        parsed.remarks += splitting_remarks(split)
