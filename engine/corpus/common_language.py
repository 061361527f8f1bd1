"""Recognise the topics that are a manner of writing and not a subject, from counts alone (docs/hierarchy.md)."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import rel_entr

from engine.corpus.matrices import Doubles, column_totals, largest_in_row, row_totals, with_values

_LEADING_TERMS = 30
# Under this mean burstiness the messages are too short to repeat a word, as headlines are, and it tells nothing.
_LEAST_BURSTINESS = 0.05
_FLAT = 0.9  # short of 1, since some of any set of subjects are under their mean
_WIDE_SPREAD = 1 / 3
_TIMES_USUAL_SPREAD = 2
_FORMULAIC = 1 / 4
_TIMES_USUAL_REPEATED = 3
_LENGTH_CLASSES = 200


class CommonLanguage:
    """A message repeats the words of its subject. A greeting or a turn of phrase comes once, anywhere."""

    def __init__(self, counts: sparse.csr_array, fresh_counts: NDArray[np.float32] | None = None) -> None:
        """`fresh_counts` are the cells of `counts`, less the wording that other messages have too."""
        uses, messages = column_totals(counts)
        fresh = uses if fresh_counts is None else column_totals(with_values(counts, fresh_counts)).uses
        self._repeated = 1 - fresh / np.maximum(uses, 1)
        self._usual_repeated = float(1 - fresh.sum() / max(uses.sum(), 1))
        self._burstiness = residual_idf(uses, messages, row_totals(counts))
        self._usual_burstiness = float(self._burstiness @ uses / max(uses.sum(), 1))

    def among(self, topic_terms: sparse.csr_array, by_message: NDArray[np.floating], most: int) -> NDArray[np.bool_]:
        """Mark up to `most` topics, and never over half, from their words by topic × term and by message × topic."""
        topics = topic_terms.shape[0]
        leading = [largest_in_row(topic_terms, topic, _LEADING_TERMS) for topic in range(topics)]
        burstiness, repeated = (
            np.array([by_term[terms] @ uses / max(uses.sum(), 1e-9) for terms, uses in leading])
            for by_term in (self._burstiness, self._repeated)
        )
        spreads = spread(by_message)
        common = spreads > max(_WIDE_SPREAD, _TIMES_USUAL_SPREAD * float(np.median(spreads)))
        common |= repeated > max(_FORMULAIC, _TIMES_USUAL_REPEATED * self._usual_repeated)
        if self._usual_burstiness > _LEAST_BURSTINESS:
            common |= burstiness < _FLAT * self._usual_burstiness
        common &= by_message.max(axis=0, initial=0) >= 1  # a topic that nothing uses is no manner of writing
        least_bursty_first = np.flatnonzero(common)[np.argsort(burstiness[common], kind="stable")]
        allowed = max(0, min(most, topics // 2))
        common[least_bursty_first[allowed:]] = False
        return common


def residual_idf(uses: Doubles, messages: NDArray[np.int64], lengths: Doubles) -> Doubles:
    """Each term's log of the messages that would hold it if it fell at random, over those that do."""
    classes = np.array_split(np.sort(lengths), min(_LENGTH_CLASSES, len(lengths)))
    rates = uses / max(uses.sum(), 1)
    expected = sum(-len(alike) * np.expm1(-rates * alike.mean()) for alike in classes)
    return np.log(np.maximum(expected, 1) / np.maximum(messages, 1))


def spread(by_message: NDArray[np.floating]) -> Doubles:
    """The share of the archive that each topic is spread over: exp −KL(its words by message ‖ all words by message)."""
    lengths = by_message.sum(axis=1, dtype=float)
    whole = lengths / max(lengths.sum(), 1e-9)
    divergences = [rel_entr(words / max(words.sum(dtype=float), 1e-9), whole).sum() for words in by_message.T]
    return np.exp(-np.array(divergences)) * by_message.any(axis=0)
