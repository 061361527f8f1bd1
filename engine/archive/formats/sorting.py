"""Tell each file's format by its content, and turn a set of files into tables."""

import hashlib
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from engine.archive.columns import with_joined_date
from engine.archive.dates.forms import find_date
from engine.archive.formats import mail, tei
from engine.archive.formats.catalogues import as_catalogue
from engine.archive.formats.collections import Document, tables_of_documents
from engine.archive.formats.delimited import has_header, read_delimited, read_large_delimited
from engine.archive.formats.documents import pdf_text, word_text
from engine.archive.formats.encodings import decode, guessed_encoding_remark, stray_bytes_remark
from engine.archive.formats.nested import read_json, read_parquet
from engine.archive.formats.workbooks import read_workbook
from engine.archive.limits import UNPACKED_BYTES
from engine.archive.table import WHOLE_FILE, Fault, Record, Table, table_from_records
from engine.archive.unpacking import ZIP_FAULTS, File, Unpacker
from engine.errors import InputError, LimitError, Remark
from engine.settings import Settings

_PICTURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*", b"GIF8")
_TEXT_SUFFIXES = (".txt", ".text", ".md")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_UNREAD_SUFFIXES = (".doc", ".rtf", ".html", ".htm", ".pages", ".numbers", ".msg", ".pst")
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


def sort_files(files: Iterable[File], settings: Settings, unpacked_bytes: int = UNPACKED_BYTES) -> ParsedFiles:
    """Unpack files and parse each by its format."""
    return _Sorter(settings).sort(files, Unpacker(unpacked_bytes))


class _Sorter:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._parsed = ParsedFiles("", [])
        self._documents: list[Document] = []
        self._records: dict[str, list[Record]] = defaultdict(list)
        self._refusals: list[InputError] = []

    def sort(self, files: Iterable[File], unpacker: Unpacker) -> ParsedFiles:
        parsed = self._parsed
        for file in unpacker.unpack(self._summing(files)):
            try:
                self._take(file)
            except LimitError:
                raise
            except InputError as error:
                if not file.inside and file.suffix not in (*_TEXT_SUFFIXES, ".pdf", ".docx", ".odt", ".eml"):
                    raise
                self._refusals.append(error)
                parsed.faults.append(Fault(file.name, WHOLE_FILE, f"it{error.remark.plain.removeprefix(file.name)}"))
        parsed.faults += unpacker.faults
        names = list(parsed.checksums) or ["The folder"]
        parsed.name = names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")
        parsed.tables = tables_of_documents(parsed.name, self._documents, parsed.tables)
        for kind, records in self._records.items():
            parsed.tables.append(table_from_records(parsed.name, records, mail.ROLES if kind == "mail" else tei.ROLES))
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
        elif file.suffix in (".xml", ".tei") or re.match(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|TEI|teiCorpus)", head):
            self._gather("tei", tei.read_tei(file))
        elif mail.is_mail(file):
            self._gather("mail", mail.read_mail(file))
        else:
            self._take_text(file)

    def _take_office(self, file: File) -> None:
        try:
            with zipfile.ZipFile(io.BytesIO(file.content)) as packed:
                parts = packed.namelist()
                is_odt = "mimetype" in parts and packed.read("mimetype").endswith(b".text")
            if is_odt or "word/document.xml" in parts:
                text = word_text(file, "content.xml" if is_odt else "word/document.xml")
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
        text, guessed, strays = decode(file.name, file.content, self._settings.encoding)
        if guessed:
            self._parsed.guessed_encodings[file.name] = guessed
        if strays:
            self._parsed.remarks.append(stray_bytes_remark(file.name, strays))
        if text.lstrip()[:3] == "```":  # copied from a chat or a web page
            text = _CODE_FENCE.sub("", text)
        if file.suffix in _JSON_SUFFIXES or re.match(r'\s*(?:\[\s*)?\{\s*"', text[:1000]):
            self._add(file, [read_json(file.name, text)])
        elif file.suffix in _TEXT_SUFFIXES and not has_header(text) and not _is_unheaded_table(file, text):
            self._documents.append(Document(file.name, text))
        else:
            self._add(file, [as_catalogue(read_delimited(file.name, text))])

    def _add(self, file: File, tables: list[Table]) -> None:
        self._parsed.tables += map(with_joined_date, tables)
        self._parsed.named |= {table.name for table in tables if not file.inside}

    def _gather(self, kind: str, found: Iterable[Record | Fault]) -> None:
        for one in found:
            if isinstance(one, Fault):
                self._parsed.faults.append(one)
            else:
                self._records[kind].append(one)


def _is_unheaded_table(file: File, text: str) -> bool:
    """Excel's "Unicode Text" has tabs on every line, whatever its headings are called."""
    lines = [line for line in text[:5000].splitlines()[:-1] or text.splitlines() if line.strip()]
    return (
        not find_date(file.name.rpartition("/")[2])
        and len(lines) > 1
        and all("\t" in line.strip() for line in lines[:2])
    )
