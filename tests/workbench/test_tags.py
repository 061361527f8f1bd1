import numpy as np
import pytest

import engine
from engine.errors import InputError
from engine.runs.message_anchors import Digests
from engine.runs.results import Results
from engine.workbench import TAG, Narrowing, Workbench
from engine.workbench.messages.rankings import found_by
from engine.workbench.messages.reading import similar_to
from engine.workbench.notebook import tags as tagging
from engine.workbench.search.related import related_words


def tags(results):
    return Workbench(results).notebook.tags


def test_two_tabs_lose_nothing_and_undo_takes_back_one_act(results):
    one, other = tags(results), tags(results)
    one.change("Wreck", [1, 2, 3], on=True)
    other.change("Wreck", [3, 4], on=True)
    tags(results).change(" wreck ", [2, 9], on=False)
    assert (tags(results).names, tags(results).positions_of("Wreck").tolist()) == (["Wreck"], [1, 3, 4])
    assert tags(results).last_act().description == "taking “Wreck” off 1 message"
    tags(results).last_act().undo(results.run)
    table = engine.Run(results.run.path).table("tags")
    assert table["id"].tolist() == results.messages.ids[1:5].tolist()
    assert table["footnote"].str.contains("1908").all()


def test_an_act_that_changes_nothing_is_not_kept_and_one_past_a_limit_is_refused(results, monkeypatch):
    tags(results).change("  ", [1], on=True)
    tags(results).change("absent", [1], on=False)
    monkeypatch.setattr(tagging, "MOST_TAGGED_AT_ONCE", 2)
    for name, positions in (("x" * 61, [1]), ("many", [1, 2, 3])):
        with pytest.raises(InputError, match=r"(?i)up to"):
            tags(results).change(name, positions, on=True)
    assert tags(results).last_act() is None


def test_a_tag_narrows_as_a_column_does_and_the_timeline_follows_each_change(results):
    def counted():
        return sum(event.messages for event in Narrowing(TAG, ("a", "b")).view(Workbench(results)).events)

    assert TAG not in Workbench(results).groupings
    tags(results).change("a", [1, 2], on=True)
    assert counted() == 2
    tags(results).change("b", [2, 3], on=True)
    assert counted() == 3
    assert Workbench(results).values_of(Workbench(results).groupings[-1]) == ["a", "b"]


def test_a_tag_follows_its_message_when_rows_are_numbered_afresh_and_passes_to_no_other(small, store):
    def digests(name, table):
        engine.fit(table.drop(columns="id"), engine.Settings(hierarchy=False, max_iter=1)).save(store.folder / name)
        saved = Results(store.open(name)).messages
        return saved.ids, Digests(saved)

    ids, before = digests("before", small[:200])
    _, after = digests("after", small[:200].drop(index=small.index[1]))
    assert after.find(ids[:3].tolist(), before.by_position[:3].tolist()).tolist() == [0, -1, 1]


def test_related_words_are_of_the_same_matter_and_each_finds_more(results):
    bench = Workbench(results)
    found = found_by(bench, bench.query("wreck*"))
    words = related_words(bench, bench.query("wreck*"), found)
    assert {"fog", "tug", "aboard"} <= set(words)
    assert not any(word.lower().startswith("wreck") for word in words)
    assert all(len(found_by(bench, bench.query(f"wreck* OR {word}"))) > len(found) for word in words)


def test_the_likes_of_a_message_keep_to_the_part_in_view(results):
    bench = Narrowing(first="1908-08").view(Workbench(results))
    likes = similar_to(bench, bench.messages([0])[0], 20)
    assert len(likes) == 20
    assert np.all(bench.chosen[likes.positions])
