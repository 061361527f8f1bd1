import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.dashboard.driving import await_drawing, await_events, choose, go, press, upload, write

pytestmark = pytest.mark.slow
LETTERS = "date,from,to,text\n01/02/1945,Ann,Tom,The mill\n03/04/1945,Ann,Jo,The ferry\n05/06/1946,Ann,Jo,The bridge\n"
MORE = "when,writer,body\n1945-07-20,Bo,The harvest\n"


def first_row(page):
    return page.locator("table", has_text="Recipient").locator("tbody tr").first


def test_an_upload_and_its_corrections_outlast_a_second_file_a_reload_and_back(page):
    def is_as_corrected(messages):
        expect(page.get_by_text(messages, exact=True)).to_be_visible()
        expect(first_row(page)).to_have_text(re.compile("1945-01-02.*Tom.*Tom"))

    upload(page, LETTERS)
    page.get_by_text("Month first", exact=True).click()
    expect(page.get_by_text("3 messages", exact=True)).to_be_visible()
    choose(page, "Sender", "to")
    is_as_corrected("3 messages")
    page.get_by_text("Choose a period").click()
    write(page, "To", "1945")
    is_as_corrected("2 messages")
    upload(page, MORE, "more.csv")
    is_as_corrected("3 messages")
    page.reload()
    is_as_corrected("3 messages")
    press(page, "Continue to the fit")
    expect(page.get_by_text(re.compile("Your upload, .*: 3 messages"))).to_be_visible()
    page.go_back()
    is_as_corrected("3 messages")
    press(page, "Discard")
    press(page, "Discard the upload")
    expect(page.get_by_text("Earlier runs")).to_be_visible()


def test_a_saved_run_opens_from_the_first_uploader_and_runs_keeps_it_selected_and_deletes_it_by_name(page):
    upload(page, (Path(__file__).parents[2] / "runs" / "format-2.capsule.zip").read_bytes(), "old.capsule.zip")
    expect(page.locator("button.choice", has_text="The wreck")).to_be_visible()
    go(page, "Runs")
    write(page, "Name", "To be deleted")
    chosen = page.locator("button.choice[aria-current]")
    for name in ("invented sample", "To be deleted"):
        page.locator("button.choice", has_text=name).first.click()
        expect(chosen).to_contain_text(name)
        await_drawing(page)
        page.reload()
        expect(chosen).to_contain_text(name)
    page.get_by_role("button", name=re.compile("^Delete")).click()
    expect(page.get_by_text("Delete “To be deleted”")).to_be_visible()
    press(page, "Delete this run")
    expect(page.locator("button.choice", has_text="To be deleted")).to_have_count(0)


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
    expect(page.get_by_text("In hand: the saved messages of a run")).to_be_visible()
    choose(page, "Sender", "recipient")
    expect(first_row(page)).to_be_visible()
    expect(page.get_by_text(f"from {rows['recipient'].nunique()} sender")).to_be_visible()
    press(page, "Continue to the fit")
    press(page, "Start the fit")
    await_events(page)
    assert page.url != fitted
    go(page, "Compare")
    expect(page.get_by_text("B's timeline").first).to_be_visible()
