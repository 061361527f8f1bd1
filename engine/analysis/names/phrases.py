"""Runs of capitalised words, cut at the ends of sentences and at possessives."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.analysis.names.cues import KIN, PARTICLES, SHORT_FORENAMES, TITLES
from engine.corpus.search_words import folded

_LETTERS = [chr(code) for code in (*range(0x41, 0x590), *range(0x1E00, 0x2000))]
_CAPITAL = f"[{''.join(filter(str.isupper, _LETTERS))}]"
_SMALL = f"[{''.join(filter(str.islower, _LETTERS))}]"
_REST = r"[\w\u0300-\u036f]"
_WORD = rf"(?:{_CAPITAL}\.){{2,}}|(?:[ae]l[-–]|d['’])?{_CAPITAL}{_REST}*(?:['’-]{_REST}+)*"
_FIRST_WORD = rf"{_WORD}|(?:{'|'.join(KIN)})(?= {_CAPITAL})"
_BETWEEN = rf"\.\s{{0,2}}|[ \xa0]{{1,2}}(?:(?:{'|'.join(sorted(PARTICLES))}|of|of the) ){{0,2}}"
_RUN = re.compile(rf"(?<![\w'’/-])(?:{_FIRST_WORD})(?:(?:{_BETWEEN})(?:{_WORD})){{0,30}}")
_WORDS = re.compile(rf"(?<![\w'’-])(?:{_FIRST_WORD})")
_INITIALS = re.compile(rf"{_CAPITAL}|(?:{_CAPITAL}\.)+")
_POSSESSIVE = re.compile(r"['’]s$")
# A line with two longer words in small letters. Any other may be a heading, where a capital says nothing.
_PROSE = re.compile(rf"\b{_SMALL}{{5}}.*?\b{_SMALL}{{5}}")
_SENTENCE_ENDS = '.!?:;—–|)]“"‘'
_REACH = 16  # characters, for the word on either side
_NEXT = re.compile(rf"['’]s|\s*(?:{_SMALL}+|\S)")
POSSESSIVE = "'s"
CAPITAL = "A"
SIGNATURE = "(signed)"


class Word(NamedTuple):
    text: str
    key: str  # folded, without stops
    start: int  # within its run
    end: int
    link: str  # the small words that join it to the one before, such as "de" or "of the"
    is_initial: bool
    is_possessive: bool


class Phrase(NamedTuple):
    words: tuple[Word, ...]
    offset: int  # of its run, in the text
    opens_sentence: bool
    in_prose: bool


def phrases_in(text: str) -> Iterator[Phrase]:
    line_end = -1
    in_prose = False
    for run in _RUN.finditer(text):
        start = run.start()
        if start > line_end:
            line_start = text.rfind("\n", 0, start) + 1
            line_end = end if (end := text.find("\n", start)) >= 0 else len(text)
            in_prose = bool(_PROSE.search(text, line_start, line_end))
        before = text[max(line_start, start - 3) : start].rstrip()
        opens = not before or before[-1] in _SENTENCE_ENDS
        for words in _cut(run[0]):
            yield Phrase(words, start, opens, in_prose)
            opens = not words[-1].is_possessive


def is_one_heading(text: str) -> bool:
    return "\n" not in text and not _PROSE.search(text)


def is_signature(text: str, start: int, end: int) -> bool:
    """Say whether these words are all of a message's last line."""
    return end == len(text) and text[start - 1 : start] == "\n"


def words_beside(text: str, start: int, end: int) -> tuple[str, str]:
    """Give what stands on each side of a name: a word in small letters, a mark, or one of the signs above."""
    if is_signature(text, start, end):
        return SIGNATURE, SIGNATURE
    found = _NEXT.match(text, end)
    after = found[0].lstrip().replace("’", "'") if found else ""
    if after == POSSESSIVE:  # "at Michell's" is no sign of a place
        return POSSESSIVE, POSSESSIVE
    if after.isupper() or after.isdigit():
        after = CAPITAL if after.isupper() else "0"
    words = text[max(start - _REACH, 0) : start].split()
    before = words[-1].lower() if words else ""
    return before if before.isalpha() else before[-1:], after


def words_of(name: str) -> list[Word]:
    return [word for words in _cut(name) for word in words]


@lru_cache(maxsize=50_000)
def _cut(run: str) -> tuple[tuple[Word, ...], ...]:
    phrases: list[list[Word]] = []
    last = None
    done = 0
    for found in _WORDS.finditer(run):
        gap = run[done : found.start()]
        if last is None or last.is_possessive or ("." in gap and not _is_abbreviation(last)):
            phrases.append([])
        text, key, is_initial = _read(found[0])
        start = found.start()
        last = Word(text, key, start, start + len(text), gap.strip(". \xa0\r\n"), is_initial, text != found[0])
        phrases[-1].append(last)
        done = found.end()
    return tuple(map(tuple, phrases))


@lru_cache(maxsize=100_000)
def _read(written: str) -> tuple[str, str, bool]:
    text = _POSSESSIVE.sub("", written)
    return text, folded(text.replace(".", "")).replace(" ", "-"), bool(_INITIALS.fullmatch(text))


def _is_abbreviation(word: Word) -> bool:
    """A stop after "Gen" ends no sentence, and one after "General" does."""
    if word.key in TITLES:
        return TITLES[word.key] != word.key or word.key in ("mr", "mrs", "ms", "dr")
    return word.is_initial or word.key == "st" or word.text in SHORT_FORENAMES
