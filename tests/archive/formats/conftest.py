import pytest

from engine.archive.formats.contract import OpenedFile
from engine.archive.formats.sorting import READERS
from engine.archive.unpacking import File
from engine.settings import Settings


@pytest.fixture(scope="session")
def document():
    """The Document that a file's reader gives, before any splitting."""

    def document(name, content):
        file = OpenedFile(File(name, content.encode() if isinstance(content, str) else content), Settings())
        reader = next(reader for reader in (kind() for kind in READERS) if reader.claims(file))
        return next(iter(reader.read(file)))

    return document
