import csv
import gc
import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

import engine
from engine.archive.reading import read_archive
from engine.workbench.exports.spreadsheets import as_csv
from engine.workbench.exports.tables import TABLE_NAMES


@pytest.fixture(scope="module")
def run(small):
    return engine.fit(small)


def test_the_public_api_is_these_names():
    assert engine.__all__ == ["InputError", "Progress", "Run", "Settings", "TopicModel", "fit", "fit_topics"]
    methods = ["export", "messages", "save", "search", "settings", "table"]
    assert [name for name in dir(engine.Run) if name[0] != "_"] == methods


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("events", "interval start messages eventness strength terms"),
        ("event_messages", "interval rank id relevance"),
        ("topics", "kind topic terms"),
        ("progress", "stage iteration objective seconds"),
    ],
)
def test_the_promised_columns_come_first(run, name, columns):
    assert list(run.table(name).columns)[: len(columns.split())] == columns.split()


def test_results_stay_with_their_messages_in_any_order_and_among_unusable_rows(small, planted):
    junk = pd.DataFrame({"id": ["undated", "wordless"], "date": ["n.d.", "1908-03-10"], "text": ["A wreck", "Of the"]})
    messy = pd.concat([junk, small.sample(frac=1, random_state=0)])
    run = engine.fit(messy)
    assert run.table("left_out")[["row", "id"]].to_numpy().tolist() == [[2, "undated"], [3, "wordless"]]
    (week,) = run.table("events").query("start == '1908-03-09'")["interval"]
    top = run.table("event_messages").query(f"interval == {week}")["id"].head(10)
    assert set(top) <= set(planted["events"]["Wreck of the Corisande"])
    assert run.messages(top)["text"].tolist() == small.set_index("id")["text"][top].tolist()


def test_every_message_can_be_fetched_with_its_metadata(sample_run, sample):
    backwards = sample.iloc[::-1].reset_index(drop=True)
    pd.testing.assert_frame_equal(sample_run.messages(backwards["id"])[backwards.columns], backwards)
    with pytest.raises(engine.InputError, match="no message with the id “nonsense”"):
        sample_run.messages("nonsense")


def test_a_saved_run_opens_whole_and_holds_no_pickle(small, tmp_path):
    run = engine.fit(small, engine.Settings(decay="linear", tau=2))
    scratch, tables = run._results.run.path, {name: run.table(name) for name in TABLE_NAMES}
    run.save(tmp_path / "run")
    with pytest.raises(engine.InputError, match="already exists"):
        run.save(tmp_path / "run")
    del run
    gc.collect()
    assert not scratch.exists()
    reopened = engine.Run(tmp_path / "run")
    for name, table in tables.items():
        pd.testing.assert_frame_equal(reopened.table(name), table)
    assert (reopened.settings.decay, reopened.settings.interval, reopened.settings.topics) == ("linear", "week", 12)
    suffixes = {path.suffix for path in (tmp_path / "run").rglob("*") if path.is_file()}
    assert suffixes <= {".json", ".jsonl", ".parquet", ".npz", ".npy", ".sqlite", ".lock"}


@pytest.mark.parametrize(("manifest", "said"), [({"format": 99}, "newer"), ("{", "damaged"), (None, "not a saved run")])
def test_a_run_that_cannot_be_opened_says_why(tmp_path, manifest, said):
    if manifest:
        (tmp_path / "run.json").write_text(manifest if isinstance(manifest, str) else json.dumps(manifest))
    with pytest.raises(engine.InputError, match=said):
        engine.Run(tmp_path)


def test_a_stopped_fit_has_all_its_tables(small):
    run = engine.fit(small, on_progress=lambda progress: progress.stage == "capsule" and progress.iteration == 4)
    assert run.table("progress")["stage"].value_counts()["capsule"] == 4
    assert run.table("episodes")["stands_out"].any()


def test_an_archive_without_senders_has_no_entity_topics(small):
    run = engine.fit(small.drop(columns="author"))
    assert set(run.table("topics")["kind"]) == {"general"}
    assert "strike" in run.table("episodes")["terms"][0]


@pytest.mark.parametrize("settings", [{}, {"tau": 50, "topics": 20}, {"preset": "paper"}, {"interval": "year"}])
def test_the_smallest_archive_gives_tables_and_no_event(tmp_path, settings):
    letters = pd.DataFrame({"date": ["1588-07-29", "1589-08-08"], "author": ["A", "B"], "text": "Ships seen"})
    run = engine.fit(letters, engine.Settings(**settings))
    run.export(tmp_path)
    assert len(list(tmp_path.glob("*.csv"))) == len(TABLE_NAMES)
    assert not run.table("events")["stands_out"].any()


@pytest.mark.parametrize("settings", [{"tau": 0}, {"tau": 1.5}, {"topics": 0}, {"decay": "fast"}, {"century": 19}])
def test_a_bad_setting_is_refused_with_its_value(settings):
    with pytest.raises(engine.InputError, match=str(*settings.values())):
        engine.Settings(**settings)


def test_text_that_starts_like_a_formula_is_exported_as_text():
    table = pd.DataFrame({"id": ["=SUM(A1)", "@a", "-1+2", "plain"], "objective": [-1.5] * 4})
    rows = list(csv.reader(as_csv(table).decode().splitlines()))[1:]
    assert rows == [["'=SUM(A1)", "-1.5"], ["'@a", "-1.5"], ["'-1+2", "-1.5"], ["plain", "-1.5"]]


def test_settings_take_what_is_natural():
    given = engine.Settings(day_first="False", lemmas=np.True_, stop_words=None, merged_senders=None, last_date=1958)
    assert given == engine.Settings(day_first=False, lemmas=True, last_date="1958")
    for day in (date(1958, 7, 14), pd.Timestamp("1958-07-14 10:30")):
        assert engine.Settings(first_date=day).first_date == "1958-07-14"


@pytest.mark.parametrize("settings", [{"day_first": "month"}, {"stop_words": 7}, {"kept_words": ["fire", None]}])
def test_a_setting_of_the_wrong_type_is_refused_by_name(settings):
    with pytest.raises(engine.InputError, match=str(*settings)):
        engine.Settings(**settings)


def test_dates_may_be_in_the_index_and_texts_in_a_series(small):
    def read(source):
        return read_archive(source, engine.Settings()).messages[["day", "text"]]

    expected, dated = read(small), small.drop(columns="date").set_axis(pd.to_datetime(small["date"]).rename(None))
    for source in (dated, dated["text"], small.set_index("date"), small.set_axis(dated.index[::-1])):
        pd.testing.assert_frame_equal(read(source), expected)
    with pytest.raises(engine.InputError, match="no date column"):
        engine.fit(small["text"])


def test_a_table_of_one_column_is_its_texts_and_not_its_heading(small):
    model = engine.fit_topics(small[["text"]], engine.Settings(hierarchy_iterations=5))
    assert len(model.infer(small[["text"]])) == len(small)
    with pytest.raises(engine.InputError, match="several columns"):
        model.infer(small)
