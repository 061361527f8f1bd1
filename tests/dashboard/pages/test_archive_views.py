"""The Archive page, Coverage and Runs, without a browser. A new `Page` is a reload or a second tab."""

import io
import zipfile
from datetime import date, timedelta
from pathlib import Path

import pytest

import engine
from engine.jobs import Hand
from tests.dashboard.rendering import Page

LETTERS = (
    "date,from,to,text\n01/02/1945,Ann,Tom,The mill\n03/04/1945,A. Lee,Jo,The ferry\n05/06/1946,Ann,Jo,The bridge\n"
)
MORE = "when,writer,body\n1945-07-20,Bo,The harvest\n"
DIARY = "1862\n\nMarch\n\n14th. The <b>mill</b> burned.\n\n15th. Rain.\n\nApril 2nd. The wheel turns.\n"
PACKED = Path(__file__).parents[2] / "runs" / "format-2.capsule.zip"


@pytest.fixture
def page(store, tmp_path):
    return Page(tmp_path, "")


def give(page, name, content):
    content = content if isinstance(content, bytes) else content.encode()
    page.app.file_uploader[0].set_value([(name, content, "application/octet-stream")])
    return page.run()


def control(page, kind, label):
    (found,) = (widget for widget in getattr(page.app, kind) if widget.label == label)
    return found


def put(page, kind, label, value):
    control(page, kind, label).set_value(value)
    return page.run()


def press(page, label):
    control(page, "button", label).click()
    return page.run()


def test_corrections_outlast_a_reload_and_a_second_file_and_two_tabs_keep_each_others(page, tmp_path):
    give(page, "letters.csv", LETTERS)
    put(page, "radio", "Order of the dates", False)
    other = Page(tmp_path, "")
    put(page, "multiselect", "Names of one sender", ["Ann", "A. Lee"])
    press(page, "Merge")
    put(page, "selectbox", "Subject", "to")
    put(other, "selectbox", "Recipient", "")
    put(other, "text_input", "To", "1945")
    give(other, "more.csv", MORE)

    reloaded = Page(tmp_path, "")
    assert "3 messages from 2 senders, 1945-01-02 to 1945-07-20" in reloaded.text
    assert "A. Lee → Ann" in reloaded.text
    assert [control(reloaded, "selectbox", label).value for label in ("Subject", "Recipient")] == ["to", ""]
    assert "3 messages from 3 senders" in press(reloaded, "Undo").text


def test_a_file_that_cannot_be_read_is_removed_and_the_upload_discarded(page, store):
    give(page, "more.csv", MORE)
    assert "old.doc is in a format that cannot be read" in give(page, "old.doc", "?").text
    page.app.button(key="remove-old.doc").click()
    assert "1 message from 1 sender" in page.run().text
    assert "Check what was read" not in press(page, "Discard the upload").text
    assert Hand(store).upload() is None


def test_the_century_and_the_order_outlast_a_refusal_and_go_with_their_column(page):
    give(page, "letters.csv", LETTERS.replace("/19", "/"))
    put(page, "radio", "Order of the dates", True)
    assert "1845-02-01" in put(page, "selectbox", "Century", 1800).text
    assert "no text column" in put(page, "selectbox", "Text", "").text
    assert "1845-02-01" in put(page, "selectbox", "Text", "text").text
    put(page, "selectbox", "Date", "to")
    assert "the day first or the month first" in put(page, "selectbox", "Date", "date").text


def test_an_inferred_order_is_stated_and_can_be_changed_for_one_file(page):
    give(page, "*a*.csv", "date,text\n01/02/1945,The mill\n")
    give(page, "b.csv", "date,text\n01/29/1945,The ferry\n")
    assert "*a*.csv: dates were read with the month first" in page.text
    assert "1945-01-29 to 1945-02-01" in press(page, "Read it the other way").text


def test_a_diary_is_split_unless_that_is_turned_off(page):
    assert "was split into 3 dated entries" in give(page, "1862 diary.txt", DIARY).text
    assert "The <b>mill</b> burned." in page.text
    assert "1 message from" in put(page, "toggle", "Split into dated entries", False).text
    assert "3 messages, 1862-03-14" in put(page, "toggle", "Split into dated entries", True).text


