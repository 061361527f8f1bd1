from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import numpy as np
import pytest

from engine import InputError, Settings
from engine.archive.reading import read_archive
from engine.jobs import Watcher, fit_run_hierarchy, fit_saved, lacking, save_hierarchy_settings
from engine.jobs import store as store_module
from engine.runs.results import Results
from engine.runs.saved_hierarchy import saved_hierarchies
from engine.workbench import Workbench
from tests.noting import noted, on_message, write

QUICK = Settings(interval="week", topics=5, hierarchy=False, hierarchy_iterations=20)


@pytest.fixture
def dispatched(monkeypatch):
    """Jobs wait in the queue, and no worker takes them."""
    places = []
    monkeypatch.setattr(store_module, "dispatch", lambda run, name: places.append(run.job(name).queue()))
    yield places
    for place in places:
        place.release()


def added(store, messages, settings=QUICK):
    return store.add(read_archive(messages, settings), settings)


def stopping_at(stage, iteration):
    return Watcher(lambda step: (step.stage, step.iteration) == (stage, iteration))


def test_two_clicks_at_once_start_one_fit(store, results, dispatched):
    settings = replace(results.settings, tau=2)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: store.start_fit(results.run, settings), range(2))
    assert first.path == second.path != results.run.path
    assert (len(store.runs()), len(dispatched)) == (2, 1)


def test_going_back_to_a_time_scale_leads_to_its_run(store, results, dispatched):
    other = store.start_fit(results.run, replace(results.settings, decay="step"))
    assert store.fit_with(other, replace(results.settings, decay="linear")) is None
    assert store.start_fit(other, results.settings).path == results.run.path
    assert (len(store.runs()), len(dispatched)) == (2, 1)


def test_a_part_is_made_once_and_is_not_taken_for_the_whole(store, results):
    early = np.arange(results.messages.about["messages"]) < 100
    part = store.add_part(results.run, early, "some")
    assert store.add_part(results.run, early, "some").path == part.path
    assert store.add_part(results.run, ~early, "some").path != part.path
    assert store.fit_with(part, results.settings) is None


def test_choices_for_the_next_fit_are_kept_unless_they_are_invalid(store, results):
    run = results.run
    store.choose(run, tau=7)
    store.choose(run, stop_words=("ship",))
    with pytest.raises(InputError, match="at least 1"):
        store.choose(run, tau=0)
    assert store.next_settings(run) == replace(run.settings, tau=7, stop_words=("ship",))
    store.choose(run)
    assert store.next_settings(run) == run.settings


def test_the_next_fit_does_not_inherit_a_hierarchy_that_was_stopped(store, small):
    run = added(store, small, replace(QUICK, max_iter=2))
    fit_saved(run)
    before = store.next_settings(run)
    save_hierarchy_settings(run, replace(before, hierarchy=True, hierarchy_topics=7, sprite_model="dag"))
    assert store.next_settings(run) == before
    fit_run_hierarchy(run, lambda _: True)
    assert saved_hierarchies(run)[0].summary["settings"]["hierarchy_topics"] == 7
    assert store.next_settings(run) == before


@pytest.mark.parametrize(("stage", "iteration"), [("warm-up", 4), ("warm-up", 15), ("capsule", 3)])
def test_a_stopped_fit_has_no_grades_and_continues_to_the_same_result(store, small, small_run, stage, iteration):
    run = added(store, small, replace(small_run.settings, hierarchy=False))
    fit_saved(run, stopping_at(stage, iteration))
    assert {episode.grade for episode in Workbench.open(run).episodes.values()} == {""}
    write(run, on_message("invented-0001"), note="Mine")
    seconds_before = [step.seconds for step in run.job("fit").progress()]

    fit_saved(run)
    bench = Workbench.open(store.open(run.path.name))
    assert bench.summary["ending"] == "converged"
    assert run.job("fit").progress()[iteration - 1].seconds == seconds_before[iteration - 1]  # it was not done again
    for name in ("events", "episodes"):
        assert bench.results.table(name).equals(small_run._results.table(name))
    assert noted(run) == {"invented-0001": "Mine"}
    assert not run.workspace.exists()


def test_a_tree_grown_on_a_stopped_fit_is_tied_to_the_finished_one(store, small, small_run):
    run = added(store, small, small_run.settings)
    fit_saved(run, stopping_at("warm-up", 1))
    fit_run_hierarchy(run)
    fit_saved(run)
    (ours,), (theirs,) = saved_hierarchies(run), saved_hierarchies(small_run._results.run)
    assert ours.table("hierarchy").equals(theirs.table("hierarchy"))


def test_the_same_settings_continue_a_stopped_fit_unless_it_is_in_use(store, small, dispatched):
    run = added(store, small)
    fit_saved(run, stopping_at("capsule", 1))
    with run.job("hierarchy").running(), pytest.raises(InputError, match="Other work"):
        assert "lacks that hierarchy" in lacking(run)
        store.start_fit(run, QUICK)
    assert (run.has("tables"), lacking(run)) == (True, "")
    assert store.start_fit(run, QUICK).path == run.path
    assert (run.has("tables"), len(dispatched)) == (False, 1)


def test_a_fit_that_is_being_continued_is_never_seen_as_interrupted(store, small, dispatched, monkeypatch):
    run = added(store, small)
    fit_saved(run, stopping_at("warm-up", 1))
    queue = store_module.dispatch
    seen = []

    def look_and_queue(*job):
        seen.append(pool.submit(store.fit_status, run))
        wait(seen, timeout=0.2)  # time enough for a wrong answer
        queue(*job)

    monkeypatch.setattr(store_module, "dispatch", look_and_queue)
    with ThreadPoolExecutor(1) as pool:
        store.start_job(run, "fit")
    assert seen[0].result().active


def test_a_watched_fit_leaves_its_timeline_as_it_stands(store, small):
    run = added(store, small, replace(QUICK, max_iter=1))
    seen = []
    fit_saved(run, Watcher(lambda _: seen.append(run.job("fit").find("timeline")["iteration"]), draws_timeline=True))
    assert seen == [0] * 16  # from the counts alone, all through the warm-up
    sketch = run.job("fit").find("timeline")
    events = Results(run).table("events")
    assert (sketch["iteration"], sketch["starts"]) == (1, events["start"].tolist())
    assert sketch["strengths"] == pytest.approx(events["strength"].tolist(), abs=events["strength"].max() / 100)
