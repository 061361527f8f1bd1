"""Hand each file to the reader that claims it, and turn all that they find into tables."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from engine.archive.formats.alto import AltoReader
from engine.archive.formats.collections import tables_of_documents
from engine.archive.formats.contract import Found, Listing, OpenedFile, Reader, Withdrawn
from engine.archive.formats.day_one import DayOneReader
from engine.archive.formats.delimited import DelimitedReader, LargeDelimitedReader
from engine.archive.formats.documents import Document, Split
from engine.archive.formats.encodings import guessed_encoding_remarks, stray_bytes_remark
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
from engine.archive.messages import place_of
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
    parsed = ParsedFiles("", [])
    unpacker = Unpacker(unpacked_bytes)
    readers = [reader() for reader in READERS]
    findings = _Findings(parsed.faults, parsed.remarks)
    refusals = []
    for file in distinctly_named(unpacker.unpack(_summing(distinctly_named(files), parsed.checksums))):
        opened = OpenedFile(file, settings)
        try:
            reader = next(reader for reader in readers if reader.claims(opened))
            found = list(reader.read(opened))  # a file that is refused half way through gives nothing
        except InputError as error:
            # One of many files is listed as left out. Any other stops the reading, as does a limit.
            is_document = any(file.suffix in reader.document_suffixes for reader in readers)
            if isinstance(error, LimitError) or not (file.inside or is_document):
                raise
            refusals.append(error)
            parsed.faults.append(Fault(file.name, WHOLE_FILE, error.reason))
            continue
        findings.keep(reader, found)
        if not file.inside:
            parsed.named.update(one.name for one in found if isinstance(one, Table | Listing))
        if opened.decoded.guess:
            parsed.guessed_encodings[file.name] = opened.decoded.guess
        if opened.decoded.strays:
            parsed.remarks.append(stray_bytes_remark(file.name, opened.decoded.strays))
    for reader in readers:
        findings.keep(reader, reader.finish())
    parsed.faults += unpacker.faults
    parsed.name = first_and_more(list(parsed.checksums) or ["The folder"])

    findings.withdraw()
    _make_tables(parsed, findings, split=settings.split_entries)
    if not parsed.tables:
        why = "".join(f" ({place_of(fault.file, fault.row)}: {fault.reason})" for fault in parsed.faults[:1])
        raise next(iter(refusals), InputError(f"{parsed.name} holds no messages{why}. Choose another file."))
    parsed.remarks += guessed_encoding_remarks(parsed.guessed_encodings)
    return parsed


def _summing(files: Iterable[File], sums: dict[str, str]) -> Iterator[File]:
    """Pass the files on, and note their checksums. A folder has one, made from those of its files."""
    for file in files:
        checksum = hashlib.sha256(file.content).hexdigest()
        if file.inside:
            folder = file.name.lstrip("/").split("/")[0]
            sums[folder] = hashlib.sha256(f"{sums.get(folder, '')}{file.name}{checksum}".encode()).hexdigest()
        else:
            sums[file.name] = checksum
        yield file


class _Findings:
    """What the readers have found, by its kind."""

    def __init__(self, faults: list[Fault], remarks: list[Remark]) -> None:
        self._faults = faults
        self._remarks = remarks
        self._withdrawn: dict[str, str] = {}
        self.documents: list[Document] = []
        self.tables: list[Table | Listing] = []
        self.records: dict[Reader, list[Record]] = defaultdict(list)
        self.splits: list[Split] = []

    def keep(self, reader: Reader, findings: Iterable[Found]) -> None:
        for found in findings:
            match found:
                case Record():
                    self.records[reader].append(found)
                case Document():
                    self.documents.append(found)
                    self._faults += (Fault(found.path, WHOLE_FILE, reason) for reason in found.set_aside)
                case Table() | Listing():
                    self.tables.append(found)
                case Fault():
                    self._faults.append(found)
                case Remark():
                    self._remarks.append(found)
                case Split():
                    self.splits.append(found)
                case Withdrawn():
                    self._withdrawn[found.name] = found.reason

    def withdraw(self) -> None:
        """Drop all that came from a withdrawn file, and list that file as left out."""
        withdrawn = self._withdrawn
        given = {document.path for document in self.documents} | {table.name for table in self.tables}
        self.documents = [document for document in self.documents if document.path not in withdrawn]
        self.tables = [table for table in self.tables if table.name not in withdrawn]
        for records in self.records.values():
            given.update(record.file for record in records)
            records[:] = [record for record in records if record.file not in withdrawn]
        self._faults += (Fault(name, WHOLE_FILE, withdrawn[name]) for name in withdrawn if name in given)


def _make_tables(parsed: ParsedFiles, findings: _Findings, *, split: bool) -> None:
    tables = tables_of(findings.tables)
    parsed.named |= {table.name for table in tables if parsed.named.intersection(table.files or ())}
    parsed.tables, splits = tables_of_documents(parsed.name, findings.documents, tables, split=split)
    for reader, records in findings.records.items():
        parsed.tables.append(table_from_records(parsed.name, records, reader.roles))
    splits += findings.splits
    parsed.faults += (Fault(name, WHOLE_FILE, reason) for name, entries in splits for reason in entries.set_aside)
    parsed.remarks += splitting_remarks(splits)
