import json
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import engine
from dashboard.report.document import report_html
from engine.capsule.posterior import Posterior
from engine.jobs import dispatch
from engine.jobs.trust import check_trust
from engine.runs.results import Results
from engine.workbench.bench import Workbench
from engine.workbench.exports.tables import TABLE_NAMES, exported_table
from engine.workbench.notebook.notebook import Notebook
from tests.waiting import ended, wait_until

ROOT = Path(__file__).parents[2]
FORMAT_1 = Path(__file__).parents[1] / "runs" / "format-1.capsule.zip"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each attempt is a fork")
def test_a_kill_or_a_full_disk_at_any_write_loses_nothing(small, tmp_path):
    small.iloc[::5].to_csv(tmp_path / "in.csv", index=False)
    command = [sys.executable, "-m", "tests.jobs.faults", tmp_path, tmp_path / "in.csv"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=600)
    attempts = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(attempts) == 30, done.stderr
    assert sum(attempt["kind"] == "kill" for attempt in attempts) >= 20
    assert sum(attempt.get("checkpoint", False) for attempt in attempts) >= 5
    for attempt in attempts:
        assert attempt["earlier"]
        assert attempt["notes"][0] == "weeks of work"
        assert all(note == "words " * 50 for note in attempt["notes"][1:])
        if "state" in attempt:
            assert attempt["state"] in ("interrupted", "new")
            assert attempt.get("whole") or "--resume" in attempt["refusal"]
            assert attempt["resumed"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each kill is of a fork")
def test_every_acknowledged_note_is_on_its_thing_or_unplaced_after_200_random_steps(small, tmp_path):
    small.to_csv(tmp_path / "in.csv", index=False)
    command = [sys.executable, "-m", "tests.jobs.walk", tmp_path, tmp_path / "in.csv"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 0, done.stderr
    counts = json.loads(done.stdout)
    assert (counts["steps"], counts["fewest"] >= 3) == (200, True)
    assert min(counts["removed"], counts["other_trees"], counts["moves"]) >= 20


def test_an_elbo_that_is_not_a_number_stops_the_fit(small, monkeypatch):
    monkeypatch.setattr(Posterior, "step", lambda _: np.nan)
    with pytest.raises(engine.InputError, match="ELBO is not a number"):
        engine.fit(small)


@pytest.mark.parametrize("file", ["tables/events.parquet", "tables/summary.json", "read/messages.parquet", "run.json"])
def test_a_damaged_run_is_named_and_the_others_open(results, small_run, store, file):
    small_run.save(store.folder / "other")
    (results.run.path / file).write_bytes(b"PAR1")
    with pytest.raises(engine.InputError, match="damaged run"):
        exported_table(Workbench(Results(store.open("small"))), "events")
    assert len(Results(store.open("other")).table("events")) == 39
    assert store.fits_of_same_archive(store.open("other")) is not None
    assert list(store.unopened()) == ["small"] * (file == "run.json")


def test_fits_beyond_the_cores_wait_their_turn(results, store, monkeypatch):
    monkeypatch.setattr(dispatch, "_SLOTS", threading.Semaphore(1))
    runs = [store.start_fit(results.run, engine.Settings(hierarchy=False, max_iter=1))]
    wait_until(lambda: runs[0].job("fit").status().state == "running")
    dispatch._SLOTS.acquire()  # the turn after the first
    runs += [store.start_fit(results.run, engine.Settings(hierarchy=False, max_iter=most)) for most in (2, 3)]
    wait_until(lambda: all("Waiting for another" in run.job("fit").status().detail for run in runs[1:]))
    runs[2].job("fit").ask_to_stop()
    assert ended(runs[2]).state == "new"
    dispatch._SLOTS.release()
    assert [ended(run).state for run in runs] == ["done", "done", "new"]


def test_a_run_saved_in_format_1_opens_whole(store):
    with FORMAT_1.open("rb") as packed:
        results = Results(store.add_packed("format-1", packed))
    assert all(
        len(exported_table(Workbench(results), name))
        for name in TABLE_NAMES
        if name not in ("sides", "effects", "left_out", "my_chronology", "tags")
    )
    book = Notebook(results)
    assert book.episodes().query("name != ''")[["peak", "name", "note"]].to_numpy().tolist() == [
        ["1908-03-09", "The wreck", "A note on an event"]
    ]
    assert book.topics()["name"][0] == "A named topic"
    assert book.messages()[["id", "starred", "note"]].to_numpy().tolist() == [["invented-0001", True, "A note"]]
    assert results.model.general.strengths.shape == (len(results.corpus.lengths), results.settings.topics)
    refit = store.start_fit(results.run, results.settings)
    assert ended(refit).state == "done"


def test_a_run_of_another_version_keeps_its_tables_and_its_notes_follow_a_fresh_ranking(store):
    with FORMAT_1.open("rb") as packed, zipfile.ZipFile(FORMAT_1) as members:
        earlier = Results(store.add_packed("format-1", packed))
        saved = pd.read_parquet(members.open("tables/episodes.parquet"))
    assert earlier.run.is_of_another_version
    assert earlier.table("episodes")[saved.columns].to_json() == saved.to_json()
    assert (exported_table(Workbench(earlier), "episodes")["grade"] == "").all()
    assert exported_table(Workbench(earlier), "quiet_episodes")["stands_out"].isna().all()
    assert b"another version" in report_html(Workbench(earlier))

    shutil.rmtree(earlier.run.stage("trust"), ignore_errors=True)
    check_trust(earlier.run)
    assert Results(earlier.run).episodes()["holds"].iloc[0] == 5

    refit = store.start_fit(earlier.run, replace(earlier.settings, hierarchy=False))
    assert ended(refit).state == "done"
    afresh = Notebook(Results(refit))
    assert not refit.is_of_another_version
    assert afresh.episodes().query("name != ''")[["peak", "name"]].to_numpy().tolist() == [["1908-03-09", "The wreck"]]
    assert afresh.messages()["note"].tolist() == ["A note"]
