"""The priors and the default sizes of each preset."""

import math

from engine.capsule.families import Prior
from engine.capsule.kernels import Families
from engine.settings import PresetName

_PAPER_PRIOR = Prior(concentration=0.3, shape=0.3, rate=0.3)
# How many words a topic's prior is worth. At the paper's α it is worth thousands, more than an
# event of a small archive has, and the event topics get nothing.
_ROUTINE_PRIOR_WORDS = 500
_EVENT_PRIOR_WORDS = 150


def priors_for(preset: PresetName, vocabulary_size: int) -> Families[Prior]:
    """Return each family's hyperparameters under a preset."""
    if preset == "paper":
        return Families(_PAPER_PRIOR, _PAPER_PRIOR, _PAPER_PRIOR)

    def prior_worth(words: int) -> Prior:
        return _PAPER_PRIOR._replace(concentration=min(_PAPER_PRIOR.concentration, words / vocabulary_size))

    routine = prior_worth(_ROUTINE_PRIOR_WORDS)
    return Families(routine, routine, prior_worth(_EVENT_PRIOR_WORDS))


def default_topics(preset: PresetName, messages: int) -> int:
    """Choose the number of general topics: about 10 for 500 messages, 30 for 5,000, and 50 at most."""
    return 100 if preset == "paper" else min(50, max(2, round(math.sqrt(messages / 5))))
