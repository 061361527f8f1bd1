"""The small awkward files in inputs/, each with its right reading."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from dashboard.cli.commands import app
from engine.errors import InputError

FOLDER = Path(__file__).with_name("inputs")
CASES = [
    pytest.param(listing.parent, case, id=case["file"])
    for listing in sorted(FOLDER.rglob("expected.json"))
    for case in json.loads(listing.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_a_file_is_read_or_refused_as_expected(folder, case, monkeypatch):
    monkeypatch.chdir(folder)
    done = CliRunner().invoke(app, ["read", case["file"], *case.get("args", [])])
    if "refusal" in case:
        assert isinstance(done.exception, InputError)
        assert re.search(case["refusal"], str(done.exception).replace(case["file"], ""), re.IGNORECASE)
        return
    messages = [json.loads(line) for line in done.stdout.split("\n") if line]
    for message, expected in zip(messages, case["messages"], strict=True):
        assert {field: message[field].split() for field in expected} == {f: v.split() for f, v in expected.items()}
    assert re.search(case.get("report", ""), done.stderr, re.IGNORECASE)
