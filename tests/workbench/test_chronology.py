from datetime import date

import pandas as pd
import pytest

import engine
from engine.archive import File, read_chronology
from engine.runs.results import Results
from engine.workbench import Narrowing, Workbench
from engine.workbench.chronology.rows import archive_chronology, digest_of, search_chronology
from engine.workbench.events.known_events import known_events, save_known_events, verdicts_on, verdicts_table
from sample_data import EVENTS
from tests.noting import episode_about, write


def test_every_row_and_headline_is_true_of_its_message(sample_run):
    rows = sample_run.table("chronology")
    assert rows["rank"].tolist() == list(range(1, len(rows) + 1))
    assert rows["quotation"].is_unique
    for row, message in zip(rows.itertuples(), sample_run.messages(rows["id"]).itertuples(), strict=True):
        assert row.quotation in " ".join(message.text.split())
        assert (row.written, row.author) == (message.date, message.author)
        assert row.day <= row.written and len(row.quotation) <= 300 and row.author in row.footnote
    episodes = sample_run.table("episodes")
    assert episodes["headline"].str.len().between(25, 300).all()
    assert episodes["footnote"].str.contains("190|191").all()


def test_the_first_rows_tell_the_planted_events_and_fewer_rows_are_the_first_of_more(sample_run):
    bench = Workbench(sample_run._results)
    rows = archive_chronology(bench, 30)
    assert archive_chronology(bench, 10) == rows[:10]
    for event in pd.read_csv(EVENTS).itertuples():
        near = [
            row.quotation.lower() for row in rows if -7 <= row.day - date.fromisoformat(event.date).toordinal() <= 14
        ]
        assert any(word in quotation for quotation in near for word in event.keywords.split(";")), event


def test_a_chronology_keeps_to_its_narrowing_its_search_and_what_is_not_hidden(results):
    bench = Workbench(results)
    part = Narrowing("author", ("Ulvay District Office",), "1908-03", "1908-06").view(bench)
    rows = archive_chronology(part, 50)
    assert {row.message.author for row in rows} == {"Ulvay District Office"}
    assert all("1908-03" <= row.date < "1908-07" for row in rows)
    assert {"Corisande" in row.quotation for row in search_chronology(bench, bench.query("corisande"), 20)} == {True}

    wreck = episode_about(bench, "corisande").episode
    assert wreck in [row.episode for row in archive_chronology(bench, 20)]
    write(results.run, lambda bench: bench.notebook.episode(wreck), hidden=True)
    assert wreck not in [row.episode for row in archive_chronology(Workbench(results), 200)]


def test_a_digest_has_three_sentences_by_date(results):
    bench = Workbench(results)
    rows = digest_of(bench, bench.stories_of(episode_about(bench, "corisande").episode))
    assert len({row.quotation for row in rows}) == 3
    assert [row.day for row in rows] == sorted(row.day for row in rows)


def test_a_day_that_later_messages_remember_is_counted_and_has_a_row_without_a_burst(small, tmp_path):
    later = small.copy()
    for month in ("05", "06", "07", "08"):
        later.loc[later["date"].str.startswith(f"1908-{month}").idxmax(), "text"] += (
            f"\n\nThe lighthouse tower at Skerrow collapsed on May 2, and its lamp is still dark after {month} weeks."
            " Your letter of April 20 is here. We will meet on September 29."
        )
    later.loc[later["text"].str.contains("Skerrow") & (later["date"] < "1908-05-03"), "date"] = "1908-05-03"
    run = engine.fit(later, engine.Settings(hierarchy=False, max_iter=3))
    days = run.table("days").set_index("day")["messages"]
    assert days["1908-05-02"] >= 4
    assert days.get("1908-04-20", 0) < 4 and days.get("1908-09-29", 0) < 4
    row = next(row for row in run.table("chronology").itertuples() if "Skerrow" in row.quotation)
    assert row.day == "1908-05-02" < row.written

    run.save(tmp_path / "run")
    (tmp_path / "run/corpus/mentions-1.parquet").write_text("cut short")
    pd.testing.assert_frame_equal(engine.Run(tmp_path / "run").table("days"), run.table("days"))


def verdicts(results, content, narrowing=None):
    save_known_events(Workbench(results), read_chronology(File("known.csv", f"date,label\n{content}".encode())).events)
    bench = (narrowing or Narrowing()).view(Workbench(Results(results.run)))
    return verdicts_table(bench, verdicts_on(bench, known_events(bench)))


@pytest.mark.parametrize(
    ("event", "result"),
    [
        ("1908-03,The Corisande is wrecked on the reef", "found"),
        ("1908-08-01,The Corisande on the reef", "mentioned at another time"),
        ("1908-03,The Corisande carries Pasternak to Tolvern", "not found"),
        ("1908-03,Great Leap Forward on the reef", "not found"),
        ("1850-01-01,Long before", "outside the archive"),
    ],
)
def test_a_known_event_is_found_only_by_a_sentence_that_tells_of_it(results, event, result):
    (verdict,) = verdicts(results, event).itertuples()
    assert verdict.result == result
    assert ("Corisande" in verdict.quotation) == bool(verdict.footnote) == result.startswith(("found", "mentioned"))
    assert bool(verdict.episode) == (result == "found")


def test_a_known_events_evidence_is_of_the_part_in_view(results):
    event = "1908-03,The Corisande on the reef"
    senders = results.messages.columns("id", "author").set_index("id")["author"]
    first = senders[verdicts(results, event)["id"][0]]
    others = Narrowing("author", tuple(set(senders) - {first}))
    assert senders[verdicts(results, event, others)["id"][0]] != first
