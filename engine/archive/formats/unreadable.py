"""Files that can be recognised but not read. Each is refused with what to do about it."""

from collections.abc import Iterable
from typing import NoReturn

from engine.archive.formats.contract import Found, OpenedFile, Reader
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


class SavedRunReader(Reader):
    """A run's own tables would pass for messages, so one among the files stops the whole reading."""

    def __init__(self) -> None:
        self._run: str | None = None

    def claims(self, file: OpenedFile) -> bool:
        return file.name.endswith("/run.json") and b'"package_version"' in file.content

    def read(self, file: OpenedFile) -> Iterable[Found]:
        self._run = file.name.removesuffix("/run.json")
        return ()

    def finish(self) -> Iterable[Found]:
        if self._run:
            advice = "To open a downloaded run, give its .capsule.zip by itself to the dashboard's Archive page."
            raise InputError.about(self._run, "is a saved run, and not an archive of messages", advice)
        return ()


class OtherXmlReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return bool(file.root_name)

    def read(self, file: OpenedFile) -> NoReturn:
        raise InputError.about(file.name, "is XML but not TEI, ALTO or PAGE", "Export its records as CSV or JSON.")
