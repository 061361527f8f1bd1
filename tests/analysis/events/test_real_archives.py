import pytest

import engine
from benchmarks.measures import score_known_events

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run(corpora):
    return engine.fit(corpora / "frus_1955_60_cables.csv.gz", engine.Settings(interval="week", hierarchy=False))


def test_hungary_and_lebanon_are_among_the_ten_highest_spikes(run):
    top = run.table("events").nlargest(10, "strength").set_index("start")["terms"].str.split(";").map(set)
    assert {"lebanon", "iraq"} <= top["1958-07-14"]
    assert "hungary" in top["1956-10-22"]


def test_known_events_rank_high(run, corpora):
    ndcg, named = score_known_events(run.table("events"), corpora / "frus_1955_60_cables.events.csv")
    assert ndcg >= 0.73
    assert named >= 0.55


def test_saigon_leads_its_week_and_finland_is_a_quiet_episode(run):
    (terms,) = run.table("stories").query("start == '1955-04-25' and rank == 1")["terms"]
    assert {"binh xuyen", "diem"} <= set(terms.split(";"))
    finland = run.table("quiet_episodes").query("sender == 'Helsinki'").iloc[0]
    assert "1958-08" < finland["start"] < finland["end"] < "1959"


def test_the_slow_scale_finds_the_slow_crises(corpora):
    settings = engine.Settings(interval="week", decay="step", tau=12, hierarchy=False)
    leading = engine.fit(corpora / "frus_1955_60_cables.csv.gz", settings).table("episodes").head(10)
    for term, first, last in [
        ("congo", "1960-07", "1960-08"),
        ("gaza", "1956-12", "1957-02"),
        ("lebanon", "1958-05", "1958-06"),
    ]:
        assert any(term in episode.terms and first < episode.peak < last for episode in leading.itertuples())


def test_the_great_fire_is_among_pepyss_first_three(corpora):
    run = engine.fit(corpora / "pepys.csv.gz", engine.Settings(interval="week", hierarchy=False))
    assert ["1666-08-30", "firm"] in run.table("episodes").head(3)[["start", "grade"]].to_numpy().tolist()
