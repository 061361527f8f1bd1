"""The Notebook in a browser: its downloads are up to date, and an unplaced note can be attached."""

import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.browser import dashboard
from engine.jobs import RunStore
from engine.workbench import Workbench
from tests.dashboard.driving import download, press
from tests.noting import on_message, write

pytestmark = pytest.mark.slow
# What the browser sends about a note is held up, as by a busy server, so that a later request overtakes it.
SLOW_NOTES = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  if (new TextDecoder().decode(message).includes("Just typed")) setTimeout(() => send.call(this, message), 3000);
  else send.call(this, message);
};
"""


@pytest.fixture
def run(sample_home, tmp_path):
    shutil.copytree(sample_home, tmp_path, dirs_exist_ok=True)
    (run,) = RunStore(tmp_path).runs()
    write(run, on_message("invented-0001"), starred=True)
    return run


@pytest.fixture
def notebook(run, tmp_path):
    with dashboard(tmp_path) as server:
        yield f"{server.url}/notebook"


def test_a_download_has_what_another_tab_wrote_and_what_was_just_typed(run, notebook, visitor):
    page = visitor(notebook)
    report = page.get_by_role("button", name="Download the report")
    expect(page.locator("table.messages")).to_be_visible()
    write(run, on_message("invented-0002"), note="From another tab")
    assert b"From another tab" in download(page, report)

    page.evaluate(f"() => {{ {SLOW_NOTES} }}")
    page.locator("table.messages tbody tr").first.click()
    page.get_by_role("textbox", name="Your note").fill("Just typed")
    page.keyboard.press("Escape")
    assert b"Just typed" in download(page, report)


def test_a_download_needs_no_drawing_of_the_page_to_hold_still(run, notebook, visitor):
    page = visitor(notebook)
    report = page.get_by_role("button", name="Download the report")
    address = report.get_attribute("data-download")
    for _ in range(3):
        page.locator("table.messages tbody tr").first.click()
        press(page, "Close")
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert b"invented-0001" in page.request.get(notebook.replace("notebook", address)).body()
    assert page.request.get(notebook.replace("notebook", "downloads/another-tab/report.html")).status == 404


def test_an_unplaced_name_is_attached_to_the_likeliest_topic_and_detached(run, notebook, visitor):
    bench = Workbench.open(run)
    slot = bench.notebook.topic("general", 3, bench.topics[3].terms[:3] + list("abcdefg"))
    slot._replace(about=slot.about | {"model": "another"}).save(run, "name", "Lost and found")
    page = visitor(notebook)
    press(page, "Attach…")
    expect(page.get_by_role("dialog")).to_contain_text("Topic 3")
    press(page, "Attach here")
    expect(page.get_by_role("heading", name="Attached by hand")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert Workbench.open(run).topics[3].name == "Lost and found"
    press(page, "Detach")
    expect(page.get_by_role("button", name="Attach…")).to_be_visible()
