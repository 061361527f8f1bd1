"""The headline of an episode or a story: a few words quoted from one of its messages."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from engine.analysis.chronology.headlines import Headline as Headline
from engine.analysis.chronology.headlines import choose_headline
from engine.analysis.chronology.storylines import profiles
from engine.corpus.stop_words import stop_words_of
from engine.runs.schema import Burst, Message
from engine.workbench.bench import Workbench
from engine.workbench.messages.rankings import Ranking, messages_of
from engine.workbench.messages.reading import marks_of, marks_of_words

_READ_MESSAGES = 40
_READ_OF_WEAK_EVENTS = 3


def headlines_of(bench: Workbench, bursts: Sequence[Burst]) -> list[Headline | None]:
    """Quote, for each, the best of the messages that a click on it lists. Bare counts have nothing to quote."""
    best = [
        messages_of(bench, burst)[: _READ_MESSAGES if burst.stands_out else _READ_OF_WEAK_EVENTS] for burst in bursts
    ]
    keys = [(*burst.terms, *ranking.positions.tolist()) for burst, ranking in zip(bursts, best, strict=True)]
    known: dict[object, Headline | None] = bench.results.remembered("headlines", dict)
    if missing := [place for place, key in enumerate(keys) if key not in known]:
        positions = np.unique(np.concatenate([best[place].positions for place in missing])).tolist()
        read = dict(zip(positions, bench.messages(positions), strict=True))
        for place in missing:
            messages = [read[position] for position in best[place].positions]
            known[keys[place]] = _choose(bench, _weights(bench, bursts[place], best[place]), messages)
    return [known[key] for key in keys]


def distinct_headlines(bench: Workbench, bursts: Sequence[Burst]) -> list[Headline | None]:
    """Neighbouring stories share messages. Where two would quote the same words, the weaker quotes another message."""
    headlines = headlines_of(bench, bursts)
    taken = list[Headline]()
    for place in sorted(range(len(bursts)), key=lambda place: -bursts[place].strength):
        if (own := headlines[place]) and any(own.text == other.text for other in taken):
            best = messages_of(bench, bursts[place])[:_READ_MESSAGES]
            quoted = {other.message for other in taken}
            others = [message for message in bench.messages(best.positions.tolist()) if message.id not in quoted]
            own = headlines[place] = _choose(bench, _weights(bench, bursts[place], best), others)
        if own:
            taken.append(own)
    return headlines


def _weights(bench: Workbench, burst: Burst, ranking: Ranking) -> dict[str, float]:
    """What was new at the time, and what sets its messages apart from the archive, in equal parts."""
    corpus = bench.results.corpus
    rows = bench.results.corpus_rows[ranking.positions]
    profile = profiles(corpus, sparse.csr_array((ranking.scores, rows, [0, len(rows)]), (1, len(corpus.positions))))
    apart = {corpus.vocabulary[term]: weight for term, weight in zip(profile.indices, profile.data, strict=True)}
    weights: dict[str, float] = {}
    for part in (marks_of(bench, burst).weights, apart):
        heaviest = max(part.values(), default=0) or 1
        weights |= {word: weights.get(word, 0) + weight / heaviest for word, weight in part.items()}
    return weights


def _choose(bench: Workbench, weights: dict[str, float], messages: list[Message]) -> Headline | None:
    stop_words = stop_words_of(bench.summary["languages"][0]) if bench.summary["languages"] else frozenset()
    texts = {message.id: (message.subject, message.text) for message in messages}
    return choose_headline(texts, weights, marks_of_words(bench, weights).find, stop_words)
