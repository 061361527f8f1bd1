"""Keep the reader's list of known events with a run."""

import pandas as pd

from engine.files import atomic
from engine.runs.folder import RunFolder

_FILE = "chronology.parquet"


def save_chronology(run: RunFolder, chronology: pd.DataFrame) -> None:
    run.reader_files.mkdir(exist_ok=True)
    with atomic(run.reader_files / _FILE) as draft:
        chronology.to_parquet(draft, index=False)


def load_chronology(run: RunFolder) -> pd.DataFrame | None:
    path = run.reader_files / _FILE
    return pd.read_parquet(path) if path.exists() else None


def remove_chronology(run: RunFolder) -> None:
    (run.reader_files / _FILE).unlink(missing_ok=True)
