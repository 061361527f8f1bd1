"""How far to trust a story: whether it stands out, and whether it still does without some of its evidence."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.events.strength import bursts
from engine.analysis.events.witnesses import Witnesses
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, Integers, largest, values_at
from engine.threads import cores

FIRM, FAIR, FRAGILE, ORDINARY, CHANCE = GRADES = ("firm", "fair", "fragile", "ordinary", "chance")
RESAMPLES = 20
FIRM_SUPPORT, FAIR_SUPPORT = 0.9, 0.5
# A resample leaves out each message with this chance, and each sender too.
_LEFT_OUT = 0.2
_PEERS = 10
# The highest of many chance bursts keeps more of its strength than its peers do.
_LEAST_KEPT = 0.7


class Levels(NamedTuple):
    """What a spike must beat to stand out."""

    chance: float  # the highest strength with shuffled dates
    ordinary: float  # the median strength of the intervals that have messages

    @property
    def line(self) -> float:
        return max(self)

    def grade_below(self, strength: float) -> str:
        """The grade of something that does not stand out."""
        return ORDINARY if strength > self.chance else CHANCE


def levels_of(shuffled: float, unfitted: Doubles, strengths: Doubles, messages: Integers) -> Levels:
    """Set the levels from the shuffles' highest strength, and each interval's unfitted strength, strength and size.

    The shuffles are not refitted, though a fit would explain much of their bursts. So their level is lowered by
    what the fit takes from the true intervals just under it.
    """
    peers = largest(unfitted * (unfitted <= shuffled), _PEERS)
    kept = strengths[peers].sum() / unfitted[peers].sum() if len(peers) else 1.0
    # In a large archive every week has news that beats the shuffles, so a spike must beat the ordinary week too.
    return Levels(float(shuffled * max(kept, _LEAST_KEPT)), float(np.median(strengths[messages > 0])))


def resampled_evidence(
    witnesses: Witnesses, decay: Doubles, intervals: Integers, terms: Integers, threads: int | None = None
) -> Doubles:
    """Recompute the evidence at these (interval, term) cells without some messages and senders: resample × cell."""
    corpus = witnesses.corpus

    def evidence(rng: np.random.Generator) -> Doubles:
        kept = _kept_messages(corpus, rng)
        found = bursts(corpus, witnesses.count(corpus.intervals, kept), decay)
        # Evidence grows with the messages, and the line was drawn for all of them.
        return values_at(found, intervals, terms) / max(kept.mean(), _LEFT_OUT)

    with ThreadPoolExecutor(threads or cores()) as pool:
        return np.array(list(pool.map(evidence, np.random.default_rng(0).spawn(RESAMPLES))))


def _kept_messages(corpus: Corpus, rng: np.random.Generator) -> NDArray[np.bool_]:
    """A sender who wrote half of the archive always stays: without a diarist there is no diary."""
    sizes = np.bincount(corpus.entities)
    senders = (rng.random(len(sizes)) >= _LEFT_OUT) | (2 * sizes >= sizes.sum())
    return senders[corpus.entities] & (rng.random(len(corpus.entities)) >= _LEFT_OUT)


def grade(stands_out: bool, support: float, strength: float, levels: Levels) -> str:
    """Grade a story. `support` is the share of the resamples in which the story stands out."""
    if not stands_out:
        return levels.grade_below(strength)
    if support >= FIRM_SUPPORT:
        return FIRM
    return FAIR if support >= FAIR_SUPPORT else FRAGILE
