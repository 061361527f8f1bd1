from datetime import date

import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated_archive import simulate_capsule
from engine import InputError, Settings
from engine.analysis.events.comparison import compare_episodes, holds_in, timeline_correlation
from engine.analysis.events.decays import GRID, rank_settings, verdict
from engine.archive.event_list import read_chronology
from engine.archive.unpacking import File
from engine.jobs.suggest import compare_decays


def episodes(*rows):
    table = pd.DataFrame(rows, columns=["first_day", "terms", "strength"])
    table = table.assign(episode=table.index + 1, story=0, peak="", last_day=table["first_day"] + 6)
    return table.assign(terms=table["terms"].str.split(), stands_out=table["strength"] > 10)


FIRST = episodes((0, "fire brigade tents", 90), (0, "gunboat nets skipper", 50), (70, "wreck reef fog", 40))


def test_an_episode_holds_only_with_its_time_its_words_and_its_strength():
    refit = episodes((3, "tents fire brigade", 80), (140, "wreck reef fog", 40), (0, "gunboat nets skipper", 20))
    assert holds_in(FIRST, refit).tolist() == [True, False, False]
    assert not holds_in(FIRST, FIRST.head(0)).any()


def test_runs_are_compared_episode_by_episode():
    second = episodes((70, "wreck reef fog", 60), (0, "fire brigade tents", 50), (7, "bank notes forged", 30))
    compared = compare_episodes([FIRST, second])
    assert compared["ranks"].tolist() == [[1, 2], [2, 0], [3, 1], [0, 3]]
    assert compared["shared"].tolist() == [True, False, True, False]


def test_timelines_are_correlated_over_the_intervals_that_they_share():
    weeks = pd.DataFrame({"first_day": [0, 7, 14, 21], "last_day": [6, 13, 20, 27], "strength": [1.0, 5, 2, 9]})
    assert timeline_correlation(weeks, weeks.tail(3).assign(strength=[10, 4, 18])) == pytest.approx(1)
    assert timeline_correlation(weeks, weeks.assign(last_day=weeks["first_day"])) is None
    assert timeline_correlation(weeks, weeks.assign(strength=0.0)) is None


@pytest.mark.parametrize(
    ("cell", "first", "last"),
    [
        ("1956-10-23", "1956-10-23", "1956-10-23"),
        ("1956-10-23 to 1957-01-04", "1956-10-23", "1957-01-04"),
        ("1956-10-23/1956-11-04", "1956-10-23", "1956-11-04"),
        ("23 October – 4 November 1956", "1956-10-23", "1956-11-04"),
        ("14–20 July 1958", "1958-07-14", "1958-07-20"),
        ("July 14-20, 1958", "1958-07-14", "1958-07-20"),
        ("May–October 1958", "1958-05-01", "1958-10-31"),
        ("1958–59", "1958-01-01", "1959-12-31"),
        ("1958-1960", "1958-01-01", "1960-12-31"),
        ("1958-07", "1958-07-01", "1958-07-31"),
    ],
)
def test_a_known_event_may_be_a_range_and_its_label_is_not_its_number(cell, first, last):
    file = File("known.csv", f'No,Date,Who,What occurred\n1,"{cell}",Al,A rising in the capital\n'.encode())
    ((day, _, until, label),) = read_chronology(file).events.to_numpy()
    assert [date.fromordinal(end).isoformat() for end in (day, until)] == [first, last]
    assert (label, read_chronology(file, label_column="Who").events["label"][0]) == ("A rising in the capital", "Al")


def test_a_chronology_without_dates_is_refused():
    with pytest.raises(InputError, match="date and label"):
        read_chronology(File("known.csv", b"name,place\nStrike,Port\n"))


def test_suggest_recovers_a_simulated_step_decay():
    corpus = simulate_capsule(np.random.default_rng(0), intervals=50, messages_per_interval=80, decay="step").corpus
    table = compare_decays(corpus, Settings(topics=10, max_iter=25), lambda _: False)
    assert table.loc[0, ["decay", "tau"]].tolist() == ["step", 3]
    assert not table["close"][table["decay"] == "exponential"].any()
    assert compare_decays(corpus, Settings(), lambda _: True) is None


def test_a_lead_that_survives_shuffling_the_dates_is_no_lead():
    rng = np.random.default_rng(0)
    lead = 5.0 * np.arange(len(GRID))[:, None]
    scores, undated = lead + rng.normal(size=(2, len(GRID), 100))
    said = verdict(rank_settings(scores, undated - lead))
    assert "step decay with τ = 12 predicts this archive clearly best" in said
    assert "slow-burning best describes" in said
    assert "cannot tell" in verdict(rank_settings(scores, undated))
