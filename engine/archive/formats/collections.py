"""Date and attribute a set of documents, from a table that lists them or from their paths."""

import re
from pathlib import PurePosixPath

from engine.archive.dates.forms import find_date, looks_like_date
from engine.archive.formats.contract import ROLES
from engine.archive.formats.documents import Document, Split
from engine.archive.formats.entries import split_document
from engine.archive.formats.inventories import Lookup, with_documents
from engine.archive.messages import EDITORS_NOTES
from engine.archive.table import WHOLE_FILE, Record, Table, table_from_records

_ROLES = ROLES | {"id": "path"}
_LEADING_WORDS = re.compile(
    r"^(?:(?:letter|brief|lettre|telegram|doc|scan|img|alto|ocr|page|p|no|from|von)\b\s*)+", re.IGNORECASE
)
# Exports keep each format in a folder of its own, which names no sender.
_FORMAT_FOLDERS = {"page", "alto", "xml", "txt", "text", "ocr", "pdf"}
_HEAD_LINE = re.compile(r"(date|from|to|subject):[ \t]*(.{1,200})", re.IGNORECASE)
_HEAD_LINES = 8
_LONGEST_NAME = 255


def tables_of_documents(
    name: str, documents: list[Document], tables: list[Table], *, split: bool
) -> tuple[list[Table], list[Split]]:
    """Fill the documents' text into any table that lists them, and add a table of the documents that none lists."""
    if not documents:
        return tables, []
    described = {fields["path"]: fields for fields in _describe(documents)}
    lookup = Lookup(documents)
    tables = [with_documents(table, lookup, described) for table in tables]
    rest = {document.path: document for document in documents if document.path not in lookup.claimed}
    splits = {path: split_document(document) for path, document in rest.items() if split and not document.whole}
    found = {path: entries for path, entries in splits.items() if entries}
    # The names of one diary's files, such as "chapter 2", name no sender.
    several_writers = len({described[path]["from"] for path in found}) > 1
    records: list[Record] = []
    for path, document in rest.items():
        if path in found:
            writer = {"path": "", "from": described[path]["from"] if several_writers else document.author}
            records += (Record(path, row, writer | fields) for row, fields in enumerate(found[path].fields, 1))
        else:
            records.append(Record(path, WHOLE_FILE, described[path]))
    if records:
        tables.append(table_from_records(name, records, _ROLES))
    return tables, [Split(*pair) for pair in found.items()]


def _describe(documents: list[Document]) -> list[dict[str, str]]:
    """Give each document's fields, from its path and its first lines."""
    folders = [list(PurePosixPath(document.path).parts[:-1]) for document in documents]
    # What all share names the collection, and a date in it is the day that it was packed.
    depths = enumerate(zip(*folders, strict=False))
    shared = next((depth for depth, names in depths if len(set(names)) > 1), min(map(len, folders)))
    described = [_from_path(document, steps[shared:]) for document, steps in zip(documents, folders, strict=True)]
    names = [fields["name"] for fields in described if fields["name"]]
    names_are_titles = len(names) >= 10 and len(set(names)) > 0.8 * len(names)
    for fields, document in zip(described, documents, strict=True):
        sender, _, recipient = fields["name"].partition(" to ")
        if recipient and sender[0].isupper():
            fields |= {"from": sender, "to": recipient}
        elif fields["folder"] or names_are_titles:
            fields |= {"from": fields["folder"], "subject": fields["name"]}
        else:
            fields["from"] = fields["name"]
        fields["from"] = document.author or fields["from"]
        stated = _from_head(document.text)
        if stamp := next(filter(None, document.stamps.values()), ""):
            stated["date"] = stamp
        for field, value in stated.items():
            fuller = field == "date" and len(fields["date"]) <= 7 and looks_like_date(value)
            fields[field] = value if fuller else fields.get(field) or value
        fields["date"] = document.date or fields["date"]
    return described


def _from_path(document: Document, folders: list[str]) -> dict[str, str]:
    stem = PurePosixPath(document.path.removesuffix(".gz")).stem[:_LONGEST_NAME]
    written, rest = find_date(stem)
    if len(written) <= 4:
        # 0012.txt is a serial number. The folders may hold the date, as in 1945/01/29.txt.
        written = written if re.fullmatch(r"1[0-9]{3}|20\d\d", written) else ""
        by_day = re.fullmatch(r"(?:\d\d?[-_. ])?\d\d?", stem) and sum(map(str.isdecimal, "".join(folders))) > 4
        outer = find_date("/".join([*folders, stem] if by_day or re.fullmatch(r"\d\d-\d\d", stem) else folders))
        written = outer.written or written
    named = [folder for folder in folders if not folder.isdecimal() and not looks_like_date(folder)]
    named = [folder for folder in named if not looks_like_date(f"{folder} 2000")]  # a month
    named = [folder for folder in named if folder not in _FORMAT_FOLDERS]
    words = " ".join(word for word in re.split(r"[_\s]+", rest) if any(map(str.isalpha, word)))
    return {
        "path": document.path,
        "date": written,
        "text": document.text,
        EDITORS_NOTES: "\n".join(note for line in sorted(document.notes) for note in document.notes[line]),
        "folder": named[-1] if named else "",
        "name": _LEADING_WORDS.sub("", re.sub(r"^[\d\W]+|[\d,.(–-]+$", "", words)).strip(" -–,"),
    }


def _from_head(text: str) -> dict[str, str]:
    """Lines such as "Date: 29 January 1945" at the top of a transcription, or a dateline."""
    lines = [line.strip() for line in text[:2000].splitlines() if line.strip()][:_HEAD_LINES]
    dateline = next(({"date": line} for line in lines[:3] if len(line) > 8 and looks_like_date(line)), {})
    return dateline | {match[1].lower(): match[2] for line in lines if (match := _HEAD_LINE.fullmatch(line))}
