"""An upload, and the archive that is read from it with its corrections and mends."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from engine.archive.amending import corrected, in_period, mended_within, with_warnings
from engine.archive.columns import guess_columns
from engine.archive.dates.days import with_dates
from engine.archive.dates.doubts import Doubt, doubtful_dates, likely_placeholders
from engine.archive.formats.sorting import ParsedFiles, sort_files
from engine.archive.headings import ROLES
from engine.archive.mending.applying import apply_mends, unmended
from engine.archive.mending.doubts import doubts_of
from engine.archive.mending.mends import Mend
from engine.archive.messages import Archive
from engine.archive.reading import assemble
from engine.archive.rereading import as_parsed
from engine.archive.senders import spelling_key
from engine.archive.table import Table
from engine.archive.unpacking import File
from engine.errors import InputError
from engine.jobs.store import RunStore
from engine.runs.folder import RunFolder
from engine.runs.formats import load_archive
from engine.runs.kept_mends import KeptMends
from engine.settings import COLUMNS, DATING, PARSING, READING_SETTINGS, Placeholders, Settings, settings_of

T = TypeVar("T")
_UPLOADS_IN_MEMORY = 8  # a dashboard has one, and a demo one for each visitor
# The settings on which each step of the reading depends, with those of the steps before it.
_PARSING = settings_of(PARSING)
_COLUMNS = settings_of(PARSING | COLUMNS)
_DATES = settings_of(PARSING | COLUMNS | DATING)


class HeldFile(NamedTuple):
    name: str
    digest: str  # of its content, which is stored under this name
    size: int
    inside: bool  # it came in a folder

    @property
    def source(self) -> str:
        """The file or the folder that the reader gave."""
        return self.name.split("/")[0] if self.inside else self.name


@dataclass(frozen=True)
class Upload:
    """Files, or a saved run's messages, with the reader's corrections.

    `settings` holds all her answers, even those about a file that she has since removed. A date that is
    "corrected" to itself is one that she has chosen to keep.
    """

    id: str  # a digest of the files that it began with, or the run's id
    files: tuple[HeldFile, ...] = ()
    run: str | None = None
    settings: Settings = field(default_factory=Settings)


class Reading:
    """The steps from an upload to its archive. Each is kept in memory until something that it depends on changes."""

    def __init__(self, store: RunStore, upload: Upload, contents: Path) -> None:
        self.upload = upload
        self._store = store
        self._contents = contents
        self._shelf = _shelf_of(contents)

    def parsed(self) -> ParsedFiles:
        return self._step("parsed", _PARSING, self._parse)

    def main_table(self) -> Table:
        return max(self.parsed().tables, key=lambda table: (table.roles is not None, len(table.cells)))

    def columns(self) -> dict[str, str]:
        """Map each role to its column in the main table."""
        return self._step("columns", _COLUMNS, lambda: guess_columns(self.main_table(), self._table_settings()))

    def as_read(self) -> Archive:
        """The messages as the files give them. It raises a question about the dates as an error."""
        return self._step("as read", _DATES, lambda: assemble(self.parsed(), self._table_settings()))

    def placeholders(self) -> tuple[Placeholders, int] | None:
        return self._step("placeholders", _DATES, lambda: likely_placeholders(self.as_read().messages))

    def doubtful_dates(self) -> list[Doubt]:
        """List the dates to ask about: those in doubt that no mend has settled, and those that have an answer."""
        return self.from_mended("doubtful dates", self._find_doubtful_dates)

    def settings(self) -> Settings:
        """The answers that apply to the files as they are now."""
        return self.from_mended("settings", self._applicable_settings, also=self.upload.settings)

    def corrected(self) -> Archive:
        """The archive before its mends and its period."""
        return self.from_mended("corrected", lambda: corrected(self.as_read(), self.settings()))

    def archive(self) -> Archive:
        """The archive that a run would have."""

        def amend() -> Archive:
            mended = mended_within(self.corrected(), self.mends, self.settings())
            return with_warnings(in_period(mended.archive, self.settings()))

        return self.from_mended("archive", amend)

    @cached_property
    def mends(self) -> list[Mend]:
        return self.kept_mends.mends()

    @cached_property
    def kept_mends(self) -> KeptMends:
        """They are in the notebook of an earlier run of the archive, or else wait under the upload's id."""
        if self.upload.run:
            return KeptMends(self._store.open(self.upload.run))
        return KeptMends(self._earlier_run(), self._store.folder / ".mends" / f"{self.upload.id}.json")

    def from_mended(self, name: str, make: Callable[[], T], also: object = None) -> T:
        """Keep something that depends on all the corrections and mends."""
        return self._step(name, READING_SETTINGS, make, (self.kept_mends.place, self.mends, also))

    def _step(self, name: str, settings: tuple[str, ...], make: Callable[[], T], also: object = None) -> T:
        upload = self.upload
        version = (upload.files, upload.run, [getattr(upload.settings, setting) for setting in settings], also)
        return self._shelf.get(name, version, make)

    def _parse(self) -> ParsedFiles:
        if self.upload.run:
            run = self._store.open(self.upload.run)
            with run.reading():
                return as_parsed(unmended(load_archive(run.stage("read"))))
        files = (
            File(file.name, (self._contents / file.digest).read_bytes(), file.inside) for file in self.upload.files
        )
        return sort_files(files, self.upload.settings, self._store.unpacked_bytes)

    def _table_settings(self) -> Settings:
        """Drop the answers about columns and files that are not there now."""
        settings = self.upload.settings
        tables = self.parsed().tables
        headings = {"", *(heading for table in tables for heading in table.cells)}
        names = {name for table in tables for name in (table.name, *(table.files or ()))}
        columns = (f"{role}_column" for role in ROLES)
        absent: dict[str, Any] = {column: None for column in columns if getattr(settings, column) not in headings}
        orders = tuple((name, order) for name, order in settings.date_orders if name in names)
        return replace(settings, date_orders=orders, **absent)

    def _applicable_settings(self) -> Settings:
        settings = self._table_settings()
        answers = dict(settings.date_corrections)
        corrections = []
        for doubt in self.doubtful_dates():
            # A far-off date would squeeze the whole timeline into a corner, so it starts as left out.
            answer = answers.get(doubt.date, "" if doubt.far_off else doubt.date)
            if answer != doubt.date:
                corrections.append((doubt.date, answer))
        senders = set(map(spelling_key, self.as_read().messages["author"].unique()))
        merges = tuple((old, new) for old, new in settings.merged_senders if spelling_key(old) in senders)
        return replace(settings, date_corrections=tuple(corrections), merged_senders=merges)

    def _find_doubtful_dates(self) -> list[Doubt]:
        archive = self.as_read()
        doubts = {doubt.date: doubt for doubt in doubtful_dates(archive.messages)}
        if doubts and self.mends:
            mended = apply_mends(archive, self.mends).archive
            doubted = mended.messages.iloc[[doubt.position for doubt in doubts_of(mended)]]
            unsettled = set(with_dates(doubted)["date"])
            doubts = {date: doubt for date, doubt in doubts.items() if date in unsettled}
        # Another file can make a date look ordinary. Her answer about it still holds.
        for date in dict(self.upload.settings.date_corrections).keys() - doubts.keys():
            places = archive.messages.index[with_dates(archive.messages)["date"] == date]
            if len(places):
                doubts[date] = Doubt(date, len(places), int(places[0]), "was in doubt", far_off=False)
        return sorted(doubts.values())

    def _earlier_run(self) -> RunFolder | None:
        runs = self._store.runs()
        notebook = self._step(
            "notebook",
            _DATES,
            lambda: self._store.notebook_of(self.as_read(), self.upload.settings),
            also=[run.path for run in runs],
        )
        return next((run for run in runs if run.notebook == notebook), None)


class _Shelf:
    """The latest result of each step, or its refusal. A page that asks while another is reading waits for it."""

    def __init__(self) -> None:
        self.results: dict[str, tuple[object, Any]] = {}
        self._lock = threading.RLock()

    def get(self, name: str, version: object, make: Callable[[], T]) -> T:
        with self._lock:
            kept_version, result = self.results.get(name, (None, None))
            if kept_version != version:
                try:
                    result = make()
                except InputError as error:
                    result = error
                self.results[name] = (version, result)
        if isinstance(result, InputError):
            raise result.with_traceback(None)
        return result


@lru_cache(maxsize=_UPLOADS_IN_MEMORY)
def _shelf_of(contents: Path) -> _Shelf:
    return _Shelf()


def forget_reading(contents: Path) -> None:
    _shelf_of(contents).results.clear()
