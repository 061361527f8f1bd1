"""The text of a PDF file, in paragraphs, with its footnotes apart and without its running heads."""

import io
import logging
from collections.abc import Iterator
from dataclasses import replace

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.documents import Document, Note, credited
from engine.archive.formats.hyphens import compounds_in, joined_lines
from engine.archive.formats.pdf.footnotes import with_notes_apart
from engine.archive.formats.pdf.furniture import without_furniture
from engine.archive.formats.pdf.lines import Page, read_page
from engine.archive.formats.pdf.paragraphs import commonest_size, paragraphs_of
from engine.errors import InputError

_HEADING_SIZE = 1.1


class PdfReader(Reader):
    document_suffixes = (".pdf",)

    def claims(self, file: OpenedFile) -> bool:
        return file.head.lstrip().startswith(b"%PDF")

    def read(self, file: OpenedFile) -> Iterator[Found]:
        pages, title, author = _open(file)
        if not any(letter.isalpha() for page in pages for line in page.lines for letter in line.text):
            raise InputError.about(file.name, "is a scan with no text", "Run text recognition (OCR) on it first.")
        document = _document(file.name, pages)
        yield replace(document, title=title, author=credited(author, document.text))


def _open(file: OpenedFile) -> tuple[list[Page], str, str]:
    """The pages, and the title and author in the file's properties."""
    import pypdf  # slow to import, and few archives need it

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pdf = pypdf.PdfReader(io.BytesIO(file.content))
        about = pdf.metadata or pypdf.DocumentInformation()
        return list(map(read_page, pdf.pages)), str(about.title or ""), str(about.author or "")
    except pypdf.errors.FileNotDecryptedError:
        raise InputError.about(file.name, "is an encrypted PDF", "Save a copy without the protection.") from None
    except Exception:  # a damaged PDF can fail anywhere in the parser
        raise InputError.about(file.name, "is a damaged PDF", "Copy or save it again.") from None


def _document(name: str, pages: list[Page]) -> Document:
    lines = [line for page in pages for line in page.lines]
    body_size = commonest_size(lines)
    compounds = compounds_in(line.text for line in lines)
    pages, furniture = without_furniture(pages, body_size)
    head = next((line for line in furniture if any(map(str.isalpha, line))), "")
    set_aside = (f"its running heads, such as “{head[:80]}”, are not read (lines: {len(furniture):,})",) if head else ()
    texts = []
    notes = {}
    headings = set()
    for number, paragraph in enumerate(paragraphs_of(with_notes_apart(pages, body_size), body_size)):
        texts.append(joined_lines((noted.line.plain for noted in paragraph), compounds))
        if called := [note for noted in paragraph for note in noted.notes]:
            notes[number] = [Note(note.number, joined_lines(note.lines, compounds)).line(note.lead) for note in called]
        if paragraph[0].line.size > _HEADING_SIZE * body_size:
            headings.add(number)
    return Document(name, "\n".join(texts), notes=notes, headings=frozenset(headings), set_aside=set_aside)
