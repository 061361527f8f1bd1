"""Split text into terms, in order, by Unicode's word boundaries."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker
from numpy.typing import NDArray

from engine.threads import in_order

# No word crosses white space, so each distinct run of other characters is split only once.
SPACES = " \t\n\r\f\v"
_CHUNK = re.compile(f"[^{SPACES}]+")
# Most runs are one word between marks, which needs no rules.
PLAIN_WORD = re.compile(r'[(\["“]*([A-Za-z]+)[.,;:!?)\]"”]*')
# An English possessive, or an article elided as in French and Italian.
ELIDED = ("c", "d", "j", "l", "m", "n", "s", "t", "qu", "un", "all", "dall", "dell", "nell", "sull")
_CLITICS = re.compile(f"^(?:{'|'.join(ELIDED)})'(?=..)|'s$")
# A word that a printer or a typist broke at the end of a line.
_BROKEN = re.compile(r"[-‐¬\u00ad](?<=[^\W\d_].)[ \t]*\r?\n[ \t]*(?=([^\W\d_]))")
_HYPHEN_AT_LINE_END = "[-‐¬\u00ad][ \t]*\r?\n"
# Web addresses, and HTML's entities: in mail and posts their pieces would burst like words.
_NOT_WORDS = re.compile(r"((?:https?://|\bwww\.)[!-~]*|&(?:amp|lt|gt|quot|apos|nbsp|#x?[\da-f]+);)", re.IGNORECASE)
# The soft hyphen, Arabic's stretching stroke, and the dot that lower-casing leaves of a Turkish İ.
_SPELLINGS = str.maketrans({"’": "'", "\u00ad": None, "\u0640": None, "\u0307": None})
_FIGURE = r"^\PL*\pN\PL*$"
_BREAK = -1
_LONGEST_TERM = 40


class Token(NamedTuple):
    """`text[start:end]` is the word as it was written."""

    term: str
    start: int
    end: int


class Segment(NamedTuple):
    """A word, a number, a mark or a space, as it was written."""

    text: str
    start: int
    in_address: bool  # part of a web address or of an HTML entity


class Rejoined:
    """A text with the words that were broken at a line's end made whole."""

    def __init__(self, original: str) -> None:
        cuts = [match for match in _BROKEN.finditer(original) if not match[1].isupper()]
        self.text = _rejoined(original) if cuts else original
        self._removed = list(accumulate((len(cut[0]) for cut in cuts), initial=0))
        self._joins = [cut.start() - before for cut, before in zip(cuts, self._removed, strict=False)]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        removed = self._removed
        joins = self._joins
        return start + removed[bisect_right(joins, start)], end + removed[bisect_left(joins, end)]


class TokenStream(NamedTuple):
    """Message `m` is `vocabulary[term] for term in terms[bounds[m]:bounds[m + 1]]`.

    `follows` is true of a word with only white space or a hyphen between it and the one before.
    `figures` counts the numbers in each message, which are not among its terms.
    """

    terms: NDArray[np.int32]
    bounds: NDArray[np.int64]
    vocabulary: list[str]
    follows: NDArray[np.bool_]
    figures: NDArray[np.int64] = np.zeros(0, np.int64)


def tokenise(text: str) -> Iterator[Token]:
    """Yield a text's terms in order, with their offsets."""
    rejoined = Rejoined(text)
    for chunk in _CHUNK.finditer(rejoined.text):
        for term, start, end in _remembered_split(chunk.group()):
            if term:
                yield Token(term, *rejoined.original_span(chunk.start() + start, chunk.start() + end))


def tokenise_all(texts: pd.Series) -> TokenStream:
    """Split many texts at once, into the same terms as `tokenise` gives."""
    with ThreadPoolExecutor(1) as pool:
        return next(tokenise_batches([texts], pool))


