"""The names in a run's messages. They are kept beside its counts, since they depend on its languages."""

from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path

import pandas as pd
from filelock import FileLock

from engine.analysis.names.finding import FoundNames, find_names
from engine.archive.messages import MARKED_NAMES
from engine.archive.senders import parties_in
from engine.files import atomic, is_writable
from engine.runs.folder import RunFolder
from engine.runs.formats import text_batches
from engine.runs.saved_messages import SavedMessages
from engine.runs.schema import METADATA_PREFIX

# In the order of FoundNames. Raise the number whenever a text would give other names.
_FILES = ("names-1.parquet", "name_forms-1.parquet")
_MARKED = METADATA_PREFIX + MARKED_NAMES


def has_names(run: RunFolder) -> bool:
    return all(path.exists() for path in _paths(run))


def keep_names(run: RunFolder) -> None:
    if not has_names(run):
        mentioned_names(run)


def mentioned_names(run: RunFolder) -> FoundNames:
    """Read them from the run or, if it lacks them, from its messages. A run that can be written to keeps them."""
    folder = run.stage("corpus")
    with FileLock(folder / ".names.lock") if is_writable(folder) else nullcontext():  # the fit may be finding them
        with suppress(OSError, ValueError):  # the files hold nothing that the messages do not
            mentions, forms = map(pd.read_parquet, _paths(run))
            return FoundNames(mentions.astype({"form": "category", "written": "category"}), forms)
        found = _find(run)
        for table, path in zip(found, _paths(run), strict=True):
            with suppress(OSError), atomic(path) as draft:
                table.to_parquet(draft, index=False)
    return found


def _paths(run: RunFolder) -> list[Path]:
    return [run.stage("corpus") / name for name in _FILES]


def _find(run: RunFolder) -> FoundNames:
    saved = SavedMessages(run)
    is_marked = _MARKED in saved.metadata

    def batches() -> Iterator[pd.DataFrame]:
        for batch in text_batches(run.stage("read"), ["text", _MARKED] if is_marked else ["text"]):
            yield batch.assign(marked=batch.get(_MARKED, ""))

    parties: Counter[str] = Counter()
    for role in ("author", "recipient"):
        for cell, messages in saved.category(role).value_counts().items():
            parties.update(dict.fromkeys(parties_in(cell), messages))
    with run.reading():
        return find_names(batches, parties, run.json("corpus", "labels").get("languages") or ["en"])
