"""Where each word of a run's messages stands, in SQLite's FTS5. Words reach SQL only as bound text."""

import errno
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock

from engine.corpus.matrices import Integers
from engine.files import atomic
from engine.runs.saved_messages import SavedMessages

# A word's place is its message's position times this, plus its own number in the message.
MESSAGE_STRIDE = 2**32
# Scripts that put no space between words. Each character is indexed as a word.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# A possessive or an elided article is a word of its own, marked by an underscore, which a phrase may step over.
ELIDED = ("c", "d", "j", "l", "m", "n", "s", "t", "qu", "un", "all", "dall", "dell", "nell", "sull")
_BREAK, _FILE = "¦", "search.sqlite"
_SCHEMA = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE VIRTUAL TABLE texts USING fts5(text, content='', columnsize=0, tokenize="ascii tokenchars '_'");
    CREATE VIRTUAL TABLE places USING fts5vocab(texts, instance);
    CREATE VIRTUAL TABLE counted USING fts5vocab(texts, row);
    INSERT INTO texts(texts, rank) VALUES ('hashsize', 64000000);
"""
_PLACES = f"SELECT group_concat(doc * {MESSAGE_STRIDE} + offset) FROM places WHERE term BETWEEN ? AND ?"
_LIKE = (
    "SELECT term, messages FROM words WHERE length(term) BETWEEN :size - 2 AND :size + 2 "
    "AND (substr(term, 1, 2) = substr(:word, 1, 2) OR substr(term, -3) = substr(:word, -3))"
)


def normalised(texts: pa.Array) -> pa.Array:
    """Spell texts, or a query's words, as they are indexed: small letters, and no Latin or Greek accents."""
    texts = pc.replace_substring(pc.utf8_lower(texts), "_", " ")
    foreign = pc.invert(pc.string_is_ascii(texts))
    texts = pc.replace_with_mask(texts, foreign, _without_accents(texts.filter(foreign)))
    quoting = pc.match_substring(texts, "'")
    marked = pc.replace_substring_regex(texts.filter(quoting), r"([\pL\pN\pM])'s([^\pL\pN\pM]|$)", r"\1 s_\2")
    marked = pc.replace_substring_regex(marked, rf"(^|[^\pL\pN\pM])({'|'.join(ELIDED)})'(\pL)", r"\1\2_ \3")
    return pc.replace_with_mask(texts, quoting, marked)


def as_indexed(text: str) -> str:
    return normalised(pa.array([text]))[0].as_py()


def _without_accents(texts: pa.Array) -> pa.Array:
    texts = pc.replace_substring(pc.replace_substring(texts, "’", "'"), "ς", "σ")
    texts = pc.replace_substring_regex(texts, r"[^\pL\pN\pM\x00-\x7f]", " ")
    if pc.any(pc.match_substring_regex(texts, f"[{UNSPACED}]")).as_py():
        for _ in range(2):  # one character may stand between two gaps
            texts = pc.replace_substring_regex(
                texts, rf"([{UNSPACED}])[^\pL\pN\pM{_BREAK}]+([{UNSPACED}])", rf"\1{_BREAK}\2"
            )
        texts = pc.replace_substring_regex(texts, f"[{UNSPACED}]", r" \0 ")
    return pc.replace_substring_regex(pc.utf8_normalize(texts, "NFD"), r"([\p{Latin}\p{Greek}])\p{Mn}+", r"\1")


class SearchIndex:
    """It is built on first use, unless the fit has done so. No connection stays open, so the run can be moved."""

    def __init__(self, saved: SavedMessages) -> None:
        self._saved, folder = saved, saved.run.stage("read")
        if not (folder / _FILE).exists() and not os.access(folder, os.W_OK):
            self._scratch = tempfile.TemporaryDirectory(prefix="capsule-")
            folder = Path(self._scratch.name)
        self._path, self.messages = folder / _FILE, saved.about["messages"]

    def places_of(self, word: str) -> Integers:
        """List, in order, where a normalised word stands. One that ends in * may go on."""
        last = word.replace("*", "\U0010ffff")
        ((listed,),) = self._ask(_PLACES, (word.removesuffix("*"), last))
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

    def _fill(self, database: sqlite3.Connection) -> None:
        database.executescript(_SCHEMA)
        first = 0
        for batch in self._saved.batches("subject", "text"):
            subjects, texts = normalised(batch["subject"]), normalised(batch["text"])
            # A phrase must not run from the subject into the text.
            joined = pc.binary_join_element_wise(subjects, texts, pa.scalar(f" {_BREAK} ", texts.type))
            rows = pc.if_else(pc.equal(batch["subject"], batch["text"]), texts, joined).to_pylist()
            database.executemany("INSERT INTO texts(rowid, text) VALUES (?, ?)", enumerate(rows, first))
            first += len(rows)
        database.execute("CREATE TABLE words AS SELECT term, doc AS messages FROM counted")
        database.commit()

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
