"""The index of names: what was found in a run's messages, with the reader's mends laid over it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial

import msgspec
import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.names.persons import person_of
from engine.archive.marked_names import Kind
from engine.corpus.matrices import Integers
from engine.corpus.search_words import folded
from engine.runs.mentioned_names import has_names
from engine.runs.notes import Delete, IndexMend, Insert, Merge, Reclass, Rename, Split
from engine.runs.results import Results
from engine.workbench.bench import Workbench

# About a second's work.
_INDEXED_ON_THE_SPOT = 2_000_000
# The share of a person's mentions that a fuller form needs, to be the name shown.
_LEAST_SHARE = 0.25
# A page may still be drawing from one while another tab makes the next.
_KEPT_INDEXES = 2


@dataclass(eq=False)
class Name:
    """Its forms and how they are `written` differ where an edition says whom its words mean."""

    kind: Kind
    uses: dict[str, int] = field(default_factory=dict)  # the mentions of each form, the commonest first
    name: str = ""
    deleted: bool = False
    number: int = 0
    written: dict[str, int] = field(default_factory=dict)  # likewise
    messages: int = 0

    @cached_property
    def surname(self) -> str:
        """Folded. Any name but a person's is taken whole."""
        person = person_of(self.key) if self.kind == "person" else None
        return person.surname if person else folded(self.key)

    @property
    def forms(self) -> list[str]:
        return list(self.uses)

    @property
    def key(self) -> str:
        """What an address knows it by. Any of its forms would do, so a link outlives a mend or a refit."""
        return next(iter(self.uses))


class NameIndex:
    """`mentions` has the `position`, `start`, `end`, `form` and `name` (its number) of each, in order."""

    def __init__(self, results: Results, mends: Iterable[IndexMend]) -> None:
        found = results.mentioned_names
        entries: dict[int, Name] = {}
        self._of_form: dict[str, Name] = {}
        for form, entry, kind in zip(*(found.forms[name].tolist() for name in ("form", "entry", "kind")), strict=True):
            self._of_form[form] = entries.setdefault(entry, Name(kind))
        inserted = [mend.forms[0] for mend in mends if self._apply(mend)]
        self.names = list(dict.fromkeys(self._of_form.values()))
        for number, name in enumerate(self.names):
            name.number = number

        deleted = [form for form, name in self._of_form.items() if name.deleted]
        mentions = found.mentions[~found.mentions["form"].isin(deleted)]
        for form in dict.fromkeys(form for form in inserted if not self._of_form[form].deleted):
            mentions = _with_inserted(mentions, occurrences(results, form))
        forms = mentions["form"].astype("category").cat
        numbers = np.array([self._of_form[form].number for form in forms.categories], np.int32)
        self.mentions = mentions.assign(name=numbers[forms.codes])
        cells = (np.ones(len(mentions), bool), (self.mentions["name"], self.mentions["position"]))
        self.in_messages = sparse.csr_array(cells, (len(self.names), results.messages.about["messages"]))
        self.tables: dict[str, pd.DataFrame] = {}  # what other modules make of it, kept until the next mend
        self._describe(set(found.forms["form"][found.forms["listed"]]))

    def of(self, form: str) -> Name | None:
        return self._of_form.get(form)

    @cached_property
    def ranked(self) -> list[Name]:
        """Those in most messages first. Senders and recipients whom nobody mentions come last."""
        kept = (name for name in self.names if not name.deleted)
        return sorted(kept, key=lambda name: (-name.messages, -sum(name.uses.values()), name.name))

    def matching(self, typed: str) -> list[Name]:
        """Find the names that have all the typed words, or their beginnings, with or without their accents."""
        words = [f" {word}" for word in folded(typed).split()]
        return [name for name, text in self._searched.items() if all(word in text for word in words)]

    def positions_of(self, name: Name) -> Integers:
        return self.in_messages.indices[self.in_messages.indptr[name.number] : self.in_messages.indptr[name.number + 1]]

    def mentions_in(self, position: int) -> list[tuple[int, int, Name]]:
        first, last = np.searchsorted(self.mentions["position"], [position, position + 1])
        rows = self.mentions[["start", "end", "name"]].iloc[first:last].to_numpy().tolist()
        return [(start, end, self.names[number]) for start, end, number in rows]

    @cached_property
    def _searched(self) -> dict[Name, str]:
        return {name: folded(" ".join(["", name.name, *name.forms, *name.written])) for name in self.ranked}

    def _apply(self, mend: IndexMend) -> bool:
        """Say whether the mend adds a form to be looked for. One whose name this run lacks changes nothing."""
        if isinstance(mend, Insert):
            name = self._of_form.setdefault(mend.forms[0], Name(mend.kind))
            name.kind = mend.kind
            name.deleted = False
            return True
        others = mend.other_forms if isinstance(mend, Merge) else []
        known = [form for form in (*mend.forms, *others) if form in self._of_form]
        if not known:
            return False
        name = self._of_form[known[0]]
        match mend:
            case Merge():
                self._of_form.update(dict.fromkeys(known, name))
                name.name = mend.name
            case Split() if mend.form in known:
                self._of_form[mend.form] = Name(name.kind)
                name.name = "" if name.name == mend.form else name.name
            case Rename():
                name.name = mend.name
            case Reclass():
                name.kind = mend.kind
            case Delete():
                name.deleted = True
        return False

    def _describe(self, listed: set[str]) -> None:
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for (form, spelling), uses in self.mentions.groupby(["form", "written"], observed=True).size().items():
            spellings[form][spelling] = uses
        for form in sorted(self._of_form, key=lambda form: -spellings[form].total()):
            self._of_form[form].uses[form] = spellings[form].total()
        for name, messages in zip(self.names, np.diff(self.in_messages.indptr).tolist(), strict=True):
            written: Counter[str] = Counter()
            for form in name.forms:
                written.update(spellings[form])
            name.written = dict(written.most_common())
            name.messages = messages
            name.name = name.name or _shown_name(name, listed)


