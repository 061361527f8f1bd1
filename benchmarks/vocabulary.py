"""Time the shuffles of a diary of 40,000 days, with as many words drawn from a small and a large vocabulary.

python -m benchmarks.vocabulary
"""

import time

import numpy as np
from scipy import sparse

from benchmarks.tables import print_table
from engine.analysis.events.grades import chance_level
from engine.analysis.events.witnesses import Witnesses
from engine.capsule.decay import decay_weights
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import compact

_DAYS, _WORDS = 40_000, 40


def shuffle_seconds(terms: int) -> float:
    rng, days = np.random.default_rng(0), np.arange(_DAYS)
    words = (terms ** rng.random(_DAYS * _WORDS)).astype(np.int64)  # by Zipf's law
    counts = compact(sparse.csr_array((np.ones(len(words), np.int32), (np.repeat(days, _WORDS), words))))
    starts = (np.datetime64("1800-01-01") + days).astype(str).tolist()
    vocabulary = list(map(str, range(counts.shape[1])))
    witnesses = Witnesses(Corpus(counts, vocabulary, days, np.zeros_like(days), ["A diarist"], days, starts, "day"))
    began = time.perf_counter()
    chance_level(witnesses, decay_weights("exponential", 4, _DAYS))
    return time.perf_counter() - began


if __name__ == "__main__":
    shuffle_seconds(100)  # loads the kernels
    print_table(["Terms", "Seconds of the shuffles"], [[terms, shuffle_seconds(terms)] for terms in (4000, 64_000)])
