"""Discount wording that other messages have too: quoted mail, letterheads, addresses and formulas."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.compiling import kernel
from engine.corpus.matrices import Integers
from engine.threads import cores, thread_pool

# A shingle is this many words in a row, stop words included.
SHINGLE_WORDS = 6
# A message's edges count as this many words, so that a short letterhead or signature makes a shingle.
EDGE_WORDS = 2
# Writers agree on a phrase unprompted, but a shared stretch this long was copied.
COPIED_WORDS = 16
# Unless it recurs after more than this share of the messages, and this number: then it is a standing formula.
_FORMULA_SHARE, _FORMULA_MESSAGES = 0.1, 20
# A message this short may share most of its words with others, and still be its writer's own report.
HEADLINE_WORDS = 30
# A larger archive is taken in periods of about this many words, to bound the memory.
_PERIOD_WORDS, _TABLES_AT_ONCE = 8_000_000, 2
# Beyond the few that a date needs, figures are at most the first share of prose. A table has the second share more.
_FREE_FIGURES, _PROSE_FIGURES, _TABLE_FIGURES = 3, 0.05, 0.1

Words = NDArray[np.int32]


def fresh_counts(
    counts: sparse.csr_array,
    words: Words,
    bounds: Integers,
    columns: Integers,
    time_order: Integers,
    threads: int | None = None,
) -> NDArray[np.float32]:
    """Weight each use in `counts` (message × term) by how far its wording is original. Returns the cells' values.

    A word in a shingle that n messages share counts 1 / n, or (1 + log n) / n in a headline. A copied stretch counts
    only where it first appears, unless it is a formula that recurs long afterwards.

    Message m is `words[bounds[m]:bounds[m + 1]]`, and `columns` gives each word's term, or −1.
    """
    fresh = np.zeros(counts.nnz, np.float32)
    periods = 1 + len(words) // _PERIOD_WORDS
    words_before = np.cumsum(np.diff(bounds)[time_order])
    cuts = np.searchsorted(words_before, np.arange(1, periods) * len(words) / periods)

    def weigh_period(messages: Integers) -> None:
        shingles = int(np.diff(bounds)[messages].sum()) + len(messages)
        table = np.zeros((1 << (3 * shingles // 2).bit_length(), 4), np.uint32)
        slots = _tally_shingles(words, bounds, messages, table, shingles)
        cells = (counts.indptr, counts.indices, counts.shape[1])
        _sum_weights(words, bounds, messages, table, slots, columns, *cells, fresh)

    with thread_pool(min(threads or cores(), _TABLES_AT_ONCE)) as pool:
        list(pool.map(weigh_period, np.split(time_order, cuts)))
    return fresh


def prose_weights(figures: Integers, words: Integers) -> NDArray[np.float32]:
    """Weight each message: 1 for prose, falling to 0 for a table of figures, such as a price list or a return.

    Such a table's few words are its headings, which every table of its kind repeats in another order.
    """
    share = np.maximum(figures - _FREE_FIGURES, 0) / np.maximum(figures + words, 1)
    usual = max(_PROSE_FIGURES, np.median(share[words > 0]))  # a log-book's every entry has figures
    return np.interp(share, [usual, usual + _TABLE_FIGURES], [1, 0]).astype(np.float32)


# The columns of the hash table of shingles. The first and last message that have one are given by their turn.
_KEY, _FIRST, _LAST, _MESSAGES = range(4)


@kernel
def _shingle_count(words: int) -> int:
    return max(words + 2 * EDGE_WORDS - SHINGLE_WORDS + 1, 0)


@kernel
def _tally_shingles(words: Words, bounds: Integers, messages: Integers, table: NDArray[np.uint32], most: int) -> Words:
    """Fill the table, by linear probing, and return the slot of every shingle in turn."""
    slots, filled, mask = np.empty(most, np.int32), 0, len(table) - 1
    for turn, message in enumerate(messages):
        text = words[bounds[message] : bounds[message + 1]]
        for shingle in range(_shingle_count(len(text))):
            key = np.uint64(1)
            for place in range(shingle - EDGE_WORDS, shingle - EDGE_WORDS + SHINGLE_WORDS):
                word = text[place] + 1 if 0 <= place < len(text) else 0
                key = (key ^ np.uint64(word)) * np.uint64(0x9E3779B97F4A7C15)
                key ^= key >> np.uint64(29)
            slot = np.int64(key >> np.uint64(32)) & mask
            while table[slot, _MESSAGES] and table[slot, _KEY] != np.uint32(key):
                slot = (slot + 1) & mask
            if not table[slot, _MESSAGES]:
                table[slot, _KEY], table[slot, _FIRST] = np.uint32(key), turn
            if not table[slot, _MESSAGES] or table[slot, _LAST] != turn:
                table[slot, _LAST] = turn
                table[slot, _MESSAGES] += 1
            slots[filled] = slot
            filled += 1
    return slots


@kernel
def _sum_weights(
    words: Words,
    bounds: Integers,
    messages: Integers,
    table: NDArray[np.uint32],
    slots: Words,
    columns: Integers,
    cell_bounds: Integers,
    cell_terms: Integers,
    width: int,
    fresh: NDArray[np.float32],
) -> None:
    by_term, done = np.zeros(width + 1), 0  # the last place takes the words that are no term
    lifetime = max(_FORMULA_SHARE * len(messages), _FORMULA_MESSAGES)
    for turn, message in enumerate(messages):
        text = words[bounds[message] : bounds[message + 1]]
        shingles = _shingle_count(len(text))
        weights = _word_weights(len(text), turn, lifetime, table, slots[done : done + shingles])
        done += shingles
        for place in range(len(text)):
            by_term[columns[text[place]]] += weights[place]
        for cell in range(cell_bounds[message], cell_bounds[message + 1]):
            fresh[cell] = by_term[cell_terms[cell]]
        for word in text:
            by_term[columns[word]] = 0


@kernel
def _word_weights(
    length: int, turn: int, lifetime: float, table: NDArray[np.uint32], slots: Words
) -> NDArray[np.float64]:
    """Each word gets the least weight among its shingles. Shingle s starts at word s − EDGE_WORDS."""
    weights, start = np.ones(length), 0
    while start < len(slots):
        end = start
        while end < len(slots) and table[slots[end], _MESSAGES] > 1:
            end += 1
        copied = min(end - 1 - EDGE_WORDS + SHINGLE_WORDS, length) - max(start - EDGE_WORDS, 0) >= COPIED_WORDS
        for shingle in range(start, end):
            sharing = table[slots[shingle], _MESSAGES]
            weight = (1 + np.log(np.float64(sharing))) / sharing if length <= HEADLINE_WORDS else 1 / sharing
            first = table[slots[shingle], _FIRST]
            # If a formula counted in full where it first appears, an archive's first weeks would be bursts.
            if copied and table[slots[shingle], _LAST] - first <= lifetime:
                weight = 1.0 if first == turn else 0.0
            for place in range(max(shingle - EDGE_WORDS, 0), min(shingle - EDGE_WORDS + SHINGLE_WORDS, length)):
                weights[place] = min(weights[place], weight)
        start = end + 1
    return weights
