import io
import re
import shutil
from codecs import BOM_UTF8

import openpyxl
import pytest
from playwright.sync_api import expect

from benchmarks.browser import dashboard, free_port
from tests.dashboard.driving import (
    await_events,
    choose,
    click_point,
    click_spike,
    download,
    go,
    name_and_note,
    open_sample,
    press,
    upload,
    write,
)

pytestmark = pytest.mark.slow
AWKWARD = "=1+1 $5 and $10 *two* <b>x</b> ![map](map.png) <img src=map.png> :smile: a -- b"


def test_from_a_spike_to_a_report_across_a_restart(visitor, sample_home, tmp_path):
    shutil.copytree(sample_home, tmp_path, dirs_exist_ok=True)
    port = free_port()
    with dashboard(tmp_path, port=port) as server:
        page = visitor(server.url)
        open_sample(page)
        click_spike(page, 60)
        expect(page.get_by_role("heading", name="Week of 1 Mar 1909")).to_be_visible()
        expect(page.locator("table.messages th").first).to_have_text("Match")
        press(page, "All its messages, by relevance")
        expect(page.locator("table.messages th").first).to_have_text("Relevance")
        press(page.locator("p", has_text="This week:"), "cholera")
        expect(page.locator("table.messages th").first).to_have_text("Match")
        name_and_note(page, "The cholera", "Compare the port's books.")
        page.locator("table.messages button").first.click()
        expect(page.locator(".letter .from-event").first).to_be_visible()
        first = page.locator(".footnote").inner_text()
        page.keyboard.press("ArrowRight")
        expect(page.locator(".footnote")).not_to_have_text(first)
        footnote = page.locator(".footnote").inner_text()
        page.get_by_text("★ Star").click()
        write(page, "Your note", "The first case.")
        page.locator(".st-key-letter button[data-target*=sender]").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Senders")
        page.locator("p", has_text="General topics:").get_by_role("button").first.click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("General topics")
        name_and_note(page, "Health", "Mostly routine.")
        page.locator(".bars button").first.click()
        expect(page.locator(".st-key-frequency")).to_be_visible()
        expect(page.locator("table.messages mark").first).to_be_visible()
        page.go_back()
        expect(page.get_by_role("heading", name=": Health")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Senders")
        go(page, "Search")
        write(page, "Search", "cholera")
        expect(page.locator("p", has_text="Events:")).to_contain_text("The cholera")
        page.reload()
        press(page.locator("p", has_text="Events:"), "The cholera")
        expect(page.locator(".annotation-text", has_text="The cholera").first).to_be_visible()
        address = page.url

    with dashboard(tmp_path, port=port):
        page.goto(address)
        expect(page.locator(".note").first).to_have_text("Compare the port's books.")
        go(page, "Notebook")
        report = download(page, page.get_by_role("button", name="Download the report")).decode()
        assert b"The first case." in download(page, page.get_by_role("button", name="for Zotero"))
    page.set_content(report)
    for words in ("The cholera", "Compare the port's books.", "Health", "The first case.", footnote, "SHA-256"):
        expect(page.locator("body")).to_contain_text(words)


def test_narrow_break_down_map_and_save_a_chart(page):
    open_sample(page)
    page.keyboard.press("j")
    expect(page.get_by_role("heading", name="Week of 1 Mar 1909")).to_be_visible()
    press(page.locator(".st-key-messages"), "Next ›")
    expect(page.get_by_text("Page 2 of")).to_be_visible()
    saving = page.locator(".st-key-timeline-saving")
    assert download(page, saving.get_by_role("button", name="Data")).startswith(BOM_UTF8 + b"start,messages,strength")
    assert download(page, saving.get_by_role("button", name="SVG")).startswith(b"<svg")
    assert download(page, saving.get_by_role("button", name="PNG")).startswith(b"\x89PNG")
    press(page, "Senders by day")
    expect(page.locator(".st-key-senders-by-day .point").first).to_be_visible()
    press(page, "Breakdown")
    expect(page.get_by_role("columnheader", name="Share of the event")).to_be_visible()

    press(page, "Narrow")
    write(page, "To", "1909")
    expect(page.get_by_text("Only to 1909")).to_be_visible()
    choose(page, "Only these", "Ulvay District Office")
    expect(page.get_by_text("Only sender Ulvay District Office, to 1909")).to_be_visible()
    page.reload()
    press(page, "Fit this part alone")
    expect(page.locator(".heading")).to_contain_text("sender Ulvay District Office, to 1909")

    go(page, "Runs")
    page.locator("button.choice", has_text=re.compile(r"invented sample\)\d")).click()
    expect(page.get_by_role("heading", level=2)).to_have_text(re.compile(r"sample\)$"))
    go(page, "Senders")
    page.get_by_text("Map of the senders").click()
    expect(page.locator(".st-key-map .point")).to_have_count(15)
    click_point(page, page.locator(".st-key-map .point").last)
    expect(page).to_have_url(re.compile("sender="))


def test_text_stays_text_on_every_page_of_a_run_brought_from_elsewhere(page, small):
    marked = small.assign(**{f"*{AWKWARD}": small["id"].str[-1]}, latitude=50, longitude=small.index % 7)
    for name in ("id", "author", "recipient", "subject", "text"):
        marked[name] = AWKWARD + " " + marked[name]
    upload(page, marked.to_csv(index=False), "*a* <i>$1 $2.csv")
    expect(page.locator("td", has_text=AWKWARD).first).to_be_visible()
    press(page, "Continue to the fit")
    press(page, "Start the fit")
    await_events(page)
    expect(page.locator(".heading")).to_contain_text("*a* <i>$1 $2.csv")

    def shows_it(selector):
        expect(page.locator(selector, has_text=AWKWARD).first).to_be_visible()
        assert page.locator(":is([data-testid=stMain], [role=dialog], body > main) :is(img, .katex, b)").count() == 0

    name_and_note(page, AWKWARD, AWKWARD)
    page.locator("table.messages button", has_text=AWKWARD).first.click()
    for part in (".letter", ".footnote", "dd", "dt"):
        shows_it(part)
    page.get_by_text("★ Star").click()
    write(page, "Your note", AWKWARD)
    press(page, "Close")
    shows_it("table.messages .note")
    for view, part in (("Senders by day", ".ytick"), ("Breakdown", "td")):
        press(page, view)
        shows_it(part)
    go(page, "Senders")
    page.get_by_text("Map of the senders").click()
    shows_it(".textpoint")
    go(page, "General topics")
    name_and_note(page, AWKWARD, AWKWARD)
    shows_it("button.choice")
    go(page, "Hierarchy")
    page.locator("button.choice").nth(1).click()
    shows_it("table.messages")
    go(page, "Search")
    write(page, "Search", "strike")
    shows_it("table.messages")
    go(page, "Notebook")
    shows_it(".note")
    report = download(page, page.get_by_role("button", name="Download the report")).decode()
    workbook = openpyxl.load_workbook(io.BytesIO(download(page, page.get_by_role("button", name="for Excel"))))
    assert {(cell.data_type, cell.value[: len(AWKWARD)]) for cell in workbook["starred"]["A"][1:]} == {("s", AWKWARD)}

    go(page, "Runs")
    write(page, "Name", AWKWARD)
    shows_it("h2")
    press(page, "Download")
    packed = download(page, page.get_by_role("button", name="Save the run"))
    page.keyboard.press("Escape")
    press(page, "Delete")
    press(page, "Delete this run")
    expect(page.locator("button.choice", has_text=AWKWARD)).to_have_count(0)
    go(page, "Archive")
    upload(page, packed, "mine.capsule.zip")
    shows_it(".heading")
    shows_it(".note")

    page.set_content(report)
    for part in ("h3", "td", ".note"):
        shows_it(part)
    assert page.locator("img, script, b").count() == 0
