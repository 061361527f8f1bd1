"""What a reader does on a page."""

import time
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import expect

from dashboard.state.views import ENTRIES
from tests.waiting import wait_until


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def go(page, title):
    """Open a view by its entry in the navigation and then, unless it is the entry's first, by its heading."""
    entry, views = next((entry, own) for entry, own in ENTRIES.items() if title in [view.title for view in own])
    heading = page.get_by_role("heading", level=1)
    page.get_by_role("link", name=entry, exact=True).click()
    expect(heading).to_have_text(views[0].title)
    if title != views[0].title:
        page.locator(".heading").get_by_role("button", name=title, exact=True).click()
        expect(heading).to_have_text(title)


def await_drawing(page):
    """Wait until the server has finished drawing the page, and the browser has shown it."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-stale=true]")).to_have_count(0)
    page.evaluate("new Promise((shown) => requestAnimationFrame(() => requestAnimationFrame(shown)))")


def upload(page, content, name="letters.csv"):
    content = content if isinstance(content, bytes) else content.encode()
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label)
    box.scroll_into_view_if_needed()
    await_drawing(page)  # a list closes when the page scrolls, which the browser reports a frame late
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    box.blur()  # closes the list


def click_point(page, point):
    """A chart that has just been drawn ignores the mouse, so point at it until it answers."""

    def answers():
        page.mouse.move(0, 0)
        await_drawing(page)
        point.hover(force=True)
        with suppress(AssertionError):
            expect(page.locator(".hovertext, .axistext").first).to_be_visible(timeout=500)
            return True

    wait_until(answers)
    point.click(force=True)


def click_spike(page, interval):
    click_point(page, page.locator(".st-key-timeline .barlayer .trace").first.locator(".point path").nth(interval))


def await_events(page):
    """A fit that is watched to its end leads on by itself. One that had ended before offers a button."""
    timeline, finished = page.locator(".st-key-timeline"), page.get_by_role("button", name="See the events")
    expect(timeline.or_(finished).first).to_be_visible()
    if finished.is_visible():
        finished.click()
    expect(timeline).to_be_visible()


@contextmanager
def fit_in_steps():
    """Workers run only when told to, so that a fit cannot end before a slow browser has shown it."""

    def tell_workers(action):
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if "engine.jobs.worker" in process.cmdline():
                    action(process)

    def advance(run, steps):
        deadline = time.monotonic() + 300
        while len(run.job("fit").progress()) < steps:
            assert time.monotonic() < deadline
            tell_workers(psutil.Process.resume)
            time.sleep(0.05)
            tell_workers(psutil.Process.suspend)
        return run.job("fit").progress()

    tell_workers(psutil.Process.suspend)
    try:
        yield advance
    finally:
        tell_workers(psutil.Process.resume)


def expect_fitted_with(page, words):
    """Until the new fit's page comes, the last run's own is still there, with its "See the events"."""
    finished = page.get_by_role("status").filter(has_text=words)
    expect(page.locator(".st-key-timeline").or_(finished).first).to_be_visible()
    go(page, "Fit")
    expect(finished).to_be_visible()


def open_sample(page):
    expect(page.get_by_text("Earlier runs")).to_be_visible()
    press(page, "Open the sample")
    await_events(page)
    expect(page.get_by_role("heading", name="Week of 21 Sep 1908")).to_be_visible()


def download(page, control):
    with page.expect_download() as arrival:
        control.click()
    return arrival.value.path().read_bytes()


def write(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.blur()


def name_and_note(page, name, note):
    press(page, "Name and note")
    write(page, "Name", name)
    expect(page.get_by_role("heading", level=2).first).to_contain_text(name)
    write(page, "Note", note)
    expect(page.locator(".note").first).to_have_text(note)
    page.keyboard.press("Escape")
