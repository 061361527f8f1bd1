"""`capsule fit --overwrite` touches only what is the old fit's own."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import pytest

import engine
from dashboard.cli import terminal
from engine.jobs import Watcher, replacing
from engine.runs.folder import RunFolder
from engine.workbench.bench import Workbench
from tests.noting import noted, on_message, write

QUICK = ["--no-hierarchy", "--max-iter", 3, "--seed", 7]


@pytest.fixture
def file(small, tmp_path):
    small.iloc[::3].to_csv(tmp_path / "in.csv", index=False)
    return tmp_path / "in.csv"


@pytest.fixture
def out(results):
    write(results.run, on_message("invented-0001"), note="weeks of work")
    return results.run.path


def folders_beside(run):
    return [path for path in run.parent.iterdir() if path.is_dir()]


def assert_holds(out, *, seed):
    assert engine.Run(out).settings.seed == seed
    assert engine.Run(out).table("notes")["note"].tolist() == ["weeks of work"]
    assert folders_beside(out) == [out]
    assert not replacing.is_being_replaced(out)


@pytest.mark.parametrize("manifest", ['{"experiment": 7}', "[]", "not JSON"])
def test_a_folder_with_a_run_json_of_its_own_is_left_alone(capsule, file, tmp_path, manifest):
    (thesis := tmp_path / "thesis").mkdir()
    (thesis / "run.json").write_text(manifest)
    done = capsule("fit", file, "--out", thesis, "--overwrite")
    assert (done.returncode, "leaves it alone" in done.stderr) == (2, True)
    assert [path.read_text() for path in thesis.iterdir()] == [manifest]


def test_the_users_files_in_a_run_are_kept_and_so_is_the_input(capsule, file, out):
    inside = Path(shutil.copy(file, out))
    (out / "drafts").mkdir()
    (out / "drafts" / "chapter 1.txt").write_text("Mine")
    assert capsule("fit", inside, "--out", out, "--overwrite", *QUICK).returncode == 0
    assert_holds(out, seed=7)
    assert (inside.read_bytes(), (out / "drafts" / "chapter 1.txt").read_text()) == (file.read_bytes(), "Mine")


def test_a_file_among_the_runs_own_is_refused(capsule, file, out):
    (out / "tables" / "events.csv").write_text("Mine")
    done = capsule("fit", file, "--out", out, "--overwrite", *QUICK)
    assert (done.returncode, "events.csv is not the run's own" in done.stderr) == (2, True)
    assert_holds(out, seed=0)


def test_a_stopped_fit_does_not_replace_a_finished_one(capsule, file, out, monkeypatch):
    monkeypatch.setattr(terminal, "watching", lambda _: nullcontext(Watcher(lambda _: True)))
    done = capsule("fit", file, "--out", out, "--overwrite", *QUICK)
    assert (done.returncode, "is left as it was" in done.stderr) == (2, True)
    assert_holds(out, seed=0)


def test_a_run_that_is_being_fitted_or_replaced_is_refused(capsule, file, out, small_run):
    with RunFolder(out).job("suggest").running():
        assert "is being fitted" in capsule("fit", file, "--out", out, "--overwrite", *QUICK).stderr

    def meet_another(draft):
        small_run.save(draft)
        assert "being replaced already" in capsule("fit", file, "--out", out, "--overwrite", *QUICK).stderr

    replacing.replace_run(out, meet_another)
    assert_holds(out, seed=0)


def test_every_note_that_is_acknowledged_during_the_swap_is_kept(out, small_run, monkeypatch):
    run, saving = RunFolder(out), []
    bench = Workbench.open(run)
    slots = [bench.notebook.message(message) for message in bench.messages([5, 6])]

    def move_while_a_note_is_saved(source, target, move=replacing.move):
        saving.append(pool.submit(slots.pop().save, run, "note", "in haste"))
        time.sleep(0.1)
        move(source, target)

    monkeypatch.setattr(replacing, "move", move_while_a_note_is_saved)
    with ThreadPoolExecutor(2) as pool:
        replacing.replace_run(out, small_run.save)
    assert [note.exception() for note in saving] == [None, None]
    assert sorted(noted(run).values()) == ["in haste", "in haste", "weeks of work"]


@pytest.mark.parametrize("failing", [1, 2])
def test_a_swap_that_fails_leaves_the_old_run(capsule, file, out, monkeypatch, failing):
    moves = []

    def move_or_fail(source, target, move=replacing.move):
        moves.append(source)
        if len(moves) == failing:
            raise OSError("full")
        move(source, target)

    monkeypatch.setattr(replacing, "move", move_or_fail)
    assert capsule("fit", file, "--out", out, "--overwrite", *QUICK).returncode == 2
    assert_holds(out, seed=0)


@pytest.mark.parametrize(("dying_in", "code", "seed"), [("save_model", 0, 7), ("require_unused", 2, 0)])
def test_a_killed_replacement_is_resumed_or_said_to_have_saved_nothing(capsule, file, out, dying_in, code, seed):
    script = f"import os, dashboard.cli, engine.jobs.pipeline as p; p.{dying_in} = lambda *_: os._exit(9); "
    words = map(str, ["fit", file, "--out", out, "--overwrite", *QUICK])
    assert subprocess.run([sys.executable, "-P", "-c", script + "dashboard.cli.main()", *words]).returncode == 9
    assert (folders_beside(out), engine.Run(out).settings.seed) == ([out], 0)
    assert capsule("fit", "--resume", "--out", out).returncode == code
    assert_holds(out, seed=seed)
