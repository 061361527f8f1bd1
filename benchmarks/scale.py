"""Fit simulated archives of the paper's shape through the command, and watch its time and memory.

python -m benchmarks.scale FOLDER 20000 200000 2021852 [--text] [-- OPTIONS OF FIT]
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

import engine
from benchmarks.tables import print_table

_MESSAGES = 2_021_852
_SENDERS = 22_961
_TERMS = 6_293
_TOPICS = 100
_WEEKS = 300
_WORDS = 60  # which gives about 50 distinct terms
_AT_ONCE = 100_000


def write_archive(folder: Path, messages: int, *, as_text: bool) -> Path:
    """Each word comes from one of two topics, from its sender or from a recent event, and follows Zipf's law there."""
    rng = np.random.default_rng(0)
    sender_count = max(10, _SENDERS * messages // _MESSAGES)
    weeks = np.sort(rng.integers(_WEEKS, size=messages))
    senders = rng.permutation(
        np.resize(np.append(np.arange(sender_count), _zipf(rng, sender_count, messages)), messages)
    )
    orders = np.array([rng.permutation(_TERMS) for _ in range(_TOPICS + _WEEKS + 1)], np.int32)
    eventful = rng.gamma(0.5, 0.1, _WEEKS)
    names = pa.array(["w" + "".join(chr(97 + int(digit)) for digit in f"{term:04}") for term in range(_TERMS)])
    folder.mkdir(parents=True)
    path = folder / ("archive.csv" if as_text else "train.tsv")
    with path.open("wb") as file:
        for first in range(0, messages, _AT_ONCE):
            own = slice(first, first + _AT_ONCE)
            shape = (len(weeks[own]), _WORDS)
            events = np.maximum(weeks[own, None] - rng.geometric(0.6, shape) + 1, 0)
            topics = np.take_along_axis(rng.integers(_TOPICS, size=(shape[0], 2)), rng.integers(2, size=shape), 1)
            ranks = _zipf(rng, _TERMS, shape)
            chance = rng.random(shape)
            terms = orders[np.where(chance < eventful[events], _TOPICS + events, topics), ranks]
            terms = np.where(chance > 0.85, orders[-1, (ranks + 97 * senders[own, None]) % _TERMS], terms)
            if as_text:
                words = pa.FixedSizeListArray.from_arrays(names.take(terms.ravel()), _WORDS).cast(pa.list_(pa.string()))
                dates = np.datetime64("1973-01-01") + 7 * weeks[own] + rng.integers(7, size=shape[0])
                columns = {"date": dates, "author": senders[own], "text": pc.binary_join(words, " ")}
            else:
                keys, counts = np.unique(
                    np.arange(first, first + shape[0])[:, None] * _TERMS + terms, return_counts=True
                )
                columns = {"message": keys // _TERMS, "term": keys % _TERMS, "count": counts}
            options = pyarrow.csv.WriteOptions(include_header=as_text and not first, delimiter="," if as_text else "\t")
            pyarrow.csv.write_csv(pa.table(columns), file, options)
    if not as_text:
        pd.DataFrame({"sender": senders, "week": weeks}).to_csv(folder / "meta.tsv", sep="\t", header=False)
    return path if as_text else folder


def _zipf(rng: np.random.Generator, size: int, shape: int | tuple[int, int]) -> np.ndarray:
    return (np.exp(rng.random(shape) * np.log(size + 1)) - 1).astype(np.int64)


def watch_fit(archive: Path, out: Path, options: list[str]) -> tuple[float, float, float]:
    """Seconds; the most gigabytes resident; and the most that were not pages of files, which can be dropped."""
    command = [sys.executable, "-P", "-m", "dashboard", "fit", str(archive), "--out", str(out), "--overwrite"]
    began = time.perf_counter()
    resident = 0
    private = 0
    process = psutil.Popen([*command, "--topics", "100", "--no-hierarchy", *options], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        memory = process.memory_info()
        resident = max(resident, memory.rss)
        private = max(private, memory.rss - getattr(memory, "shared", 0))
        time.sleep(0.05)
    return time.perf_counter() - began, resident / 1e9, private / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--text", action="store_true", help="start from a CSV file of words, and not from counts")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    rows = []
    for size in options.sizes:
        name = f"{size}-{'text' if options.text else 'counts'}"
        source = options.folder / name
        archive = source / "archive.csv" if options.text else source
        if not source.exists():
            write_archive(source, size, as_text=options.text)
        measured = watch_fit(archive, options.folder / "runs" / name, sys.argv[split + 1 :])
        steps = engine.Run(options.folder / "runs" / name).table("progress")
        rows.append([f"{size:,}", len(steps), steps.query("stage == 'capsule'")["seconds"].median(), *measured])
    print_table(["Messages", "Iterations", "Seconds each", "Seconds in all", "Peak GB", "Of which not files"], rows)


if __name__ == "__main__":
    main()
