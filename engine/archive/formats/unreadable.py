"""Files that can be recognised but not read. Each is refused with what to do about it."""

from typing import NoReturn

from engine.archive.formats.contract import OpenedFile, Reader
from engine.errors import InputError


class ClosedFormatReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return file.suffix in (".doc", ".rtf", ".pages", ".numbers", ".msg", ".pst")

    def read(self, file: OpenedFile) -> NoReturn:
        raise InputError.about(file.name, "is in a format that cannot be read", "Save it as .docx, .txt or .csv.")


class PictureReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return file.head.startswith((b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*", b"GIF8"))

    def read(self, file: OpenedFile) -> NoReturn:
        raise InputError.about(file.name, "is a picture with no text", "Run text recognition (OCR) on it first.")


class OtherXmlReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return bool(file.root_name)

    def read(self, file: OpenedFile) -> NoReturn:
        raise InputError.about(file.name, "is XML but not TEI, ALTO or PAGE", "Export its records as CSV or JSON.")
