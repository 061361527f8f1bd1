"""One group of messages against another: the words and the topics that set each apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.analysis.terms import damped
from engine.corpus.matrices import Doubles, Integers, column_totals, largest, with_values
from engine.workbench.bench import Workbench
from engine.workbench.events.storylines import Storyline
from engine.workbench.messages.rankings import Ranking

# The prior is as firm as this many uses of words, shared out as the whole archive shares them.
_PRIOR_USES = 1000
# Without it, a rare word that only one side uses would seem too uncertain to list.
_LEAST_PRIOR = 0.5
_LISTED_WORDS = 100
Group = NDArray[np.bool_]  # by position


def group_of(bench: Workbench, ranking: Ranking) -> Group:
    return np.bincount(ranking.positions, minlength=bench.archive["messages"]) > 0


def group_of_storyline(bench: Workbench, storyline: Storyline) -> Group:
    members = bench.results.table("story_messages")
    stories = [story.story for episode in storyline.episodes for story in bench.stories_of(episode.episode)]
    return group_of(bench, Ranking.of(members[members["story"].isin(stories)], "match"))


def log_odds_z(ours: Doubles, theirs: Doubles, prior: Doubles) -> Doubles:
    """Compute each term's difference of log odds in standard errors, under a Dirichlet prior (Monroe et al., 2008)."""
    odds = [(uses + prior) / np.maximum(uses.sum() + prior.sum() - uses - prior, 1e-9) for uses in (ours, theirs)]
    return np.log(odds[0] / odds[1]) / np.sqrt(1 / (ours + prior) + 1 / (theirs + prior))


class Contrast(NamedTuple):
    bench: Workbench
    rows: tuple[Integers, Integers]  # of the corpus
    shared: int  # the messages that were in both groups, and are in neither

    @classmethod
    def of(cls, bench: Workbench, first: Group, second: Group) -> "Contrast":
        a, b = (group[bench.results.corpus.positions] for group in (first, second))
        return cls(bench, (np.flatnonzero(a & ~b), np.flatnonzero(b & ~a)), int((a & b).sum()))

    def words(self) -> pd.DataFrame:
        """Tabulate `word`, `z` and its messages in `a` and `b`, from A's own to B's."""
        results = self.bench.results
        corpus = results.corpus
        counts = [corpus.counts[rows] for rows in self.rows]
        a, b = (column_totals(side).messages for side in counts)
        ours, theirs = (with_values(side, damped(side.data)).sum(axis=0) for side in counts)
        usual = results.document_frequencies / results.document_frequencies.sum()
        z = log_odds_z(ours, theirs, _PRIOR_USES * usual + _LEAST_PRIOR)
        of_a = largest(np.where(a > 1, z, 0), _LISTED_WORDS)
        of_b = largest(np.where(b > 1, -z, 0), _LISTED_WORDS)
        terms = np.append(of_a, of_b[::-1])
        words = [results.capitals.get(corpus.vocabulary[term], corpus.vocabulary[term]) for term in terms]
        return pd.DataFrame({"word": pd.array(words, "str"), "z": z[terms], "a": a[terms], "b": b[terms]})

    def topics(self) -> pd.DataFrame:
        """Tabulate each general `topic`'s share of the words of `a` and `b`, from the one that differs most."""
        results = self.bench.results
        lengths = results.corpus.lengths
        a, b = (
            results.model.general.message_counts[rows].sum(axis=0)[results.topic_order] / lengths[rows].sum()
            for rows in self.rows
        )
        return pd.DataFrame({"topic": list(self.bench.topics), "a": a, "b": b}).iloc[np.argsort(-np.abs(a - b))]

    def messages(self) -> list[Ranking]:
        return [Ranking.unscored(self.bench.results.corpus.positions[rows].tolist()) for rows in self.rows]

    def messages_with(self, word: str) -> list[Ranking]:
        """Rank each side's messages by their uses of one of the model's words."""
        corpus = self.bench.results.corpus
        terms = [corpus.vocabulary.index(word.lower())] if word.lower() in corpus.vocabulary else []
        rankings = []
        for rows in self.rows:
            uses = corpus.counts[rows][:, terms].sum(axis=1).astype(float)
            best = largest(uses, len(uses))
            rankings.append(Ranking(corpus.positions[rows[best]], uses[best], "score"))
        return rankings
