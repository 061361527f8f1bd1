"""An outbreak and a slow crisis, planted in the sample with its dates shuffled."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine.settings import TIME_SCALES

OUTBREAK, CRISIS = "1908-10-05", "1909-10-04"
FIRE = ["blaze", "steeple", "embers", "rafters", "scorched", "bakehouse", "sparks", "pigeons"]
TALKS = ["envoy", "armistice", "frontier", "mediator", "plebiscite", "indemnity", "hostages", "protocol"]


@pytest.fixture(scope="module")
def runs(sample):
    rng = np.random.default_rng(0)
    calm = sample.assign(date=rng.permutation(sample["date"]))
    calm = calm[~calm["date"].between("1908-09-28", "1908-10-04")]  # an empty week before the outbreak

    def planted(name, words, first, days):
        dates = (np.datetime64(first) + np.array(days)).astype(str)
        texts = [" ".join(rng.choice([*words, "the", "and", "of", "to"], 20)) for _ in dates]
        senders = np.resize(calm["author"].unique(), len(dates))
        return pd.DataFrame({"id": [f"{name}-{n}" for n in range(len(dates))], "date": dates, "text": texts}).assign(
            author=senders
        )

    fire, talks = planted("fire", FIRE, OUTBREAK, [1, 2, 3] * 4), planted("talks", TALKS, CRISIS, range(0, 84, 2))
    messages = pd.concat([calm, fire, talks])
    return {
        name: engine.fit(messages, engine.Settings(interval="week", decay=decay, tau=tau, hierarchy=False))
        for name, (decay, tau) in TIME_SCALES.items()
    }


def test_the_default_is_the_first_time_scale():
    assert engine.Settings().time_scale == "sudden"
    assert engine.Settings(tau=5).time_scale is None


@pytest.mark.parametrize(("name", "start"), [("sudden", OUTBREAK), ("slow-burning", CRISIS)])
def test_a_short_scale_leads_with_the_outbreak_and_a_long_one_with_the_crisis(runs, name, start):
    assert runs[name].table("episodes")["start"].iloc[0] == start


@pytest.mark.parametrize("name", TIME_SCALES)
def test_an_episode_starts_when_its_messages_do(runs, name):
    run = runs[name]
    starts = [CRISIS] if name == "slow-burning" else [OUTBREAK, CRISIS]  # one week is no slow crisis
    assert sorted(run.table("episodes").query("stands_out")["start"]) == starts
    events = run.table("events")
    assert events.query("stands_out")["start"].iloc[0] == starts[0]
    assert not events.query("'1908-10-12' < start < @CRISIS")["stands_out"].any()
    assert (events["strength"][events["messages"] == 0] == 0).all()
    members = run.table("story_messages")
    firsts = members.assign(date=run.messages(members["id"])["date"]).groupby("story")["date"].min()
    days_in = pd.to_datetime(firsts) - pd.to_datetime(run.table("stories")["start"])
    assert days_in.dt.days.between(0, 6).all()


def test_a_slow_crisis_opens_on_all_its_messages_and_counts_each_once(runs):
    run = runs["slow-burning"]
    crisis = run.table("episodes").iloc[0]
    assert set(run.table("story_messages").query("story == @crisis.story")["id"]) == {f"talks-{n}" for n in range(42)}
    assert (crisis["messages"], crisis["end"]) == (42, "1909-12-20")
