"""Runs of every format open whole. Each `format-N.export.zip` is what the code of its day exported from its run."""

import errno
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path

import pandas as pd
import pytest

import engine
from engine import files
from engine.jobs.pipeline import refit
from engine.runs.folder import RunFolder
from engine.runs.results import Results
from engine.workbench import MendingDesk, Workbench
from engine.workbench.chronology.rows import storyline_chronology
from engine.workbench.events.known_events import known_events
from engine.workbench.events.storylines import storylines_of
from engine.workbench.narrowing import Narrowing
from tests.noting import episode_about, noted, on_message, write

FIXTURES = Path(__file__).parent
# They are worked out when a run is shown, so a later version may correct them.
NOT_STORED = ["headline", "storyline"]


def unpacked(number, folder):
    zipfile.ZipFile(FIXTURES / f"format-{number}.capsule.zip").extractall(folder)
    return folder


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def assert_exports_what_it_did(number, run, to):
    engine.Run(run).export(to)
    with zipfile.ZipFile(FIXTURES / f"format-{number}.export.zip") as earlier:
        assert (to / "starred.ris").read_bytes() == earlier.read("starred.ris")
        for name in set(earlier.namelist()) - {"starred.ris"}:
            then = pd.read_csv(io.BytesIO(earlier.read(name)), dtype=str).drop(columns=NOT_STORED, errors="ignore")
            pd.testing.assert_frame_equal(pd.read_csv(to / name, dtype=str)[then.columns], then, obj=name)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_run_exports_what_it_did(number, tmp_path):
    assert_exports_what_it_did(number, unpacked(number, tmp_path / "run"), tmp_path / "export")
    assert json.loads((tmp_path / "run" / "run.json").read_text())["format"] == 3


@pytest.mark.parametrize("number", [1, 2])
def test_a_run_that_was_given_the_number_3_and_nothing_else_exports_what_it_did(number, tmp_path):
    """The first code of format 3 did that to a run with notes."""
    manifest = unpacked(number, tmp_path / "run") / "run.json"
    manifest.write_text(json.dumps({"notebook": "0" * 16} | json.loads(manifest.read_text()) | {"format": 3}))
    assert_exports_what_it_did(number, manifest.parent, tmp_path / "export")


@pytest.mark.parametrize("number", [1, 2])
def test_a_read_only_run_opens_whole_and_is_left_as_it_is(number, store, tmp_path, monkeypatch):
    folder = unpacked(number, store.folder / "old")
    before, move = contents(folder), files.move

    def refusing(source, target):
        if folder in target.parents:
            raise OSError(errno.EROFS, "Read-only file system")
        move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(files, "move", refusing)
        assert_exports_what_it_did(number, folder, tmp_path / "export")
        opened_meanwhile = Workbench.open(store.open("old")).run
    assert contents(folder) == before
    with pytest.raises(OSError, match="read-only"):  # it would not see the note
        write(opened_meanwhile, on_message("invented-0002"), note="Mine")

    write(store.open("old"), on_message("invented-0002"), note="Mine")
    assert len(Workbench.open(store.open("old")).notebook.messages()) == 2


@pytest.mark.parametrize("number", [1, 2])
def test_a_migration_that_is_killed_at_any_point_gives_the_same_run(number, tmp_path, monkeypatch):
    whole, rename = contents(RunFolder(unpacked(number, tmp_path / "whole")).path), Path.replace
    for last in count():
        folder, renames = unpacked(number, tmp_path / str(last)), count()

        def dying(source, target, renames=renames, last=last):
            if next(renames) == last:
                raise KeyboardInterrupt
            return rename(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", dying)
            try:
                RunFolder(folder)
                break
            except KeyboardInterrupt:
                pass
        assert contents(RunFolder(folder).path) == whole
    assert last > 3


def test_a_run_that_is_opened_by_several_at_once_is_migrated_once(tmp_path):
    whole = contents(RunFolder(unpacked(1, tmp_path / "whole")).path)
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(RunFolder, [unpacked(1, tmp_path / "run")] * 4))
    assert {run.files for run in runs} == {tmp_path / "run"}
    assert contents(tmp_path / "run") == whole


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("tables/stories.parquet", "cut short"),
        ("reader/notebook.json", "[]"),
        ("reader/notes.json", '{"messages": {"invented-0001": {"no'),
        ("reader/notes.json", '{"messages": ["a"]}'),
        ("reader/notes.json", '{"messages": {"invented-0001": "A note"}}'),
        ("reader/notes.json", '{"messages": {"invented-0001": {"note": 7}}}'),
        ("reader/notes.json", '{"events": {"a": {"name": "No dates"}}}'),
        ("reader/notes.json", '{"events": {"a": {"name": "One date", "start": "", "days": [], "terms": []}}}'),
    ],
)
def test_a_damaged_run_is_named_and_left_as_it_is(store, file, content):
    folder = unpacked(1, store.folder / "old")
    (folder / file).write_text(content)
    before = contents(folder)
    assert "damaged" in store.unopened()["old"]
    assert contents(folder) == before


