from dataclasses import replace
from datetime import date

import hypothesis
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.jobs.pipeline import fit_saved
from engine.runs.results import Results
from engine.workbench import Narrowing, Query, Workbench, series
from engine.workbench.archive.coverage import coverage_of
from engine.workbench.events.storylines import storylines_of
from engine.workbench.messages import rankings
from tests.noting import episode_about

DATES = st.sampled_from(["", "1908-03", "1908-03-11", "1908-06-17", "1908-09-23", "1908"])


def test_the_parts_of_a_timeline_add_up_and_a_part_can_be_fitted(results, store):
    whole, boxes = results.table("events"), results.messages.category("metadata:box").categories
    parts = [pd.DataFrame(Narrowing("metadata:box", (box,)).view(Workbench(results)).events) for box in boxes]
    assert sum(part["strength"] for part in parts).to_numpy() == pytest.approx(whole["strength"].to_numpy())
    spring = Narrowing("metadata:box", ("1", "2"), "1908-03", "1908-05")
    part = store.add_part(results.run, spring.chosen(Workbench(results)), "spring")
    fit_saved(part)
    messages = Results(part).messages
    assert set(messages.category("metadata:box")) == {"1", "2"}
    assert len(messages.days) + len(messages.left_out()) == len(results.messages.days)


def test_a_narrowed_bar_shrinks_as_its_story_does(results):
    whole = Workbench(results)
    part = Narrowing("metadata:box", ("1", "2", "3")).view(whole)
    alone = [story for story in whole.stories.values() if len(whole.stories_in(story.interval)) == 1]
    assert alone
    for story in alone:
        bar = part.events[story.interval].strength / whole.events[story.interval].strength
        assert bar == pytest.approx(part.stories[story.story].strength / story.strength)


@pytest.mark.parametrize("values", [(), ("1", "2", "3")])
def test_a_period_that_cuts_a_story_short_leaves_its_bar_its_panel_and_its_line_in_agreement(results, values):
    whole = Workbench(results)
    wreck = whole.stories[episode_about(whole, "corisande").story]
    assert wreck.last_interval > wreck.interval
    last = date.fromordinal(whole.events[wreck.interval].last_day).isoformat()
    part = Narrowing("metadata:box", values, last=last).view(whole)
    story, episode = part.stories[wreck.story], part.episodes[wreck.episode]
    assert 0 < story.messages < wreck.messages
    bar = part.events[wreck.interval].strength / whole.events[wreck.interval].strength
    assert story.strength / wreck.strength == pytest.approx(bar, rel=0.05)
    assert story.last_interval == episode.last_interval == wreck.interval


@hypothesis.settings(max_examples=25)
@given(column=st.sampled_from(["author", "recipient", "metadata:box"]), first=DATES, last=DATES, data=st.data())
def test_under_any_narrowing_every_count_is_what_a_click_opens(small_run, column, first, last, data):
    whole = Workbench(small_run._results)
    values = data.draw(st.lists(st.sampled_from(whole.values_of(column)), max_size=3, unique=True))
    part = Narrowing(column, tuple(values), first, last)
    bench, chosen = part.view(whole), part.chosen(whole)

    def opened(thing, view=bench):
        positions = rankings.messages_of(view, thing).positions
        assert view is not bench or chosen[positions].all()
        return positions

    steps = [story for line in storylines_of(bench).values() for story in line.stories]
    for thing in [*bench.stories.values(), *bench.quiet_episodes.values()]:
        assert thing.messages == len(opened(thing))
    assert all(step.messages and step is bench.stories[step.story] for step in steps)
    listed = [episode for episode in bench.episodes.values() if episode.messages]
    for episode in listed:
        assert episode.messages == len({at for story in bench.stories_of(episode.episode) for at in opened(story)})
        peak = bench.stories[episode.story]
        assert episode.first_interval <= peak.interval <= peak.last_interval <= episode.last_interval
        assert len(opened(episode)) == bench.stories[episode.story].messages > 0
    days = whole.results.messages.days
    for event in bench.shown_events:
        assert event.messages == (days[opened(event)] <= event.last_day).sum()
    if values:
        assert [episode.strength for episode in listed] == sorted((e.strength for e in listed), reverse=True)
    for episode in listed[:1]:  # a row of its breakdown leads to that value, in the same period
        story, period = bench.stories[episode.story], replace(part, values=())
        for row in (
            series.shares_by(bench, "author", rankings.messages_of(period.view(whole), story)).head(3).itertuples()
        ):
            assert row.messages == len(opened(story, Narrowing("author", (row.value,), first, last).view(whole)))


@pytest.fixture(scope="module")
def patchy(sample):
    """One office falls silent for half a year, another takes over most of the last, and some letters are unsigned."""
    messages = sample[
        ~((sample["author"] == "Ulvay District Office") & sample["date"].between("1909-01", "1909-07"))
    ].copy()
    late = messages["date"] >= "1910-01"
    messages.loc[messages.index[late][::2], "author"] = "The Governor"
    messages.loc[messages.index[:40], "author"] = ["Vientiane", *[""] * 39]
    run = engine.fit(messages, engine.Settings(hierarchy=False, max_iter=1, pool_senders_under=5))
    yield Workbench(run._results)


def test_unknown_and_pooled_senders_narrow_to_their_messages(patchy):
    names = [name for name in patchy.senders if name.startswith("(")]
    assert set(names) <= set(patchy.values_of("author"))
    assert sorted(Narrowing("author", (name,)).chosen(patchy).sum() for name in names) == [1, 39]


def test_coverage_points_out_a_gap_a_change_of_make_up_and_a_sender_that_is_hardly_there(patchy, sample_run):
    coverage, starts = coverage_of(patchy, "author"), [event.start for event in patchy.events]
    assert coverage.grid.to_numpy().sum() == patchy.summary["messages"]
    gap = coverage.gaps[0]
    assert gap.value == "Ulvay District Office"
    assert "1908-12" <= starts[gap.first_interval] < "1909-02" < "1909-06" <= starts[gap.last_interval] < "1909-08"
    ((interval, (riser, *_), _),) = coverage.changes
    assert (riser, "1909-12" <= starts[interval] < "1910-02") == ("The Governor", True)
    assert coverage.scarce == {"Vientiane": 1}
    even = coverage_of(Workbench(sample_run._results), "author")
    assert (even.gaps, even.changes, even.scarce) == ([], [], {})


def test_a_filter_may_only_leave_words_out(results):
    bench = Workbench(results)
    ranking = rankings.messages_of(bench, bench.episodes[1])
    kept, dropped = (
        rankings.filtered(bench, ranking, Query(words, filtering=True)) for words in ("-pickets", "pickets")
    )
    assert len(kept) + len(dropped) == len(ranking) > len(dropped) > 0
