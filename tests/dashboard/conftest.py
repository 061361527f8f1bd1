import os
import shutil
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, chromium_path, dashboard
from engine.jobs import Hand, RunStore

# Long enough for a first fit to compile its kernels on a slow machine.
_PATIENCE_MS = 1000 * int(os.environ.get("PATIENCE_SECONDS", 120))


@pytest.fixture(scope="session")
def browser():
    if chromium_path() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH or in $CHROMIUM")
    expect.set_options(timeout=_PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server_home(tmp_path_factory, request):
    """Another installation, in $CAPSULE, must unpack the sample itself."""
    home = tmp_path_factory.mktemp("home")
    if "CAPSULE" not in os.environ:
        shutil.copytree(request.getfixturevalue("sample_home"), home, dirs_exist_ok=True)
    return home


@pytest.fixture(scope="session")
def server(browser, frus_server, server_home):
    """The dashboard's address."""
    with dashboard(server_home) as server:
        yield server.url


@pytest.fixture
def visitor(browser):
    """Opens a page as a new visitor. The test fails if it shows a fault, or tries to reach anything but loopback."""
    pages, outside = [], []

    def note(request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            outside.append(request.url)

    def visit(url):
        context = contexts.enter_context(browser.new_context(viewport={"width": 1366, "height": 768}))
        context.on("request", note)
        pages.append(page := context.new_page())
        page.set_default_timeout(_PATIENCE_MS)
        page.goto(url)
        return page

    with ExitStack() as contexts:
        yield visit
        assert [page.url for page in pages if page.locator("[data-testid=stException], .fault").count()] == []
    assert outside == []


@pytest.fixture
def page(visitor, server, server_home):
    yield visitor(server)
    hand = Hand(RunStore(server_home))
    if upload := hand.upload():  # it is kept on disk, where the next test would find it
        hand.discard(upload.id)
