"""What one message, event or sender leads to. Each is quick enough to work out on a click."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from engine.capsule.model import CapsuleModel
from engine.compiling import kernel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, Integers, largest, with_values


def event_messages(corpus: Corpus, model: CapsuleModel, interval: int) -> pd.DataFrame:
    """List `position` and `relevance` of the interval's messages, and of later ones that owe the event a word."""
    first, last = np.searchsorted(corpus.intervals, [interval, interval + model.event.strengths.shape[1]])
    rows = np.arange(first, last)
    lags = corpus.intervals[rows] - interval
    belongs = (lags == 0) | (model.event.message_counts[rows, lags] >= 1)
    ranked = pd.DataFrame({"position": corpus.positions[rows], "relevance": model.event.strengths[rows, lags]})
    return ranked[belongs].sort_values("relevance", ascending=False, kind="stable", ignore_index=True)


def shares_of_events(corpus: Corpus, model: CapsuleModel, chosen: NDArray[np.bool_]) -> Doubles:
    """Compute how much of each interval's event comes from the chosen rows."""
    size = len(corpus.starts)
    part = np.zeros(size)
    whole = np.zeros(size)
    for lag, relevance in enumerate(model.event.strengths.T[:size]):
        part[: size - lag] += np.bincount(corpus.intervals[chosen], relevance[chosen], size)[lag:]
        whole[: size - lag] += np.bincount(corpus.intervals, relevance, size)[lag:]
    return np.divide(part, whole, out=np.zeros(size), where=whole > 0)


def association(together: Doubles, overall: Doubles) -> Doubles:
    """Score things by how much more a group of messages has of them than the archive has.

    It is their positive pointwise mutual information, weighted by the root of the count so that a rarity does not lead.
    """
    expected = np.maximum(overall * together.sum() / max(overall.sum(), 1), 1e-300)
    surprise = np.log(np.maximum(together / expected, 1))
    return np.where(together > 1, np.sqrt(together) * surprise, 0)


def breakdown(values: pd.Categorical, positions: Integers, weights: Doubles) -> pd.DataFrame:
    """Tabulate each `value`'s `messages` and `share` of a group, largest first, and its `usual` share overall."""
    size = len(values.categories)
    codes = values.codes[positions]
    table = pd.DataFrame(
        {
            "value": values.categories,
            "messages": np.bincount(codes, minlength=size),
            "share": np.bincount(codes, weights, size) / max(weights.sum(), 1e-300),
            "usual": np.bincount(values.codes, minlength=size) / len(values),
        }
    )
    return table[table["messages"] > 0].sort_values("share", ascending=False, kind="stable", ignore_index=True)


def likeness_to(corpus: Corpus, document_frequency: Integers, row: int) -> Doubles:
    """Score the other rows by how many of this one's rare terms they share, for their length."""
    counts = corpus.counts
    terms = counts.indices[counts.indptr[row] : counts.indptr[row + 1]]
    weights = np.zeros(counts.shape[1], np.float32)
    weights[terms] = np.log1p(counts.shape[0] / document_frequency[terms]) ** 2
    scores = _overlaps(counts.indptr, counts.indices, weights)
    scores[row] = 0
    return scores


@kernel
def _overlaps(bounds: Integers, terms: Integers, weights: NDArray[np.float32]) -> Doubles:
    """Sum each row's terms' weights, over the root of its size. Unsigned indices spare Numba a check on each."""
    scores = np.zeros(len(bounds) - 1)
    for row in range(len(scores)):
        total = np.float32(0)
        for cell in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            total += weights[np.uint32(terms[cell])]
        scores[row] = total / np.sqrt(bounds[row + 1] - bounds[row] + 1)
    return scores


def nearest_senders(words_by_sender: Doubles, entity_topics: sparse.csr_array, sender: int, count: int) -> Integers:
    """Find similar senders, by the sum of the Bhattacharyya coefficients of their general and entity topics."""
    general = np.sqrt(words_by_sender / np.maximum(words_by_sender.sum(axis=1, keepdims=True), 1))
    roots = with_values(entity_topics, np.sqrt(entity_topics.data))
    totals = np.maximum(entity_topics.sum(axis=1), 1)
    entity = roots @ roots[[sender]].toarray()[0] / np.sqrt(totals * totals[sender])
    likeness = general @ general[sender] + entity
    likeness[sender] = 0
    return largest(likeness, count)
