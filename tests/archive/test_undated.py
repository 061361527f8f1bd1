"""Messages with no date, or with a vague one, stay in the archive and off the timeline."""

import json

import numpy as np
import pandas as pd
import pytest

import engine
from engine.archive.reading import read_archive
from engine.corpus.covariates import choose_covariates
from engine.corpus.perspective import choose_perspective
from engine.errors import InputError
from engine.runs.results import Results
from engine.settings import Settings
from engine.workbench import Preview, Workbench
from engine.workbench.exports.citations import cited_date
from engine.workbench.exports.tables import starred_as_ris
from engine.workbench.messages import rankings

LETTERS = "date,text\n1850-03-04,Ice\nbefore 1849,Thaw\n1850,Rain\n,Hail\n1851-02-01,Snow\n"
MAIL = "From a\nFrom: Ann\nDate: 4 Mar 2001 10:00 +0000\n\nIce\n\nFrom a\nFrom: Ann\nSubject: Weather\n\nThaw\n"


@pytest.fixture(scope="module")
def run(small):
    extra = {
        "id": ["undated", "vague"],
        "date": ["before 1909", "1908"],
        "author": ["Ann", "Tom"],
        "text": ["A zeppelin saw the wreck.", "The zeppelin is late."],
    }
    messages = pd.concat([small, pd.DataFrame(extra)], ignore_index=True)
    return engine.fit(messages, Settings(interval="week", hierarchy=False, max_iter=3))


@pytest.fixture
def bench(run, store):
    run.save(store.folder / "run")
    return Workbench(Results(store.open("run")))


def test_they_are_kept_with_the_sources_words_and_counted(read, shown):
    archive = read(LETTERS)
    assert shown(archive, "date") == [("1850-03-04",), ("",), ("1850",), ("",), ("1851-02-01",)]
    assert archive.metadata["dateline"].tolist() == ["", "before 1849", "", "", ""]
    assert archive.left_out.empty
    (remark,) = archive.remarks
    assert "no date: 2, the first at in.csv, row 3 (“before 1849” cannot be read as one date)" in remark
    assert Preview.of_archive(archive).date_range() == ["1850", "1851-02-01"]


def test_a_period_leaves_out_only_what_is_certainly_outside_it(read):
    archive = read(LETTERS, first_date="1850-02", last_date="1850-06")
    assert archive.messages["text"].tolist() == ["Ice", "Thaw", "Rain", "Hail"]
    with pytest.raises(InputError, match="No dated message"):
        read(LETTERS, first_date="1900")


def test_an_archive_with_no_date_at_all_is_refused_with_the_cause(read):
    with pytest.raises(InputError, match=r"no message with a date \(a.txt: it has no date\)"):
        read({"a.txt": "The mill has burned.", "b.txt": "The ferry is late."})


def test_a_dated_message_keeps_an_id_that_an_undated_one_shares(read):
    assert read("id,date,text\n7,,a\n7,1850-03-04,b\n").messages["id"].tolist() == ["7#2", "7"]


def test_they_do_not_sway_the_interval(small):
    halved = small.assign(date=small["date"].where(np.arange(len(small)) % 2 == 0, ""))
    suited = [Preview.of_archive(read_archive(rows, Settings())).suited_interval() for rows in (halved, small[::2])]
    assert suited == ["week", "week"]


def test_they_are_neutral_in_a_perspective_or_a_covariate_of_time(read):
    archive = read("date,text\n1850-03-04,Ice\n,Hail\n1851-02-01,Snow\n")
    parts = archive.messages, archive.metadata, archive.columns
    assert choose_perspective(*parts, Settings(perspective="time")).values.tolist() == [-1, 0, 1]
    assert choose_covariates(*parts, Settings(covariates=["time"])).values[:, 0].tolist() == [-1, 0, 1]


def test_they_are_found_counted_and_accounted_for(run, bench):
    assert run.search("zeppelin")[["id", "date"]].to_numpy().tolist() == [["undated", ""], ["vague", "1908"]]
    found = rankings.by_date(bench, rankings.found_by(bench, bench.query("wreck")))
    assert bench.off_timeline(found.positions) == 1
    assert bench.messages(found.positions.tolist())[-1].id == "undated"
    assert run.table("left_out").set_index("id")["reason"]["undated"] == "it has no date"
    assert sum(event.messages for event in bench.events) + bench.off_timeline() == bench.archive["messages"]


def test_a_period_holds_only_those_that_certainly_fall_in_it(bench):
    saved = bench.results.messages
    new_year = pd.Timestamp("1908-01-01").toordinal()
    assert saved.within(-np.inf, np.inf)[-2:].tolist() == [True, True]
    assert saved.within(new_year, np.inf)[-2:].tolist() == [False, True]
    assert saved.within(new_year, new_year + 6)[-2:].tolist() == [False, False]
    assert saved.perhaps_within(new_year, new_year + 6)[-2:].tolist() == [True, True]
    assert saved.perhaps_within(-np.inf, new_year - 1)[-2:].tolist() == [True, False]


def test_one_is_starred_and_cited(bench):
    bench.notebook.message(bench.message("undated")).save(bench.run, "starred", True)
    bench = Workbench(bench.results)
    assert bench.notebook.messages()["footnote"].tolist() == ["Ann, n.d., undated."]
    assert b"PY  -" not in starred_as_ris(bench)
    assert b"DA  -" not in starred_as_ris(bench)


@pytest.mark.parametrize(
    ("metadata", "cited"),
    [
        ({}, "4 March 1850"),
        ({"carried": "year", "dateline": "Monday, March 4th."}, "4 March [1850]"),
        ({"carried": "year", "dateline": "Monday, May 4th.", "how it was dated": "A misprint."}, "[4 March 1850]"),
        ({"carried": "month and year", "dateline": "4th."}, "4 [March 1850]"),
        ({"carried": "month and year", "dateline": "14th."}, "[4 March 1850]"),
        ({"how it was dated": "From the postmark."}, "[4 March 1850]"),
    ],
)
def test_what_was_inferred_is_cited_in_square_brackets(metadata, cited):
    message = {"day": pd.Timestamp("1850-03-04").toordinal(), "precision": "day"}
    assert cited_date(message | {f"metadata:{name}": value for name, value in metadata.items()}) == cited


def test_a_date_that_the_source_doubts_is_marked(read):
    archive = read("date,text\n1850-03-04,Ice\n[5?] March 1850,Thaw\n")
    assert archive.metadata["dateline"].tolist() == ["", "[5?] March 1850"]
    assert archive.metadata["how it was dated"].astype(bool).tolist() == [False, True]


@pytest.mark.parametrize(
    ("name", "content", "flags", "dates"),
    [
        ("a.mbox", MAIL, [], ["2001-03-04", None]),
        ("a.csv", LETTERS, [], ["1850-03-04", "1850", "1851-02-01"]),
        ("a.csv", LETTERS, ["--undated"], ["1850-03-04", None, "1850", None, "1851-02-01"]),
    ],
)
def test_the_command_prints_a_null_date(capsule, tmp_path, name, content, flags, dates):
    (tmp_path / name).write_text(content, encoding="utf-8")
    done = capsule("read", tmp_path / name, *flags)
    assert [json.loads(line)["date"] for line in done.stdout.splitlines()] == dates
    assert "Messages with no date" in done.stderr
