"""The text of a PDF file."""

import io
import logging
from collections.abc import Iterator

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.documents import Document
from engine.errors import InputError


class PdfReader(Reader):
    document_suffixes = (".pdf",)

    def claims(self, file: OpenedFile) -> bool:
        return file.head.lstrip().startswith(b"%PDF")

    def read(self, file: OpenedFile) -> Iterator[Found]:
        yield Document(file.name, _text(file))


def _text(file: OpenedFile) -> str:
    import pypdf  # slow to import, and few archives need it

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        text = "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(file.content)).pages)
    except pypdf.errors.FileNotDecryptedError:
        raise InputError.about(file.name, "is an encrypted PDF", "Save a copy without the protection.") from None
    except Exception:  # a damaged PDF can fail anywhere in the parser
        raise InputError.about(file.name, "is a damaged PDF", "Copy or save it again.") from None
    if not any(map(str.isalpha, text)):
        raise InputError.about(file.name, "is a scan with no text", "Run text recognition (OCR) on it first.")
    return text
