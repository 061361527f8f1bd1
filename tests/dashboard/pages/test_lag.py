"""On a busy computer or a slow line, the browser's requests cross the server's answers."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.browser import dashboard
from tests.dashboard.driving import await_drawing, await_events, go, open_sample, press, upload, write

pytestmark = pytest.mark.slow
# The browser hears the server late, and its timers run fast, so that a request is sure to cross a change of page.
LAGGING = """
window.lag = 0;
window.delayed = 0;
window.heard = 0;
window.WebSocket = class extends WebSocket {
  addEventListener(kind, listener) {
    function late(event) {
      window.delayed += 1;
      setTimeout(() => { window.delayed -= 1; window.heard += 1; listener(event); }, window.lag);
    }
    super.addEventListener(kind, kind === "message" ? late : listener);
  }
  send(message) {
    window.heard = 0;
    super.send(message);
  }
};
const repeat = setInterval;
window.setInterval = (action, delay) => repeat(action, window.lag ? delay / 10 : delay);
"""
QUIET = "window.heard && !window.delayed && !window.capsuleDrafts.unsaved.size && !window.capsuleDrafts.stale"


@pytest.fixture
def page(visitor, sample_home, tmp_path):
    shutil.copytree(sample_home, tmp_path, dirs_exist_ok=True)
    with dashboard(tmp_path) as server:
        page = visitor(server.url)
        page.add_init_script(LAGGING)
        page.reload()
        yield page


def await_quiet(page):
    """Wait until the last request has been answered, and the browser has nothing more to send."""
    page.wait_for_function(QUIET)
    await_drawing(page)
    page.wait_for_function(QUIET)


def expect_to_stay(page, title):
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    await_quiet(page)
    expect(page.get_by_role("heading", level=1)).to_have_text(title)


def test_a_watched_fit_leads_to_its_events_and_back_stays_on_the_fit(page, small):
    upload(page, small.to_csv(index=False))
    press(page, "Continue to the fit")
    expect(page.get_by_role("button", name="Start the fit")).to_be_visible()
    page.evaluate("window.lag = 1000")
    press(page, "Start the fit")
    await_events(page)
    expect_to_stay(page, "Events")
    expect(page.locator("table.messages")).to_be_visible()
    page.go_back()
    expect_to_stay(page, "Fit")


@pytest.mark.parametrize("saved", [False, True])  # once it is saved, the redrawing that follows a note crosses the link
def test_a_link_clicked_after_typing_opens_its_page_and_keeps_the_note(page, saved):
    open_sample(page)
    page.locator("table.messages button").first.click()
    reader = page.get_by_role("dialog")
    reader.get_by_role("textbox", name="Your note").click()
    page.evaluate("window.lag = 2500")
    page.keyboard.type("Ask the harbour master")
    if saved:
        expect(reader.get_by_text("Saved", exact=True)).to_be_visible()
    reader.locator("button[data-target*=topics]").first.click()
    expect_to_stay(page, "General topics")
    page.evaluate("window.lag = 0")
    expect(page).to_have_url(re.compile(r"/topics\?run=.+&topic="))
    go(page, "Notebook")
    expect(page.locator(".note")).to_have_text("Ask the harbour master")


def test_a_filter_typed_just_before_a_click_is_kept_and_back_undoes_it(page):
    open_sample(page)
    page.evaluate("window.lag = 1500")
    page.get_by_role("textbox", name="Filter").fill("pickets")
    page.get_by_text("By date", exact=True).click(delay=500)
    expect(page).to_have_url(re.compile("order=By"))
    assert "within=pickets" in page.url
    page.evaluate("window.lag = 0")
    await_quiet(page)

    page.go_back()
    expect(page.get_by_role("textbox", name="Filter")).to_have_value("")
    page.locator("table.messages button").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert "within" not in page.url and "order" not in page.url


def test_the_redrawing_after_a_name_does_not_undo_the_next_click(page):
    open_sample(page)
    press(page, "Name and note")
    page.get_by_role("textbox", name="Name", exact=True).click()
    page.evaluate("window.lag = 1500")
    write(page, "Name", "The dock strike")
    page.wait_for_function("window.delayed")  # the server has answered, and the browser has not heard
    page.locator("button.choice", has_text="cholera").first.dispatch_event("click")
    expect(page.locator("button.choice", has_text="The dock strike")).to_be_visible()
    await_quiet(page)
    expect(page.locator("button.choice[aria-current]")).to_contain_text("cholera")
