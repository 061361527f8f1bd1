"""The public Python API (docs/python.md). Everything else in `engine` may change between releases."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pandas as pd

from engine.archive.reading import Source, read_archive
from engine.errors import InputError
from engine.files import atomic, copy_folder
from engine.jobs.pipeline import Watcher, fit_archive
from engine.progress import ProgressCallback
from engine.runs.folder import RunFolder, require_unused
from engine.runs.results import Results
from engine.settings import Settings
from engine.workbench.bench import Workbench
from engine.workbench.exports.tables import (
    TABLE_NAMES,
    exported_files,
    exported_table,
    found_table,
    in_full,
    write_files,
)
from engine.workbench.messages.rankings import found_by


class Run:
    """A fitted archive. `Run(folder)` opens one that was saved."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._results = Results(RunFolder(Path(folder).absolute()))

    @property
    def settings(self) -> Settings:
        """As used, with the interval and the number of topics filled in."""
        return Workbench(self._results).settings

    def table(self, name: str) -> pd.DataFrame:
        """One of the tables that `export` writes, such as "events", "episodes" or "topics"."""
        if name not in TABLE_NAMES:
            raise InputError(f"There is no table {name!r}. Choose from {', '.join(TABLE_NAMES)}.")
        return exported_table(Workbench(self._results), name).copy()

    def messages(self, ids: Iterable[str] | str) -> pd.DataFrame:
        """These messages in full, in this order. The archive's other columns follow the usual six."""
        messages = self._results.messages.with_ids([ids] if isinstance(ids, str) else list(map(str, ids)))
        return in_full(messages)

    def search(self, query: str) -> pd.DataFrame:
        """The messages that match a query, with the most hits first, and with the columns of `messages`."""
        if not isinstance(query, str):
            raise InputError(f"A query is text, such as 'lebanon OR chamoun', not {query!r}.")
        bench = Workbench(self._results)
        return found_table(bench, found_by(bench, bench.query(query)))

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Write every table as a CSV file and as a sheet of tables.xlsx, and the starred messages as RIS."""
        write_files(exported_files(Workbench(self._results)), Path(folder))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Copy the run to a new or empty folder, which `Run` and the `capsule` command can open."""
        path = Path(folder).resolve()
        require_unused(path)
        with atomic(path) as draft:
            copy_folder(self._results.run.path, draft, hidden=False)


def fit(messages: Source, settings: Settings | None = None, *, on_progress: ProgressCallback | None = None) -> Run:
    """Fit Capsule to a DataFrame of messages, or to a file, a list of files or a folder.

    `on_progress` is called after every iteration. If it returns True, the fit stops and keeps what it has.
    The run lives in a temporary folder until `Run.save` is called.
    """
    settings = settings or Settings()
    scratch = tempfile.mkdtemp(prefix="capsule-")
    try:
        read = partial(read_archive, messages, settings)
        folder = fit_archive(read, settings, Path(scratch, "run"), Watcher(on_progress))
        run = Run(folder.path)
    except BaseException:
        shutil.rmtree(scratch, ignore_errors=True)
        raise
    weakref.finalize(run, shutil.rmtree, scratch, ignore_errors=True)
    return run
