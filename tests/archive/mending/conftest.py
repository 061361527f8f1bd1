import pandas as pd
import pytest

from engine.archive.dates.days import with_dates
from engine.archive.formats.sorting import ParsedFiles
from engine.archive.reading import assemble
from engine.archive.table import Table
from engine.settings import Settings
from engine.workbench import KeptMends, MendingDesk

_ROLES = {"date": "date", "text": "text", "author": "from", "recipient": "to"}


def _book(*rows, name="book.txt"):
    cells = pd.DataFrame(rows, index=range(1, len(rows) + 1)).reindex(
        columns=list(dict.fromkeys([*_ROLES.values(), *(column for row in rows for column in row)]))
    )
    table = Table(name, cells.astype("str").fillna(""), roles=_ROLES)
    return assemble(ParsedFiles(name, [table], checksums={name: "0"}), Settings())


class Mender:
    """A reader who mends one upload. Each look is at a new desk, as on a page."""

    def __init__(self, archive, kept):
        self.archive, self.kept = archive, kept

    @property
    def desk(self):
        return MendingDesk(self.archive, self.kept.mends(), Settings(), self.kept)

    def do(self, action, row, *arguments):
        desk = self.desk
        getattr(desk, action)(desk.message(f"book.txt:{row}"), *arguments)

    def change(self, row, carry=False, **new):
        desk = self.desk
        old = desk.message(f"book.txt:{row}")
        fields = {"date": old.date, "sender": old.author, "recipient": old.recipient} | new
        desk.change(old, **fields, carry=carry)

    def column(self, name):
        archive = self.desk.archive
        return with_dates(archive.messages).join(archive.metadata)[name].tolist()


@pytest.fixture(scope="session")
def book():
    """An edition as its reader hands it on: a dictionary of cells for each entry."""
    return _book


@pytest.fixture(scope="session")
def mender(tmp_path_factory):
    def mender(*rows):
        archive = _book(*rows)
        return Mender(archive, KeptMends(None, tmp_path_factory.mktemp("store") / "mends.json"))

    return mender
