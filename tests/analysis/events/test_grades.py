import hypothesis
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.analysis.events.grades import Levels, grade, levels_of

MONDAY = "1909-05-03"
FIRE = ["blaze", "steeple", "embers", "rafters", "scorched", "bakehouse", "sparks", "pigeons"]


@pytest.fixture(scope="module")
def calm(sample):
    return sample.assign(date=np.random.default_rng(0).permutation(sample["date"]))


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
    assert [grade(*story, levels) for story in stories] == ["firm", "fair", "fragile", "ordinary", "chance"]


def test_where_every_interval_beats_chance_only_half_stand_out():
    strengths = np.array([0.0, 0, 0, 30, 40, 50, 60, 70])
    assert levels_of(10, strengths, strengths, np.array([0, 0, 0, 9, 9, 9, 9, 9])) == (10, 50)


@pytest.mark.parametrize(("kept", "chance"), [(1, 10), (0.8, 8), (0.1, 7)])
def test_the_shuffles_level_is_lowered_by_what_the_fit_explains_near_it(kept, chance):
    unfitted = np.array([4.0, 6, 9, 100])
    strengths = np.append(unfitted[:3] * kept, 100)
    assert levels_of(10, unfitted, strengths, np.ones(4)).chance == pytest.approx(chance)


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
