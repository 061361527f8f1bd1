"""How an event fades."""

import numpy as np
from numpy.typing import NDArray

from engine.settings import Decay


def decay_weights(decay: Decay, tau: int, intervals: int | None = None) -> NDArray[np.float64]:
    """Compute f (equations 27 to 29) by lag, from 0 to τ − 1 or as far as `intervals` has room for."""
    elapsed = np.arange(min(tau, intervals or tau)) / tau
    return {"exponential": np.exp(-5 * elapsed), "linear": 1 - elapsed, "step": np.ones_like(elapsed)}[decay]
