import io
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.runs.note_files import load_notes
from engine.runs.notes import Note, Notes
from tests.noting import noted, on_message, write


def change(note_id, version, blank, seen):
    note = Note("sender", {"sender": "Ann"}, "note", "" if blank and version > 1 else f"{note_id}{version}", version)
    return Notes.change(note_id, note, seen)


IDS, VERSIONS = st.sampled_from("abcd"), st.integers(1, 3)
CHANGES = st.lists(st.builds(change, IDS, VERSIONS, st.booleans(), st.dictionaries(IDS, VERSIONS, max_size=1)))


@given(CHANGES, st.randoms(use_true_random=False))
def test_changes_give_the_same_notebook_in_any_order_and_however_often_they_arrive(changes, rng):
    again = rng.sample(changes * 2, 2 * len(changes))
    assert reduce(Notes.merged, again, Notes()) == reduce(Notes.merged, changes, Notes())


def test_typing_goes_on_after_another_tab_has_replaced_what_it_saw():
    notes = reduce(
        Notes.merged, [change("a", 1, False, {}), change("b", 1, False, {"a": 1}), change("a", 2, False, {})]
    )
    assert [note.value for note in notes.current.values()] == ["a2", "b1"]


def test_an_old_download_brings_back_nothing_that_was_changed_or_removed(results, store):
    first, second = results.messages.ids[:2]
    for message in (first, second):
        write(results.run, on_message(message), note="Old")
    store.pack(results.run, packed := io.BytesIO())
    write(results.run, on_message(first), note="New")
    write(results.run, on_message(second), note="")
    assert noted(store.add_packed("old.zip", packed)) == noted(results.run) == {first: "New"}


@pytest.mark.parametrize(
    "content",
    [
        '{"notes": {"a": {"kind": "sen',
        "[]",
        '{"notes": {"a": {"kind": "sender", "about": {}, "field": "note", "value": "x"}}, "replaced": {}}',
    ],
)
def test_notes_of_the_wrong_shape_are_named_and_left_alone(results, small_run, store, content):
    file = "notebook.json"
    small_run.save(store.folder / "other")
    results.run.reader_files.mkdir()
    (results.run.reader_files / file).write_text(content)
    with pytest.raises(engine.InputError, match=r"notes in .* are damaged"):
        load_notes(results.run)
    write(store.open("other"), on_message("invented-0001"), note="Mine")
    assert (results.run.reader_files / file).read_text() == content
    (results.run.reader_files / file).unlink()
    assert noted(results.run) == {"invented-0001": "Mine"}
