"""Mends before a fit and after: where they are kept, and what a refit, a part and the command make of them."""

import json

import numpy as np
import pandas as pd
import pytest

import engine
from engine.archive.amending import amend
from engine.archive.reading import read_archive
from engine.jobs.pipeline import fit_saved, refit
from engine.runs.kept_mends import KeptMends, unfitted_mends, with_latest_mends
from engine.runs.saved_messages import SavedMessages
from engine.settings import Settings
from engine.workbench import MendingDesk, Workbench

QUICK = Settings(hierarchy=False, max_iter=2, topics=2)


@pytest.fixture
def file(small, tmp_path):
    rows = small.iloc[:200].assign(id=[f"m{number}" for number in range(200)])
    rows["text"] += "\nPostscript " + rows["id"] + "."
    rows["editor's notes"] = ["A xebec is a ship.", ""] * 100
    rows.to_csv(tmp_path / "letters.csv", index=False)
    return tmp_path / "letters.csv"


@pytest.fixture
def run(file, store):
    run = store.add(read_archive(file, QUICK), QUICK)
    fit_saved(run)
    return run


def mend_each_way(run):
    desk = MendingDesk.of_run(run)
    desk.change(desk.message("m3"), "1908-02-20", "Ann", "Tom", carry=False)
    desk.split(desk.message("m5"), len(desk.paragraphs(desk.message("m5"))) - 1)
    desk.join(desk.message("m8"))
    desk.give_to_editor(desk.message("m10"), 0, 0)


def refitted(run, store, name):
    return refit(run, run.settings, store.folder / name)


def test_mends_and_notes_survive_a_refit_and_undoing_needs_no_files(run, store, file):
    bench = Workbench.open(run)
    for name in ("m3", "m5", "m8", "m9", "m10"):
        bench.notebook.message(bench.message(name)).save(run, "note", f"On {name}")
    mend_each_way(run)
    file.unlink()
    assert len(unfitted_mends(run)) == 6
    assert Workbench.open(run).message("m3").author != "Ann"

    second = refitted(run, store, "second")
    bench = Workbench.open(second)
    assert unfitted_mends(second) == []
    assert (bench.message("m3").date, bench.message("m3").author) == ("1908-02-20", "Ann")
    assert "[20 February 1908]" in bench.notebook.footnote(bench.message("m3"))
    notes = bench.notebook.messages().set_index("id")["note"].to_dict()
    assert notes == {"m3": "On m3", "m5": "On m5", "m7": "On m8", "m9": "On m9", "m10": "On m10"}
    assert with_latest_mends(second) is second

    desk = MendingDesk.of_run(second)
    desk.undo(*desk.mends)
    assert unfitted_mends(run) == []
    third = refitted(second, store, "third")
    pd.testing.assert_frame_equal(*(SavedMessages(one).at(range(200)) for one in (third, run)))
    assert Workbench.open(third).notebook.messages().set_index("id")["note"]["m8"] == "On m8"


def test_mends_made_before_a_fit_wait_in_a_file_and_go_to_the_run(file, store):
    archive = read_archive(file, QUICK)
    waiting = store.folder / ".mends" / "upload.json"
    kept = KeptMends(None, waiting)
    desk = MendingDesk(archive, [], QUICK, kept)
    desk.join(desk.message("m8"))
    (mend,) = KeptMends(None, waiting).mends()

    run = store.add(amend(archive, QUICK, [mend]), QUICK)
    kept.move_to(run)
    assert list(store.folder.glob(".mends/*.json")) == []
    assert KeptMends(run, waiting).mends() == [mend]
    assert unfitted_mends(run) == []
    assert store.unopened() == {}


def test_a_part_stays_a_part_when_its_mends_change(run, store):
    mend_each_way(run)
    second = refitted(run, store, "second")
    part = store.add_part(second, np.asarray(SavedMessages(second).ids != "m3"), "all but one")
    desk = MendingDesk.of_run(part)
    desk.undo(*desk.mends)
    assert with_latest_mends(part).messages["id"].tolist() == [f"m{number}" for number in range(200) if number != 3]


def test_the_downloads_are_read_by_the_command_and_the_api(run, file, capsule, tmp_path):
    mend_each_way(run)
    desk = MendingDesk.of_run(run)
    (tmp_path / "mends.json").write_bytes(desk.as_file())
    done = capsule("read", file, "--mends", tmp_path / "mends.json")
    printed = pd.DataFrame(map(json.loads, done.stdout.splitlines()))
    columns = ["id", "date", "author", "text"]
    assert printed[columns].to_numpy().tolist() == desk.as_table()[columns].to_numpy().tolist()
    assert "row 7: It was split from the message before" in done.stderr
    again = read_archive(desk.as_table(), Settings()).messages
    pd.testing.assert_frame_equal(*(one[["id", "day", "author", "text"]] for one in (again, desk.archive.messages)))

    fitted = engine.fit(file, Settings(hierarchy=False, max_iter=2, mends=tmp_path / "mends.json"))
    assert fitted.messages("m3")["author"].tolist() == ["Ann"]
    done = capsule("read", file, "--mends", file)
    assert (done.returncode, "not a file of mends" in done.stderr) == (2, True)


def test_the_editors_words_are_neither_modelled_nor_a_category(run):
    bench = Workbench.open(run)
    assert "xebec" not in bench.results.corpus.vocabulary
    offered = [*bench.archive["categories"], *bench.perspective_columns(), *bench.metadata_columns]
    assert [name for name in offered if "editor" in name] == []