def tokenise_batches(batches: Iterable[pd.Series], pool: Executor) -> Iterator[TokenStream]:
    """Split batches of texts over one growing vocabulary. Arrow splits the next while Python reads this one."""
    numbers: dict[str, int] = {}
    known: dict[str, list[int]] = {}
    for chunk_bounds, encoded in in_order(pool, chunks_of, batches):
        distinct = encoded.dictionary.to_pylist()
        for chunk in distinct:
            if chunk not in known:
                known[chunk] = [numbers.setdefault(t.term, len(numbers)) if t.term else _BREAK for t in _split(chunk)]
        expanded = pa.array([known[chunk] for chunk in distinct], pa.large_list(pa.int32())).take(encoded.indices)
        stream = expanded.flatten().to_numpy()
        bounds = expanded.offsets.to_numpy()[chunk_bounds]
        words = stream != _BREAK
        after_word = np.concatenate([[False], words])
        after_word[bounds] = False
        bounds = bounds - np.searchsorted(np.flatnonzero(~words), bounds)
        is_figure = pc.match_substring_regex(encoded.dictionary, _FIGURE).take(encoded.indices)
        figures = np.diff(np.append(0, np.cumsum(is_figure.to_numpy(zero_copy_only=False)))[chunk_bounds])
        yield TokenStream(stream[words], bounds, list(numbers), after_word[:-1][words], figures)


def chunks_of(texts: pd.Series) -> tuple[NDArray[np.int32], pa.DictionaryArray]:
    """Rejoin broken words and split at white space. Returns each text's bounds among the chunks, and the chunks."""
    broken = texts.str.contains(_HYPHEN_AT_LINE_END)
    batch = pa.array(texts.mask(broken, texts[broken].map(_rejoined)) if broken.any() else texts, pa.large_string())
    chunks = pc.ascii_split_whitespace(batch.combine_chunks() if isinstance(batch, pa.ChunkedArray) else batch)
    return chunks.offsets.to_numpy(), chunks.flatten().dictionary_encode()


def _rejoined(text: str) -> str:
    """ "Anglo-" before "American" keeps its hyphen."""
    return _BROKEN.sub(lambda match: match[0] if match[1].isupper() else "", text)


def segments(chunk: str) -> Iterator[Segment]:
    """Cut a run of characters at Unicode's word boundaries."""
    start = 0  # ICU's own offsets count UTF-16 units, not characters
    for number, part in enumerate(_NOT_WORDS.split(chunk)):
        for text in WordBreaker(part, "en"):
            yield Segment(text, start, in_address=number % 2 == 1)
            start += len(text)


def spelled(word: str) -> str:
    """Write a word in small letters, without ligatures, a long s, full-width forms or a soft hyphen."""
    return unicodedata.normalize("NFKC", word).lower().translate(_SPELLINGS)


def _is_spacing(text: str) -> bool:
    return not text.replace("-", "").strip()


def _split(chunk: str) -> tuple[Token, ...]:
    """Punctuation, numbers, initials and web addresses are tokens with no term."""
    if plain := PLAIN_WORD.fullmatch(chunk):
        start, end = plain.span(1)
        parts = (Token("", 0, start), Token(_normalise(plain[1]), start, end), Token("", end, len(chunk)))
        return tuple(part for part in parts if part.start < part.end)
    return tuple(
        Token("" if in_address else _normalise(text), start, start + len(text))
        for text, start, in_address in segments(chunk)
        if not _is_spacing(text)
    )


_remembered_split = lru_cache(maxsize=200_000)(_split)


def _normalise(word: str) -> str:
    """The word's term, or "" for punctuation, numbers and initials."""
    if word.isascii() and word.isalpha():
        return word.lower() if 1 < len(word) <= _LONGEST_TERM else ""
    if not any(map(str.isalpha, word)) or word[0].isdigit():
        return ""
    term = _CLITICS.sub("", spelled(word).strip("_ "))
    initial = len(term) == 1 and term.islower()
    return "" if initial or len(term) > _LONGEST_TERM or not any(map(str.isalpha, term)) else term


@lru_cache(maxsize=100_000)
def same_word(first: str, second: str) -> bool:
    """Test roughly for a shared stem, where words inflect at the end: "hungary" and "hungarian"."""
    if " " in first or " " in second:
        return any(same_word(word, other) for word in first.split() for other in second.split())
    shorter, longer = sorted((first, second), key=len)
    stem = stem_of(shorter)
    return first == second or (bool(stem) and longer.startswith(stem) and len(longer) <= len(stem) + 5)


def stem_of(word: str) -> str:
    """Give the letters that all a word's forms begin with, or "" if it is too short to tell."""
    return word[: max(5, len(word) - 2)] if len(word) >= 4 else ""
