"""Time the command as a whole process: a fit and a refit with another decay, with the hierarchy and without.

python -m benchmarks.refits ARCHIVE
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.tables import print_table

_ROUNDS = 3
_OTHER_DECAY = ("--decay", "linear", "--tau", "6")


def seconds(*arguments: object) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-P", "-m", "dashboard", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - began


def fits(archive: Path, *options: str) -> list[float]:
    """The default fit, a fresh one with the other decay, and the refit that gives the same as that."""
    with tempfile.TemporaryDirectory() as scratch:
        first, fresh, again = (Path(scratch) / name for name in ("first", "fresh", "again"))
        return [
            seconds("fit", archive, "--out", first, *options),
            seconds("fit", archive, "--out", fresh, *options, *_OTHER_DECAY),
            seconds("refit", first, "--out", again, *_OTHER_DECAY),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    archive = parser.parse_args().archive
    without, whole = np.median([[fits(archive, "--no-hierarchy"), fits(archive)] for _ in range(_ROUNDS)], axis=0)
    rows = [[name, *row, row[2] / row[1]] for name, row in (("Without", without), ("With the hierarchy", whole))]
    print_table(["Median seconds", "Default fit", "Fit with another decay", "Refit to it", "Refit over fit"], rows)
    print(f"\nThe hierarchy makes the default fit {whole[0] / without[0]:.2f} times as long.")


if __name__ == "__main__":
    main()
