"""Tell each file's format by its content, and turn a set of files into tables."""

import hashlib
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from engine.archive.dates.forms import find_date
from engine.archive.formats import mail
from engine.archive.formats.alto import read_alto
from engine.archive.formats.catalogues import as_catalogue
from engine.archive.formats.collections import tables_of_documents
from engine.archive.formats.delimited import has_header, read_delimited, read_large_delimited
from engine.archive.formats.documents import Document
from engine.archive.formats.encodings import decode, guessed_encoding_remark, stray_bytes_remark
from engine.archive.formats.entries import faults_of, splitting_remarks
from engine.archive.formats.listings import Listing, tables_of
from engine.archive.formats.markup import local_name, parse_xml
from engine.archive.formats.messaging import name_slack_users
from engine.archive.formats.nested import read_json, read_parquet
from engine.archive.formats.pdf import pdf_text
from engine.archive.formats.tei import edition
from engine.archive.formats.webpages import EPUB_CONTAINER, read_epub, read_webpage
from engine.archive.formats.word import word_text
from engine.archive.formats.workbooks import read_workbook
from engine.archive.limits import UNPACKED_BYTES
from engine.archive.table import WHOLE_FILE, Fault, Record, Table, table_from_records
from engine.archive.unpacking import ZIP_FAULTS, File, Unpacker
from engine.errors import InputError, LimitError, Remark
from engine.settings import Settings

_PICTURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*", b"GIF8")
_TEXT_SUFFIXES = (".txt", ".text", ".md")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_DOCUMENT_SUFFIXES = (*_TEXT_SUFFIXES, *_PAGE_SUFFIXES, ".pdf", ".docx", ".odt", ".epub", ".eml")
_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|TEI|teiCorpus|alto)")
_PAGE_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_UNREAD_SUFFIXES = (".doc", ".rtf", ".pages", ".numbers", ".msg", ".pst")
_LARGE_BYTES = 1024**2
_CODE_FENCE = re.compile(r"\A\s*```\w*[ \t]*(?=[\r\n])|```\s*\Z")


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
        self._parsed = ParsedFiles("", [])
        self._documents: list[Document] = []
        self._tables: list[Table | Listing] = []
        self._mail: list[Record] = []
        self._edition = edition.Edition(settings.split_entries)
        self._refusals: list[InputError] = []

    def sort(self, files: Iterable[File], unpacker: Unpacker) -> ParsedFiles:
        parsed = self._parsed
        for file in unpacker.unpack(self._summing(files)):
            try:
                self._take(file)
            except LimitError:
                raise
            except InputError as error:
                if not file.inside and file.suffix not in _DOCUMENT_SUFFIXES:
                    raise
                self._refusals.append(error)
                parsed.faults.append(Fault(file.name, WHOLE_FILE, f"it{error.remark.plain.removeprefix(file.name)}"))
        parsed.faults += unpacker.faults
        names = list(parsed.checksums) or ["The folder"]
        parsed.name = names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")
        self._make_tables()
        if not parsed.tables:
            raise next(iter(self._refusals), InputError(f"{parsed.name} holds no messages. Choose another file."))
        for encoding in dict.fromkeys(parsed.guessed_encodings.values()):
            guessed = [name for name, guess in parsed.guessed_encodings.items() if guess == encoding]
            parsed.remarks.append(guessed_encoding_remark(guessed, encoding))
        return parsed

    def _make_tables(self) -> None:
        parsed = self._parsed
        not_messages = name_slack_users([found for found in self._tables if isinstance(found, Listing)])
        skipped = {fault.file for fault in not_messages}
        tables = tables_of([found for found in self._tables if found.name not in skipped])
        parsed.named |= {table.name for table in tables if parsed.named.intersection(table.files or ())}
        parsed.tables, split = tables_of_documents(
            parsed.name, self._documents, tables, split=self._settings.split_entries
        )
        for records, roles in ((self._mail, mail.ROLES), (self._edition.records(), edition.ROLES)):
            if records:
                parsed.tables.append(table_from_records(parsed.name, records, roles))
        parsed.faults += not_messages + self._edition.faults
        parsed.faults += (fault for name, entries in split.items() for fault in faults_of(name, entries))
        parsed.remarks += splitting_remarks(split | self._edition.split)

    def _summing(self, files: Iterable[File]) -> Iterator[File]:
        """A folder has one checksum, made from those of its files."""
        sums = self._parsed.checksums
        for file in files:
            checksum = hashlib.sha256(file.content).hexdigest()
            if file.inside:
                folder = file.name.split("/")[0]
                sums[folder] = hashlib.sha256(f"{sums.get(folder, '')}{file.name}{checksum}".encode()).hexdigest()
            else:
                sums[file.name] = checksum
            yield file

    def _take(self, file: File) -> None:
        head = file.content[:1024]
        if file.suffix in _UNREAD_SUFFIXES:
            raise InputError(f"{file.name} is in a format that cannot be read. Save it as .docx, .txt or .csv.")
        if head.startswith(_PICTURES):
            raise InputError(f"{file.name} is a picture with no text. Run text recognition (OCR) on it first.")
        if head.startswith(b"PK\x03\x04"):
            self._take_office(file)
        elif head.startswith(b"\xd0\xcf\x11\xe0"):
            self._add(file, read_workbook(file, self._settings.sheet))
        elif head.lstrip().startswith(b"%PDF"):
            self._documents.append(Document(file.name, pdf_text(file)))
        elif head.startswith(b"PAR1"):
            self._add(file, [read_parquet(file)])
        elif file.suffix in _PAGE_SUFFIXES or _PAGE_START.match(head):
            self._documents.append(read_webpage(file.name, self._decode(file)))
        elif file.suffix in (".xml", ".tei") or _XML_START.match(head):
            self._take_xml(file)
        elif mail.is_mail(file):
            self._take_mail(file)
        else:
            self._take_text(file)

    def _take_xml(self, file: File) -> None:
        root = parse_xml(file.name, file.content)
        if local_name(root) in edition.ROOTS:
            self._edition.add(file.name, root)
        elif local_name(root) == "alto":
            self._documents.append(read_alto(file.name, root))
        else:
            raise InputError(f"{file.name} is XML but not TEI or ALTO. Export its records as CSV or JSON.")

    def _take_mail(self, file: File) -> None:
        for found in mail.read_mail(file):
            if isinstance(found, Fault):
                self._parsed.faults.append(found)
            else:
                self._mail.append(found)

    def _take_office(self, file: File) -> None:
        try:
            with zipfile.ZipFile(io.BytesIO(file.content)) as packed:
                if EPUB_CONTAINER in packed.namelist():
                    self._documents.append(read_epub(file.name, packed))
                elif (text := word_text(file.name, packed)) is not None:
                    self._documents.append(Document(file.name, text))
                else:
                    self._add(file, read_workbook(file, self._settings.sheet))
        except InputError:
            raise
        except (*ZIP_FAULTS, KeyError):
            raise InputError(f"{file.name} is damaged or incomplete. Copy or save it again.") from None

    def _take_text(self, file: File) -> None:
        large = len(file.content) > _LARGE_BYTES and file.suffix in (".csv", ".tsv")
        if table := read_large_delimited(file.name, file.content) if large else None:
            self._add(file, [as_catalogue(table)])
            return
        text = self._decode(file)
        if text.lstrip()[:3] == "```":  # copied from a chat or a web page
            text = _CODE_FENCE.sub("", text)
        if file.suffix in _JSON_SUFFIXES or re.match(r'\s*(?:\[\s*)?\{\s*"', text[:1000]):
            self._add(file, [read_json(file.name, text)])
        elif file.suffix in _TEXT_SUFFIXES and not has_header(text) and not _is_unheaded_table(file, text):
            self._documents.append(Document(file.name, text))
        else:
            self._add(file, [as_catalogue(read_delimited(file.name, text))])

    def _decode(self, file: File) -> str:
        text, guessed, strays = decode(file.name, file.content, self._settings.encoding)
        if guessed:
            self._parsed.guessed_encodings[file.name] = guessed
        if strays:
            self._parsed.remarks.append(stray_bytes_remark(file.name, strays))
        return text

    def _add(self, file: File, tables: Sequence[Table | Listing]) -> None:
        self._tables += tables
        self._parsed.named |= {table.name for table in tables if not file.inside}


def _is_unheaded_table(file: File, text: str) -> bool:
    """Excel's "Unicode Text" has tabs on every line, whatever its headings are called."""
    lines = [line for line in text[:5000].splitlines()[:-1] or text.splitlines() if line.strip()]
    return (
        not find_date(file.name.rpartition("/")[2])
        and len(lines) > 1
        and all("\t" in line.strip() for line in lines[:2])
    )
