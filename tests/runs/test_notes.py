import io
import json
import zipfile
from functools import reduce
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.runs.note_files import load_notes
from engine.runs.notes import Note, Notes
from engine.runs.results import Results
from engine.workbench import MendingDesk, Workbench
from engine.workbench.events.known_events import matched_chronology
from engine.workbench.events.storylines import chronology_of, storylines_of
from engine.workbench.narrowing import Narrowing
from tests.noting import episode_about, noted, on_message, write

FIXTURES = Path(__file__).parent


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


def format_1_run(store, name, amend=lambda notes: None):
    """It is put in place as the release left it."""
    zipfile.ZipFile(FIXTURES / "format-1.capsule.zip").extractall(store.folder / name)
    path = store.folder / name / "reader" / "notes.json"
    amend(notes := json.loads(path.read_text(encoding="utf-8")))
    path.write_text(json.dumps(notes), encoding="utf-8")
    return store.open(name)


def test_two_runs_of_format_1_lose_neither_side_and_double_nothing(store):
    def went_on(notes):
        notes["messages"]["invented-0001"]["note"] = "Second thoughts"
        notes["messages"]["not in this part"] = {"note": "Elsewhere"}
        notes["topics"]["entity Ulvay District Office"] = {"terms": [], "name": "The island"}
        notes["citing"] = {"volume": {"column": "id"}}

    runs = [format_1_run(store, "first"), format_1_run(store, "second", went_on)]
    for run, label in zip(runs, "AB", strict=True):
        pd.DataFrame({"day": [696_585], "precision": "day", "label": label}).to_parquet(
            run.reader_files / "chronology.parquet"
        )
    for run in runs:
        bench = Workbench(Results(run))
        assert set(noted(run)["invented-0001"].split("\n\n")) == {"A note", "Second thoughts"}
        assert (episode_about(bench, "corisande").name, bench.topics[1].name) == ("The wreck", "A named topic")
        assert (bench.senders["Ulvay District Office"].name, bench.notebook.citing["volume"].column) == (
            "The island",
            "id",
        )
        assert {event.label for event in matched_chronology(bench).events} == {"A", "B"}
        assert [slot.entry for place, slot in bench.notebook.everything() if not place] == [{"note": "Elsewhere"}]
        assert json.loads((run.path / "run.json").read_text())["format"] == 3
        assert (run.reader_files / "notes-format-1.json").exists()

    write(runs[0], on_message("invented-0001"), note="Settled")
    with (FIXTURES / "format-1.capsule.zip").open("rb") as packed:
        assert noted(store.add_packed("old.zip", packed)) == {"invented-0001": "Settled"}


@pytest.mark.parametrize("terms", [True, False])
def test_what_format_1_hid_or_named_on_a_spike_or_a_peak_is_the_episodes(store, terms):
    def hide(notes):
        (entry,) = notes["events"].values()
        entry.update(hidden=True, terms=entry["terms"] if terms else [])

    bench = Workbench(Results(format_1_run(store, "old", hide)))
    episode = episode_about(bench, "corisande")
    assert (episode.name, bench.events[episode.interval].hidden) == ("The wreck", True)
    assert episode.hidden or not terms


def test_a_run_of_format_1_has_all_that_the_pages_show(store):
    bench = Narrowing(first="1908-02").view(Workbench(Results(format_1_run(store, "old"))))
    assert all([bench.events, bench.stories, bench.quiet_episodes, bench.topics, bench.senders, bench.tree.topics])
    assert "Corisande" in episode_about(bench, "corisande").terms
    assert all(step.headline for step in chronology_of(bench, storylines_of(bench)[1]))
    assert len(engine.Run(bench.run.path).search("corisande")) > 10


def test_a_run_of_format_1_outside_a_dashboard_is_read_and_left_as_it_is(tmp_path):
    zipfile.ZipFile(FIXTURES / "format-1.capsule.zip").extractall(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.json")}
    assert engine.Run(tmp_path).table("starred")["note"].tolist() == ["A note"]
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.json")} == before


def test_a_run_saved_in_format_2_opens_whole(store):
    with (FIXTURES / "format-2.capsule.zip").open("rb") as packed:
        bench = Workbench(Results(store.add_packed("format-2", packed)))
    episode = episode_about(bench, "corisande")
    assert (episode.name, episode.note, episode.hidden) == ("The wreck", "A note on an event", False)
    assert [story.hidden for story in bench.stories_of(episode.episode)] == [False, True]
    assert (bench.events[0].hidden, bench.quiet_episodes[1].name) == (True, "A lead")
    assert (bench.topics[1].name, bench.tree.topics[1].name) == ("A named topic", "A named branch")
    assert bench.senders["Ulvay District Office"].note == "A note on a sender"
    assert [event.label for event in matched_chronology(bench).events] == ["The Corisande is wrecked"]
    (message,) = bench.notebook.messages().itertuples()
    assert (message.id, message.starred, message.note) == ("invented-0001", True, "A note")
    assert message.footnote.endswith("The Selvane Papers.")
    assert all(len(engine.Run(bench.run.path).table(name)) for name in ("events", "hierarchy", "progress", "notes"))


def test_a_run_saved_in_format_3_opens_whole(store):
    with (FIXTURES / "format-3.capsule.zip").open("rb") as packed:
        run = store.add_packed("format-3", packed)
    bench = Workbench(Results(run))
    assert noted(run) == {
        "invented-0001": "A note",
        "invented-0006": "A note on an undated message",
        "invented-0007": "An attached note",
    }
    assert (episode_about(bench, "corisande").name, bench.topics[1].name) == ("The wreck", "A named topic")
    assert (bench.tree.topics[1].name, bench.tree.parents[2].name) == ("A named branch", "A named parent")
    assert bench.tree.topics[2].parent != bench.tree.fitted_place(2)
    assert bench.message("invented-0005").metadata["metadata:editor's notes"] == "An editor's note"
    assert (bench.message("invented-0006").date, bench.message("invented-0003").author) == ("", "A mended sender")
    # One mend was made after the fit.
    desk = MendingDesk.of_run(run)
    assert desk.message("invented-0004").date == "1908-02-02" != bench.message("invented-0004").date
    assert desk.message("invented-0003").author == "A mended sender"
    assert all(len(engine.Run(run.path).table(name)) for name in ("events", "hierarchy", "progress", "notes"))


@pytest.mark.parametrize("file", ["notebook.json", "notes.json"])
@pytest.mark.parametrize(
    "content",
    [
        '{"notes": {"a": {"kind": "sen',
        "[]",
        '{"messages": ["a"]}',
        '{"messages": {"invented-0001": "A note"}}',
        '{"messages": {"invented-0001": {"note": 7}}}',
        '{"events": {"a": {"name": "No dates"}}}',
        '{"events": {"a": {"name": "One date", "start": "", "days": [], "terms": []}}}',
        '{"notes": {"a": {"kind": "sender", "about": {}, "field": "note", "value": "x"}}, "replaced": {}}',
    ],
)
def test_notes_of_the_wrong_shape_are_named_and_left_alone(results, small_run, store, file, content):
    small_run.save(store.folder / "other")
    results.run.reader_files.mkdir()
    (results.run.reader_files / file).write_text(content)
    with pytest.raises(engine.InputError, match=r"notes in .* are damaged"):
        load_notes(results.run)
    write(store.open("other"), on_message("invented-0001"), note="Mine")
    assert (results.run.reader_files / file).read_text() == content
    (results.run.reader_files / file).unlink()
    assert noted(results.run) == {"invented-0001": "Mine"}
