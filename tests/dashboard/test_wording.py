import pandas as pd
import pytest

import engine
from dashboard.wording import nothing_stands_out, span
from engine.runs.folder import RunFolder
from engine.runs.results import Results
from engine.workbench.bench import Workbench
from sample_data import ARCHIVE


@pytest.mark.parametrize(
    ("start", "end", "interval", "expected"),
    [
        ("1958-07-14", "1958-07-14", "week", "14 to 20 Jul 1958"),
        ("1956-10-22", "1956-11-05", "week", "22 Oct to 11 Nov 1956"),
        ("1956-12-31", "1956-12-31", "week", "31 Dec 1956 to 6 Jan 1957"),
        ("1956-10-22", "1956-10-22", "day", "22 Oct 1956"),
        ("1956-10-01", "1957-10-01", "month", "Oct 1956 to Oct 1957"),
        ("1956-01-01", "1957-01-01", "year", "1956 to 1957"),
        ("3", "5", None, "interval 3 to interval 5"),
    ],
)
def test_a_span_runs_to_the_last_day_of_its_last_interval(start, end, interval, expected):
    assert span(start, end, interval) == expected


def test_one_document_a_year_is_told_why_nothing_stands_out(tmp_path):
    texts = pd.read_csv(ARCHIVE)["text"][:40]
    reports = pd.DataFrame({"date": [str(1850 + year) for year in range(40)], "text": texts})
    engine.fit(reports, engine.Settings(hierarchy=False)).save(tmp_path / "run")
    advice = nothing_stands_out(Workbench(Results(RunFolder(tmp_path / "run"))))
    assert "Most years hold one message" in advice
    assert "longer interval" not in advice


def test_quiet_episodes_are_offered_only_if_there_are_some(results):
    bench = Workbench(results)
    assert "quiet episodes" in nothing_stands_out(bench)
    bench.quiet_episodes = {}
    assert "quiet episodes" not in nothing_stands_out(bench)
