import os
from dataclasses import replace

import psutil
import pytest

from engine import InputError, Settings
from engine.archive.reading import read_archive
from engine.files import atomic
from engine.jobs import dispatch
from engine.runs.formats import load_corpus, load_model
from engine.runs.results import Results
from engine.runs.saved_hierarchy import saved_hierarchies
from tests.noting import noted, on_message, write
from tests.waiting import ended, wait_until


@pytest.fixture
def draft(store, small):
    return store.add(read_archive(small, Settings()), Settings())


def test_a_worker_fits_and_a_refit_keeps_the_first_run_and_the_readers_files(store, draft, tmp_path, monkeypatch):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "__init__.py").write_text("raise SystemExit('the wrong engine')")
    monkeypatch.chdir(tmp_path)
    if spare := dispatch._take_spare():
        spare.end()
    first = store.start_fit(draft, Settings())
    assert (first.path, ended(first).state) == (draft.path, "done")
    corpus, model = load_corpus(first.stage("corpus")), load_model(first.stage("capsule"))
    credited = sum(family.message_counts.sum(axis=1) for family in model.families.values())
    assert credited == pytest.approx(corpus.counts.sum(axis=1), rel=1e-4)

    write(first, on_message("invented-0001"), note="Mine")
    second = store.start_fit(first, Settings(tau=2))
    assert ended(second).state == "done"
    assert (first.settings.tau, second.settings.tau) == (4, 2)
    assert noted(second) == {"invented-0001": "Mine"}
    assert [run.path for run in store.fits_of_same_archive(second)] == [first.path]

    store.start_job(second, "trust")
    assert ended(second, "trust").state == "done"
    assert Results(second).episodes().loc[0, ["holds", "fits"]].tolist() == [5, 5]


def test_stop_keeps_what_was_fitted(store, draft):
    run = store.start_fit(draft, Settings())
    run.job("fit").ask_to_stop()
    assert ended(run).state == "stopped"
    assert run.job("hierarchy").status().state == "new"
    assert len(Results(run).table("events")) == 39


def test_a_refused_fit_says_why_and_can_be_tried_again(store, draft):
    status = ended(store.start_fit(draft, Settings(interval="year")))
    assert status.state == "failed"
    assert "in one year" in status.detail
    assert ended(store.start_fit(draft, Settings())).state == "done"
    assert len(store.runs()) == 1


def workers():
    children = psutil.Process().children()
    return [own for own in children if own.status() != psutil.STATUS_ZOMBIE and "engine.jobs.worker" in own.cmdline()]


def idle_worker():
    wait_until(lambda: dispatch._spare.full() and len(workers()) == 1)
    return workers()[0]


def test_one_idle_worker_takes_the_next_job_and_is_replaced_if_it_dies_or_waits_too_long(store, draft, monkeypatch):
    quick = Settings(hierarchy=False, max_iter=1)
    ended(store.start_fit(draft, quick))
    first = idle_worker()
    assert (ended(store.start_fit(draft, replace(quick, tau=2))).state, idle_worker()) == ("done", first)
    first.kill()
    wait_until(lambda: not workers())
    monkeypatch.setattr(dispatch, "_SPARE_SECONDS", 1)
    assert ended(store.start_fit(draft, replace(quick, tau=3))).state == "done"
    wait_until(lambda: not workers())


def test_a_killed_worker_leaves_an_interrupted_run(store, draft):
    store.start_fit(draft, Settings(topics=1000, interval="day"))
    wait_until(draft.job("fit").progress)
    assert draft.job("fit").status().state == "running"
    for worker in workers():
        worker.kill()
    ended(draft)
    assert draft.job("fit").status().state == "interrupted"
    with pytest.raises(InputError, match="not fitted to the end"):
        Results(draft)


@pytest.mark.parametrize("run_id", ["..", "../runs", "", "a/b", "missing", "x" * 5000])
def test_only_the_stores_own_runs_open(store, run_id):
    with pytest.raises(InputError, match="not on this computer"):
        store.open(run_id)


@pytest.mark.parametrize(
    ("job", "named"), [("fit", "being fitted"), ("hierarchy", "hierarchy"), ("suggest", "Suggest")]
)
def test_a_run_at_work_is_not_deleted_and_the_work_is_named(store, draft, job, named):
    with draft.job(job).running(), pytest.raises(InputError, match=named):
        store.delete(draft.path.name)


def test_a_failed_write_changes_nothing(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="full"), atomic(tmp_path / "file") as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_what_a_killed_server_left_is_removed_but_not_a_recent_draft(store):
    for name in (".deleted-1", ".old.tmp", ".recent.tmp", "run"):
        (store.folder / name / "read").mkdir(parents=True)
    os.utime(store.folder / ".old.tmp", (0, 0))
    store.remove_leftovers()
    assert sorted(path.name for path in store.folder.iterdir()) == [".capsule-runs", ".recent.tmp", "run"]


def test_the_hierarchy_is_refitted_and_stopped_without_touching_capsule(store, draft):
    run = store.start_fit(draft, Settings())
    assert ended(run).state == run.job("hierarchy").status().state == "done"
    written = {path: path.stat().st_mtime_ns for path in run.path.glob("[ct]*/*")}
    with pytest.raises(InputError, match="no column “party”"):
        store.start_hierarchy(run, replace(run.settings, perspective="party"))
    store.start_hierarchy(run, replace(run.settings, hierarchy_topics=5, parents=2, hierarchy_iterations=10**6))
    wait_until(run.job("hierarchy").progress)
    run.job("hierarchy").ask_to_stop()
    assert ended(run, "hierarchy").state == "stopped"
    assert set(saved_hierarchies(run)[-1].table("hierarchy")["parent"]) == {1, 2}
    assert {path: path.stat().st_mtime_ns for path in run.path.glob("[ct]*/*")} == written
