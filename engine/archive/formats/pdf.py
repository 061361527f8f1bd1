"""The text of a PDF file."""

import io
import logging

from engine.archive.unpacking import File
from engine.errors import InputError


def pdf_text(file: File) -> str:
    import pypdf  # slow to import, and few archives need it

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        text = "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(file.content)).pages)
    except pypdf.errors.FileNotDecryptedError:
        raise InputError(f"{file.name} is an encrypted PDF. Save a copy without the protection.") from None
    except Exception:  # a damaged PDF can fail anywhere in the parser
        raise InputError(f"{file.name} is a damaged PDF. Copy or save it again.") from None
    if not any(map(str.isalpha, text)):
        raise InputError(f"{file.name} is a scan with no text. Run text recognition (OCR) on it first.")
    return text
