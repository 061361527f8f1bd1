"""What a careless reader types or ticks is kept."""

import io
import re
import shutil
import zipfile
from codecs import BOM_UTF8

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import dashboard, free_port
from engine import Settings
from engine.archive.reading import read_archive
from engine.jobs.pipeline import Watcher, fit_saved
from tests.dashboard.driving import (
    await_drawing,
    await_events,
    choose,
    click_spike,
    download,
    go,
    name_and_note,
    open_sample,
    press,
    write,
)
from tests.waiting import wait_until

pytestmark = pytest.mark.slow
INTERRUPTIONS = {
    "Escape": lambda page: page.keyboard.press("Escape"),
    "a click": lambda page: page.mouse.click(15, 300),
    "Back": lambda page: page.go_back(),
    "a reload": lambda page: page.reload(),
}


@pytest.fixture
def home(sample_home, tmp_path):
    shutil.copytree(sample_home, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.fixture
def page(visitor, home):
    """The sample's events, on a server of the test's own."""
    with dashboard(home) as server:
        open_sample(page := visitor(server.url))
        yield page


def type_in(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).click()
    page.keyboard.type(text)


def test_a_note_is_kept_whatever_comes_straight_after_the_last_key(page, visitor):
    events, notebook = page.url, visitor(page.url.replace("/events", "/notebook"))

    def expect_saved(text):
        for _ in range(30):
            expect(notebook.get_by_text("Starred and noted messages")).to_be_visible()
            await_drawing(notebook)
            if notebook.locator(".note", has_text=text).count():
                break
            notebook.reload()
        expect(notebook.locator(".note", has_text=text)).to_have_text(text)

    for place, (name, interrupt) in enumerate(INTERRUPTIONS.items()):
        page.goto(events)
        page.locator("button.choice").nth(place + 1).click()
        expect(page.locator("button.choice").nth(place + 1)).to_have_attribute("aria-current", "true")
        chosen = page.url
        press(page, "Name and note")
        type_in(page, "Note", f"jk: an event, then {name}")
        interrupt(page)
        expect_saved(f"jk: an event, then {name}")

        page.goto(chosen)
        page.locator("table.messages button").first.click()
        type_in(page, "Your note", f"A message, then {name}")
        interrupt(page)
        expect_saved(f"A message, then {name}")
    expect(notebook.locator(".note")).to_have_count(2 * len(INTERRUPTIONS))


def test_a_note_typed_in_bursts_and_while_the_server_is_down_is_one_note(visitor, home):
    port = free_port()
    with dashboard(home, port=port) as server:
        open_sample(page := visitor(server.url))
        page.locator("table.messages button").first.click()
        type_in(page, "Your note", "One")
        for words in (" two", " three"):
            expect(page.get_by_text("Saved", exact=True)).to_be_visible()
            page.keyboard.type(words)
        expect(page.get_by_text("Saved", exact=True)).to_be_visible()
        page.get_by_text("★ Star").click()
        press(page, "Close")
        expect(page.locator("table.messages .star")).to_have_count(1)
        page.locator("table.messages button").first.click()
        expect(page.get_by_role("textbox", name="Your note")).to_have_value("One two three")
        page.get_by_role("textbox", name="Your note").focus()
        server.process.kill()
        page.keyboard.type(" four")
    with dashboard(home, port=port):
        page.reload()
        expect(page.get_by_role("textbox", name="Your note")).to_have_value("One two three four")


def test_hide_stays_on_its_event_and_a_name_shows_wherever_the_event_is_opened(page):
    press(page, "Name and note")
    page.get_by_text("Hide the whole episode").click()
    expect(page.get_by_text("1 hidden: see the Notebook")).to_be_visible()
    expect(page.get_by_role("heading", name="Week of 21 Sep 1908")).to_be_visible()
    page.get_by_text("Hide the whole episode").click()
    expect(page.get_by_text("hidden: see the Notebook")).to_have_count(0)
    page.keyboard.press("Escape")

    click_spike(page, 60)
    press(page, "All its messages, by relevance")
    expect(page.locator("table.messages th").first).to_have_text("Relevance")
    press(page, "Name and note")
    type_in(page, "Name", "The cholera")
    page.keyboard.press("Escape")
    page.locator("button.choice", has_text="The cholera").click()
    expect(page.locator("table.messages th").first).to_have_text("Match")
    press(page, "Name and note")
    expect(page.get_by_role("textbox", name="Name")).to_have_value("The cholera")


def test_a_sender_can_be_found_twice_and_a_phrase_shows_its_own_count(page, sample):
    go(page, "Senders")
    senders = page.locator(".st-key-entities button.choice")
    for _ in range(2):
        write(page, "Find a sender", "ulvay dist")
        expect(senders).to_have_count(1)
        senders.click()
        expect(page.get_by_role("heading", level=2).first).to_have_text("Ulvay District Office")
        write(page, "Find a sender", "")
        senders.filter(has_text="Skarrow Harbour").first.click()
        expect(page.get_by_role("heading", level=2).first).to_have_text("Skarrow Harbour Office")
    uses = sum(sample[part].str.count(r"(?i)\bcuring\W+yards\b").sum() for part in ("subject", "text"))
    expect(page.locator(".bars button", has_text="curing yards").locator(".faint")).to_have_text(f"{uses} in all")


def test_a_footnote_takes_a_fixed_text(page):
    page.locator("table.messages button").first.click()
    page.get_by_text("The footnote's parts").click()
    write(page, "Volume as fixed text", "The Selvane Papers")
    expect(page.locator(".footnote")).to_contain_text("The Selvane Papers")


def test_a_run_downloads_under_the_name_just_typed_and_tables_open_in_excel(page):
    go(page, "Runs")
    page.get_by_role("textbox", name="Name").fill("Selvane: première lecture")
    page.get_by_role("button", name="Download").click(delay=150)
    expect(page.get_by_role("heading", level=2)).to_have_text("Selvane: première lecture")
    await_drawing(page)
    with page.expect_download() as arrival:
        press(page, "Save the run")
    assert arrival.value.suggested_filename == "Selvane première lecture.capsule.zip"
    assert b"re lecture" in zipfile.ZipFile(arrival.value.path()).read("run.json")
    go(page, "Notebook")
    tables = zipfile.ZipFile(io.BytesIO(download(page, page.get_by_role("button", name="Tables as CSV"))))
    assert {tables.read(name)[:3] for name in tables.namelist()} == {BOM_UTF8}


def test_compare_names_the_runs_and_says_what_else_than_settings_sets_them_apart(page):
    page.goto(f"{page.url}&to=1908-09")
    press(page, "Fit this part alone")
    page.get_by_text("More settings").click()
    page.get_by_role("spinbutton", name="Most iterations").fill("2")
    page.keyboard.press("Enter")
    press(page, "Start the fit")
    await_events(page)
    go(page, "Runs")
    page.locator("button.choice", has_text=re.compile(r"invented sample\)\d")).click()
    expect(page.get_by_role("heading", level=2)).to_have_text(re.compile(r"sample\)$"))
    go(page, "Compare")
    expect(page.get_by_role("row", name="B The Selvane")).to_contain_text("sample): to 1908-09")
    expect(page.get_by_text("B: It covers another period")).to_be_visible()
    expect(page.get_by_text("B: The fit reached its limit")).to_be_visible()


def test_compare_says_that_a_run_is_of_another_sheet_and_was_stopped(visitor, store, small, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        small.iloc[::2].to_excel(book, sheet_name="In", index=False)
        small.iloc[1::2].to_excel(book, sheet_name="Out", index=False)
    for sheet, watcher in (("In", Watcher(lambda _: True)), ("Out", None)):
        settings = Settings(sheet=sheet, hierarchy=False, max_iter=3)
        fit_saved(run := store.add(read_archive(tmp_path / "book.xlsx", settings), settings), watcher)
    with dashboard(tmp_path) as server:
        page = visitor(f"{server.url}/compare?run={run.path.name}")
        expect(page.get_by_role("row", name="B book")).to_contain_text("the sheet “In”")
        expect(page.get_by_text("B: It covers another period, sheet")).to_be_visible()
        expect(page.get_by_text(re.compile("B: .*stopped"))).to_be_visible()


def test_from_a_spike_through_its_storyline_to_a_chronology_in_the_report(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    for part in (".st-key-timeline", "table.chronology", ".terms"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    click_spike(page, 60)
    expect(page.locator(".headline", has_text="cholera").first).to_be_visible()
    press(page, "Its storyline")
    steps = page.locator("table.chronology tbody tr")
    expect(page.get_by_text("A storyline ·")).to_be_visible()
    steps.first.locator(".headline").click()
    expect(page.get_by_role("dialog")).to_contain_text("invented-")
    expect(page.locator(".letter .from-general")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    name_and_note(page, "The epidemic", "From the first rumour.")
    expect(page.locator(".st-key-timeline .annotation", has_text="The epidemic").first).to_be_visible()

    count = steps.count()
    page.get_by_text("Add or remove an episode").click()
    others = page.get_by_role("combobox", name="Join another storyline")

    def is_offered():
        """The list closes if the page scrolls, as it does while the expander grows, so type until it stays open."""
        others.fill("")
        others.click()
        others.fill("strike")
        await_drawing(page)
        return strike.is_visible()

    strike = page.get_by_role("option", name="strike").first
    expect(others).to_be_visible()
    wait_until(is_offered)
    strike.click()
    expect(steps.first).to_contain_text("1908")
    expect(page.get_by_role("heading", name="The epidemic")).to_be_visible()
    page.reload()
    expect(page.locator(".views [aria-current]")).to_have_text("Storylines")
    expect(steps.nth(count)).to_be_visible()
    count = steps.count() - 1
    steps.first.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_role("button", name="Undo removing a row")).to_be_visible()
    expect(steps).to_have_count(count)
    go(page, "Notebook")
    page.set_content(download(page, page.get_by_role("button", name="Download the report")).decode())
    expect(page.locator("section.storyline", has_text="The epidemic").locator(".row")).to_have_count(count)


def test_a_narrowed_page_opens_on_messages_and_a_filter_may_leave_a_word_out(page):
    page.goto(f"{page.url}&by=author&is=Ulvay District Office&to=1909&within=-warsaw&list=quiet")
    expect(page.locator("table.messages tbody tr").first).to_contain_text("Ulvay District Office")
    expect(page.locator(".views [aria-current]").first).to_have_text("Quiet")
    expect(page.locator("button.choice", has_text="barrow")).to_have_count(0)  # it is of 1910
    expect(page.locator(".annotation-text", has_text=",").first).to_be_visible()
    press(page, "Breakdown")
    choose(page, "By", "sender")
    expect(page.locator("table:not(.chronology) tr", has_text="Ulvay District Office")).not_to_contain_text("100%")
    go(page, "Coverage")
    expect(page.locator(".st-key-coverage .ytick text")).to_have_count(15)
