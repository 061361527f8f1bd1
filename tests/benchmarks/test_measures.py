import numpy as np
import pandas as pd
import pytest

from benchmarks.baselines import deviation
from benchmarks.measures import detection, score_episodes, score_known_events
from benchmarks.simulated_archive import simulate_capsule


def test_detection_is_the_papers_sum_of_overlaps():
    truth, found = np.random.default_rng(0).random((2, 30))
    overlaps = [len(set(np.argsort(-truth)[:r]) & set(np.argsort(-found)[:r])) for r in range(1, 31)]
    assert detection(truth, found) == pytest.approx(sum(overlaps) / sum(range(31)))
    assert detection(truth, truth) == 1


def test_known_events_are_scored_by_rank_and_by_name(tmp_path):
    starts = ["1900-01-01", "1900-01-08", "1900-01-15"]
    events = pd.DataFrame({"start": starts, "strength": [1, 3, 2], "terms": ["mail", "fire;tents", "ship"]})
    (tmp_path / "known.csv").write_text("date,keywords\n1900-01-03,fire\n1900-01-09,mail\n1899-01-01,ship\n")
    assert score_known_events(events, tmp_path / "known.csv") == pytest.approx((1.5 / (1 + 1 / np.log2(3)), 0.5))


def test_the_deviation_baseline_equals_its_formula():
    corpus = simulate_capsule(np.random.default_rng(0), intervals=4, messages_per_interval=10, terms=200).corpus
    counts = corpus.counts.toarray()
    expected = [np.abs(counts - counts.mean(axis=0))[corpus.intervals == t].sum() for t in range(4)]
    np.testing.assert_allclose(deviation(corpus, tf_idf=False), expected)


def test_a_known_event_needs_an_episode_at_its_time_with_its_word(tmp_path):
    (known := tmp_path / "known.csv").write_text(
        "date,keywords\n1900-01-02,fire;smoke\n1900-01-02,flood\n1900-01-16,fire\n"
    )
    episodes = pd.DataFrame({"episode": [1], "story": 0, "first_interval": 1, "last_interval": 1})
    tables = {
        "episodes": episodes.assign(terms=[["great fire"]]),
        "story_messages": pd.DataFrame({"story": 0, "position": [1, 0]}),
    }
    starts, texts = ["1900-01-01", "1900-01-08", "1900-01-15"], pd.Series(["Fire, and smoke.", "A fire"])
    assert score_episodes(tables, starts, known, texts) == (1 / 3, 0.5, 1)
