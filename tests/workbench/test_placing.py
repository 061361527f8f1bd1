"""Notes on trees and topics from fit to fit, and attaching by hand what a fit does not have."""

import shutil
from dataclasses import replace

import pytest

from engine.jobs import fit_run_hierarchy, fit_saved, refit, save_hierarchy_settings
from engine.runs.results import Results
from engine.workbench import ASIDE, Workbench
from engine.workbench.events.storylines import move_episode, slot_of, storylines_of
from engine.workbench.exports.tables import exported_table
from engine.workbench.notebook.attaching import can_be_attached, offers_for
from engine.workbench.notebook.ties import tie
from tests.noting import episode_about, noted, on_episode, write


def opened(run):
    return Workbench(Results(run))


def grow_tree(run, **changes):
    save_hierarchy_settings(run, replace(run.settings, **changes))
    fit_run_hierarchy(run)


def unplaced(run):
    return [slot for place, slot in opened(run).notebook.everything() if place is None]


def write_on_tree(run):
    """Name topic 1 and parent 2, and move topic 2. Give the parent that it is moved to."""
    tree = opened(run).tree
    tree.topic_slot(1).save(run, "name", "Schools")
    tree.parent_slot(2).save(run, "name", "The sea")
    parent = next(number for number in tree.parents if number != tree.fitted_place(2))
    tree.move(2, parent)
    return parent


def test_a_tree_that_is_handed_on_keeps_its_names_and_moves(results, store):
    parent = write_on_tree(results.run)
    again = refit(results.run, replace(results.settings, tau=2, max_iter=2), store.folder / "again")
    tree = opened(again).tree
    assert (tree.topics[1].name, tree.parents[2].name, tree.topics[2].parent) == ("Schools", "The sea", parent)
    assert exported_table(opened(again), "notes")["placed"].tolist() == [True] * 3


def test_what_was_written_on_another_tree_is_listed_moves_too(results):
    write_on_tree(results.run)
    grow_tree(results.run, hierarchy_topics=5)
    listed = exported_table(opened(results.run), "notes")[["name", "moved", "placed"]].to_numpy().tolist()
    assert sorted(listed) == [["", True, False], ["Schools", False, False], ["The sea", False, False]]


def test_two_copies_of_a_run_do_not_take_each_others_second_tree_for_their_own(results, store):
    shutil.copytree(results.run.path, store.folder / "copy")
    copy = store.open("copy")
    grow_tree(results.run, hierarchy_topics=4)
    grow_tree(copy, hierarchy_topics=9)
    slot = opened(results.run).tree.topic_slot(3)
    slot.save(results.run, "name", "Mine")
    slot.save(results.run, "parent", ASIDE)
    assert (opened(results.run).tree.topics[3].name, opened(results.run).tree.topics[3].common) == ("Mine", True)
    assert {topic.name for topic in opened(copy).tree.topics.values()} == {""}
    assert [slot.entry for slot in unplaced(copy)] == [{"name": "Mine", "parent": ASIDE}]


def test_two_copies_of_a_draft_do_not_take_each_others_topics_for_their_own(results, store):
    first = store.add(results.run, replace(results.settings, hierarchy=False, max_iter=2, topics=3))
    shutil.copytree(first.path, store.folder / "copy")
    (second := store.open("copy")).save_settings(replace(first.settings, topics=20))
    for run in (first, second):
        fit_saved(run)
    write(second, lambda bench: bench.notebook.topic("general", 20, bench.topics[20].terms), name="Mine")
    assert [slot.entry for slot in unplaced(first)] == [{"name": "Mine"}]


@pytest.mark.parametrize(("shared", "name"), [(8, "Mine"), (7, "")])
def test_a_topic_whose_terms_have_slipped_down_its_list_keeps_its_name(results, shared, name):
    bench = opened(results.run)
    slot = bench.notebook.topic("general", 2, [*bench.topics[2].terms[7 : 7 + shared], "x", "y", "z"])
    slot._replace(about=slot.about | {"model": "another"}).save(results.run, "name", "Mine")
    assert opened(results.run).topics[2].name == name


def part_without(store, results, word):
    text = results.messages.columns("text")["text"]
    run = store.add_part(results.run, ~text.str.contains(word, case=False).to_numpy(), "the rest")
    run.save_settings(replace(run.settings, hierarchy=False, max_iter=3))
    fit_saved(run)
    return run


