"""The words that say nothing about a message's subject."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd
import stopwordsiso
from numpy.typing import NDArray
from scipy import sparse

from engine.archive.dates.names import MONTHS, WEEKDAYS, calendar_words
from engine.errors import InputError

# The library's English list holds "fire", "bill", "mine", "state" and "world", which name events.
_ENGLISH_GRAMMAR = """
    a an the this that these those each every either neither some any no none all both few many much more
    most less least several such other others another own same one ones two three
    i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself she her
    hers herself it its itself they them their theirs themselves thou thee thy
    who whom whose which what whatever whoever whichever when whenever where wherever why how whether
    anyone anybody anything someone somebody something everyone everybody everything nobody nothing
    am is are was were be been being have has had having hath do does did done doing doth
    can cannot could may might must shall should will would ought let
    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he'd he'll she'd she'll they're
    they've they'd they'll isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't can't
    couldn't mustn't shan't shouldn't won't wouldn't
    about above across after against along amid among amongst around as at before behind below beneath
    beside besides between beyond by despite down during except for from in inside into near of off on onto
    out outside over per since than through throughout till to toward towards under until unto up upon via
    with within without
    and but or nor so yet if unless because although though while whilst whereas however therefore thus
    hence moreover nevertheless otherwise then also too not only just even ever never always often
    sometimes again already still now soon once here there very quite rather almost perhaps indeed else
    enough well yes herewith hereby herein thereof therein thereby whereby etc mr mrs
    say says said get gets got go goes went going come came make made take took
"""
_ABBREVIATIONS = "jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri"
# A month's name bursts every year without anything having happened.
_ENGLISH_CALENDAR = {*MONTHS, *WEEKDAYS, *_ABBREVIATIONS.split()}
_ENGLISH = frozenset(_ENGLISH_GRAMMAR.split()) | _ENGLISH_CALENDAR
LANGUAGES = tuple(sorted(stopwordsiso.langs()))
_MOST_LANGUAGES = 4
# A message is in a language that is rare in its archive only if it has this many different stop words of it.
_SURE_SIGNS = 8


@cache
def stop_words_of(language: str) -> frozenset[str]:
    """Return a language's stop words, with the names of its months and weekdays."""
    if language not in LANGUAGES:
        raise InputError(f"There are no stop words for the language “{language}”. Choose from {', '.join(LANGUAGES)}.")
    return _ENGLISH if language == "en" else _listed(language) | calendar_words(language)


def detect_languages(frequencies: Mapping[str, int]) -> list[str]:
    """List the language whose stop words cover most of the archive, or English; then any that covers much more."""
    total = sum(frequencies.values())
    languages: list[str] = []
    found = {language: {word for word in _listed(language) if word in frequencies} for language in LANGUAGES}

    def coverage(language: str) -> int:
        return sum(frequencies[word] for word in found[language])

    # Headlines and telegrams have little grammar, and "fire" is Danish for four.
    likely = ["en", *(code for code in LANGUAGES if coverage(code) >= total / 10 and len(found[code]) >= 5)]
    while likely and len(languages) < _MOST_LANGUAGES:
        languages.append(best := max(likely, key=coverage))
        found = {language: words - found[best] for language, words in found.items()}
        likely = [
            code for code in LANGUAGES if coverage(code) >= total / 100 and _recurring(found[code], frequencies) >= 20
        ]
    return languages


def message_languages(counts: sparse.csr_array, words: pd.Index, usual: Sequence[str]) -> NDArray[np.str_]:
    """Name each text's language, from text × word: the one of which it has most stop words, or the first usual one."""
    languages = np.array([*usual, *(language for language in LANGUAGES if language not in usual)])
    listed = np.zeros((len(words) + 1, len(languages)), bool)  # the last row takes the words that no text has
    for column, language in enumerate(languages):
        listed[words.get_indexer(list(_listed(language))), column] = True
    signs = (counts.sign() @ sparse.csr_array(listed[:-1])).toarray()
    rare = signs[:, len(usual) :]
    rare[rare < _SURE_SIGNS] = 0
    return languages[signs.argmax(axis=1)]


def _recurring(words: set[str], frequencies: Mapping[str, int]) -> int:
    return sum(frequencies[word] > 1 and len(word) > 1 for word in words)


@cache
def _listed(language: str) -> frozenset[str]:
    return _ENGLISH if language == "en" else frozenset(stopwordsiso.stopwords(language))
