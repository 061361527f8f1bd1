"""Names of months and days that are also other words: a march, Mrs May, Santo Domingo.

They are stop words, and these rules pick the uses that are counted after all.
"""

import re
from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse

# Everyday words in small letters, in languages that give the month a capital: English and Turkish.
EVERYDAY_WORDS = ("march", "august", "mar", "wed", "ocak", "aralık", "ekim", "pazar")
# Names of people and places, in English, German, French, Spanish, Portuguese and Russian.
_NAMES = ("march", "april", "may", "june", "august", "jan", "mars", "avril", "mayo", "julio", "domingo", "марта")
HOMONYMS = tuple(dict.fromkeys(EVERYDAY_WORDS + _NAMES))

_CANDIDATE = "|".join([*EVERYDAY_WORDS, *map(str.title, _NAMES), "MARCH"])
_CANDIDATE_WORD = re.compile(rf"(?:{_CANDIDATE})\b")
_REACH = 24  # characters on each side
_DATE_BEFORE = re.compile(
    r"(?:\d\w{0,2}[.,]?(?: of| de)?|\b(?:in|since|last|next|early|late|mid|until|till|during|(?:end|month|middle) of"
    r"|im|anfang|mitte|ende|seit|bis|en|fin|mois de|mes de|el|este))[\s/-]*$",
    re.IGNORECASE,
)
_DATE_AFTER = re.compile(r"[.,]?[\s/-]*(?:(?:the|ye|de) )?\d|\s(?:last|next|ay[ıd]\w*|günü)\b", re.IGNORECASE)
_TITLE_BEFORE = re.compile(
    r"\b(?:Mr|Mrs|Ms|Miss|Dr|Sir|Lord|Lady|(?:Earl|Lord) of|Captain|Capt|Colonel|Col|General|Gen|Senator|Minister"
    r"|President|Aunt|Uncle|Cape|Herrn?|Frau|Onkel|Prinz|Mlle|Mme|Champ de|Don|San|Santo|São|Plaza de)\.?\s$"
)
# "Jan Masaryk". The other names are mostly months even before a capital: "August Recess", "March Treasury bills".
_FIRST_NAMES = ("jan", "julio", "domingo", "марта")
_SURNAME_AFTER = re.compile(r" (?:von |de )?([^\W\d_]{2,})")
# A march with a capital, as in a headline, a telegram or an older letter: "our March to Boston".
_WHITHER_AFTER = re.compile(r"\s(?:on|upon|for|to|towards?|against|through|into|from)\s", re.IGNORECASE)
_DETERMINER_BEFORE = re.compile(
    r"(?:\b(?:a|the|our|their|his|her|its|my|your|will|to|protest|forced)|['’]s)\s$", re.IGNORECASE
)


def other_senses(texts: pd.Series) -> sparse.csr_array:
    """Count, as text × homonym, the uses that do not name a date."""
    uses: Counter[tuple[int, int]] = Counter()
    rows = np.flatnonzero(texts.str.contains(_CANDIDATE))
    for row, text in zip(rows.tolist(), texts.iloc[rows].tolist(), strict=True):
        for found in _CANDIDATE_WORD.finditer(text):
            before = text[max(found.start() - _REACH, 0) : found.start()]
            after = text[found.end() : found.end() + _REACH]
            if not before[-1:].isalnum() and _has_another_sense(before, found[0], after):
                uses[row, HOMONYMS.index(found[0].lower())] += 1
    cells = np.array(list(uses), np.int64).reshape(-1, 2).T
    return sparse.csr_array((list(uses.values()), tuple(cells)), (len(texts), len(HOMONYMS)), np.int32)


def homonym_columns(words: list[str]) -> sparse.csr_array:
    """Build the matrix, homonym × word, that moves counts to a vocabulary's columns."""
    columns = pd.Index(words).get_indexer(HOMONYMS)
    rows = np.flatnonzero(columns >= 0)
    return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns[rows])), (len(HOMONYMS), len(words)))


def _has_another_sense(before: str, word: str, after: str) -> bool:
    if _DATE_BEFORE.search(before) or _DATE_AFTER.match(after):
        return False
    if word.islower() or _TITLE_BEFORE.search(before):
        return True
    if word.lower() == "march":
        return bool(_DETERMINER_BEFORE.search(before) and _WHITHER_AFTER.match(after))
    surname = _SURNAME_AFTER.match(after)
    return word.lower() in _FIRST_NAMES and surname is not None and surname[1].istitle()
