"""Find the names in an archive's texts, say what kind each is, and join the forms of one name."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.names.kinds import Surroundings, kinds_of
from engine.analysis.names.persons import same_persons
from engine.analysis.names.phrases import phrases_in, words_beside
from engine.analysis.names.spans import name_spans
from engine.analysis.names.usage import Usage
from engine.archive.marked_names import Kind, MarkedName, placed_names
from engine.corpus.search_words import folded

# These give every noun a capital.
CAPITALISING_LANGUAGES = ("de", "lb")
_GERMAN = re.compile(r"\b(?:und|ich|nicht|ist|das|zu|mit)\b")
_GERMAN_WORDS_A_CHARACTER = 1 / 200
_LEAST_USES = 2  # for a name that the rules found, and cannot show to be a person's or a place's
# Texts by position, a few megabytes at a time, with their cells of MARKED_NAMES as `marked`.
Batches = Callable[[], Iterable[pd.DataFrame]]


class FoundNames(NamedTuple):
    """A form is a name as it is written or, where an edition says whom it means, as the edition lists it."""

    mentions: pd.DataFrame  # `position`, `start`, `end`, `form` and the words as `written`, in order
    forms: pd.DataFrame  # `form`, `entry`, `kind`, and whether it is `listed` by an edition or as a party


def find_names(batches: Batches, parties: Mapping[str, int], languages: Sequence[str]) -> FoundNames:
    """`parties` are the senders and recipients, with their numbers of messages."""
    usage = Usage((_for_rules(batch, languages) for batch in batches()), languages, parties)
    tally = _Tally(parties)
    for batch in batches():
        cells = batch["text"].tolist(), batch["marked"].tolist(), _for_rules(batch, languages).tolist()
        for position, text, marked, plain in zip(batch.index.tolist(), *cells, strict=True):
            tally.add(position, text, list(placed_names(marked, text)), _spans(plain, usage))
    mentions = tally.mentions()
    uses = Counter(mentions["form"].value_counts().to_dict())
    marked = tally.marked(uses)
    kinds = kinds_of(tally.surroundings(), tally.listed, marked, usage)
    uses.update(parties)
    rows = []
    for entry, group in enumerate(_entries(kinds, uses, tally.listed)):
        kind = kinds[max(group, key=uses.__getitem__)]
        is_given = any(form in tally.listed or form in marked for form in group)
        if is_given or kind != "other" or sum(uses[form] for form in group) >= _LEAST_USES:
            rows += [(form, entry, kind, form in tally.listed) for form in group]
    forms = pd.DataFrame(rows, columns=["form", "entry", "kind", "listed"])
    mentions = mentions[mentions["form"].isin(forms["form"])].sort_values(["position", "start"], ignore_index=True)
    kept = {name: mentions[name].cat.remove_unused_categories() for name in ("form", "written")}
    return FoundNames(
        mentions.assign(**kept), forms.astype({"form": "str", "entry": int, "kind": "str", "listed": bool})
    )


def _for_rules(batch: pd.DataFrame, languages: Sequence[str]) -> pd.Series:
    """The texts, with a blank for each in which a capital is no sign of a name."""
    texts = batch["text"]
    if languages and languages[0] in CAPITALISING_LANGUAGES:
        return texts.str[:0]
    if "de" not in languages:
        return texts
    return texts.where(texts.str.count(_GERMAN.pattern) <= _GERMAN_WORDS_A_CHARACTER * texts.str.len(), "")


def _spans(text: str, usage: Usage) -> Iterator[tuple[int, int]]:
    for phrase in phrases_in(text):
        for start, end in name_spans(phrase, usage):
            yield phrase.offset + start, phrase.offset + end


class _Numbers(dict[str, int]):
    """Numbers its keys as they come."""

    def __missing__(self, key: str) -> int:
        self[key] = len(self)
        return self[key]


class _Tally:
    """The mentions so far, as numbers, since a large archive has millions."""

    def __init__(self, parties: Mapping[str, int]) -> None:
        self.listed = Counter(parties)
        self._marks: dict[str, Counter[Kind]] = defaultdict(Counter)
        self._forms = _Numbers({party: number for number, party in enumerate(parties)})
        self._written = _Numbers()
        self._words = _Numbers()
        self._cells = array("i")

    def add(
        self, position: int, text: str, marks: list[tuple[int, MarkedName]], spans: Iterable[tuple[int, int]]
    ) -> None:
        """An edition's marks come first, and the rules' spans fill in around them."""
        taken: set[int] = set()
        for start, name in marks:
            end = start + len(name.written)
            form = self._note(position, text, start, end, name.listed)
            taken.update(range(start, end))
            self._marks[form][name.kind] += 1
            if name.listed:
                self.listed[form] += 0
        for start, end in spans:
            if not taken or taken.isdisjoint(range(start, end)):
                self._note(position, text, start, end)

    def marked(self, uses: Mapping[str, int]) -> dict[str, Kind]:
        """Give the kinds of the forms that an edition marks in at least half their uses."""
        return {
            form: kinds.most_common()[0][0] for form, kinds in self._marks.items() if 2 * kinds.total() >= uses[form]
        }

    def mentions(self) -> pd.DataFrame:
        positions, starts, ends, forms, written, *_ = self._columns()
        table = pd.DataFrame({"position": positions, "start": starts, "end": ends})
        table["form"] = pd.Categorical.from_codes(forms, pd.Index(list(self._forms), dtype="str"))
        table["written"] = pd.Categorical.from_codes(written, pd.Index(list(self._written), dtype="str"))
        return table

    def surroundings(self) -> Surroundings:
        *_, forms, _, before, after = self._columns()
        shape = len(self._forms), len(self._words)
        counts = (sparse.csr_array((np.ones(len(forms)), (forms, words)), shape) for words in (before, after))
        return Surroundings(list(self._forms), pd.Index(list(self._words), dtype="str"), *counts)

    def _note(self, position: int, text: str, start: int, end: int, listed: str = "") -> str:
        written = " ".join(text[start:end].split())
        form = listed or written
        before, after = words_beside(text, start, end)
        numbers = self._forms[form], self._written[written], self._words[before], self._words[after]
        self._cells.extend((position, start, end, *numbers))
        return form

    def _columns(self) -> np.ndarray:
        return np.frombuffer(self._cells, np.int32).reshape(-1, 7).T


def _entries(kinds: Mapping[str, Kind], uses: Mapping[str, int], listed: Mapping[str, int]) -> list[list[str]]:
    """Other names than people's are the same if they differ only in capitals, accents, spaces and marks."""
    alike = defaultdict(list)
    for form, kind in kinds.items():
        if kind != "person":
            alike[re.sub(r"\W", "", folded(form)) or form].append(form)
    people = {form: uses[form] for form, kind in kinds.items() if kind == "person"}
    return [*same_persons(people, listed), *alike.values()]
