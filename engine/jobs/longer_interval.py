"""Whether a longer interval would show what a fit's own is too short for."""

from engine.analysis.events.finder import EventFinder
from engine.analysis.events.strength import chance_level, strength_without_fit
from engine.analysis.events.witnesses import Witnesses
from engine.capsule.decay import decay_weights
from engine.capsule.fitting import fit_capsule
from engine.corpus.building import regrouped
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Integers
from engine.settings import INTERVALS, Interval, Settings

_FEWEST_INTERVALS = 4


def longer_interval(corpus: Corpus, days: Integers, settings: Settings) -> Interval | None:
    """The shortest of the longer intervals by which a spike stands out. `days` are the messages' own."""
    if corpus.interval is None:
        return None
    for interval in INTERVALS[INTERVALS.index(corpus.interval) + 1 :]:
        coarse = regrouped(corpus, days, interval)
        if len(coarse.starts) < _FEWEST_INTERVALS:
            break
        witnesses = Witnesses(coarse)
        decay = decay_weights(settings.decay, settings.tau, len(coarse.starts))
        highest = strength_without_fit(witnesses, coarse.intervals, decay).max()
        # The counts alone rule most intervals out, and save a fit.
        if highest > chance_level(witnesses, decay, settings.threads):
            finder = EventFinder(witnesses, fit_capsule(coarse, settings).model, settings.threads)
            if finder.stands_out.any():
                return interval
    return None
