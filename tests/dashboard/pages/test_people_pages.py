import html
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

import engine
from benchmarks.browser import dashboard
from dashboard.wording import findable
from engine.jobs import RunStore
from engine.workbench import Workbench
from engine.workbench.people.index import index_of
from tests.dashboard.driving import await_drawing, download, go, open_sample, press
from tests.dashboard.rendering import Page


@pytest.fixture
def home(sample_home, tmp_path):
    shutil.copytree(sample_home, tmp_path, dirs_exist_ok=True)
    return tmp_path


def bench_of(home):
    return Workbench.open(RunStore(home).runs()[0])


def test_an_episode_leads_to_a_name_and_that_to_a_passage_with_its_footnote(home):
    page = Page(home, "events")
    name, target = next((text, target) for text, target in page.links if "name" in target)
    assert f">{html.escape(name)}</h2>" in page.follow(target).markup
    assert page.markup.count("<mark>") >= 2
    page.follow([target for _, target in page.links if "message" in target][-1])
    message = bench_of(home).message(page.parameters["message"])
    letter = re.search(r'<div class="letter">(.*?)</div>', page.markup, re.DOTALL)[1]
    assert html.unescape(re.sub("<[^>]*>", "", letter)) == message.text
    opened = re.sub("<[^>]*>", "", re.search(r'class="name hit opened"[^>]*>(.*?)</mark>', letter)[1])
    assert html.unescape(opened) in index_of(bench_of(home)).of(target["name"]).written
    assert bench_of(home).notebook.footnote(message) in page.text


def test_a_sender_has_one_page_whichever_list_leads_to_it(home):
    sender = next(iter(bench_of(home).senders))
    for page in (Page(home, "entities", sender=sender), Page(home, "people", name=sender, tab="topic")):
        assert "put down to their own habits" in page.text
        page.click("Sent and received")
        assert page.follow(next(target for _, target in page.links if "between" in target)).path == "correspondents"
        assert f"from {sender}" in page.text
        assert set(page.download("exchange.csv")["author"]) == {sender}


def test_german_without_markup_says_why_it_has_no_index_and_still_lists_its_senders(tmp_path):
    words = ["Theater", "Reise", "Wetter", "Buch", "Probe", "Kritik"]
    texts = [
        f"Gestern habe ich mit Herrn Bahr über das {words[n % 6]} und nicht über die {words[n % 5]} geredet."
        for n in range(120)
    ]
    days = pd.date_range("1900-01-01", periods=120).astype(str)
    letters = pd.DataFrame({"date": days, "author": ["Salomé, Lou", "Salten, Felix"] * 60, "text": texts})
    run = engine.fit(letters, engine.Settings(hierarchy=False, max_iter=1, topics=2))
    run.save(RunStore(tmp_path).folder / "briefe")
    assert run.table("names").empty
    page = Page(tmp_path, "people", find="salome")
    assert "German gives one to every noun" in page.text
    assert "Salomé, Lou" in page.text
    assert "Salten" not in page.text
    assert "No message here has both" in Page(tmp_path, "correspondents").text


def test_a_sender_is_found_without_accents(small, tmp_path):
    accented = small.assign(author=small["author"].str.replace("Ulvay", "Ülvåy"))
    engine.fit(accented, engine.Settings(hierarchy=False, max_iter=1)).save(RunStore(tmp_path).folder / "accented")
    page = Page(tmp_path, "entities", find="ulvay")
    assert [target["sender"] for _, target in page.links if "page" not in target and "sender" in target] == [
        "Ülvåy District Office"
    ]


@pytest.mark.parametrize(("name", "shown"), [("Yaoundé", "Yaoundé (yaounde)"), ("O’Neill",) * 2, ("Москва",) * 2])
def test_a_list_to_choose_from_has_each_name_without_its_accents_too(name, shown):
    assert findable(name) == shown


def test_a_related_word_is_added_to_the_search_and_a_message_offers_its_likes(home):
    page = Page(home, "search", q="cholera")
    target = next(target for _, target in page.links if target.get("q", "").startswith("cholera OR "))
    fewer = len(page.download("found.csv"))
    assert len(page.follow(target).download("found.csv")) > fewer
    page.follow(next(target for _, target in page.links if "message" in target)).click("More like this")
    assert "q" not in page.parameters
    assert "50 messages" in page.text


def test_a_tag_leads_from_the_notebook_to_the_timeline_and_to_a_contrast(home):
    bench_of(home).notebook.tags.change("<b>mine", range(40), on=True)
    assert "Only tag <b>mine: 40 messages" in Page(home, "notebook").click("<b>mine").click("Their part of").text
    assert "A: tag <b>mine 40 messages" in Page(home, "notebook", tag="<b>mine").click("Contrast them").text


@pytest.mark.slow
def test_she_mends_the_index_reads_an_exchange_and_tags_carelessly(visitor, home):
    with dashboard(home) as server:
        open_sample(page := visitor(server.url))
        page.locator("table.messages button").first.click()
        link = page.locator(".letter .name").first
        name = link.get_attribute("title")
        link.click()
        expect(page.get_by_role("heading", level=1)).to_have_text("People")
        title = page.get_by_role("heading", level=2).first
        expect(title).to_have_text(name)

        page.get_by_role("button", name="Mend", exact=True).click()
        page.get_by_role("textbox", name="Find another").fill("mrs leask")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Merge with Mrs Leask").dblclick()
        expect(page.get_by_role("button", name="Split off Mrs Leask")).to_be_visible()
        page.reload()
        expect(title).to_have_text(name)
        assert b"Mrs Leask,person" not in download(page, page.get_by_role("button", name="Download the index"))
        press(page, "Undo merging")
        expect(page.get_by_role("button", name="Merge with Mrs Leask")).to_be_visible()
        assert bench_of(home).notebook.index_notes == {}

        press(page, "Add a name")
        page.get_by_role("textbox", name="As the messages write it").fill("curing yards")
        page.keyboard.press("Enter")
        expect(title).to_have_text("curing yards")
        page.keyboard.press("Escape")

        go(page, "Correspondents")
        assert b"<edge " in download(page, page.get_by_role("button", name="The network, for Gephi"))
        await_drawing(page)
        page.locator(".st-key-pairs .annotation").first.click()
        expect(page.locator("table.messages")).to_be_visible()
        press(page, "Tag all")
        page.get_by_role("textbox", name="A new tag").fill("despatches")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Undo putting “despatches” on")).to_be_visible()
        tagged = len(bench_of(home).notebook.tags.positions_of("despatches"))
        page.reload()
        page.locator("table.messages button").first.click()
        page.get_by_role("button", name="Take off despatches").click()
        expect(page.get_by_role("dialog").get_by_text("Tag it")).to_be_visible()
        assert len(bench_of(home).notebook.tags.positions_of("despatches")) == tagged - 1 > 20
