"""How an archive uses its capitals, which tells its names from its other words with no dictionary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse, pairwise

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.analysis.names.cues import FORMALITIES, HEADS, SHORT_FORENAMES, TITLES, countries, tongues
from engine.analysis.names.phrases import Word, is_one_heading, is_signature, phrases_in, words_of
from engine.archive.dates.names import MONTHS, WEEKDAYS
from engine.corpus.search_words import folded
from engine.corpus.stop_words import stop_words_of

_MOST_SMALL_LETTERS = 0.15  # the share of a name's uses
_LEAST_FOLLOWED = 0.6  # the share of a forename's uses that another name follows
_LEAST_BOUND = 0.3  # the share of the rarer word's uses that are in a fixed pair
_ENDINGS_OF_PEOPLES = ("an", "ans", "ese", "ish", "i", "is", "ic")
_NEVER_BOUND = {*TITLES, *FORMALITIES, *MONTHS, *WEEKDAYS, *(month[:3] for month in MONTHS), "sept", "i"}
_STEM = 4
_LONGEST_CLIPPED = 5


class Usage:
    """Only signatures and prose count, and in prose no sentence's first word."""

    def __init__(self, batches: Iterable[pd.Series], languages: Sequence[str], parties: Iterable[str]) -> None:
        self.countries = countries(tuple(languages))
        self._tongues = tongues(tuple(languages)) - self.countries
        self._stems = {country[:_STEM] for country in self.countries}
        self._stop_words = {folded(word) for code in languages for word in stop_words_of(code)} | FORMALITIES
        self._stop_words |= {f"{title}s" for title in TITLES} - TITLES.keys()
        self._small: Counter[str] = Counter()
        self._capitalised: Counter[str] = Counter()  # by text
        self._stopped: Counter[str] = Counter()
        self._followed: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        for texts in batches:
            self._small.update(_small_words(texts))
            for text in filterfalse(is_one_heading, texts.tolist()):
                self._count(text)
        self._names = {text for text in self._capitalised if self._is_seldom_small(text) and not self._is_clipped(text)}
        self.forenames = set(filter(self._is_forename, self._names)) | SHORT_FORENAMES
        for party in parties:
            self._learn(party)

    def is_name(self, word: Word) -> bool:
        return word.text in self._names

    def is_never_small(self, word: Word) -> bool:
        return not self._small[word.text.lower()]

    def is_stop_word(self, word: Word) -> bool:
        return word.key in self._stop_words and not (word.text.isupper() and word.text in self._names)

    def is_a_people(self, key: str) -> bool:
        """Say whether a word seems to be a nation's adjective, such as Lebanese, or the name of its people."""
        if key in self._tongues or key.removesuffix("s") in self._tongues:
            return True
        return key.endswith(_ENDINGS_OF_PEOPLES) and key[:_STEM] in self._stems and key not in self.countries

    def are_bound(self, first: Word, second: Word) -> bool:
        together = self._pairs[first.text, second.text]
        return together >= max(2, _LEAST_BOUND * min(self._capitalised[first.text], self._capitalised[second.text]))

    def _learn(self, party: str) -> None:
        """Headings and signatures alone might never show that the words of a sender's name are names."""
        words = words_of(party)
        if len(words) < 2 or any(word.link.strip(",") or word.key in HEADS or word.key in TITLES for word in words):
            return
        surname = words.pop(0 if "," in party else -1)
        self.forenames.update(word.text for word in words if word.text in self._names)
        if self._is_seldom_small(surname.text):
            self._names.add(surname.text)

    def _is_seldom_small(self, text: str) -> bool:
        small = self._small[text.lower()]
        if text.isupper():  # the US outnumbers us, and a SUBJECT does not outnumber subjects
            return len(text) > 1 and self._capitalised[text] > small + self._capitalised[text.title()]
        return small <= _MOST_SMALL_LETTERS * (small + self._capitalised[text])

    def _is_clipped(self, text: str) -> bool:
        """Abbreviations, such as Soc. and Feby, are no names."""
        word = text.lower()
        if any(word[:3] == month[:3] and set(word) <= set(month) and len(word) < len(month) for month in MONTHS):
            return True
        is_short = len(text) <= _LONGEST_CLIPPED and not text.isupper()
        return is_short and self._stopped[text] > max(1, self._capitalised[text] / 2)

    def _is_forename(self, text: str) -> bool:
        is_followed = self._followed[text] >= _LEAST_FOLLOWED * self._capitalised[text]
        return is_followed and len(text) > 2 and not self.is_a_people(text.lower())

    def _count(self, text: str) -> None:
        for words, offset, opens_sentence, in_prose in phrases_in(text):
            if is_signature(text, offset + words[0].start, offset + words[0].end):
                self._capitalised[words[0].text] += 1
            if not in_prose:
                continue
            for word in words[opens_sentence:]:
                self._capitalised[word.text] += 1
            if len(words) > opens_sentence and text.startswith(".", offset + words[-1].end):
                self._stopped[words[-1].text] += 1
            for first, second in pairwise(words[opens_sentence:]):
                if second.key not in _NEVER_BOUND and "of" not in second.link:
                    self._pairs[first.text, second.text] += 1
                    self._followed[first.text] += second.key not in HEADS and second.key not in self._stop_words


def _small_words(texts: pd.Series) -> dict[str, int]:
    chunks = pc.value_counts(pc.list_flatten(pc.utf8_split_whitespace(pa.array(texts, pa.large_string()))))
    words = pc.replace_substring_regex(chunks.field("values"), r"^\PL+|(?:['’]s)?\PL*$", "")
    uses = pd.Series(chunks.field("counts").to_numpy(), words.to_pandas())
    return uses[pc.utf8_is_lower(words).to_numpy(zero_copy_only=False)].groupby(level=0).sum().to_dict()
