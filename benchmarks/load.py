"""Ten readers click through a run while two fits of it go on, on a server started here. It ends by itself.

python -m benchmarks.load HOME/runs/RUN [--rounds 20] [--readers 10]
"""

import argparse
import itertools
import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import Page

from benchmarks.browser import chromium, dashboard
from benchmarks.tables import print_table
from engine.jobs.store import RunStore

_FITS = 2
_PAGES = ("Topics", "People", "Events")
_ERRORS = "[data-testid=stException], [role=alert]"


def fits_running(store: RunStore) -> int:
    return sum(run.job("fit").status().active or run.job("hierarchy").status().active for run in store.runs())


def start_a_fit(page: Page, address: str) -> None:
    page.goto(address)
    page.get_by_role("button", name="Start the fit").click()
    page.wait_for_url(lambda url: url != address)
    page.goto("about:blank")


def settle(page: Page) -> None:
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.locator("[data-stale=true]").first.wait_for(state="detached")
    page.locator("table.messages").wait_for()


def open_page(readers: list[Page], name: str) -> None:
    for page in readers:
        page.get_by_role("link", name=name, exact=True).dispatch_event("click")
    for page in readers:
        page.locator("h1", has_text=name).wait_for()
        settle(page)


def choose_from_list(readers: list[Page], offset: int) -> None:
    lists = [page.locator("button.choice:visible") for page in readers]
    # The first is open already.
    choices = [lines.nth(1 + (offset + own) % (lines.count() - 1)) for own, lines in enumerate(lists)]
    for choice in choices:
        choice.dispatch_event("click")
    for page, choice in zip(readers, choices, strict=True):
        choice.and_(page.locator("[aria-current]")).wait_for()
        settle(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--readers", type=int, default=10)
    options = parser.parse_args()
    run = options.run.resolve()
    rows = []
    seeds = itertools.count(1000)
    store = RunStore(run.parents[1])
    before = {own.path.name for own in store.runs()}
    with dashboard(run.parents[1]) as server, chromium() as browser:
        process = psutil.Process(server.process.pid)
        fitter, *readers = pages = [browser.new_page() for _ in range(options.readers + 1)]
        for page in pages:
            page.set_default_timeout(120_000)
        for page in readers:
            page.goto(f"{server.url}/events?run={run.name}")
            settle(page)
        for number in range(options.rounds):
            for _ in range(_FITS - fits_running(store)):
                store.choose(store.open(run.name), seed=next(seeds))  # the same settings would start no fit
                start_a_fit(fitter, f"{server.url}/fit?run={run.name}&of=run")
            began = time.perf_counter()
            fits = fits_running(store)
            open_page(readers, _PAGES[number % len(_PAGES)])
            choose_from_list(readers, number)
            seconds = time.perf_counter() - began
            errors = sum(page.locator(_ERRORS).count() for page in readers)
            rows.append([number + 1, fits, seconds, errors, round(process.memory_info().rss / 1e6)])
            print(*rows[-1], file=sys.stderr)
    while fits_running(store):  # the workers end with the server
        time.sleep(0.2)
    store.choose(store.open(run.name))
    added = [own for own in store.runs() if own.path.name not in before]
    failed = sum(own.job(name).status().state == "failed" for own in added for name in ("fit", "hierarchy"))
    for own in added:
        store.delete(own.path.name)
    print_table(["Round", "Fits", "Seconds for two clicks by all", "Errors", "The server's MB"], rows)
    print(f"\n{len(added)} fits were started, and {failed} failed.")


if __name__ == "__main__":
    main()
