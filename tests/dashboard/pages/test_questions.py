import io
import re
from codecs import BOM_UTF8

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.dashboard.driving import await_drawing, choose, click_point, download, go, open_sample, press, write

pytestmark = pytest.mark.slow


def test_one_office_against_another_on_a_word_and_a_period_through_to_a_cited_passage(page):
    open_sample(page)
    go(page, "Contrast")
    write(page, "Among the messages that match", "harbour OR strike")
    expect(page).to_have_url(re.compile("q=harbour"))
    await_drawing(page)
    press(page, "Narrow")
    write(page, "From", "1908-06")
    expect(page.get_by_text("Only from 1908-06")).to_be_visible()
    write(page, "To", "1910-06")
    expect(page.get_by_text("Only from 1908-06 to 1910-06")).to_be_visible()
    page.keyboard.press("Escape")
    await_drawing(page)
    choose(page, "Group A", "Port Averil Harbour Office")
    expect(page.get_by_role("heading", name="B: all the others")).to_be_visible()
    choose(page, "Group B", "Skarrow Harbour Office")
    expect(page.get_by_role("heading", name="B: sender Skarrow")).to_be_visible()
    page.reload()
    expect(page.locator(".side-b")).to_contain_text(re.compile("herring|curers|Skarrow"))
    expect(page.locator(".st-key-both .scatterlayer .trace")).to_have_count(2)
    word = page.locator(".side-b bdi").first.inner_text()
    page.locator(".side-b button").first.click()
    expect(page.get_by_role("heading", name=f"“{word}” in")).to_have_count(2)
    page.locator(".st-key-messagesb table button").first.click()
    expect(page.locator(".letter mark.hit").first).to_have_text(re.compile(word, re.I))
    expect(page.locator(".footnote")).to_contain_text("Skarrow Harbour Office to")


def test_a_search_its_spellings_views_bars_and_trend(page, sample):
    open_sample(page)
    go(page, "Search")
    write(page, "Search", "cholera OR")
    expect(page.get_by_role("alert")).to_contain_text("A word is missing")
    write(page, "Search", "colera")
    page.locator("p", has_text="other spellings").get_by_role("button", name="cholera").click()
    count = (sample["subject"] + " " + sample["text"]).str.contains(r"\bcholera\b", case=False).sum()
    expect(page.locator(".st-key-found strong")).to_have_text(f"{count} messages")
    found = download(page, page.get_by_role("button", name="Download all"))
    assert (len(pd.read_csv(io.BytesIO(found))), found[:3]) == (count, BOM_UTF8)
    press(page, "In context")
    page.get_by_text("By the word to the right").click()
    expect(page).to_have_url(re.compile("sort=right"))
    await_drawing(page)
    page.locator("table.lines button:not([data-target*=subject])").last.click()  # a subject has no place in the text
    expect(page.locator(".letter mark.opened")).to_be_in_viewport()
    page.keyboard.press("Escape")
    for view, heading in (
        ("Words near it", "Times its usual rate"),
        ("Breakdown", "Share of those found"),
        ("Episodes", "Episode"),
    ):
        press(page, view)
        expect(page.get_by_role("columnheader", name=heading)).to_be_visible()
    expect(page.locator("button.choice", has_text="cholera")).to_be_visible()

    click_point(page, page.locator(".st-key-frequency .point path").nth(60))
    expect(page.get_by_text("Only from 1909-03-01 to 1909-03-07")).to_be_visible()
    expect(page.locator(".st-key-frequency .point")).to_have_count(1)
    press(page, "Its trend")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Trends")
    press(page, "Show everything")  # the narrowing came along
    expect(page.get_by_text("Only from")).to_have_count(0)
    await_drawing(page)
    write(page, "Searches", "cholera; strike OR <b>wreck</b>")
    expect(page.locator(".legendtext")).to_have_text(["cholera", "strike OR <b>wreck</b>"])
    expect(page.get_by_text("divided by all the messages")).to_be_visible()
    point = page.locator(".st-key-trends .scatterlayer .trace").first.locator(".point").nth(60)
    click_point(page, point)
    expect(page.get_by_text("Only from 1909-03-01 to 1909-03-07")).to_be_visible()
