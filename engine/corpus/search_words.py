"""The words that a search compares: the tokeniser's own, split further and without their accents.

The index, a query and the marks in a text all get their words here. So whatever the tokeniser counts can be found.
"""

import re
import unicodedata
from bisect import bisect_right
from functools import cache, cached_property, lru_cache
from itertools import accumulate

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.corpus.tokens import ELIDED, PLAIN_WORD, SPACES, Rejoined, Token, chunks_of, segments, spelled

# A word that stands after each run of an unspaced script, so that "罢工" does not find "罢，工".
GAP = "¦"
# A possessive or an elided article is a word of its own, marked by an underscore, which a phrase may step over.
CLITICS = tuple(f"{word}_" for word in ELIDED)
# Thai and Lao, Burmese, Khmer, Japanese, Chinese and Korean. Each character, with its marks, is a word.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff\uac00-\ud7af"
)
_UNSPACED_LETTER = re.compile(f"[{_UNSPACED}]")
# In folded text, whatever is neither \w, a space nor an apostrophe is a mark.
_WORD = re.compile(
    rf"(?P<clitic>^(?:{'|'.join(ELIDED)})(?='\w)|(?<=.')s$)"
    rf"|(?P<unspaced>[{_UNSPACED}][^\w ']*)"
    rf"|\w[^ '{_UNSPACED}]*"
)
# Accents that stand alone, Hebrew's and Arabic's vowel signs, and the selectors of a glyph's variants.
_OPTIONAL_MARK = re.compile("[\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u064b-\u0652\u0670\u1dc0-\u1dff\ufe00-\ufe0f]")
_ACCENTED = re.compile(r"LATIN SMALL LETTER ([A-Z]) WITH ")
_PLAIN_LETTERS = {"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "ı": "i", "ё": "е", "ѐ": "е", "ѝ": "и"}
_RUN_OF_SPACES = re.compile(f"([{SPACES}]+)")
# An unspaced script's runs are long and seldom recur.
_LONGEST_REMEMBERED = 30


class SearchWords:
    """A text's words, numbered as the index numbers them."""

    def __init__(self, text: str) -> None:
        self._rejoined = Rejoined(text)
        chunks_and_spaces = _RUN_OF_SPACES.split(self._rejoined.text)
        self._chunk_starts = list(accumulate(map(len, chunks_and_spaces), initial=0))[::2]
        self._chunks = list(map(_words_in_chunk, chunks_and_spaces[::2]))
        self._first_numbers = list(accumulate(map(len, self._chunks), initial=0))

    def __len__(self) -> int:
        return self._first_numbers[-1]

    @cached_property
    def words(self) -> list[str]:
        return [token.term for chunk in self._chunks for token in chunk]

    def span(self, number: int) -> tuple[int, int]:
        """Give the offsets of a word in the text as it was written."""
        chunk = bisect_right(self._first_numbers, number) - 1
        token = self._chunks[chunk][number - self._first_numbers[chunk]]
        offset = self._chunk_starts[chunk]
        return self._rejoined.original_span(offset + token.start, offset + token.end)


def spaced_words(texts: pd.Series) -> pa.Array:
    """Give each text's `SearchWords` with spaces between them, for many texts at once."""
    bounds, chunks = chunks_of(texts)
    distinct = [" ".join([token.term for token in _words_in_chunk(chunk)]) for chunk in chunks.dictionary.to_pylist()]
    by_text = pa.ListArray.from_arrays(bounds, pa.array(distinct, pa.large_string()).take(chunks.indices))
    return pc.binary_join(by_text, pa.scalar(" ", pa.large_string()))


def folded(word: str) -> str:
    """Spell a word as the tokeniser does, then drop its accents. Punctuation other than an apostrophe is a space."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return unicodedata.normalize("NFC", "".join(map(_folded_character, spelled(word))))


@cache
def _folded_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or (category[0] == "M" and _OPTIONAL_MARK.match(character)):
        return ""
    if category[0] not in "LMN":
        return character if character == "'" else " "
    name = unicodedata.name(character, "")
    if accented := _ACCENTED.match(name):  # ł and ø do not decompose
        return accented[1].lower()
    if name.startswith(("LATIN", "GREEK")):  # elsewhere a mark makes another letter, such as й
        character = unicodedata.normalize("NFD", character)[0]
    return _PLAIN_LETTERS.get(character, character.casefold())


def _words_in_chunk(chunk: str) -> tuple[Token, ...]:
    return _remembered_split(chunk) if len(chunk) <= _LONGEST_REMEMBERED else _split(chunk)


def _split(chunk: str) -> tuple[Token, ...]:
    if plain := PLAIN_WORD.fullmatch(chunk):
        return (Token(plain[1].lower(), *plain.span(1)),)
    parts = [(segment, folded(segment.text)) for segment in segments(chunk)]
    whole = "".join(letters for _, letters in parts)
    tokens = []
    done = 0
    for segment, letters in parts:
        for word in _WORD.finditer(letters):
            # Where folding changes a segment's length, each of its words is marked by the whole of it.
            start, end = word.span() if len(letters) == len(segment.text) else (0, len(segment.text))
            term = f"{word[0]}_" if word["clitic"] else word[0]
            tokens.append(Token(term, segment.start + start, segment.start + end))
            if word["unspaced"] and not _UNSPACED_LETTER.match(whole, done + word.end()):
                tokens.append(Token(GAP, segment.start + end, segment.start + end))
        done += len(letters)
    return tuple(tokens)


_remembered_split = lru_cache(maxsize=100_000)(_split)
