"""Time the index of names on archives, and on several copies of each, to see that it grows in proportion.

python -m benchmarks.names FILE...
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import pandas as pd

from benchmarks.tables import print_table
from engine.analysis.names.finding import find_names
from engine.archive.reading import read_archive
from engine.settings import Settings

_COPIES = 4


def cpu_seconds(messages: pd.DataFrame, copies: int) -> float:
    texts = messages[["text"]].assign(marked="")
    batches = [texts.set_axis(texts.index + copy * len(texts)) for copy in range(copies)]
    parties = Counter(filter(None, [*messages["author"], *messages["recipient"]]))
    start = time.process_time()
    find_names(lambda: batches, parties, ["en"])
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    rows = []
    for path in parser.parse_args().files:
        messages = read_archive(path, Settings()).messages
        once = cpu_seconds(messages, 1)
        megabytes = messages["text"].str.len().sum() / 1e6
        rows.append([path.name, megabytes, once, cpu_seconds(messages, _COPIES) / once])
    print_table(["Archive", "MB of text", "CPU seconds", f"Ratio for {_COPIES} copies"], rows)


if __name__ == "__main__":
    main()