def test_a_wrong_encoding_and_a_wrong_date_can_be_taken_back(page):
    rows = ["date,text", "1808-01-06,Le café brûlé", *(f"1908-01-{day},Un été à côté" for day in range(10, 30))]
    assert "20 messages" in give(page, "lettres.csv", "\n".join(rows).encode("cp1252")).text
    assert "Un été à côté" not in put(page, "selectbox", "Encoding", "cp1251").text
    assert "Un été à côté" in put(page, "selectbox", "Encoding", None).text
    assert "cannot be read as one date" in put(page, "text_input", "The right date for 1808-01-06", "soon").text
    assert "21 messages, 1908-01-05" in put(page, "text_input", "The right date for 1808-01-06", "1908-01-05").text
    put(page, "text_input", "The right date for 1808-01-06", "")
    assert "21 messages, 1808-01-06" in put(page, "checkbox", "Else leave out", False).text


def test_no_list_stops_short_without_saying_so(page):
    days = [date(1908, 1, 1) + timedelta(number % 700) for number in range(6000)]
    strays = [date(1700, 1, 2) + timedelta(number) for number in range(23)]
    give(page, "letters.csv", "\n".join(["date,text", *(f"{day},Rain {n}" for n, day in enumerate(days + strays))]))
    assert "Page 1 of 5, 23 doubtful dates" in page.text
    assert "These are the first 20 of 23." in page.text
    for number in range(5):
        give(page, f"{number}.csv", MORE)
    assert "Page 1 of 2, 6 files" in page.text
    assert "4.csv" in page.open("", files=2).text


def test_a_saved_run_given_to_the_uploader_opens_and_leaves_the_upload_in_hand(page, store):
    give(page, "more.csv", MORE)
    give(page, "renamed.zip", PACKED.read_bytes())
    (run,) = store.runs()
    assert (page.path, page.parameters["run"]) == ("events", run.path.name)
    assert "The wreck" in page.text
    assert [file.name for file in Hand(store).upload().files] == ["more.csv"]


def test_a_runs_reading_is_a_link_away_from_the_upload_and_its_columns_can_be_corrected(results, page, store):
    give(page, "more.csv", MORE)
    page.open("", run="small").click("What was read from")
    assert "Check what was read" not in page.text
    assert "Another upload is in hand" in press(page, "Correct the columns").text
    press(page.click("Back to the upload"), "Discard the upload")
    press(page, "Correct the columns")
    assert "from 10 senders" in put(page, "selectbox", "Sender", "box").text
    assert Hand(store).become_run().notebook == results.run.notebook


def test_a_volume_is_downloaded_from_the_publisher_and_read(frus_server, page, small, store):
    put(page, "text_input", "Or volumes by id, as in their addresses at history.state.gov", "frus1900v99")
    assert "There is no volume frus1900v99" in press(page, "Download").text
    assert Hand(store).upload() is None
    put(page, "text_input", "Or volumes by id, as in their addresses at history.state.gov", "")
    for _ in range(2):
        press(page, "Download")
    assert f"{len(small):,} messages from" in page.text
    assert frus_server.asked[-2:] == ["/frus1900v99.xml", "/frus1958-60v11.xml"]
    messages = Hand(store).archive().messages
    assert messages["id"][0] == "frus1958-60v11/d1"
    assert [text.split() for text in messages["text"]] == [text.split() for text in small["text"]]


def test_the_selection_on_runs_is_in_the_address_and_delete_names_it(small_run, store, tmp_path):
    for name in ("Mine", "Theirs"):
        small_run.save(store.folder / name)
        store.open(name).rename(f"*{name}*")
    page = Page(tmp_path, "runs")
    assert page.parameters["run"] in ("Mine", "Theirs")
    assert page.click("*Mine*").parameters == {"run": "Mine"}
    assert "Delete “*Mine*” (" in page.text
    put(page, "text_input", "Name", "A/B")
    assert "run.json" in zipfile.ZipFile(io.BytesIO(page.download("A B.capsule.zip"))).namelist()
    assert press(page, "Delete this run").parameters == {"run": "Theirs"}
    assert [run.name for run in store.runs()] == ["*Theirs*"]
    stale = Page(tmp_path, "runs", run="Mine")
    assert "does not open" in stale.text
    assert "Delete this run" not in stale.text


def test_coverage_folds_away_the_end_of_a_long_list(small, store, tmp_path):
    rows = small.head(300).copy()
    rows.iloc[:70, rows.columns.get_loc("author")] = [f"Clerk {number}" for number in range(70)]
    engine.fit(rows, engine.Settings(hierarchy=False, max_iter=3)).save(store.folder / "clerks")
    page = Page(tmp_path, "coverage")
    assert "10 more" in page.text
    assert page.click("Clerk 69").parameters == {"run": "clerks", "by": "author", "is": "Clerk 69"}
