import io
import json
import shutil
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import dashboard
from engine.jobs import RunStore
from engine.workbench import Workbench
from engine.workbench.chronology.days import most_remembered
from tests.dashboard.driving import await_drawing, download, go, open_sample, press, write
from tests.dashboard.rendering import Page


@pytest.fixture
def home(sample_home, tmp_path):
    shutil.copytree(sample_home, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.mark.parametrize("choice", [{}, {"q": "cholera"}, {"storyline": 1}, {"from": "1909", "rows": 50}], ids=str)
def test_a_row_opens_its_message_at_its_passage_and_downloads_with_its_footnote(home, choice):
    page = Page(home, "chronology", **choice)
    quotations = [(text, target) for text, target in page.links if "hit" in target]
    table = page.download("chronology.csv")
    assert len(quotations) == len(table) > 5
    assert page.download("chronology.html").count(b'<li id="footnote-') == len(table)
    text, target = quotations[3]
    marked = page.follow(target).markup.partition('class="quoted opened">')[2]
    assert marked.replace("&#39;", "'").partition("<")[0] in text


def test_a_remembered_day_lists_the_messages_that_speak_of_it_and_the_reader_marks_it(home):
    (day, *_) = most_remembered(Workbench.open(RunStore(home).runs()[0]))
    page = Page(home, "chronology", day=pd.Timestamp.fromordinal(day.day).date().isoformat())
    assert f"{len(day.positions)} messages with this day" in page.text
    assert page.markup.count("<mark>") >= min(len(day.positions), 10)
    assert '<abbr class="day"' in page.follow(page.links[-1][1]).markup
    assert "From the archive" in Page(home, "chronology", day="soon").text


@pytest.mark.slow
def test_she_builds_a_chronology_carelessly_and_takes_it_away(visitor, home):
    with dashboard(home) as server:
        open_sample(page := visitor(server.url))
        go(page, "Chronology")
        own = page.locator(".own-row")
        for count in (1, 2, 3):
            page.get_by_role("button", name="Add", exact=True).first.dblclick()
            expect(own).to_have_count(count)
            expect(page.get_by_text("· Added")).to_have_count(count)
        first = own.first.locator(".headline").text_content()
        own.first.get_by_role("button", name="Down", exact=True).click()
        expect(own.nth(1)).to_contain_text(first)
        own.first.get_by_role("button", name="Remove", exact=True).click()
        expect(own).to_have_count(2)
        page.get_by_role("button", name="Undo removing a row").dblclick()
        expect(own).to_have_count(3)
        expect(own.nth(1)).to_contain_text(first)

        page.locator("table.chronology .headline").last.click()
        expect(page.locator("mark.quoted")).to_be_in_viewport()
        await_drawing(page)
        press(page, "Add the selected passage")
        expect(page.get_by_role("alert")).to_contain_text("Select some words")
        page.locator("mark.quoted").select_text()
        press(page, "Add the selected passage")
        write(page, "When it happened", "1 Jan 1907")
        expect(page.get_by_role("textbox", name="When it happened")).to_have_value("1907-01-01")
        page.get_by_role("textbox", name="In your own words").click()
        page.keyboard.type("Before it all")
        page.reload()
        expect(page.get_by_role("textbox", name="In your own words")).to_have_value("Before it all")
        page.get_by_role("button", name="Close", exact=True).click()
        expect(own.first).to_contain_text("1 January 1907 Before it all")
        word = zipfile.ZipFile(io.BytesIO(download(page, page.get_by_role("button", name="Download for Word"))))
        assert word.read("word/document.xml").count(b"<w:footnoteReference ") == 4


@pytest.mark.slow
def test_a_label_on_the_timeline_opens_what_it_names(visitor, home):
    with dashboard(home) as server:
        open_sample(page := visitor(server.url))
        plot = page.locator(".st-key-timeline .js-plotly-plot")
        expect(plot.locator(".annotation").first).to_be_visible()
        annotations = plot.evaluate("plot => plot.layout.annotations")
        named = [(place, one) for place, one in enumerate(annotations) if "name" in one]
        assert {bool(json.loads(one["name"])["storyline"]) for _, one in named} == {True, False}
        for place, label in (named[1], named[-1]):
            await_drawing(page)
            plot.locator(f'.annotation[data-index="{place}"] rect').click(force=True)
            opened = page.locator(".titled h2, .st-key-event .terms").filter(has_text=label["text"].split(",")[0])
            expect(opened).to_be_visible()
