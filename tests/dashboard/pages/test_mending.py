import json

import pytest
from playwright.sync_api import expect

from tests.dashboard.driving import await_events, download, press, upload

pytestmark = pytest.mark.slow


def test_a_mend_outlasts_a_reload_and_reaches_the_fit_and_a_later_one_waits_for_the_next(page, sample):
    rows = sample.iloc[1200:1500][["id", "date", "author", "text"]].reset_index(drop=True)
    rows["editor's notes"] = ""
    rows.loc[7, ["date", "text", "editor's notes"]] = [
        "Tuesday",
        "A zeppelin passed.\nIt was *grey*.",
        "A <b>hoax</b>.",
    ]
    dialog, day = page.get_by_role("dialog"), rows["date"][8]

    upload(page, rows.to_csv(index=False))
    page.get_by_text("“Tuesday” cannot be read as one date").click()
    dialog.get_by_role("textbox", name="Date", exact=True).fill(day)
    press(page, "Save")
    expect(dialog.get_by_text(f"Date set to {day}")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_text("Doubts (0)")).to_be_visible()
    page.reload()
    press(page, "Mends (1)")
    (mend,) = json.loads(download(page, page.get_by_role("button", name="Download the mends")))["mends"]
    assert mend["value"] == day
    press(page, "Continue to the fit")
    press(page, "Start the fit")
    await_events(page)

    page.goto(page.url.replace("/events?", "/search?q=zeppelin&"))
    page.locator(".st-key-messages tbody tr").first.click()
    expect(dialog.locator(".editors")).to_contain_text("A <b>hoax</b>.")
    expect(dialog.locator(".footnote")).to_contain_text(f"{day[:4]}]")
    dialog.get_by_role("button", name="Mend", exact=True).click()
    dialog.get_by_text("Split it").click()
    dialog.get_by_role("button", name="Split", exact=True).click()
    expect(dialog.get_by_text("Split at “It was *grey*.")).to_be_visible()
    press(page, "Back to reading")
    expect(dialog.get_by_text("By your mends its text is cut differently")).to_be_visible()
    page.evaluate("document.activeElement.blur()")  # as when the button that was pressed is redrawn
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    press(page, "Fit again with them")
    await_events(page)
    expect(page.get_by_text("made or undone since this fit")).to_have_count(0)
