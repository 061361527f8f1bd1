"""The names of months and weekdays, from Unicode's locale data."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any

from babel import Locale, UnknownLocaleError

from engine.archive.wording import word_set

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_LANGUAGES = "fr de de_AT es it pt nl ca ro da sv nb fi pl cs sk sl hr hu ru uk bg el tr la ar ar_SY hi"
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_PLAIN = {name[:size]: n for n, name in enumerate(MONTHS, 1) for size in range(3, len(name) + 1)}
_PLAIN |= {numeral: n for n, numeral in enumerate(_ROMAN, 1)} | {"jany": 1, "feby": 2, "septr": 9, "octr": 10}
_PLAIN |= {"novr": 11, "decr": 12, "mrz": 3, "maerz": 3, "feber": 2, "setiembre": 9}
_PLAIN |= {"auguste": 8, "merz": 3, "martz": 3, "augst": 8, "jenner": 1}
# These begin the name of some language's month.
_COMMON_WORDS = word_set("set out ago pro sie lip list led ott mag tem ara rum pros")
# Russian before 1918, and the Turkish i without a dot.
_OLD_LETTERS = str.maketrans("ѣіı", "еиi")


def fold(text: str) -> str:
    """Lower case without accents, which typists and scanners drop."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Mc", "Cf")).translate(_OLD_LETTERS)


def is_month(word: str) -> bool:
    return word in _PLAIN or word in _foreign_months()


def heading_month(word: str) -> int:
    """The month that a word surely names, or 0. Short foreign forms such as "set" and "out" are also words."""
    if word in _PLAIN:
        return 0 if word in _ROMAN else _PLAIN[word]
    return _full_foreign_months().get(word, 0) if word.isalpha() else 0


def short_month(word: str) -> int:
    """The month that an abbreviation such as "janv" or "decbr" stands for, or 0. Only a day beside it makes it sure."""
    stem = re.sub(r"^(sept|oct|okt|nov|dec|dez)(?:br|bre|ber)$", r"\1", word)
    months = {month for _, month in _foreign_months().get(stem, ())}
    return months.pop() if len(months) == 1 and word not in _COMMON_WORDS else 0


@lru_cache(maxsize=4096)
def contracted_month(word: str) -> int:
    """The month that is left when its vowels are dropped, as in "Apl", "Mch" and "Nvbr", or 0."""
    if not re.fullmatch(r"[a-z][b-df-hj-np-tv-z]{2,4}", word):
        return 0
    letters = re.compile(".*".join(word))
    months = [number for number, name in enumerate(MONTHS, 1) if letters.match(name)]
    return months[0] if len(months) == 1 else 0


@lru_cache(maxsize=4096)
def weekday_number(word: str) -> int | None:
    """The weekday that a word names, even if it is spelled by ear, as "Sonday" is. Monday is 0."""
    if word not in _weekdays() and word.endswith(("day", "dy")) and word not in ("someday", "midday"):
        word = next(iter(get_close_matches(word, WEEKDAYS, 1, 0.75)), word)
    return _weekdays().get(word)


def is_weekday(word: str) -> bool:
    return len(word) >= 3 and (any(day.startswith(word) for day in WEEKDAYS) or word in _foreign_weekdays())


def month_numbers(words: Iterable[str]) -> dict[str, int]:
    """Number the months of one column. "Listopad" is November in Polish and October in Croatian: the others decide."""
    words = set(words)
    numbers = {word: _PLAIN[word] for word in words if word in _PLAIN}
    meanings = {word: _foreign_months()[word] for word in words - numbers.keys()}
    known = Counter(language for senses in meanings.values() for language in {language for language, _ in senses})
    for word, senses in meanings.items():
        best = max(known[language] for language, _ in senses)
        months = {month for language, month in senses if known[language] == best}
        if len(months) == 1:
            numbers[word] = months.pop()
    return numbers


def calendar_words(language: str) -> set[str]:
    """A language's months and weekdays, as a text would spell them."""
    try:
        locale = Locale.parse(language)
    except UnknownLocaleError:
        return set()
    return {name.lower() for names in (locale.months, locale.days) for _, name in _names(names, "wide")}


def _names(table: Mapping[str, Any], *widths: str) -> list[tuple[int, str]]:
    return [pair for context in ("format", "stand-alone") for width in widths for pair in table[context][width].items()]


def _foreign_names(unit: str, *widths: str) -> Iterator[tuple[str, int, str]]:
    """Yield the language, the number and the folded name of each of the "months" or the "days"."""
    for language in _LANGUAGES.split():
        for number, name in _names(getattr(Locale.parse(language), unit), *widths):
            yield language, number, fold(name).removeprefix("de ").removeprefix("d’").rstrip(".")


@cache
def _foreign_months() -> dict[str, set[tuple[str, int]]]:
    """Every name and abbreviation, with its language and month. English dates never wait for these to load."""
    senses = defaultdict(set)
    for language, month, word in _foreign_names("months", "wide", "abbreviated"):
        # Latin's "ianuarius" is mostly written with a j.
        for spelling in {word, "j" + word[1:]} if language == "la" and word[0] == "i" else {word}:
            for size in range(min(3, len(spelling)), len(spelling) + 1):
                senses[spelling[:size]].add((language, month))
    return dict(senses)


@cache
def _full_foreign_months() -> dict[str, int]:
    senses = defaultdict(set)
    for _, month, word in _foreign_names("months", "wide"):
        senses[word].add(month)
    return {word: min(months) for word, months in senses.items() if len(months) == 1} | {"okt": 10, "dez": 12}


@cache
def _foreign_weekdays() -> set[str]:
    return {word.removesuffix("-feira") for _, _, word in _foreign_names("days", "wide", "abbreviated")}


@cache
def _weekdays() -> dict[str, int]:
    numbers = {word: number for _, number, word in _foreign_names("days", "wide")}
    for number, name in enumerate(WEEKDAYS):
        numbers |= {name: number, name[:3]: number}
    others = {"tues": 1, "thur": 3, "thurs": 3, "dienstags": 1, "mittwochs": 2, "freytag": 4, "sonnabend": 5}
    return numbers | others | dict.fromkeys(("whitsunday", "lord's day", "lord’s day", "lord's-day"), 6)
