"""What a chronology might tell: a story, a day that messages speak of, or an interval's hits of a search."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from engine.analysis.chronology.quotations import Candidate, Turn
from engine.analysis.chronology.storylines import profiles
from engine.corpus.matrices import Integers, largest
from engine.runs.results import Results
from engine.runs.schema import Story
from engine.workbench.bench import Workbench
from engine.workbench.chronology.days import remembered_days, witnesses
from engine.workbench.chronology.passages import candidates_among, mentions_at, passages_of, terms_around
from engine.workbench.messages.rankings import Ranking, messages_of
from engine.workbench.messages.reading import marks_of
from engine.workbench.search.query import Query

Chosen = NDArray[np.bool_]  # by position
_READ_MESSAGES = 20
_DAY_TERMS = 15
# A day is worth half if its three best terms weigh this much: two witnesses with three rare words in common.
_HALF_AGREEMENT = 20


def story_turn(bench: Workbench, story: Story) -> Turn:
    return Turn(story.strength, cache(partial(_of_story, bench, story)))


def day_turn(results: Results, among: Chosen, day: int, positions: Integers, importance: float = 1) -> Turn:
    """`positions` are those that speak of it, and `among` marks all that may be quoted."""
    return Turn(importance, cache(partial(_of_day, results, among, day, positions)))


def day_turns(bench: Workbench, among: Chosen, period: tuple[int, int]) -> list[Turn]:
    found = witnesses(bench)
    return [day_turn(bench.results, among, *day) for day in remembered_days(found[among[found["position"]]], *period)]


def search_turns(bench: Workbench, query: Query, found: Ranking) -> list[Turn]:
    """Only a sentence with a hit can tell one."""
    results = bench.results
    positions = found.positions[results.corpus_rows[found.positions] >= 0]
    intervals = results.corpus.intervals[results.corpus_rows[positions]]

    def candidates(read: Integers) -> list[Candidate]:
        passages = list(passages_of(results, read.tolist(), lambda _, text: [hit.start for hit in query.hits_in(text)]))
        weights = _agreed_weights(results, ((passage.position, passage.terms) for passage in passages))
        return candidates_among(results, passages, weights)

    return [
        Turn(len(places) ** 0.5, cache(partial(candidates, positions[places[:_READ_MESSAGES]])))
        for places in pd.Series(intervals).groupby(intervals).indices.values()
    ]


def _of_story(bench: Workbench, story: Story) -> list[Candidate]:
    """A story is told from its own interval, if any message of that is in view. Later ones tell later turns."""
    results = bench.results
    ranking = messages_of(bench, story)
    own = ranking[results.corpus.intervals[results.corpus_rows[ranking.positions]] == story.interval]
    read = (own or ranking).positions[:_READ_MESSAGES].tolist()
    best = ranking[: 2 * _READ_MESSAGES]

    def choose() -> list[Candidate]:
        candidates = candidates_among(results, passages_of(results, read), _weights(bench, story, best))
        return [candidate._replace(episode=story.episode) for candidate in candidates]

    return results.remembered(("story's sentences", story.story, *best.positions.tolist(), *read), choose)


def _of_day(results: Results, among: Chosen, day: int, positions: Integers) -> list[Candidate]:
    """A day is about the terms that stand beside its mentions, and is worth less if its witnesses share none.

    It is told by a sentence that gives the day, or by one that was written on it or the next.
    """
    speaking = positions[:: -(-len(positions) // (2 * _READ_MESSAGES)) or 1].tolist()
    days = results.remembered("days of rows", lambda: results.messages.days[results.corpus.positions])
    rows = np.flatnonzero((days == day) | (days == day + 1))
    rows = rows[among[results.corpus.positions[rows]]]

    def naming_it(position: int, _: str) -> list[int]:
        return [one.start for one in mentions_at(results, position) if one.day == day and one.role != "letter"]

    def choose() -> list[Candidate]:
        weights = _agreed_weights(results, terms_around(results, speaking, naming_it))
        weights = dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_DAY_TERMS])
        agreement = sum(list(weights.values())[:3])
        share = agreement / (agreement + _HALF_AGREEMENT)
        passages = [
            *passages_of(results, speaking, naming_it),
            *passages_of(results, _likeliest(results, rows, weights)),
        ]
        candidates = candidates_among(results, dict.fromkeys(passages), weights, (day, day + 1))
        return [candidate._replace(worth=candidate.worth * share) for candidate in candidates]

    return results.remembered(("day's sentences", day, *speaking, hash(rows.tobytes())), choose)


def _likeliest(results: Results, rows: Integers, weights: dict[str, float]) -> list[int]:
    """The positions of the few of these messages that have most of the terms."""
    corpus = results.corpus
    columns = results.remembered("columns", lambda: {term: column for column, term in enumerate(corpus.vocabulary)})
    uses = corpus.counts[rows][:, [columns[term] for term in weights]].toarray()
    return corpus.positions[rows[largest((uses / (uses + 1)) @ list(weights.values()), _READ_MESSAGES // 4)]].tolist()


def _weights(bench: Workbench, story: Story, ranking: Ranking) -> dict[str, float]:
    """What was new at the time, and what sets its messages apart from the archive, in equal parts."""
    corpus = bench.results.corpus
    rows = bench.results.corpus_rows[ranking.positions]
    profile = profiles(corpus, sparse.csr_array((ranking.scores, rows, [0, len(rows)]), (1, len(corpus.positions))))
    apart = {corpus.vocabulary[term]: weight for term, weight in zip(profile.indices, profile.data, strict=True)}
    weights: dict[str, float] = {}
    for part in (marks_of(bench, story).weights, apart):
        heaviest = max(part.values(), default=0) or 1
        weights |= {word: weights.get(word, 0) + weight / heaviest for word, weight in part.items()}
    return weights


def _agreed_weights(results: Results, uses: Iterable[tuple[int, frozenset[str]]]) -> dict[str, float]:
    """Weigh a term by its rarity and by the positions that use it here. One that only one uses counts for little."""
    users = Counter(term for term, _ in sorted({(term, position) for position, terms in uses for term in terms}))
    return {term: (count - 0.9) * results.rarities[term] for term, count in users.items()}
