import io
import zipfile

import pytest

from engine.archive.amending import amend, with_warnings
from engine.archive.dates.days import with_dates
from engine.archive.formats.sorting import sort_files
from engine.archive.reading import assemble
from engine.archive.unpacking import File
from engine.settings import Settings


def _as_bytes(content):
    return content.encode() if isinstance(content, str) else content


@pytest.fixture(scope="session")
def read():
    """Reads one file's content, or a dictionary of files, without touching the disk."""

    def read(content, name="in.csv", **given):
        files = content if isinstance(content, dict) else {name: content}
        settings = Settings(**given)
        parsed = sort_files([File(own, _as_bytes(body)) for own, body in files.items()], settings)
        return with_warnings(amend(assemble(parsed, settings), settings))

    return read


@pytest.fixture(scope="session")
def shown():
    """An archive's messages as tuples of the named fields."""

    def shown(archive, fields="date author text"):
        return list(with_dates(archive.messages)[fields.split()].itertuples(index=False, name=None))

    return shown


@pytest.fixture(scope="session")
def zipped():
    def zipped(files):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as packed:
            for name, body in files.items():
                packed.writestr(zipfile.ZipInfo(name), body, zipfile.ZIP_DEFLATED)
        return content.getvalue()

    return zipped
