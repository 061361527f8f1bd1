"""The shape of each topic or sender over time, for an overview of them all."""

from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from engine.corpus.matrices import Doubles, Integers

_POINTS = 60
# A thin period is drawn toward the usual share by this part of an average period, so that one letter makes no peak.
_STEADYING = 0.25


class Profiles(NamedTuple):
    shares: Doubles  # thing × period: its part of all that was written then
    peaks: Integers  # by thing: the first interval of the period in which that is highest
    burstiness: Doubles  # by thing: the divergence, in nats, of its spread over time from the archive's


def periods_of(intervals: int) -> Integers:
    """Give each interval the number of its period, among few enough periods for a small chart."""
    return np.arange(intervals) // ceil(intervals / _POINTS)


def profiles(counts: Doubles, totals: Doubles, periods: Integers) -> Profiles:
    """Describe each row of `counts` (thing × period), given each period's total and each interval's period."""
    whole = totals / totals.sum()
    sizes = counts.sum(axis=1, keepdims=True)
    steadying = _STEADYING * totals.mean()
    shares = (counts + steadying * sizes / totals.sum()) / (totals + steadying)
    # With one count for each period added, a sender of two messages is not the burstiest of all.
    spreads = (counts + len(totals) * whole) / (sizes + len(totals))
    peaks = np.searchsorted(periods, np.where(counts > 0, shares, 0).argmax(axis=1))
    return Profiles(shares * (totals > 0), peaks, rel_entr(spreads, whole).sum(axis=1))
