"""Search the messages' own text. It is scanned on disk, so there is no index to build or to go stale."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.corpus.matrices import Integers
from engine.corpus.tokens import Token
from engine.errors import InputError
from engine.runs.saved_messages import SavedMessages

_CLAUSE = re.compile(r'(-?)(?:["“„«]([^"“”„«»]*)["”“»]?|(\S+))')
_WORD_MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
_WORD = re.compile(rf"[\w{_WORD_MARKS}]+\*?")
# Scripts that put no space between words.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
# A listed phrase has lost these: "widow allowance" stands for "widow's allowance".
_POSSESSIVE, _ELIDED = "(?:['’]s)?", "(?:(?:[cdjlmnst]|qu|un|all|dall|dell|nell|sull)['’])?"
_LONGEST_QUERY = 300


class Clause(NamedTuple):
    """Words in a row. A word that ends in * may go on."""

    words: list[str]
    wanted: bool

    def pattern(self, letter: str, other: str) -> str:
        """`letter` and `other` are the regular expressions for a character inside a word and outside one."""
        spelled = ["".join(map(_any_accent, word)).replace("*", f"{letter}*") for word in self.words]
        return f"{_POSSESSIVE}{other}+{_ELIDED}".join(spelled)

    @property
    def spaced(self) -> bool:
        return not _UNSPACED.search("".join(self.words))


class Query:
    """Every word or "phrase" must occur, and none that has a minus before it. Case and accents do not matter."""

    def __init__(self, written: str, *, filtering: bool = False) -> None:
        """A filter, unlike a search, may do no more than leave words out."""
        if len(written) > _LONGEST_QUERY:
            raise InputError(f"A search may have {_LONGEST_QUERY} characters. Shorten it.")
        found = _CLAUSE.findall(unicodedata.normalize("NFC", written))
        clauses = (Clause(_WORD.findall(phrase or word), not minus) for minus, phrase, word in found)
        self.clauses = [clause for clause in clauses if clause.words]
        if not filtering and not self.words:
            raise InputError('Type a word to look for, or a phrase in "quotation marks".')

    @property
    def words(self) -> list[str]:
        return [word.lower() for clause in self.clauses if clause.wanted for word in clause.words]

    def count(self, texts: pa.Array) -> Integers:
        """The hits in each text, or 0 if it does not match."""
        hits, alive = np.full(len(texts), 0 if self.words else 1), np.arange(len(texts))
        for clause in sorted(self.clauses, key=lambda clause: not clause.wanted):
            pattern = clause.pattern(r"[\pL\pN\pM]", r"[^\pL\pN\pM]")
            pattern = rf"(?i)(?:^|[^\pL\pN\pM]){pattern}(?:[^\pL\pN\pM]|$)" if clause.spaced else f"(?i){pattern}"
            keep = pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False) == clause.wanted
            alive, texts = alive[keep], texts.filter(keep)
            if clause.wanted:
                hits[alive] += pc.count_substring_regex(texts, pattern).to_numpy()
        return np.bincount(alive, hits[alive], len(hits)).astype(np.int64)

    def hits_in(self, text: str) -> list[Token]:
        letter, other = rf"(?:[^\W_]|[{_WORD_MARKS}])", rf"(?:[^\w{_WORD_MARKS}]|_)"
        patterns = [
            f"(?<!{letter}){clause.pattern(letter, other)}(?!{letter})"
            if clause.spaced
            else clause.pattern(letter, other)
            for clause in self.clauses
            if clause.wanted
        ]
        found = re.finditer("|".join(f"({pattern})" for pattern in patterns), text, re.IGNORECASE)
        return [Token(str(match.lastindex), *match.span()) for match in found if patterns]


def search(saved: SavedMessages, query: Query) -> pd.DataFrame:
    """The `position` and `hits` of each message whose subject or text matches, with the most hits first."""
    hits = np.concatenate([query.count(_searched(batch)) for batch in saved.batches("subject", "text")])
    positions = np.flatnonzero(hits)
    found = pd.DataFrame({"position": positions, "hits": hits[positions]})
    return found.sort_values("hits", ascending=False, kind="stable", ignore_index=True)


def matching(saved: SavedMessages, query: Query, positions: Sequence[int]) -> NDArray[np.bool_]:
    """Which of a few messages match."""
    return query.count(_searched(pa.table(saved.at(positions)[["subject", "text"]]))) > 0


def _searched(batch: pa.RecordBatch | pa.Table) -> pa.Array:
    subject, text = batch["subject"], batch["text"]
    # A phrase must not run from the subject into the text.
    joined = pc.binary_join_element_wise(subject, text, pa.scalar(" \U00020000 ", text.type))
    return pc.if_else(pc.equal(subject, text), text, joined)


def _any_accent(letter: str) -> str:
    alike = _accented().get(unicodedata.normalize("NFD", letter.lower())[0], "")
    return f"[{alike}]" if letter.lower() in alike else letter


@cache
def _accented() -> dict[str, str]:
    """The Latin and Greek letters that differ only in an accent."""
    alike: dict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(0x61, 0x250), *range(0x3AC, 0x3CF), *range(0x1E00, 0x1F00)]):
        if letter.islower():
            alike[unicodedata.normalize("NFD", letter)[0]] += letter
    return {plain: letters for plain, letters in alike.items() if len(letters) > 1}
