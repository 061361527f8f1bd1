"""Time the index and its searches beside a plain scan. `--copies` repeats the archive to make a large one.

python -m benchmarks.search ARCHIVE [--copies 14]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from benchmarks.tables import print_table
from engine.archive.reading import read_archive
from engine.runs.folder import RunFolder
from engine.runs.saved_messages import SavedMessages
from engine.runs.search_index import SearchIndex
from engine.settings import Settings
from engine.workbench.search.answers import search
from engine.workbench.search.query import Query

_QUERIES = 9


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def scan(saved: SavedMessages, word: str) -> int:
    return sum(
        pc.sum(pc.match_substring_regex(batch["text"], rf"(?i)\b{word}\b")).as_py() for batch in saved.batches("text")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()
    archive = read_archive(options.archive, Settings())
    messages, metadata = (
        pd.concat([part] * options.copies, ignore_index=True) for part in (archive.messages, archive.metadata)
    )
    # Words are drawn as they are used, so the common ones, which are the slow ones, come up often.
    texts = archive.messages["text"].sample(2000, random_state=0).str.findall(r"\b([a-zA-Z]{4,}) ([a-zA-Z]{4,})\b")
    pairs = texts.explode().dropna().sample(_QUERIES, random_state=0).tolist()
    with tempfile.TemporaryDirectory() as folder:
        run = RunFolder.create(Path(folder) / "run", replace(archive, messages=messages, metadata=metadata), Settings())
        index = SearchIndex(saved := SavedMessages(run))
        print(f"{len(messages):,} messages were indexed in {seconds(index.build):.1f} s.")
        timings = {"a plain scan for a word": [seconds(partial(scan, saved, word)) for word, _ in pairs[:3]]}
        for form in ("{}", '"{} {}"', "{} OR {}", "{} NEAR/5 {}", "{:.4}*"):
            queries = [Query(form.format(*map(str.lower, pair))) for pair in pairs]
            timings[form.format("word", "word")] = [seconds(partial(search, index, query)) for query in queries]
    print_table(["Query", "Median seconds", "Slowest"], [[name, np.median(t), max(t)] for name, t in timings.items()])


if __name__ == "__main__":
    main()
