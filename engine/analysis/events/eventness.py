"""The paper's measures of an event and of a message's relevance to it."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles


def by_event(corpus: Corpus, by_lag: NDArray[np.floating]) -> sparse.csr_array:
    """Turn message × lag into event × message."""
    messages, lags = np.nonzero(corpus.intervals[:, None] >= np.arange(by_lag.shape[1]))
    cells = (corpus.intervals[messages] - lags, messages)
    return sparse.csr_array((by_lag[messages, lags].astype(float), cells), (len(corpus.starts), len(by_lag)))


def event_shares(model: CapsuleModel) -> Doubles:
    """Compute each event's part of all a message's strengths, as message × lag."""
    totals = np.sum([family.strengths.sum(axis=1, dtype=float) for family in model.families.values()], axis=0)
    return model.event.strengths / totals[:, None]


def eventness(corpus: Corpus, model: CapsuleModel) -> Doubles:
    """Compute the main paper's equation 5, by interval. It is 0 for an interval whose event reaches no message."""
    shares = event_shares(model)
    exposure = by_event(corpus, np.broadcast_to(model.decay, shares.shape)).sum(axis=1)
    return np.divide(by_event(corpus, shares).sum(axis=1), exposure, out=np.zeros(len(exposure)), where=exposure > 0)
