import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import dashboard
from tests.dashboard.driving import choose, name_and_note, press

pytestmark = pytest.mark.slow
LONG = "The <b>long</b> quarrel over the harbour dues, and all that came of it"


@pytest.fixture
def open_page(visitor, results, tmp_path):
    with dashboard(tmp_path) as server:
        yield lambda address: visitor(f"{server.url}/{address}&run=small")


def test_the_overviews_are_ordered_and_lead_to_each_thing(open_page):
    page = open_page("topics?topic=999")
    expect(page.get_by_text("names a topic that is not here")).to_be_visible()
    press(page, "All at a glance")
    expect(page.locator(".card svg").first).to_be_visible()
    page.get_by_text("By peak date").click()
    expect(page).to_have_url(re.compile("order=peak"))
    page.locator(".card").first.click()
    expect(page.locator("table.messages")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("The earliest peak first")).to_be_visible()

    page = open_page("entities?sender=Nobody")
    expect(page.get_by_text("names a sender that is not here")).to_be_visible()
    press(page, "All at a glance")
    page.locator(".card", has_text="Ulvay").click()
    expect(page.get_by_role("heading", level=2).first).to_contain_text("Ulvay")


def test_the_reader_mends_the_tree_fits_another_shape_and_goes_back(open_page):
    page = open_page("hierarchy?parent=2")
    name_and_note(page, "The sea", "Mine.")
    page.locator("button.choice").nth(1).click()
    expect(page.get_by_role("heading", name="Hierarchy topic 1:")).to_be_visible()
    name_and_note(page, LONG, "Mine too.")
    expect(page.locator(".st-key-tree .slicetext", has_text="The <b>long").locator(".line").nth(1)).to_be_attached()
    choose(page, "Move it", "2. The sea")
    expect(page.locator("p", has_text="Parent:")).to_contain_text("The sea")

    page.get_by_text("Other sizes, or a perspective").click()
    page.get_by_text("Factored forest").click()
    choose(page, "Columns that may", "time")
    press(page, "Fit the hierarchy")
    expect(page.locator(".st-key-links .textpoint").first).to_be_visible()
    press(page, "What each column does")
    expect(page.locator(".st-key-effects")).to_contain_text("later dates")
    page.get_by_role("combobox", name="Tree shown").click()
    page.get_by_role("option", name="Tree 1").click()
    expect(page.locator(".st-key-tree")).to_contain_text("The sea")
