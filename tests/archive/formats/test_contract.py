"""The contract between the readers and the sorting of files."""

import pickle
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

import pytest

from engine.archive.formats import contract, sorting
from engine.archive.table import Fault, Record
from engine.errors import InputError

ARCHITECTURE = Path(__file__).parents[3] / "docs" / "architecture.md"


@pytest.fixture
def with_documented_reader(monkeypatch):
    example = re.search(r"```python\n([^`]*class LogReader.*?)```", ARCHITECTURE.read_text(encoding="utf-8"), re.DOTALL)
    names = vars(contract) | {"Iterator": Iterator, "Record": Record, "Fault": Fault}
    exec(dedent(example[1]), names)
    monkeypatch.setattr(sorting, "READERS", [names["LogReader"], *sorting.READERS])


@pytest.mark.usefixtures("with_documented_reader")
def test_the_documented_reader_needs_only_its_line_in_the_list(read, shown, zipped):
    archive = read(zipped({"a.log": "1805-10-21|Hardy|Light airs\nsmudged", "b.log": " "}), "logs.zip")
    assert shown(archive) == [("1805-10-21", "Hardy", "Light airs")]
    assert archive.left_out[["file", "row", "reason"]].to_numpy().tolist() == [
        ["logs.zip/a.log", 2, "it does not have three fields"],
        ["logs.zip/b.log", 0, "it is empty. Export it again."],
    ]


@pytest.mark.usefixtures("with_documented_reader")
def test_a_file_of_nothing_but_faults_is_refused_with_the_first(read):
    with pytest.raises(InputError, match=r"no messages \(a.log, row 1: it does not have three fields\)"):
        read("smudged\ntorn", "a.log")


def test_a_refusal_that_does_not_start_with_the_name_is_listed_whole(read, zipped):
    broken = 'date,text\n1945-01-29,"open\n1945-01-30,a,b\n'
    archive = read(zipped({"a.csv": broken, "b.csv": "date,text\n1945-01-29,a\n"}), "in.zip")
    assert archive.left_out["reason"][0].startswith("it has a quotation mark in row 2 that opens a cell")


def test_a_refusal_can_be_sent_between_processes():
    error = pickle.loads(pickle.dumps(InputError.about("a.pdf", "is a scan", "Run OCR.")))
    assert (str(error), error.reason) == ("a.pdf is a scan. Run OCR.", "it is a scan. Run OCR.")
