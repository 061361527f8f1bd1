"""Time the command as a whole process: its help, a fit, and a refit with another decay.

python -m benchmarks.refits ARCHIVE [--against FOLDER_OR_COMMIT] [--rounds 5]

The other checkout runs in this environment, and the two take turns.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from pathlib import Path

import pandas as pd

from benchmarks.tables import print_table

_HERE = Path(__file__).resolve().parents[1]
_OTHER_DECAY = ("--decay", "linear", "--tau", "6")


def commands(archive: Path, fitted: Path) -> dict[str, list[object]]:
    """Give each command's arguments. `fitted` is a run of the archive with the default settings."""
    return {
        "--help": ["--help"],
        "Fit without the hierarchy": ["fit", archive, "--out", "plain", "--no-hierarchy"],
        "Refit to another decay": ["refit", fitted, "--out", "again", *_OTHER_DECAY],
    }


def seconds(checkout: Path, arguments: list[object], folder: str) -> float:
    command = [sys.executable, "-P", "-m", "dashboard", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=folder, env=environment)
    return time.perf_counter() - began


def time_round(fitted: dict[Path, Path], archive: Path) -> pd.DataFrame:
    """Give the seconds, by command and checkout. `fitted` has each checkout's own run."""
    times = defaultdict(list)
    for checkout, run in fitted.items():
        with tempfile.TemporaryDirectory() as folder:
            for name, arguments in commands(archive, run).items():
                times[name].append(seconds(checkout, arguments, folder))
    return pd.DataFrame(times).T


def checkout_of(given: str, scratch: Path) -> Path:
    if Path(given).is_dir():
        return Path(given).resolve()
    packed = scratch / "commit.zip"
    subprocess.run(["git", "archive", "--output", packed, given], check=True, cwd=_HERE)
    with zipfile.ZipFile(packed) as files:
        files.extractall(scratch)
    return scratch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--against", metavar="FOLDER_OR_COMMIT")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    archive = options.archive.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = [_HERE, checkout_of(options.against, Path(scratch))] if options.against else [_HERE]
        fitted = {checkout: Path(scratch, f"fitted-{number}") for number, checkout in enumerate(checkouts)}
        for checkout, run in fitted.items():  # this also compiles the kernels
            seconds(checkout, ["fit", archive, "--out", run], scratch)
        rounds = [time_round(fitted, archive) for _ in range(options.rounds)]
    medians = pd.concat(rounds).groupby(level=0, sort=False).median()
    headings = ["Median seconds", "This checkout"]
    if options.against:
        medians["ratio"] = medians[0] / medians[1]
        headings += [options.against, "Ratio"]
    print_table(headings, medians.itertuples())


if __name__ == "__main__":
    main()
