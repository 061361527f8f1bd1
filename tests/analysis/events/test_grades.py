import hypothesis
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.analysis.events.finder import find_events
from engine.analysis.events.grades import Levels, chance_level
from engine.analysis.events.strength import bursts, strength
from engine.analysis.events.witnesses import Witnesses
from engine.archive.reading import read_archive
from engine.capsule.decay import decay_weights
from engine.corpus.building import build_corpus

DECAY = decay_weights("exponential", 4, 100)
MONDAY = "1909-05-03"
FIRE = ["blaze", "steeple", "embers", "rafters", "scorched", "bakehouse", "sparks", "pigeons"]


@pytest.fixture(scope="module")
def calm(sample):
    return sample.assign(date=np.random.default_rng(0).permutation(sample["date"]))


@pytest.fixture(scope="module")
def witnesses(sample):
    return Witnesses(build_corpus(read_archive(sample, engine.Settings()), engine.Settings(interval="week"))[0])


def fit(messages, **settings):
    return engine.fit(messages, engine.Settings(hierarchy=False, **settings))


def reports(calm, dates, senders):
    """Routine messages that also tell of a fire."""
    rng = np.random.default_rng(0)
    told = [" ".join(rng.choice([*FIRE, "the", "and", "of", "to"], 24)) for _ in senders]
    texts = [f"{fire}. {routine}" for fire, routine in zip(told, calm["text"], strict=False)]
    return pd.DataFrame(
        {"id": [f"fire-{n}" for n in range(len(told))], "date": dates, "author": senders, "text": texts}
    )


def test_the_grades():
    levels = Levels(chance=10, ordinary=20)
    stories = [(True, 0.9, 50), (True, 0.5, 50), (True, 0.45, 50), (False, 1, 15), (False, 0, 10)]
    assert [levels.grade(*story) for story in stories] == ["firm", "fair", "fragile", "ordinary", "chance"]


def test_other_shuffles_pass_the_line_about_once(witnesses):
    chance = chance_level(witnesses, DECAY)
    rng = np.random.default_rng(1)
    shuffles = [witnesses.count(rng.permutation(witnesses.corpus.intervals)) for _ in range(60)]
    assert 0.3 < np.mean([np.sum(strength(bursts(usage, DECAY)) > chance) for usage in shuffles]) < 1.2


def test_one_wild_shuffle_hardly_moves_the_line(witnesses, monkeypatch):
    chance = chance_level(witnesses, DECAY)
    extras = iter([1000])

    def with_one_outlier(evidence):
        return np.append(strength(evidence), next(extras, 0))

    monkeypatch.setattr("engine.analysis.events.grades.strength", with_one_outlier)
    assert chance <= chance_level(witnesses, DECAY, threads=1) < 1.1 * chance


def test_where_every_interval_beats_chance_only_half_stand_out(witnesses):
    found = find_events(witnesses, DECAY, None, chance=0)
    assert np.mean(found.strengths > found.levels.line) == pytest.approx(0.5, abs=0.01)


def test_a_bar_and_its_leading_story_are_on_the_same_side_of_the_line(witnesses):
    found = find_events(witnesses, DECAY, None, chance=0)
    intervals, leading = np.unique([story.interval for story in found.stories], return_index=True)
    above = found.strengths[intervals] > found.levels.line
    assert found.stands_out[leading].tolist() == above.tolist()
    assert min(found.stories[story].strength for story in leading[above]) < 0.6 * found.levels.line


def test_an_event_is_firm_if_many_report_it_and_not_if_one_does(calm):
    offices = calm["author"].unique()
    many, one = (fit(pd.concat([calm, reports(calm, MONDAY, senders)])) for senders in (offices[:12], [offices[0]] * 5))
    assert many.table("episodes").loc[0, ["start", "grade", "support"]].tolist() == [MONDAY, "firm", 1]
    first = one.table("episodes").iloc[0]
    assert (first["start"], first["stands_out"]) == (MONDAY, True)
    assert first["grade"] != "firm"


def test_only_the_planted_quiet_episode_beats_chance(sample_run, calm, planted):
    assert sample_run.table("quiet_episodes").query("stands_out")["episode"].tolist() == [1]
    # Ten letters on one subject do now and then fall together, so they are left out.
    by_chance = fit(calm[~calm["id"].isin(planted["quiet_episode"]["ids"])]).table("quiet_episodes")
    assert len(by_chance) > 5
    assert not by_chance["stands_out"].any()


def test_a_longer_interval_is_offered_only_if_it_shows_something(calm):
    first_months = calm[calm["date"] < "1908-12"]
    assert fit(first_months, interval="day")._results.summary["longer_interval"] is None
    every_fourth_day = (np.datetime64("1908-06-01") + 4 * np.arange(8)).astype(str)
    messages = pd.concat([first_months, reports(calm, every_fourth_day, calm["author"].unique()[:8])])
    by_day = fit(messages, interval="day")
    assert not by_day.table("episodes")["stands_out"].any()
    longer = fit(messages, interval=by_day._results.summary["longer_interval"])
    assert longer.settings.interval != "day"
    assert set(longer.table("episodes").query("stands_out")["terms"].iloc[0].split(";")) >= set(FIRE)


def test_the_wreck_stands_out_in_the_first_three_hundred_messages(sample):
    first = fit(sample.head(300)).table("episodes").iloc[0]
    assert (first["start"], first["stands_out"], "corisande" in first["terms"]) == ("1908-03-10", True, True)


@given(st.lists(st.tuples(st.integers(1, 9), st.sampled_from("AB"), st.text("xyz1", max_size=9)), max_size=6))
@hypothesis.settings(max_examples=25)
def test_the_tables_of_a_tiny_archive_are_finite(rows):
    rows = [(1, "A", "xy"), (9, "A", "xy"), *[(5, "B", "z")] * 2, *rows]
    messages = pd.DataFrame(
        [(f"1900-01-0{day}", sender, " ".join(3 * letter for letter in text)) for day, sender, text in rows],
        columns=["date", "author", "text"],
    )
    run = fit(messages, interval="day", max_iter=2, kept_words=("xxx", "yyy", "zzz"))
    assert np.isfinite(run.table("events")["strength"]).all()
    assert run.table("stories")["support"].between(0, 1).all()
