import re

import pytest
from playwright.sync_api import expect

from tests.dashboard.driving import await_events, choose, go, press, upload, write

pytestmark = pytest.mark.slow
LETTERS = "date,from,to,text\n01/02/1945,Ann,Tom,The mill\n03/04/1945,Ann,Jo,The ferry\n05/06/1946,Ann,Jo,The bridge\n"
DIARY = "1862\n\nMarch\n\n14th. The <b>mill</b> burned.\n\n15th. Rain.\n\nApril 2nd. The wheel turns.\n"


def first_row(page):
    return page.locator("table", has_text="Recipient").locator("tbody tr").first


def test_an_upload_and_its_corrections_outlast_back_and_the_folder_switch(page):
    def is_as_corrected():
        expect(page.get_by_text("2 messages")).to_be_visible()
        expect(first_row(page)).to_have_text(re.compile("1945-01-02.*Tom.*Tom"))

    upload(page, LETTERS)
    page.get_by_text("Month first", exact=True).click()
    choose(page, "Sender", "to")
    press(page, "Choose a period")
    write(page, "To", "1945")
    page.keyboard.press("Escape")
    is_as_corrected()
    page.get_by_text("A whole folder").click()
    expect(page.get_by_text("In hand: letters.csv")).to_be_visible()
    is_as_corrected()

    runs = set()
    for _ in range(2):
        press(page, "Continue to the fit")
        expect(page.get_by_role("button", name="Start the fit")).to_be_visible()
        runs.add(page.url)
        page.go_back()
        is_as_corrected()
    assert len(runs) == 1
    press(page, "Put away")
    expect(page.get_by_text("Earlier runs")).to_be_visible()


def test_the_century_and_the_order_keep_their_answers_when_a_neighbour_changes(page):
    upload(page, LETTERS.replace("/19", "/"))
    page.get_by_text("Day first", exact=True).click()
    choose(page, "Century", "1800s")
    expect(first_row(page)).to_contain_text("1845-02-01")
    choose(page, "Text", "(none)")  # a refusal takes both questions off the page
    expect(page.get_by_role("alert")).to_contain_text("no text column")
    choose(page, "Text", "text")
    expect(first_row(page)).to_contain_text("1845-02-01")


def test_an_inferred_order_is_stated_and_can_be_changed_for_one_file(page):
    files = {"*a*.csv": "date,text\n01/02/1945,The mill\n", "b.csv": "date,text\n01/29/1945,The ferry\n"}
    given = [{"name": name, "mimeType": "text/csv", "buffer": text.encode()} for name, text in files.items()]
    page.locator("input[type=file]").set_input_files(given)
    expect(page.get_by_text("*a*.csv: dates were read with the month first")).to_be_visible()
    press(page, "The order in one file")
    press(page, "Read it the other way")
    expect(page.get_by_text("1945-01-29 to 1945-02-01")).to_be_visible()


def test_a_diary_is_split_unless_that_is_turned_off(page):
    upload(page, DIARY, "1862 diary.txt")
    expect(page.get_by_text("was split into 3 dated entries")).to_be_visible()
    expect(first_row(page)).to_contain_text("The <b>mill</b> burned.")
    for messages in ("1 message", "3 messages"):
        page.get_by_text("Split into dated entries", exact=True).click()
        expect(page.get_by_text(messages, exact=True)).to_be_visible()


def test_a_fitted_run_accounts_for_each_row_once_and_its_columns_can_be_corrected(page, sample):
    rows = sample.iloc[5:705].copy()
    rows.iloc[:2, rows.columns.get_loc("text")] = "The."  # read, but with no term to fit
    rows.iloc[2, rows.columns.get_loc("text")] = ""
    upload(page, rows.to_csv(index=False))
    press(page, "Continue to the fit")
    press(page, "Start the fit")
    await_events(page)
    fitted = page.url
    page.get_by_role("link", name="Archive", exact=True).click()
    expect(page.get_by_text("699 messages", exact=True)).to_be_visible()
    expect(page.get_by_text("1 row left out")).to_be_visible()
    expect(page.get_by_text("could not use 2 of these")).to_be_visible()

    press(page, "Correct the columns")
    expect(page).to_have_url(re.compile("correct="))
    page.reload()  # the upload is gone now
    choose(page, "Sender", "recipient")
    expect(first_row(page)).to_be_visible()
    expect(page.get_by_text(f"from {rows['recipient'].nunique()} sender")).to_be_visible()
    press(page, "Continue to the fit")
    press(page, "Start the fit")
    await_events(page)
    assert page.url != fitted
    go(page, "Compare")
    expect(page.get_by_text("B's timeline").first).to_be_visible()
