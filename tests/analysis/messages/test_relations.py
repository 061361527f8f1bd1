from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from engine.analysis.messages.credits import word_credits
from engine.analysis.messages.relations import event_messages, likeness_to
from engine.capsule import start
from engine.capsule.fitting import ALL_FAMILIES
from engine.capsule.posterior import Posterior
from engine.capsule.presets import priors_for
from engine.corpus.matrices import column_totals, largest


def test_a_messages_credits_are_those_that_the_next_step_gives_it(results):
    corpus = results.corpus
    with ThreadPoolExecutor(1) as pool:
        posterior = Posterior(corpus, priors_for("archive", len(corpus.vocabulary)), results.model.decay, pool)
        start.start_uniform(posterior, 3, ALL_FAMILIES, np.random.default_rng(0))
        for _ in range(10):
            posterior.step()
        credits = {row: word_credits(corpus, posterior.model(), row) for row in (0, 400)}
        posterior.step()
        after = posterior.model()
    for row, own in credits.items():
        for name, family in after.families.items():
            assert own["uses"] @ own[name] == pytest.approx(family.message_counts[row].sum(), rel=1e-3, abs=1e-3)


def test_similar_messages_equal_the_plain_formula(results):
    dense = results.corpus.counts.toarray()
    present = dense > 0
    assert [list(own) for own in column_totals(results.corpus.counts)] == [list(dense.sum(0)), list(present.sum(0))]
    scores = present @ (present[5] * np.log1p(len(dense) / present.sum(0)) ** 2) / np.sqrt(present.sum(1) + 1)
    assert (
        largest(likeness_to(results.corpus, results.document_frequencies, 5), 4).tolist()
        == [r for r in np.argsort(-scores) if r != 5][:4]
    )


def test_an_event_lists_every_message_of_its_interval_best_first(results):
    corpus, interval = results.corpus, results.episodes()["interval"][0]
    ranked = event_messages(corpus, results.model, interval)
    assert set(corpus.positions[corpus.intervals == interval]) <= set(ranked["position"])
    assert ranked["position"][0] == results.table("event_messages").query("interval == @interval")["position"].iloc[0]
