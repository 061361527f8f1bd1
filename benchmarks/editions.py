"""How well printed editions are read: python -m benchmarks.editions FOLDER...

A folder has each book as NAME.txt.gz, beside its key NAME.truth.csv. A row of the key has the number of a `line`, and
the `date` and `author` of the item that holds it. Either may be blank, and the date is "none" if no item does.
"""

import argparse
import gzip
import re
from pathlib import Path

import pandas as pd

from benchmarks.tables import print_table
from engine.archive import read_archive, with_dates
from engine.settings import Settings

_MEASURES = ["Dates", "Wrong", "Senders", "Clean"]


def _bare(text: str) -> str:
    """Small unaccented letters alone, which neither the encoding nor the marks of type and of notes change."""
    return "".join(re.findall(r"\[\w{1,3}\]|([a-z])", text.lower()))


def scores(book: Path) -> list[float]:
    messages = with_dates(read_archive(book, Settings()).messages)
    texts = [_bare(text) for text in messages["text"]]
    lines = gzip.decompress(book.read_bytes()).decode("ascii", "ignore").split("\n")
    key = pd.read_csv(str(book).replace(".txt.gz", ".truth.csv"), dtype=str, keep_default_na=False)
    sought = (_bare(lines[int(line) - 1]) for line in key["line"])
    key["message"] = [next((place for place, text in enumerate(texts) if line in text), -1) for line in sought]
    key = key.join(messages[["date", "author"]].add_prefix("read "), "message").fillna("")

    dated = key[~key["date"].isin(["", "none"])]
    is_alone = ~dated["message"].duplicated(keep=False)
    agrees = pd.Series(map(str.startswith, dated["date"], dated["read date"]), dated.index)
    named = key[key["author"] != ""]
    senders = [
        name.lower() in re.findall(r"\w+", read.lower()) for name, read in named[["author", "read author"]].values
    ]
    return [
        (is_alone & (dated["date"] == dated["read date"])).mean(),
        ((dated["message"] >= 0) & ~(is_alone & agrees)).mean(),
        pd.Series(senders, dtype=float).mean(),
        (key.loc[key["date"] == "none", "message"] < 0).mean(),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    books = [book for folder in parser.parse_args().folders for book in sorted(folder.glob("*.txt.gz"))]
    rows = {book.name.removesuffix(".txt.gz"): scores(book) for book in books}
    rows["Mean"] = pd.DataFrame(rows.values()).mean().tolist()
    print_table(["Book", *_MEASURES], [[name, *row] for name, row in rows.items()])


if __name__ == "__main__":
    main()
