import math
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from engine import Settings
from engine.archive.reading import read_archive
from engine.corpus import repeats
from engine.corpus.building import build_corpus

WORDS = 5
COLUMNS = np.array([2, -1, 0, 1, 1])  # one word is no term, and two have one lemma


def plain_fresh_counts(texts, order):
    padded = {m: [None, None, *texts[m], None, None] for m in order}
    shingles = {m: [tuple(text[s : s + 6]) for s in range(len(text) - 5)] for m, text in padded.items()}
    fresh = np.zeros((len(texts), 3))
    for m, text in enumerate(texts):
        weights, holders = [1.0] * len(text), [[other for other in order if s in shingles[other]] for s in shingles[m]]
        for shared, run in groupby(range(len(holders)), lambda s, holders=holders: len(holders[s]) > 1):
            covered = {s: range(max(s - 2, 0), min(s + 4, len(text))) for s in run}
            copied = len({place for places in covered.values() for place in places}) >= 16
            for s, places in covered.items() if shared else []:
                n = len(holders[s])
                weight = holders[s][0] == m if copied else (1 + math.log(n) * (len(text) <= 30)) / n
                for place in places:
                    weights[place] = min(weights[place], weight)
        for word, weight in zip(text, weights, strict=True):
            fresh[m, COLUMNS[word]] += weight * (COLUMNS[word] >= 0)
    return fresh


@st.composite
def texts_that_quote_each_other(draw):
    passages = draw(st.lists(st.lists(st.integers(0, WORDS - 1), max_size=22), min_size=1, max_size=5))
    choices = draw(st.lists(st.lists(st.sampled_from(passages), max_size=4), min_size=1, max_size=7))
    texts = [[word for passage in chosen for word in passage] for chosen in choices]
    return texts, draw(st.permutations(range(len(texts))))


def fresh_counts_of(texts, order):
    counts = sparse.csr_array([[sum(COLUMNS[word] == term for word in text) for term in range(3)] for text in texts])
    words, bounds = np.array([w for text in texts for w in text], np.int32), np.cumsum([0, *map(len, texts)])
    fresh = repeats.fresh_counts(counts, words, bounds, COLUMNS, np.array(order))
    return sparse.csr_array((fresh, counts.indices, counts.indptr), counts.shape).toarray()


@given(texts_that_quote_each_other())
def test_fresh_counts_equal_their_definition(drawn):
    np.testing.assert_allclose(fresh_counts_of(*drawn), plain_fresh_counts(*drawn), atol=1e-5)


def test_a_formula_that_recurs_long_afterwards_counts_alike_wherever_it_stands():
    texts = [[0] * 40, *[[1]] * 30, [0] * 40]
    assert fresh_counts_of(texts, range(32))[[0, -1], 2].tolist() == [20, 20]


def test_a_large_archive_is_taken_in_periods(monkeypatch):
    monkeypatch.setattr(repeats, "_PERIOD_WORDS", 70)
    assert fresh_counts_of([[0] * 20] * 6, range(6))[:, 2].tolist() == [20, 0, 20, 0, 0, 0]


@pytest.mark.parametrize("lemmas", [False, True])
def test_a_quotation_counts_for_the_earliest_message_wherever_its_row_is(small, lemmas):
    article = "the gunboats seized three trawlers off the point and towed them to the fortress with all their nets"
    mails = pd.DataFrame({"id": ["late", "early"], "date": ["1908-05-02", "1908-05-01"], "text": article})
    messages, settings = pd.concat([mails, small], ignore_index=True), Settings(lemmas=lemmas)
    corpus, _ = build_corpus(read_archive(messages, settings), settings)
    late, early = (corpus.positions == position for position in (0, 1))
    assert corpus.fresh[late].sum() == 0 < corpus.counts[late].sum() == corpus.fresh[early].sum()


def test_a_table_of_figures_counts_nothing_and_a_date_costs_nothing():
    assert repeats.prose_weights(np.array([3, 8, 40]), np.array([5, 200, 60])).tolist() == [1, 1, 0]


def test_figures_cost_nothing_where_every_message_has_them():
    assert repeats.prose_weights(np.array([20, 20, 20, 90]), np.array([60, 60, 60, 60])).tolist() == [1, 1, 1, 0]
