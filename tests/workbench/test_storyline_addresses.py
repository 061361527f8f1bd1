"""A storyline's number goes on leading to it, whatever the reader joins, moves or undoes."""

from engine.workbench import Workbench
from engine.workbench.events.storylines import join, last_change, move_episode, storyline_at, storyline_of
from tests.noting import episode_about


def line_of(results, term):
    bench = Workbench(results)
    return storyline_of(bench, episode_about(bench, term).episode)


def test_after_a_join_both_numbers_lead_to_the_whole_and_after_an_undo_each_to_its_own(results):
    strike, wreck = line_of(results, "strike"), line_of(results, "corisande")
    join(Workbench(results), strike, wreck)
    whole = line_of(results, "strike")
    assert len(whole.episodes) == len(strike.episodes) + len(wreck.episodes)
    assert [storyline_at(Workbench(results), line.storyline) for line in (strike, wreck)] == [whole, whole]
    last_change(Workbench(results), whole).undo(results.run)
    assert [storyline_at(Workbench(results), line.storyline) for line in (strike, wreck)] == [strike, wreck]


def test_the_number_of_an_episode_set_apart_follows_it_back(results):
    strike = line_of(results, "strike")
    move_episode(Workbench(results), strike.peak.episode, None)
    apart = line_of(results, "strike")
    assert apart.storyline != strike.storyline
    last_change(Workbench(results), apart).undo(results.run)
    assert storyline_at(Workbench(results), apart.storyline) == strike


def test_a_storyline_whose_episodes_all_moved_leads_to_where_they_went(results):
    wreck = line_of(results, "corisande")
    for episode in wreck.episodes:
        move_episode(Workbench(results), episode.episode, line_of(results, "strike"))
    assert storyline_at(Workbench(results), wreck.storyline) == line_of(results, "strike")


def test_a_number_that_no_storyline_ever_had_leads_to_none(results):
    assert [storyline_at(Workbench(results), number) for number in (0, 10**6)] == [None, None]
