"""The counted form of an archive, which the models read."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.corpus.intervals import first_days, interval_numbers
from engine.corpus.matrices import Doubles, TermTotals, column_totals, row_totals, with_values
from engine.corpus.phrases import Phrases
from engine.settings import Interval

UNKNOWN_SENDER = "(unknown sender)"
RARE_SENDERS = "(rare senders)"


@dataclass(frozen=True)
class Corpus:
    """The messages that are modelled, in order of time."""

    counts: sparse.csr_array  # message × term
    vocabulary: list[str]
    positions: NDArray[np.int64]  # each message's place in the archive
    entities: NDArray[np.int64]  # each message's sender, as a place in `entity_names`
    entity_names: list[str]
    intervals: NDArray[np.int64]  # each message's interval, from 0
    starts: list[str]  # each interval's first day, or its number where there are no dates
    interval: Interval | None  # None where there are no dates
    languages: list[str] = field(default_factory=list)  # the main one first
    phrases: Phrases = field(default_factory=dict)
    fresh_counts: NDArray[np.float32] | None = None  # by cell of `counts` (repeats.py); None without the words' order

    @cached_property
    def fresh(self) -> sparse.csr_array:
        """`counts`, less the wording that was repeated from earlier messages. Some of its cells hold 0."""
        values = self.counts.data.astype(np.float32) if self.fresh_counts is None else self.fresh_counts
        return with_values(self.counts, values)

    @cached_property
    def lengths(self) -> Doubles:
        """Each message's number of words."""
        return row_totals(self.counts)

    @cached_property
    def term_totals(self) -> TermTotals:
        return column_totals(self.counts)

    @property
    def day_spans(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each interval's first and last day number. Without dates, both are the interval's number."""
        numbers = np.arange(len(self.starts) + 1)
        if self.interval is not None:
            first = interval_numbers(np.array([date.fromisoformat(self.starts[0]).toordinal()]), self.interval)
            numbers = first_days(first + numbers, self.interval)
        return numbers[:-1], numbers[1:] - 1

    @property
    def has_senders(self) -> bool:
        return len(self.entity_names) > 1
