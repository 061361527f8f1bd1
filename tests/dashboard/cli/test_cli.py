import json
import os
import re
import signal
import socket
import subprocess
import sys

import pandas as pd
import pytest

from dashboard.cli import terminal
from engine import Progress
from engine.jobs import Resources, pipeline


@pytest.fixture
def file(small, tmp_path):
    small.to_csv(tmp_path / "small.csv.gz", index=False)
    return tmp_path / "small.csv.gz"


def test_read_prints_messages_and_reports_the_rest(capsule, tmp_path):
    (tmp_path / "a.csv").write_text("when,who,what\n01/02/45,Zoë,Fire\nn.d.,B,Flood\nMarch 1850,,Mail\n", "utf-8")
    flags = ["--date-column", "when", "--author-column", "who", "--text-column", "what", "--month-first"]
    done = capsule("read", "a.csv", *flags, "--century", 1800, cwd=tmp_path)
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"id": "a.csv:2", "date": "1845-01-02", "author": "Zoë", "recipient": None, "subject": None, "text": "Fire"},
        {"id": "a.csv:4", "date": "1850-03", "author": None, "recipient": None, "subject": None, "text": "Mail"},
    ]
    assert "a.csv, row 3 (“n.d.” cannot be read as one date)" in done.stderr


def test_fit_export_and_overwrite(capsule, file, tmp_path):
    run, tables = tmp_path / "run", tmp_path / "tables"
    flags = ["--interval", "month", "--decay", "step", "--tau", 2, "--topics", 5, "--seed", 1, "--threads", 1]
    done = capsule("fit", file, "--out", run, *flags, "--max-iter", 7, "--preset", "archive", "--no-hierarchy")
    assert done.returncode == 0, done.stderr
    assert "strike" in done.stdout
    assert capsule("fit", file, "--out", run).returncode == 2
    assert capsule("fit", file, "--out", run, "--overwrite", "--interval", "year").returncode == 2
    assert capsule("export", run, "--to", tables).returncode == 0
    assert pd.read_csv(tables / "events.csv")["start"].tolist() == [f"1908-0{month}-01" for month in range(1, 10)]
    assert pd.read_csv(tables / "progress.csv")["stage"].value_counts()["capsule"] == 7
    assert pd.read_csv(tables / "topics.csv")["kind"].value_counts().to_dict() == {"entity": 15, "general": 5}

    assert capsule("fit", file, "--out", run, "--overwrite", "--max-iter", 10).returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run", "small.csv.gz", "tables"]
    assert not (tables / "hierarchy.csv").exists()
    offices = pd.read_csv(file)["author"].unique()
    sides = ["--side-a", offices[0], "--side-a", offices[1], "--side-b", offices[2]]
    done = capsule("hierarchy", run, "--sprite-model", "dag", "--hierarchy-topics", 6, "--parents", 3, *sides)
    assert f"Side {offices[0]} and 1 more" in done.stdout
    capsule("export", run, "--to", tables)
    assert pd.read_csv(tables / "hierarchy.csv")["topic"].tolist() == [1, 2, 3, 4, 5, 6]
    assert "holds in 5 of 5 fits" in capsule("trust", run).stdout
    assert re.search("clearly best|cannot tell", capsule("suggest", run).stdout)


@pytest.mark.parametrize(
    ("content", "flags", "said"),
    [
        ("author,text\nA,The fire has spread\n", [], "in.csv has no date column"),
        ("date,text\nsoon,fire\n", [], "in.csv has no usable dates"),
        ("date,text\n1850-01-01,the\n1851-01-01,the\n", [], "in.csv leaves an empty vocabulary"),
        ("date,text\n1850-01-01,fire\n1850-01-01,fire\n", [], "in.csv has all its messages in one day"),
        ("date,text\n1850-01-01,fire\n1851-01-01,fire\n", ["--tau", 0], "at least 1, not 0"),
        ("date,text\n1850-01-01,fire\n1851-01-01,fire\n", ["--sprite-model", "dmr"], "needs a perspective"),
        (None, [], "in.csv cannot be opened"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(capsule, tmp_path, content, flags, said):
    if content:
        (tmp_path / "in.csv").write_text(content)
    done = capsule("fit", "in.csv", "--out", "run", *flags, cwd=tmp_path)
    assert done.returncode == 2
    (message,) = done.stderr.splitlines()
    assert said in message
    assert not (tmp_path / "run").exists()


def test_overwrite_never_replaces_a_folder_that_is_no_run(capsule, file, tmp_path):
    assert capsule("fit", file, "--out", tmp_path, "--overwrite").returncode == 2
    assert file.exists()


def test_an_export_says_that_it_lacks_a_hierarchy_that_is_being_fitted(capsule, results, tmp_path):
    export = ("export", results.run.path, "--to", tmp_path / "tables")
    with results.run.job("hierarchy").running():
        assert "lacks that hierarchy" in capsule(*export).stderr
    assert "lacks" not in capsule(*export).stderr


def test_ctrl_c_stops_a_fit_that_has_something_to_keep_and_abandons_any_other():
    usual_handler = signal.getsignal(signal.SIGINT)
    step = Progress("capsule", 1, -100.0, 0.5, 3.0)
    with terminal.watching(Resources()) as watcher:
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        assert not watcher.on_progress(step)
        signal.raise_signal(signal.SIGINT)
        assert watcher.on_progress(step)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    assert signal.getsignal(signal.SIGINT) == usual_handler


def test_a_busy_port_is_refused(capsule, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = capsule("--no-browser", "--home", tmp_path, "--port", taken.getsockname()[1])
    assert (done.returncode, "is in use" in done.stderr) == (2, True)


def test_an_interrupted_fit_is_refused_by_export_and_can_be_resumed(capsule, file, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "save_model", interrupt)
        assert capsule("fit", file, "--out", tmp_path / "run", "--no-hierarchy").returncode == 130
    done = capsule("export", tmp_path / "run", "--to", tmp_path / "tables")
    assert (done.returncode, "interrupted" in done.stderr) == (2, True)
    assert "strike" in capsule("fit", "--resume", "--out", tmp_path / "run").stdout


def test_nothing_needs_a_utf8_locale(tmp_path):
    (tmp_path / "in.csv").write_text("date,text\n1850-01-01,стачка\n1851-01-01,стачка\n", encoding="utf-8")
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for words in ("fit in.csv --out run --no-hierarchy", "export run --to tables"):
        subprocess.run([sys.executable, "-P", "-m", "dashboard", *words.split()], cwd=tmp_path, env=plain, check=True)
    assert "стачка" in (tmp_path / "tables" / "report.html").read_text(encoding="utf-8")
