"""Read a message closely: the words to mark in it, what the model credits them to, and its likes."""

from collections.abc import Callable, Mapping
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from engine.analysis.messages.credits import word_credits
from engine.analysis.messages.passages import Piece, best_passage
from engine.analysis.messages.relations import likeness_to
from engine.corpus.matrices import largest
from engine.corpus.phrases import words_of
from engine.corpus.tokens import Token
from engine.corpus.vocabulary import terms_in
from engine.runs.schema import Described, Message
from engine.workbench.bench import Workbench
from engine.workbench.messages.rankings import Ranking

_LEAST_SHARE = 0.005
_RARE_WORDS = 60


class Marks(NamedTuple):
    """Finds the words to mark in a text. `weights` says which matter most."""

    find: Callable[[str], list[Token]]
    weights: Mapping[str, float]
    # Takes the place of `find` for a name, whose words alone do not say whom they mean.
    find_in: Callable[[Message], list[Token]] | None = None

    def passage(self, message: Message) -> list[Piece]:
        hits = self.find_in(message) if self.find_in else self.find(message.text)
        return best_passage(message.text, hits, self.weights)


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


def marks_of_rare_words(bench: Workbench, message: Message) -> Marks:
    """Mark in other messages the words that most set this one apart."""
    rarities = bench.results.rarities
    own = {token.term for token in terms_in(message.text, rarities, bench.results.lemmas)}
    return marks_of_words(
        bench, {term: rarities[term] for term in nlargest(_RARE_WORDS, sorted(own), rarities.__getitem__)}
    )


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


def similar_to(bench: Workbench, message: Message, count: int) -> Ranking:
    """Rank the messages in view that are most like this one."""
    results = bench.results
    positions = results.corpus.positions
    row = results.corpus_rows[message.position]
    if row < 0:
        return Ranking.unscored([])
    likeness = likeness_to(results.corpus, results.document_frequencies, row)
    if bench.chosen is not None:
        likeness *= bench.chosen[positions]
    return Ranking.unscored(positions[largest(likeness, count)].tolist())
