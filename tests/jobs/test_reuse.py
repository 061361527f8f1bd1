import pytest

import engine
from engine.capsule import start
from engine.capsule.needs import Size, estimate_needs
from engine.jobs import hierarchy_job, pipeline
from engine.runs.folder import RunFolder
from engine.runs.saved_hierarchy import shown_hierarchy
from engine.workbench.exports.tables import TABLE_NAMES
from tests.noting import noted, on_message, write

FIRST = ["--max-iter", 5, "--hierarchy-iterations", 20, "--stop-word", "harbour", "--seed", 3]


def noting_calls(function, names):
    return lambda *arguments: names.add(function.__name__) or function(*arguments)


@pytest.fixture
def first(capsule, small, tmp_path):
    small.iloc[::2].to_csv(tmp_path / "in.csv", index=False)
    assert capsule("fit", tmp_path / "in.csv", "--out", tmp_path / "first", *FIRST).returncode == 0
    return tmp_path / "first"


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        (["--decay", "step", "--tau", 9], set()),
        (["--topics", 3], {"start_general"}),
        (["--parents", 3], {"fit_hierarchy"}),
        (["--seed", 4], {"start_general", "fit_hierarchy"}),
        (["--interval", "month"], {"build_corpus", "start_general", "fit_hierarchy"}),
    ],
)
def test_a_refit_gives_what_a_fresh_fit_does_and_redoes_only_what_it_must(capsule, first, monkeypatch, change, redone):
    fresh, again, done = first.with_name("fresh"), first.with_name("again"), set()
    assert capsule("fit", first.with_name("in.csv"), "--out", fresh, *FIRST, *change).returncode == 0
    for module, name in ((pipeline, "build_corpus"), (start, "start_general"), (hierarchy_job, "fit_hierarchy")):
        monkeypatch.setattr(module, name, noting_calls(getattr(module, name), done))
    assert capsule("refit", first, "--out", again, *change).returncode == 0
    assert (done, engine.Run(again).settings) == (redone, engine.Run(fresh).settings)
    for name in TABLE_NAMES:
        ours, theirs = (engine.Run(run).table(name).drop(columns="seconds", errors="ignore") for run in (again, fresh))
        assert ours.equals(theirs), name
    ours, theirs = (shown_hierarchy(RunFolder(run)) for run in (again, fresh))
    assert ours.summary == theirs.summary
    assert ours.table("hierarchy").equals(theirs.table("hierarchy"))


def test_a_damaged_hierarchy_is_grown_again(capsule, first):
    (first / "hierarchy" / "1" / "sides.parquet").write_bytes(b"PAR1")
    assert capsule("refit", first, "--out", again := first.with_name("again"), "--tau", 2).returncode == 0
    assert list(shown_hierarchy(RunFolder(again)).table("sides")) == ["side", "terms", "weights"]


def test_a_refit_has_the_notes_and_refuses_another_reading(capsule, first):
    write(RunFolder(first), on_message("invented-0001"), note="Mine")
    refused = capsule("refit", first, "--out", again := first.with_name("again"), "--first-date", "1908-03")
    assert (refused.returncode, "cannot change the first date" in refused.stderr, again.exists()) == (2, True, False)
    for out in (again, first):
        assert capsule("refit", first, "--out", out, "--tau", 2, "--no-hierarchy", "--overwrite").returncode == 0
        assert (noted(RunFolder(out)), engine.Run(out).settings.tau) == ({"invented-0001": "Mine"}, 2)


def test_the_estimate_grows_with_tau_until_it_spans_the_archive():
    size = Size(messages=20_000, cells=1_000_000, terms=6000, intervals=2000, interval_cells=700_000)
    short, long, whole, longer = (estimate_needs(size, 50, tau, 1) for tau in (4, 365, 2000, 9000))
    assert (long.memory > 2 * short.memory, long.seconds > 2 * short.seconds, whole) == (True, True, longer)
