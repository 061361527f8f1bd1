"""How far to trust a story: whether it passes the line, and whether it still does without some of its evidence."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from engine.analysis.events.strength import bursts, strength
from engine.analysis.events.witnesses import Witnesses
from engine.corpus.matrices import Doubles, Integers, values_at
from engine.threads import cores

FIRM, FAIR, FRAGILE, ORDINARY, CHANCE = GRADES = ("firm", "fair", "fragile", "ordinary", "chance")
SHUFFLES = 19
_RESAMPLES = 20
FIRM_SUPPORT = 0.9
_FAIR_SUPPORT = 0.5
# A resample leaves out each message with this chance, and each sender too.
_LEFT_OUT = 0.2


class Levels(NamedTuple):
    """What a spike must beat to stand out."""

    chance: float  # what the archive passes at most about once with its dates shuffled
    ordinary: float  # the median interval's strength: in a large archive, every week has news that beats chance

    @property
    def line(self) -> float:
        return max(self)

    def grade_below(self, strength: float) -> str:
        """The grade of something that does not stand out."""
        return ORDINARY if strength > self.chance else CHANCE

    def grade(self, stands_out: bool, support: float, strength: float) -> str:
        """Grade a story. `support` is the share of the resamples in which it stands out."""
        if not stands_out:
            return self.grade_below(strength)
        if support >= FIRM_SUPPORT:
            return FIRM
        return FAIR if support >= _FAIR_SUPPORT else FRAGILE


def chance_level(witnesses: Witnesses, decay: Doubles, threads: int | None = None) -> float:
    """Find the highest spike of a typical shuffle of the messages' dates: the median, which no single draw decides.

    The shuffles are not refitted, so none of their bursts is explained away. They are the same for every seed.
    """

    def highest(rng: np.random.Generator) -> float:
        return float(strength(bursts(witnesses.count(rng.permutation(witnesses.corpus.intervals)), decay)).max())

    with ThreadPoolExecutor(threads or cores()) as pool:
        return float(np.median(list(pool.map(highest, np.random.default_rng(0).spawn(SHUFFLES)))))


def resampled_evidence(
    witnesses: Witnesses, decay: Doubles, intervals: Integers, terms: Integers, threads: int | None = None
) -> Doubles:
    """Recompute the evidence at these (interval, term) cells without some messages and senders: resample × cell."""
    senders = witnesses.corpus.entities
    # Without a diarist there is no diary.
    indispensable = 2 * np.bincount(senders) >= len(senders)

    def evidence(rng: np.random.Generator) -> Doubles:
        kept_senders = (rng.random(len(indispensable)) >= _LEFT_OUT) | indispensable
        kept = kept_senders[senders] & (rng.random(len(senders)) >= _LEFT_OUT)
        found = bursts(witnesses.count(witnesses.corpus.intervals, kept), decay)
        # Evidence grows with the messages, and the line was drawn for all of them.
        return values_at(found, intervals, terms) / max(kept.mean(), _LEFT_OUT)

    with ThreadPoolExecutor(threads or cores()) as pool:
        return np.array(list(pool.map(evidence, np.random.default_rng(0).spawn(_RESAMPLES))))
