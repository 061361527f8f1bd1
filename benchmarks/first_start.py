"""Time a new install, from the command to the sample's timeline on the Events page. Needs Chromium.

python -m benchmarks.first_start CAPSULE...     (each is the `capsule` command of an installation)
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.browser import chromium, dashboard
from benchmarks.tables import print_table

_ROUNDS = 3


def first_start(browser: Browser, command: str) -> float:
    with tempfile.TemporaryDirectory() as scratch, browser.new_page() as page:
        os.environ.update(CAPSULE=command, NUMBA_CACHE_DIR=str(Path(scratch) / "kernels"))
        page.set_default_timeout(300_000)
        began = time.perf_counter()
        with dashboard(Path(scratch)) as server:
            page.goto(server.url)
            page.get_by_role("button", name="Open the sample").click()
            bars = page.locator(".st-key-timeline .barlayer")
            finished = page.get_by_role("button", name="See the events")
            bars.or_(finished).first.wait_for(state="attached")
            if finished.is_visible():
                finished.click()
            bars.first.wait_for(state="attached")
            return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="+")
    commands = parser.parse_args().commands
    with chromium() as browser:
        rounds = [[first_start(browser, command) for command in commands] for _ in range(_ROUNDS)]
    medians = list(map(statistics.median, zip(*rounds, strict=True)))
    rows = [[command, seconds, seconds / medians[0]] for command, seconds in zip(commands, medians, strict=True)]
    print_table(["Installation", "Median seconds", "Of the first"], rows)


if __name__ == "__main__":
    main()
