import json
import subprocess
import sys
import threading
import time
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock
from hypothesis import settings

import engine
from dashboard.cli import main
from dashboard.server.sample import sample_run as fitted_sample
from engine.jobs.pipeline import fit_saved
from engine.jobs.store import RunStore
from engine.runs.results import Results
from sample_data import ARCHIVE
from sample_data.fitting import unfitted_sample

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample():
    return pd.read_csv(ARCHIVE, dtype=str, keep_default_na=False)


@pytest.fixture(scope="session")
def planted():
    return json.loads(ARCHIVE.with_name("planted.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def sample_home(tmp_path_factory, worker_id):
    """A home folder that holds the fitted sample. The test processes share it, so copy it before writing."""
    shared = tmp_path_factory.getbasetemp()
    home = (shared if worker_id == "master" else shared.parent) / "sample-home"
    with FileLock(home.with_suffix(".lock")):
        if not (path := RunStore(home).sample_path(ARCHIVE)).exists():  # fitted by this code, and not as it ships
            fit_saved(unfitted_sample(path))
    return home


@pytest.fixture(scope="session")
def sample_run(sample_home):
    return engine.Run(fitted_sample(RunStore(sample_home)).path)


@pytest.fixture(scope="session")
def small(sample):
    """The sample's first nine months: a wreck, forged banknotes and the start of a strike."""
    return sample[sample["date"] < "1908-10-01"][["id", "date", "author", "recipient", "subject", "text"]]


@pytest.fixture
def capsule(capsys, monkeypatch):
    """Runs the command as its script does, but in this process, which has imported everything already."""

    def run(*arguments, cwd=None):
        monkeypatch.setattr(sys, "argv", ["capsule", *map(str, arguments)])
        monkeypatch.chdir(cwd or Path.cwd())
        with pytest.raises(SystemExit) as ending:
            main()
        return subprocess.CompletedProcess(arguments, ending.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def corpora():
    folder = Path(__file__).resolve().parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("the real corpora are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def frus_server(small):
    """Stands in for the publisher, on loopback. Its one volume holds the sample's invented messages."""
    documents = "".join(
        f'<div type="document" xml:id="d{n}" n="{n}"><head>{n}. Telegram From the {escape(m.author)}</head>'
        f'<dateline><date when="{m.date}"/></dateline><p>{escape(m.text)}<note>A footnote.</note></p></div>'
        for n, m in enumerate(small.itertuples(), 1)
    )
    pages = {
        "/frus1958-60v11.xml": f'<TEI><idno type="frus">frus1958-60v11</idno>{documents}</TEI>'.encode(),
        "/frus1900page.xml": b"<html>Sign in to the network</html>",
    }

    class Publisher(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if "silent" in self.path:
                time.sleep(1)
            elif self.path in pages:
                self.send_response(200)
                self.send_header("Content-Length", str(len(pages[self.path])))
                self.end_headers()
                self.wfile.write(pages[self.path])
            else:
                self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server, pytest.MonkeyPatch.context() as patch:
        server.asked = []
        patch.setenv("CAPSULE_FRUS_URL", f"http://127.0.0.1:{server.server_port}")
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def small_run(small):
    return engine.fit(small.assign(box=small["id"].str[-1]), engine.Settings(hierarchy_iterations=30))


@pytest.fixture
def store(tmp_path):
    return RunStore(tmp_path)


@pytest.fixture
def results(small_run, store):
    """A copy of the small run, in a store, that a test may write notes in."""
    small_run.save(store.folder / "small")
    return Results(store.open("small"))
