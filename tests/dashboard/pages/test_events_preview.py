"""Another decay and τ on the Events page: the preview, its fit, and the way from one to the other."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from benchmarks.browser import dashboard
from engine.jobs import Watcher, fit_saved
from engine.jobs import store as store_module
from engine.workbench import Workbench
from engine.workbench.events.storylines import storyline_at, storyline_of
from tests.dashboard.driving import await_drawing, choose, press
from tests.dashboard.rendering import Page
from tests.noting import episode_about

SLOW = {"decay": "step", "tau": 6}


@pytest.fixture
def home(store, results):
    return store.folder.parent


@pytest.fixture
def dispatched(monkeypatch):
    """Jobs wait in the queue, and no worker takes them."""
    places = []
    monkeypatch.setattr(store_module, "dispatch", lambda run, name: places.append(run.job(name).queue()))
    yield places
    for place in places:
        place.release()


def bars(page):
    return json.loads(page.app.get("plotly_chart")[0].proto.spec)["data"][0]["y"]


def fit_button(page):
    return next((button for button in page.app.button if button.label == "Fit it properly"), None)


def refit(store, run, watcher=None):
    new = store.add(run, replace(run.settings, **SLOW))
    fit_saved(new, watcher)
    return new


def test_the_controls_redraw_the_timeline_as_a_preview_and_make_no_run(home, store):
    page = Page(home, "events")
    drawn = [bars(page)]
    assert "Preview" not in page.text
    for control, value in (("url-tau", 9), ("url-decay", "step"), ("url-tau", 2)):
        page.app.get_by_key(control).set_value(value)
        assert "Preview, from word counts alone" in page.run().text
        assert bars(page) not in drawn
        assert not re.search("firm<|fair<|fragile<|dotted line|could be chance", page.markup)
        drawn.append(bars(page))
    assert bars(Page(home, "events", **page.parameters)) == drawn[-1]
    assert bars(page.click("Leave the preview")) == drawn[0]
    assert (page.app.get_by_key("url-tau").value, fit_button(page), len(store.runs())) == (4, None, 1)


def test_the_fits_own_scale_is_no_preview(home):
    assert "Preview" not in Page(home, "events", decay="exponential", tau=4).text


def test_two_tabs_start_one_fit_and_both_wait_for_it_where_they_are(home, store, results, dispatched):
    tabs = [Page(home, "events", run="small", to="1908-08", **SLOW) for _ in range(2)]
    for tab in tabs:
        fit_button(tab).click()
        assert "The page will follow the fit" in tab.run().text
        assert (tab.path, tab.parameters["run"], tab.parameters["to"]) == ("events", "small", "1908-08")
        assert fit_button(tab) is None
    newest, _ = store.runs()
    assert (newest.settings, len(dispatched)) == (replace(results.settings, **SLOW), 1)


def test_the_fit_opens_on_the_same_matter_with_the_same_narrowing(home, store, results):
    before = Workbench(results)
    after = Workbench.open(refit(store, results.run))
    wreck = episode_about(before, "corisande")
    kept = {"from": "1908-02", "to": "1908-08", "within": "wreck", "view": "days"}

    def followed(**selection):
        page = Page(home, "events", run="small", **SLOW, **kept, **selection).click("It is fitted")
        assert "Preview" not in page.text
        assert page.parameters.items() >= (kept | {"run": after.run.path.name}).items()
        return page.parameters

    assert "Corisande" in after.stories[int(followed(story=wreck.story)["story"])].terms
    line = followed(storyline=storyline_of(before, wreck.episode).storyline)["storyline"]
    assert "Corisande" in storyline_at(after, int(line)).terms
    assert after.stories[int(followed(spike=wreck.interval)["story"])].interval == wreck.interval
    assert followed(interval=10)["interval"] == "10"


def test_a_stopped_fit_is_not_followed_and_the_button_continues_it(home, store, results, dispatched):
    stopped = refit(store, results.run, Watcher(lambda _: True))
    page = Page(home, "events", run="small", **SLOW)
    assert "It is fitted" not in page.text
    fit_button(page).click()
    assert f'data-awaited="{stopped.path.name}"' in page.run().markup
    assert len(store.runs()) == 2


def test_a_stopped_fit_is_called_unfinished_and_grades_nothing_even_beside_a_preview(home, store, results):
    stopped = refit(store, results.run, Watcher(lambda _: True))
    story = Workbench.open(stopped).episodes[1].story
    for preview in ({}, {"tau": 2}):
        page = Page(home, "events", run=stopped.path.name, story=story, **preview)
        assert "unfinished" in page.text
        assert not re.search("firm<|fair<|fragile<", page.markup)


@pytest.mark.slow
def test_from_a_preview_to_its_fit_without_losing_the_place(visitor, home, store, results):
    wreck = episode_about(Workbench(results), "corisande")
    with dashboard(home) as server:
        page = visitor(f"{server.url}/events?run=small&to=1908-08&story={wreck.story}")
        title = page.locator(".st-key-timeline .ytitle")  # two, for a moment, as one chart replaces another
        expect(title).to_have_text(["Strength"])
        choose(page, "Decay", "Linear")
        expect(title).to_have_text(["Preview"])
        page.get_by_role("spinbutton").fill("6")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("tau=6"))
        await_drawing(page)
        assert store.fits_of_same_archive(results.run) == []
        page.get_by_role("button", name="Fit it properly").dblclick()
        expect(title).to_have_text(["Strength"])
        (newest,) = store.fits_of_same_archive(results.run)
        assert (newest.settings.decay, newest.settings.tau) == ("linear", 6)
        expect(page).to_have_url(re.compile(f"run={newest.path.name}"))
        expect(page.get_by_text("Only to 1908-08")).to_be_visible()
        expect(page.locator(".terms")).to_contain_text("Corisande")
        expect(page.get_by_role("spinbutton")).to_have_value("6")

        page.go_back()  # which must not lead forward again
        expect(page.get_by_role("button", name="It is fitted")).to_be_visible()
        await_drawing(page)
        press(page, "Leave the preview")
        expect(page.get_by_role("spinbutton")).to_have_value("4")
