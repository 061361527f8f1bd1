"""Time the dashboard in a browser, from a click or a key to the messages or the bars that answer it.

python -m benchmarks.clicks HOME/runs/RUN
python -m benchmarks.clicks --century HOME

The second compares the Events page of invented diaries by days. It fits them under HOME unless they are there.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page

import engine
from benchmarks.browser import chromium, dashboard
from benchmarks.tables import print_table
from dashboard.state.views import EventsView, PeopleView, SearchView, SendersView, TopicsView, View
from engine.jobs import RunFolder
from engine.workbench import Workbench

_TRIES = 9
_BARS = ".st-key-timeline .barlayer .trace"
_CHOICES = "button.choice:visible"
_CONTENT = "selector => document.querySelector(selector)?.innerHTML"
_CHANGED = "([selector, before]) => ![before, undefined].includes(document.querySelector(selector)?.innerHTML)"


def timed(page: Page, action: Callable[[], object], selector: str = "table.messages") -> float:
    page.wait_for_timeout(800)  # a reader's pause, so that the last action's work is not counted
    before = page.evaluate(_CONTENT, selector)
    began = time.perf_counter()
    action()
    page.wait_for_function(_CHANGED, arg=[selector, before], polling=10)
    return time.perf_counter() - began


def invented_diary(years: int) -> pd.DataFrame:
    """An entry for every day, and twice a year an event that fills four of them with words of its own."""
    rng = np.random.default_rng(0)
    days = pd.date_range("1800-01-01", f"{1799 + years}-12-31")
    words = np.array(["".join(letters) for letters in product("bdfgklmnprst", "aeiou", repeat=3)])[::37]
    chances = 1 / np.arange(10, len(words) + 10)
    entries = rng.choice(words, (len(days), 40), p=chances / chances.sum())
    for first in range(90, len(days) - 4, 183):
        entries[first : first + 4, :15] = rng.choice(rng.choice(words[-2000:], 6), (4, 15))
    return pd.DataFrame({"date": days.strftime("%Y-%m-%d"), "text": [" ".join(entry) + "." for entry in entries]})


def compare_lengths(home: Path) -> None:
    """Time the page until its timeline is drawn. The runs take turns, so that other work slows both alike."""
    runs = {"ten-years": 10, "century": 100}
    for name, years in {"one-year": 1, **runs}.items():
        if not (home / "runs" / name).exists():
            engine.fit(invented_diary(years), engine.Settings(interval="day", hierarchy=False)).save(
                home / "runs" / name
            )
    openings: dict[str, list[float]] = {name: [] for name in runs}
    clicks: dict[str, list[float]] = {name: [] for name in runs}
    with dashboard(home) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(600_000)

        def open_events(name: str) -> None:
            page.goto(f"{server.url}/events?run={name}")
            page.locator(".st-key-timeline .barlayer .point").first.wait_for(state="attached")

        open_events("one-year")  # the first page of any run also loads the kernels and the chart's scripts
        for place, name in product(range(1, _TRIES + 1), runs):
            page.goto(f"{server.url}/glossary")
            page.get_by_text("Eventness").first.wait_for()
            openings[name].append(timed(page, partial(open_events, name)))
            clicks[name].append(timed(page, partial(page.locator(_CHOICES).nth(place).dispatch_event, "click")))
    rows: dict[str, list[float]] = {
        "Open Events for the first time": [openings[name][0] for name in runs],
        "Open Events (median)": [float(np.median(openings[name])) for name in runs],
        "Click an episode (median)": [float(np.median(clicks[name])) for name in runs],
    }
    table = [[action, short, long, long / short] for action, (short, long) in rows.items()]
    print_table(["Seconds", "Ten years", "A century", "Ratio"], table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--century", action="store_true")
    options = parser.parse_args()
    (compare_lengths if options.century else time_clicks)(options.folder.resolve())


def time_clicks(run: Path) -> None:
    bench = Workbench.open(RunFolder(run))
    words = [episode.terms[0] for episode in bench.episodes.values()]
    seconds: dict[str, list[float]] = {}
    with dashboard(run.parents[1]) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(40_000)
        page.goto(f"{server.url}/glossary")
        page.get_by_text("Eventness").first.wait_for()

        def click(selector: str, place: int) -> None:
            page.locator(selector).nth(place).dispatch_event("click")

        def search(word: str) -> None:
            page.get_by_role("textbox", name="Search").fill(word)
            page.keyboard.press("Enter")

        def set_tau(tau: int) -> None:
            page.get_by_role("spinbutton").fill(str(tau))
            page.keyboard.press("Enter")

        def open_view(view: type[View]) -> None:
            page.goto(f"{server.url}/{view.path}?run={run.name}")

        lists: dict[type[View], str] = {EventsView: "an episode", TopicsView: "a topic", SendersView: "a sender"}
        lists[PeopleView] = "a person"
        if not bench.senders:
            del lists[SendersView]
        for view, label in lists.items():
            seconds[f"Open {view.title}"] = [timed(page, partial(open_view, view))]
            page.locator(_CHOICES).nth(1).wait_for()  # the list is drawn after the messages
            others = range(1, min(page.locator(_CHOICES).count(), _TRIES + 1))
            seconds[f"Click {label}"] = [timed(page, partial(click, _CHOICES, place)) for place in others]
        seconds["Open a message"] = []
        for place in range(_TRIES):
            seconds["Open a message"].append(timed(page, partial(click, "table.messages button", place), ".letter"))
            page.get_by_role("button", name="Close", exact=True).click()
            page.locator(".letter").wait_for(state="detached")
        timed(page, partial(open_view, EventsView), _BARS)
        taus = range(bench.settings.tau + 1, bench.settings.tau + _TRIES + 2)
        first, *later = (timed(page, partial(set_tau, tau), _BARS) for tau in taus)
        seconds["Preview another τ, the first time"] = [first]
        seconds["Preview another τ"] = later
        open_view(SearchView)
        seconds["Search"] = [timed(page, partial(search, word)) for word in list(dict.fromkeys(words))[:_TRIES]]
    print_table(["Action", "Median seconds", "Slowest"], [[k, np.median(v), max(v)] for k, v in seconds.items()])


if __name__ == "__main__":
    main()
