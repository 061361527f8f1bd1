"""Read a message closely: the words to mark in it, what the model credits them to, and its likes."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from engine.analysis.messages.credits import word_credits
from engine.analysis.messages.passages import Piece, best_passage
from engine.analysis.messages.relations import similar_messages
from engine.corpus.phrases import words_of
from engine.corpus.tokens import Token
from engine.corpus.vocabulary import terms_in
from engine.runs.schema import Described, Message
from engine.workbench.bench import Workbench

_LEAST_SHARE = 0.005


class Marks(NamedTuple):
    """Finds the words to mark in a text. `weights` says which matter most."""

    find: Callable[[str], list[Token]]
    weights: Mapping[str, float]

    def passage(self, text: str) -> list[Piece]:
        return best_passage(text, self.find(text), self.weights)


NO_MARKS = Marks(lambda _: [], {})


class Source(NamedTuple):
    """One family's `share` of a message, and its leading intervals or columns of general topics."""

    family: str
    share: float
    leading: list[int]


class Credits(NamedTuple):
    sources: list[Source]
    families: dict[str, str]  # the likeliest, by term


def marks_of_words(bench: Workbench, weights: Mapping[str, float]) -> Marks:
    return Marks(lambda text: terms_in(text, weights, bench.results.lemmas), weights)


def marks_of(bench: Workbench, thing: Described) -> Marks:
    return marks_of_words(bench, words_of(dict(zip(map(str.lower, thing.terms), thing.weights, strict=True))))


def credits_of(bench: Workbench, message: Message) -> Credits | None:
    """Say what the model credits a message's words to, unless the message was left out of the fit."""
    results = bench.results
    row = results.corpus_rows[message.position]
    if row < 0:
        return None
    credits = word_credits(results.corpus, results.model, row)
    sources = []
    for family in ("event", "entity", "general"):
        share = np.average(credits[family], weights=credits["uses"])
        if share >= _LEAST_SHARE:
            uses = credits[credits["family"] == family].groupby("source")["uses"].sum()
            leading = uses[uses >= uses.max() / 4].nlargest(2)
            sources.append(Source(family, share, leading.index.tolist()))
    return Credits(sources, credits["family"].to_dict())


def similar_to(bench: Workbench, message: Message, count: int) -> list[Message]:
    results = bench.results
    row = results.corpus_rows[message.position]
    if row < 0:
        return []
    rows = similar_messages(results.corpus, results.document_frequencies, row, count)
    return bench.messages(results.corpus.positions[rows].tolist())