def _shown_name(name: Name, listed: set[str]) -> str:
    """It is always one that the archive has: from its lists, or else the commonest that says more than a surname."""
    least = _LEAST_SHARE * sum(name.written.values())
    fuller = [form for form, uses in name.written.items() if name.kind == "person" and " " in form and uses >= least]
    given = [form for form in name.forms if form in listed and not form.startswith("#")]
    return next(iter([*given, *fuller, *name.written, *name.forms]))


def index_of(bench: Workbench) -> NameIndex:
    """Give the index under the reader's present mends. A run that has none yet is indexed now."""
    results = bench.results
    notes = bench.notebook.index_notes
    recent: dict[tuple[str, ...], NameIndex] = results.remembered("name indexes", dict)
    if (index := recent.get(tuple(notes))) is None:
        index = NameIndex(results, [msgspec.convert(note.value, IndexMend) for note in notes.values()])
        index = recent.setdefault(tuple(notes), index)  # another thread may have been quicker
        for mends in list(recent)[:-_KEPT_INDEXES]:
            recent.pop(mends, None)
    return index


def index_at_hand(bench: Workbench) -> NameIndex | None:
    """Give the index to a page that is not about names, unless that page would have to wait for it."""
    is_open = bool(bench.results.remembered("name indexes", dict))
    is_quick = is_open or bench.archive["characters"] <= _INDEXED_ON_THE_SPOT or has_names(bench.run)
    return index_of(bench) if is_quick else None


def occurrences(results: Results, form: str) -> pd.DataFrame:
    """Find a form as whole words, with its own capitals, in every text."""
    return results.remembered(("occurrences", form), partial(_occurrences, results, form))


def _occurrences(results: Results, form: str) -> pd.DataFrame:
    words = form.split()
    # A script that has no capitals may have no spaces either.
    opening, ending = (r"\b" if letter.lower() != letter.upper() else "" for letter in (form[0], form[-1]))
    pattern = re.compile(opening + r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words) + ending)
    longest = max(re.split(r"[\s'’]", form), key=len)
    rows = []
    first = 0
    for batch in results.messages.batches("text"):
        texts = batch["text"].to_pandas()
        for place, text in texts[texts.str.contains(longest, regex=False)].items():
            rows += [(first + place, *found.span(), " ".join(found[0].split())) for found in pattern.finditer(text)]
        first += len(texts)
    table = pd.DataFrame(rows, columns=["position", "start", "end", "written"]).assign(form=form)
    return table.astype(dict.fromkeys(("position", "start", "end"), np.int32))


def _with_inserted(mentions: pd.DataFrame, inserted: pd.DataFrame) -> pd.DataFrame:
    """Where two overlap, the inserted one is kept unless the other holds all of it: York, in the Duke of York."""
    pairs = mentions.reset_index(names="old").merge(
        inserted.reset_index(names="new"), on="position", suffixes=("", "_new")
    )
    pairs = pairs.query("start < end_new and start_new < end")
    held = pairs.query("start <= start_new and end_new <= end")["new"]
    both = [mentions.drop(pairs["old"][~pairs["new"].isin(held)]), inserted.drop(held)]
    return pd.concat(both).sort_values(["position", "start"], ignore_index=True)
