"""Whether a longer interval would show what a fit's own is too short for."""

from engine.analysis.events.finder import find_events, story_support
from engine.analysis.events.grades import FIRM_SUPPORT, chance_level
from engine.analysis.events.witnesses import Witnesses
from engine.capsule.decay import decay_weights
from engine.capsule.fitting import fit_capsule
from engine.capsule.model import CapsuleModel
from engine.corpus.building import regrouped
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Integers
from engine.settings import INTERVALS, Interval, Settings

_FEWEST_INTERVALS = 4


def longer_interval(corpus: Corpus, days: Integers, settings: Settings) -> Interval | None:
    """The shortest of the longer intervals by which a story is firm. `days` are the messages' own."""
    if corpus.interval is None:
        return None
    for interval in INTERVALS[INTERVALS.index(corpus.interval) + 1 :]:
        coarse = regrouped(corpus, days, interval)
        if len(coarse.starts) < _FEWEST_INTERVALS:
            break
        if _shows_a_firm_story(coarse, settings):
            return interval
    return None


def _shows_a_firm_story(corpus: Corpus, settings: Settings) -> bool:
    """To stand out is not enough: among several intervals tried, something would do so by chance."""
    witnesses = Witnesses(corpus)
    decay = decay_weights(settings.decay, settings.tau, len(corpus.starts))
    chance = chance_level(witnesses, decay, settings.threads)

    def any_firm(model: CapsuleModel | None) -> bool:
        found = find_events(witnesses, decay, model, chance)
        return bool(found.stands_out.any() and story_support(found, settings.threads).max() >= FIRM_SUPPORT)

    # The counts alone rule most intervals out, and save a fit.
    return any_firm(None) and any_firm(fit_capsule(corpus, settings).model)
