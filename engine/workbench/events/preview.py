"""The timeline under another decay, from the counts alone, and the messages behind each of its spikes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from engine.analysis.events.preview import StrengthPreview
from engine.analysis.events.strength import STRENGTH_TERMS, lag_weights, strength
from engine.capsule.decay import decay_weights
from engine.corpus.matrices import Doubles, Integers, dense_part, largest, largest_in_row
from engine.runs.schema import Event
from engine.settings import Decay
from engine.workbench.bench import Workbench
from engine.workbench.messages.rankings import Ranking

_KEPT_PREVIEWS = 3


@dataclass(kw_only=True)
class Previewed(Event):
    """An interval whose strength and terms are the preview's. Nothing has tested it, so it does not stand out."""

    columns: Integers  # of its terms, in the corpus
    reach: Doubles  # by lag, how much the messages count


def previewed_events(bench: Workbench, decay: Decay, tau: int) -> list[Previewed]:
    """List the intervals in view. Their strengths are of the whole archive, however it is narrowed."""
    found = bench.results.remembered("previews", lambda: _previewer(bench))(decay, tau)
    unfitted: dict[str, Any] = {"stands_out": False, "rests_on": "", "name": "", "note": ""}
    return [Previewed(**vars(event) | unfitted | found[event.interval]) for event in bench.shown_events]


def _previewer(bench: Workbench) -> Callable[[Decay, int], list[dict[str, Any]]]:
    """Make a function from a decay to each interval's fields that depend on it."""
    corpus = bench.results.corpus
    preview = StrengthPreview(corpus)
    vocabulary = bench.spelled(corpus.vocabulary)

    @lru_cache(_KEPT_PREVIEWS)
    def fields(decay: Decay, tau: int) -> list[dict[str, Any]]:
        pulls = decay_weights(decay, tau, len(corpus.starts))
        reach = lag_weights(pulls)
        evidence = preview.evidence(pulls)
        found = []
        for interval, height in enumerate(strength(evidence).tolist()):
            columns, weights = largest_in_row(evidence, interval, STRENGTH_TERMS)
            terms = [vocabulary[column] for column in columns]
            found.append({"strength": height, "terms": terms, "weights": weights, "columns": columns, "reach": reach})
        return found

    return fields


def previewed_messages(bench: Workbench, spike: Previewed) -> Ranking:
    """Rank the messages in view that it reaches and that use its terms, by how much of their weight they have."""
    corpus = bench.results.corpus
    rows = np.arange(*np.searchsorted(corpus.intervals, [spike.interval, spike.interval + len(spike.reach)]))
    if bench.chosen is not None:
        rows = rows[bench.chosen[corpus.positions[rows]]]
    counts = dense_part(corpus.fresh, rows, spike.columns)
    # One use of a word may be in passing; several mean that the message is about it.
    matches = (counts / (counts + 1)) @ spike.weights * spike.reach[corpus.intervals[rows] - spike.interval]
    best = largest(matches, len(matches))
    return Ranking(corpus.positions[rows[best]], matches[best] / matches.max(initial=0), "match")
