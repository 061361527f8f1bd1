"""Who may come in. Every server here is started by the test, on loopback."""

import base64
import http.client
import os
import shutil
import sys
import time
import tomllib
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

import dashboard as package
from benchmarks.browser import dashboard, free_port, serving
from dashboard.server.serving import CONFIG
from engine import InputError, Settings
from engine.archive.reading import read_archive
from engine.jobs import RunStore, visitors
from engine.jobs.visitors import VisitorStore
from tests.dashboard.driving import await_events, download, go, name_and_note, press, upload
from tests.waiting import wait_until

PASSWORD = "a test's own password"
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def status(url, path="/", headers=None):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request("GET", path, headers=headers or {})
    with connection.getresponse() as response:
        return response.status


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def basic(password):
    return {"Authorization": "Basic " + base64.b64encode(f"anyone:{password}".encode()).decode()}


def test_a_shared_address_is_refused_without_a_password(capsule, tmp_path):
    done = capsule("--host", "0.0.0.0", "--home", tmp_path)
    assert (done.returncode, "CAPSULE_PASSWORD" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.slow
def test_a_password_guards_everything(tmp_path, monkeypatch):
    monkeypatch.setenv("CAPSULE_PASSWORD", PASSWORD)
    with dashboard(tmp_path) as server:
        for path in ("/", "/events", "/_stcore/health", "/media/x", "/downloads/x/y"):
            assert status(server.url, path) == 401
        assert (
            status(server.url, "/", basic("wrong")) == status(server.url, "/", {"Cookie": "capsule-signed-in="}) == 401
        )
        assert status(server.url, "/_stcore/stream", SOCKET) == 403
        assert status(server.url, "/_stcore/stream", SOCKET | basic(PASSWORD)) == 101
        named = {"Host": "archive.example", "Origin": "http://archive.example"}  # as behind a proxy
        assert status(server.url, "/_stcore/stream", SOCKET | basic(PASSWORD) | named) == 101


@pytest.mark.slow
def test_a_killed_server_ends_its_workers_and_leaves_a_run_to_continue(browser, small, tmp_path, monkeypatch):
    monkeypatch.setenv("CAPSULE_PASSWORD", PASSWORD)
    run = RunStore(tmp_path).add(read_archive(small, Settings()), Settings())
    credentials = {"username": "x", "password": PASSWORD}
    with dashboard(tmp_path) as server, browser.new_context(http_credentials=credentials) as context:
        page = context.new_page()
        page.goto(f"{server.url}/fit?run={run.path.name}")
        expect(page.get_by_role("button", name="Start the fit")).to_be_visible()
        press(page, "Start the fit")
        wait_until(lambda: run.has("corpus"))
        workers = psutil.Process(server.process.pid).children()
        server.process.kill()
        assert workers
        wait_until(lambda: not any(map(is_alive, workers)))
    shutil.rmtree(run.stage("tables"), ignore_errors=True)  # the fit may have been quicker than the kill
    with dashboard(tmp_path) as server, browser.new_context(http_credentials=credentials) as context:
        page = context.new_page()
        page.goto(f"{server.url}/events?run={run.path.name}")
        expect(page.get_by_text("This fit was interrupted")).to_be_visible()
        press(page, "Continue the fit")
        await_events(page)


@pytest.mark.slow
def test_no_address_reaches_outside_the_store(page, server, small_run, tmp_path):
    small_run.save(tmp_path / "outside")
    for run in (tmp_path / "outside", f"../../../{tmp_path.name}/outside", ".."):
        page.goto(f"{server}/events?run={run}")
        expect(page.get_by_role("alert")).to_contain_text("not on this computer")


@pytest.mark.slow
def test_in_a_demo_each_visitor_has_their_own_notes_and_uploads(visitor, small, sample_home, tmp_path):
    shutil.copytree(sample_home, tmp_path / "demo")
    with dashboard(tmp_path, "--demo") as server:
        first, second = visitor(server.url), visitor(server.url)
        expect(first.get_by_text("leaves your computer")).to_be_visible()
        expect(first.get_by_role("button", name="Download a real archive")).to_have_count(0)
        upload(first, small.to_csv(index=False))
        press(first, "Continue to the fit")
        expect(first.get_by_role("button", name="Start the fit")).to_be_visible()
        second.goto(first.url)
        expect(second.get_by_role("heading", name="Find the events in an archive")).to_be_visible()  # nothing in hand
        press(first, "Start the fit")
        await_events(first)
        second.goto(first.url)
        expect(second.get_by_role("alert")).to_contain_text("not on this computer")
        for page in (first, second):
            page.get_by_role("link", name="Archive").click()
            press(page, "Open the sample")
            expect(page.get_by_role("heading", name="Week of 21 Sep 1908")).to_be_visible()
        name_and_note(first, "Mine", "Private")
        first.reload()
        expect(first.get_by_role("heading", name="Mine")).to_be_visible()
        go(second, "Notebook")
        expect(second.get_by_text("Nothing yet").first).to_be_visible()
    assert not list((tmp_path / "demo").rglob("notebook.json"))
    assert len(list(tmp_path.rglob("notebook.json"))) == 1


def test_a_visitors_store_is_capped_and_expires(small, tmp_path, monkeypatch):
    store, archive = VisitorStore(tmp_path, "one"), read_archive(small, Settings())
    runs = [store.add(archive, Settings()) for _ in range(visitors.MOST_RUNS)]
    with pytest.raises(InputError, match="5 runs"):
        store.add(archive, Settings())
    with pytest.raises(InputError, match="topics can be at most"):
        store.start_fit(runs[0], Settings(topics=900))
    with runs[0].job("fit").running(), pytest.raises(InputError, match="one fit at a time"):
        store.start_fit(runs[1], Settings())
    with runs[0].job("suggest").running(), pytest.raises(InputError, match="one fit at a time"):
        store.start_job(runs[1], "trust")
    monkeypatch.setattr(visitors, "MOST_MESSAGES", 10)
    with pytest.raises(InputError, match="up to 10 messages"):
        VisitorStore(tmp_path, "two").add(archive, Settings())
    os.utime(store.folder.parent, (0, time.time() - visitors.KEPT_HOURS * 3600 - 1))
    assert VisitorStore(tmp_path, "one").runs() == []


@pytest.mark.slow
def test_the_hosting_entry_starts_a_demo(visitor, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    port, script = free_port(), Path(package.__file__).with_name("streamlit_app.py")
    flags = {
        "server.address": "127.0.0.1",
        "browser.serverAddress": "127.0.0.1",
        "server.port": port,
        "server.headless": "true",
    }
    command = [sys.executable, "-m", "streamlit", "run", str(script), *(f"--{k}={v}" for k, v in flags.items())]
    with serving(command, port, script.parents[1]) as server:
        page = visitor(server.url)
        expect(page.get_by_text("leaves your computer")).to_be_visible()
        expect(page.get_by_text("20MB per file")).to_be_visible()
        press(page, "Open the sample")
        await_events(page)
        go(page, "Notebook")
        assert b"<h1>" in download(page, page.get_by_role("button", name="Download the report"))


def test_the_hosting_entry_has_the_commands_settings():
    def flattened(table, prefix=""):
        for name, value in table.items():
            yield from flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]

    written = (Path(package.__file__).parents[1] / ".streamlit" / "config.toml").read_text(encoding="utf-8")
    hosted = dict(flattened(tomllib.loads(written)))
    assert hosted.pop("server.maxUploadSize") * 1024**2 == visitors.VISITOR_UPLOAD_BYTES
    assert hosted.items() <= CONFIG.items()