def test_a_move_to_a_storyline_that_a_fit_lacks_is_listed(results, store):
    bench = opened(results.run)
    wreck = episode_about(bench, "corisande")
    target = next(line for line in storylines_of(bench).values() if wreck in line.episodes)
    move_episode(bench, episode_about(bench, "strike").episode, target)
    part = part_without(store, results, "corisande|wreck|lifeboat|survivors|salvage")
    assert exported_table(opened(part), "notes")[["moved", "placed"]].to_numpy().tolist() == [[True, False]]


def attach_to_likeliest(run, words=""):
    (slot,) = unplaced(run)
    tie(run, slot, offers_for(opened(run), slot, words)[0].slot())


def test_a_topic_that_lost_its_name_is_offered_first_and_keeps_it_in_both_fits(results, store):
    terms = opened(results.run).topics[1].terms
    write(results.run, lambda bench: bench.notebook.topic("general", 1, terms), name="Schools")
    ignoring = replace(results.settings, stop_words=tuple(terms[3:]), hierarchy=False)
    again = refit(results.run, ignoring, store.folder / "again")
    attach_to_likeliest(again)
    (named,) = (topic for topic in opened(again).topics.values() if topic.name == "Schools")
    assert set(named.terms) >= set(terms[:2])
    assert (unplaced(again), opened(results.run).topics[1].name) == ([], "Schools")

    write(again, lambda bench: bench.notebook.topic("general", named.topic, named.terms), name="Teaching")
    assert (opened(again).topics[named.topic].name, opened(results.run).topics[1].name) == ("Teaching", "Teaching")


def test_a_name_is_carried_from_tree_to_tree_and_detached_but_a_move_stays_in_its_own(results):
    run = results.run
    opened(run).tree.topic_slot(1).save(run, "name", "Schools")
    for topics in (5, 6):
        grow_tree(run, hierarchy_topics=topics)
        attach_to_likeliest(run, f"topic {topics} of")
    assert opened(run).tree.topics[6].name == "Schools"
    opened(run).tree.topic_slot(6).save(run, "note", "By way of the first tree")
    opened(run).tree.move(6, ASIDE)
    opened(run).tree.switch_to("2")
    bench = opened(run)
    assert (bench.tree.topics[5].name, bench.tree.topics[5].note) == ("Schools", "By way of the first tree")
    assert [(slot.entry, can_be_attached(slot)) for slot in unplaced(run)] == [({"parent": ASIDE}, False)]

    (attachment,) = bench.notebook.ties.attachments.values()
    bench.notebook.ties.untie(run, attachment.end.value)
    assert {topic.name for topic in opened(run).tree.topics.values()} == {""}
    assert len(unplaced(run)) == 2


def test_a_note_on_a_message_is_attached_by_its_opening_its_words_or_its_id(results):
    bench = opened(results.run)
    message = bench.message("invented-0050")
    slot = bench.notebook.message(message)
    lost = slot._replace(about=slot.about | {"id": "gone", "day": 5, "date": "0001-01-05"})
    lost.save(results.run, "note", "Mine")
    assert "corisande" in bench.message(offers_for(bench, lost, "corisande")[0].slot().about["id"]).text.lower()
    assert [offer.slot().about["id"] for offer in offers_for(bench, lost, "invented-0007")] == ["invented-0007"]
    attach_to_likeliest(results.run)
    assert noted(results.run) == {"invented-0050": "Mine"}


def wreck_story(bench):
    return bench.notebook.story(episode_about(bench, "corisande").story)


def wreck_storyline(bench):
    wreck = episode_about(bench, "corisande")
    return slot_of(bench, next(line for line in storylines_of(bench).values() if wreck in line.episodes))


OTHER_KINDS = {
    "episode": on_episode("corisande"),
    "story": wreck_story,
    "storyline": wreck_storyline,
    "interval": lambda bench: bench.notebook.interval(9),
    "quiet": lambda bench: bench.notebook.quiet_episode(1),
    "sender": lambda bench: bench.notebook.sender("Ulvay District Office"),
    "parent": lambda bench: bench.tree.parent_slot(2),
}


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_a_note_of_any_other_kind_is_offered_its_thing_first(results, kind):
    find_slot = OTHER_KINDS[kind]
    slot = find_slot(opened(results.run))
    changed = dict(slot.about)
    if "terms" in changed:
        changed["terms"] = [*changed["terms"][:2], "unheard", "unseen"]
    changed |= {
        "interval": {"days": [day + 1 for day in changed.get("days", [])[:1]] * 2},
        "sender": {"sender": "Ulvay Office"},
        "parent": {"model": "another"},
    }.get(kind, {})
    slot._replace(about=changed).save(results.run, "hidden", True)
    attach_to_likeliest(results.run)
    assert (find_slot(opened(results.run)).entry, unplaced(results.run)) == ({"hidden": True}, [])
