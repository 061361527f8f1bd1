"""Find the messages that are copies of one text, as in a circular with a changed salutation."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from engine.compiling import kernel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Integers

_LEAST_OVERLAP = 0.7
# Two senders can write the same short headline unprompted, but not the same paragraph.
_TERMS_BEYOND_CHANCE = 20
_BANDS, _HASHES_IN_BAND = 8, 3


def near_duplicate_ids(corpus: Corpus) -> Integers:
    """Give each message an id that its near-duplicates share. MinHash proposes pairs, and Jaccard confirms them."""
    counts = corpus.counts
    sizes = np.diff(counts.indptr)
    rng = np.random.default_rng(0)  # the hash functions, not a random choice
    copies, originals = [], []
    for _ in range(_BANDS):
        keys = np.where(sizes < _TERMS_BEYOND_CHANCE, corpus.entities + 1, 0).astype(np.uint64)
        for _ in range(_HASHES_IN_BAND):
            hashes = rng.integers(2**32, size=counts.shape[1], dtype=np.uint32)
            keys = keys * np.uint64(4_294_967_311) + _least_hashes(counts.indptr, counts.indices, hashes)
        _, firsts, buckets = np.unique(keys, return_index=True, return_inverse=True)
        later = np.flatnonzero(firsts[buckets] != np.arange(len(keys)))
        first = firsts[buckets[later]]
        shared = _shared_terms(counts.indptr, counts.indices, later, first)
        alike = shared >= _LEAST_OVERLAP * (sizes[later] + sizes[first] - shared)
        copies.append(later[alike])
        originals.append(first[alike])
    pairs = np.concatenate(copies), np.concatenate(originals)
    links = sparse.coo_array((np.ones(len(pairs[0])), pairs), (len(sizes), len(sizes)))
    return connected_components(links, directed=False)[1].astype(np.int64)


@kernel
def _least_hashes(bounds: Integers, terms: Integers, hashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    least = np.empty(len(bounds) - 1, np.uint32)
    for row in range(len(least)):
        minimum = np.uint32(2**32 - 1)
        for cell in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            minimum = min(minimum, hashes[np.uint32(terms[cell])])
        least[row] = minimum
    return least


@kernel
def _shared_terms(bounds: Integers, terms: Integers, ones: Integers, others: Integers) -> Integers:
    """For pairs of rows, whose terms are sorted."""
    shared = np.zeros(len(ones), np.int64)
    for pair in range(len(ones)):
        i, j = np.int64(bounds[ones[pair]]), np.int64(bounds[others[pair]])
        while i < bounds[ones[pair] + 1] and j < bounds[others[pair] + 1]:
            shared[pair] += terms[i] == terms[j]
            i, j = i + (terms[i] <= terms[j]), j + (terms[j] <= terms[i])
    return shared
