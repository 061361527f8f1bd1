import pandas as pd
import pytest

import engine
from sample_data import EVENTS


@pytest.fixture(scope="module")
def known():
    events = pd.read_csv(EVENTS, parse_dates=["date"])
    return events.assign(
        week=(events["date"] - pd.to_timedelta(events["date"].dt.day_of_week, "D")).dt.strftime("%Y-%m-%d")
    )


@pytest.fixture(scope="module")
def members(sample_run):
    return sample_run.table("story_messages").groupby("story")["id"].agg(set)


def test_the_twelve_leading_episodes_are_the_twelve_planted_events(sample_run, known, members, planted):
    episodes = sample_run.table("episodes")
    assert not episodes["stands_out"][len(known) :].any()
    assert episodes["stands_out"].sum() >= len(known) - 1  # the smallest has six messages
    for event in known.itertuples():
        ids = set(planted["events"][event.event])
        (episode,) = [e for e in episodes.head(len(known)).itertuples() if len(members[e.story] & ids) > 2]
        assert episode.start == episode.peak == event.week
        assert len(members[episode.story] & ids) >= 0.8 * len(members[episode.story])
        assert len(set(episode.terms.split(";")) & set(event.keywords.split(";"))) >= 3


def test_an_events_top_messages_are_its_own(sample_run, known, planted):
    weeks = sample_run.table("events").set_index("start")["interval"]
    top = sample_run.table("event_messages").query("rank <= 3").groupby("interval")["id"].agg(set)
    for week, events in known.groupby("week"):
        assert top[weeks[week]] <= {id for name in events["event"] for id in planted["events"][name]}


def test_two_events_of_one_week_are_two_stories(sample_run, known):
    pair = known[known["week"].duplicated(keep=False)]
    stories = sample_run.table("stories").query("start == @pair.week.iloc[0]")
    keywords = [set(words.split(";")) for words in pair["keywords"]]
    told = sorted([bool(words & set(terms.split(";"))) for words in keywords] for terms in stories["terms"])
    assert told == [[False, True], [True, False]]
    assert stories["episode"].is_unique


def test_a_strike_is_one_story_though_its_words_fall_into_two_groups(small_run):
    assert small_run.table("episodes").query("stands_out")["peak"].tolist() == [
        "1908-09-21",
        "1908-03-09",
        "1908-06-15",
    ]


def test_a_crisis_of_several_weeks_is_one_episode(sample_run):
    strike = sample_run.table("episodes").iloc[0]
    assert "strike" in strike["terms"]
    assert strike["end"] > strike["peak"]


def test_the_busy_week_is_no_spike(sample_run, planted):
    events = sample_run.table("events").set_index("start")
    assert events["messages"].idxmax() == planted["busy_week"]
    assert events["strength"][planted["busy_week"]] < events["strength"].max() / 50


def test_the_quiet_episode_leads_its_list(sample_run, planted):
    first = sample_run.table("quiet_episodes").iloc[0]
    assert first["sender"] == planted["quiet_episode"]["office"]
    assert set(sample_run.table("quiet_messages").query("episode == 1")["id"]) == set(planted["quiet_episode"]["ids"])


def test_general_topics_find_the_routine_themes(sample_run, planted):
    topics = [set(terms.split(";")) for terms in sample_run.table("topics").query("kind == 'general'")["terms"]]
    for family in planted["families"].values():
        for theme, keywords in family["themes"].items():
            assert max(len(topic & set(keywords)) for topic in topics) >= 2, theme


@pytest.mark.parametrize("decay", ["linear", "step"])
def test_the_events_keep_their_weeks_under_any_decay(sample, known, decay):
    episodes = engine.fit(sample, engine.Settings(decay=decay, hierarchy=False)).table("episodes")
    assert sorted(episodes["peak"].head(len(known))) == sorted(known["week"])
