"""Where each word of a run's messages stands, in SQLite's FTS5. Words reach SQL only as bound text."""

import errno
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock

from engine.corpus.matrices import Integers
from engine.corpus.search_words import spaced_words
from engine.files import atomic, is_writable
from engine.runs.formats import load_archive
from engine.runs.saved_messages import SavedMessages

# A word's place is its message's position times this, plus its own number in the text or in the subject.
MESSAGE_STRIDE = 2**32
# The subject's words are numbered from here, so that no phrase runs between it and the text.
SUBJECT_START = 2**31
# Raise the number whenever `search_words` splits or spells a word differently.
_FILE = "search-2.sqlite"
_ANY_VERSION = "search*.sqlite"
_COUNTED_AT_ONCE = 20_000
_SCHEMA = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE VIRTUAL TABLE texts USING fts5(subject, text, content='', columnsize=0, tokenize="ascii tokenchars '_'");
    CREATE VIRTUAL TABLE places USING fts5vocab(texts, instance);
    CREATE VIRTUAL TABLE counted USING fts5vocab(texts, row);
    CREATE TABLE words(term TEXT PRIMARY KEY, messages INTEGER) WITHOUT ROWID;
    INSERT INTO texts(texts, rank) VALUES ('hashsize', 64000000);
"""
_PLACES = (
    f"SELECT group_concat(doc * {MESSAGE_STRIDE} + (col = 'subject') * {SUBJECT_START} + offset) FROM places "
    "WHERE term IN (SELECT term FROM words WHERE term BETWEEN :first AND :last AND term GLOB :word)"
)
_LIKE = (
    "SELECT term, messages FROM words WHERE length(term) BETWEEN :size - 2 AND :size + 2 "
    "AND (substr(term, 1, 2) = substr(:word, 1, 2) OR substr(term, -3) = substr(:word, -3))"
)


class SearchIndex:
    """It is built on first use, unless the fit has done so. No connection stays open, so the run can be moved."""

    def __init__(self, saved: SavedMessages) -> None:
        self._saved = saved
        folder = saved.run.stage("read")
        if not (folder / _FILE).exists() and not is_writable(folder):
            self._scratch = tempfile.TemporaryDirectory(prefix="capsule-")
            folder = Path(self._scratch.name)
        self._path = folder / _FILE
        self.messages = saved.about["messages"]

    def places_of(self, word: str) -> Integers:
        """List, in order, where one of `SearchWords` stands. A star in it stands for any letters."""
        beginning = word.partition("*")[0]
        last = f"{beginning}\U0010ffff" if "*" in word else word
        ((listed,),) = self._ask(_PLACES, {"first": beginning, "last": last, "word": word})
        return np.sort(np.fromstring(str(listed), np.int64, sep=",")) if listed is not None else np.zeros(0, np.int64)

    def words_like(self, word: str) -> dict[str, int]:
        """Give the words of about this length that begin or end as it does, with their numbers of messages."""
        return dict(self._ask(_LIKE, {"word": word, "size": len(word)}))

    @property
    def is_built(self) -> bool:
        return self._path.exists()

    def build(self) -> None:
        if self.is_built:
            return
        with FileLock(self._path.with_name(".search.lock")):
            if not self._path.exists():  # the fit, or another page, may have been building it
                with atomic(self._path) as draft, _connected(draft) as database:
                    self._fill(database)
            for outdated in set(self._path.parent.glob(_ANY_VERSION)) - {self._path}:
                outdated.unlink(missing_ok=True)

    def _fill(self, database: sqlite3.Connection) -> None:
        database.executescript(_SCHEMA)
        first = 0
        for subjects, texts in self._words():
            rows = zip(range(first, first + len(texts)), subjects.to_pylist(), texts.to_pylist(), strict=True)
            database.executemany("INSERT INTO texts(rowid, subject, text) VALUES (?, ?, ?)", rows)
            first += len(texts)
        database.execute("INSERT INTO words SELECT term, doc FROM counted")
        database.commit()

    def _words(self) -> Iterator[tuple[pa.Array, pa.Array]]:
        """Give the words of the subjects and of the texts, a batch of messages at a time."""
        if self._saved.about["vocabulary"] is not None:
            yield from self._counted_words()
            return
        for batch in self._saved.batches("subject", "text"):
            subjects = pc.if_else(pc.equal(batch["subject"], batch["text"]), "", batch["subject"])
            yield spaced_words(subjects.to_pandas()), spaced_words(batch["text"].to_pandas())

    def _counted_words(self) -> Iterator[tuple[pa.Array, pa.Array]]:
        """An archive that came as counts has no text, so its terms stand in. A filler keeps them out of phrases."""
        with self._saved.run.reading():
            archive = load_archive(self._saved.run.stage("read"))
        assert archive.counts is not None
        terms = spaced_words(pd.Series(archive.vocabulary, dtype="str"))
        for first in range(0, self.messages, _COUNTED_AT_ONCE):
            counts = archive.counts[first : first + _COUNTED_AT_ONCE]
            uses = counts.data.astype(np.int64)
            bounds = np.append(0, np.cumsum(uses))[counts.indptr]
            by_message = pa.LargeListArray.from_arrays(bounds, terms.take(np.repeat(counts.indices, uses)))
            yield pa.nulls(len(by_message)), pc.binary_join(by_message, pa.scalar(" _ ", terms.type))

    def _ask(self, statement: str, parameters: Any) -> list[Any]:
        def ask() -> list[Any]:
            self.build()
            with _connected(self._path) as database:
                return database.execute(statement, parameters).fetchall()

        try:
            return ask()
        except sqlite3.DatabaseError:  # it holds nothing that the messages do not
            self._path.unlink(missing_ok=True)
            return ask()


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as database:
            yield database
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
            raise OSError(errno.EIO, str(error)) from None
        raise