def test_a_home_that_only_an_earlier_release_has_opened_shares_its_notes(tmp_path):
    first, second = (unpacked(2, tmp_path / "runs" / name) for name in ("first", "second"))
    (tmp_path / ".capsule-home").touch()
    write(RunFolder(first), on_message("invented-0001"), note="Mine")
    assert noted(RunFolder(second)) == {"invented-0001": "Mine"}


def test_a_name_of_format_2_stays_with_its_own_tree(store):
    for name in ("own", "other"):
        unpacked(2, store.folder / name)
    path = store.folder / "other" / "hierarchy" / "1" / "hierarchy.parquet"
    topics = pd.read_parquet(path)
    topics.assign(terms=topics["terms"].to_numpy()[::-1]).to_parquet(path)
    names = [Workbench(Results(store.open(name))).tree.topics[1].name for name in ("other", "own", "other")]
    assert names == ["", "A named branch", ""]


def test_a_migrated_run_is_refitted_with_its_notes(tmp_path):
    run = RunFolder(unpacked(2, tmp_path / "run"))
    again = refit(run, replace(run.settings, hierarchy=False, max_iter=2), tmp_path / "again")
    assert noted(again) == {"invented-0001": "A note"}


def format_1_run(store, name, amend=lambda notes: None, known_event=None):
    """It is put in place as the release left it."""
    zipfile.ZipFile(FIXTURES / "format-1.capsule.zip").extractall(store.folder / name)
    path = store.folder / name / "reader" / "notes.json"
    amend(notes := json.loads(path.read_text(encoding="utf-8")))
    path.write_text(json.dumps(notes), encoding="utf-8")
    if known_event:
        known = pd.DataFrame({"day": [696_585], "precision": "day", "label": known_event})
        known.to_parquet(path.with_name("chronology.parquet"))
    return store.open(name)


def test_two_runs_of_format_1_lose_neither_side_and_double_nothing(store):
    def went_on(notes):
        notes["messages"]["invented-0001"]["note"] = "Second thoughts"
        notes["messages"]["not in this part"] = {"note": "Elsewhere"}
        notes["topics"]["entity Ulvay District Office"] = {"terms": [], "name": "The island"}
        notes["citing"] = {"volume": {"column": "id"}}

    runs = [format_1_run(store, "first", known_event="A"), format_1_run(store, "second", went_on, "B")]
    for run in runs:
        bench = Workbench(Results(run))
        assert set(noted(run)["invented-0001"].split("\n\n")) == {"A note", "Second thoughts"}
        assert (episode_about(bench, "corisande").name, bench.topics[1].name) == ("The wreck", "A named topic")
        assert (bench.senders["Ulvay District Office"].name, bench.notebook.citing["volume"].column) == (
            "The island",
            "id",
        )
        assert {event.label for event in known_events(bench)} == {"A", "B"}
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
    assert len(storyline_chronology(bench, storylines_of(bench)[1])) >= 3
    assert len(engine.Run(bench.run.path).search("corisande")) > 10


def test_a_run_saved_in_format_2_opens_whole(store):
    with (FIXTURES / "format-2.capsule.zip").open("rb") as packed:
        bench = Workbench(Results(store.add_packed("format-2", packed)))
    episode = episode_about(bench, "corisande")
    assert (episode.name, episode.note, episode.hidden) == ("The wreck", "A note on an event", False)
    assert [story.hidden for story in bench.stories_of(episode.episode)] == [False, True]
    assert (bench.events[0].hidden, bench.quiet_episodes[1].name) == (True, "A lead")
    assert (bench.topics[1].name, bench.tree.topics[1].name) == ("A named topic", "A named branch")
    assert bench.senders["Ulvay District Office"].note == "A note on a sender"
    assert [event.label for event in known_events(bench)] == ["The Corisande is wrecked"]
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
