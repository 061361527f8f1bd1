"""A dashboard's folder of runs, as people rearrange it: linked, renamed, copied or made read-only."""

import errno
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from engine import InputError
from engine.jobs import RunStore
from engine.runs.results import Results
from engine.workbench import Note, Notes, Workbench, runs_with_notes_of
from tests.noting import noted, on_message, write

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")


def linked_store(tmp_path, small_run, linked):
    """Two runs of one archive, of which "first", or the whole folder, is on another disk."""
    home, disk = tmp_path / "home", tmp_path / "disk"
    home.mkdir()
    disk.mkdir()
    if linked == "the folder":
        (home / "runs").symlink_to(disk)
    store = RunStore(home)
    small_run.save(store.folder / "second")
    small_run.save(disk / "first")
    if linked == "one run":
        (store.folder / "first").symlink_to(disk / "first")
    return store


@needs_links
@pytest.mark.parametrize("linked", ["the folder", "one run"])
def test_runs_behind_a_link_share_their_notes_and_lose_none_to_two_writers(tmp_path, small_run, linked):
    store = linked_store(tmp_path, small_run, linked)
    runs = [store.open("first"), store.open("second")]
    bench = Workbench(Results(runs[0]))
    slots = [bench.notebook.message(message) for message in bench.messages(range(41))]

    typed = Notes.change("typed", Note("message", slots[40].about, "note", "Typed"), {})
    assert store.save_draft(runs[0].notebook, typed)
    assert [list(noted(run).values()) for run in runs] == [["Typed"], ["Typed"]]

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda number: slots[number].save(runs[number % 2], "note", "Mine"), range(40)))
    assert [len(noted(run)) for run in runs] == [41, 41]


@needs_links
def test_deleting_a_linked_run_leaves_no_hidden_link(tmp_path, small_run):
    store = linked_store(tmp_path, small_run, "one run")
    store.delete("first")
    assert list(store.folder.glob(".deleted*")) == []
    assert [run.path.name for run in store.runs()] == ["second"]


@needs_links
def test_a_link_to_a_disk_that_is_away_is_named(tmp_path):
    (tmp_path / "runs").symlink_to(tmp_path / "unplugged")
    with pytest.raises(InputError, match=r"is a link to .*unplugged, which is not there"):
        RunStore(tmp_path)


@needs_links
def test_a_linked_run_whose_disk_is_away_is_reported(store, tmp_path):
    (store.folder / "away").symlink_to(tmp_path / "unplugged")
    assert "which is not there" in store.unopened()["away"]


@pytest.mark.parametrize("name", ["a (copy)", "Pepys's diary", "Letters, 1850", "[old] & #2", "Dépêches"])
def test_a_run_is_listed_and_shares_its_notes_whatever_its_folder_is_called(results, store, name):
    shutil.copytree(results.run.path, store.folder / name)
    assert {run.path.name for run in store.runs()} == {"small", name}
    write(store.open(name), on_message("invented-0001"), note="Mine")
    store.delete(name)
    assert noted(results.run) == {"invented-0001": "Mine"}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a name is always text")
def test_a_folder_whose_name_is_not_text_is_reported(results, store):
    results.run.path.rename(store.folder / os.fsdecode("Dépêches".encode("latin-1")))
    assert store.runs() == []
    assert "Rename" in store.unopened()["D?p?ches"]


def test_a_folder_that_is_no_run_is_not_deleted(store):
    (store.folder / "Photographs, 1850").mkdir()
    assert "not a saved run" in store.unopened()["Photographs, 1850"]
    with pytest.raises(InputError, match="not a run"):
        store.delete("Photographs, 1850")


def test_a_read_only_run_keeps_no_other_from_saving_and_is_not_counted_on(results, small_run, store, monkeypatch):
    small_run.save(locked := store.folder / "locked")

    def refusing(action):
        def attempt(path, *arguments, **options):
            if locked in path.parents:
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return action(path, *arguments, **options)

        return attempt

    for name in ("mkdir", "touch", "write_text"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))
    write(results.run, on_message("invented-0001"), note="Mine")
    write(store.open("locked"), on_message("invented-0002"), note="Too")
    assert len(noted(store.open("locked"))) == 2
    assert runs_with_notes_of(results.run) == []
    store.delete("small")
    with pytest.raises(PermissionError):
        write(store.open("locked"), on_message("invented-0003"), note="Nowhere to go")
