"""The upload in hand. A store keeps one on disk, from its first file until it becomes a run or is discarded."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from typing import Any, Literal

from filelock import FileLock

from engine.archive.messages import Archive
from engine.archive.naming import distinctly_named
from engine.archive.unpacking import File
from engine.errors import InputError
from engine.files import atomic, read_json, write_json
from engine.jobs.store import RunStore
from engine.jobs.upload import HeldFile, Reading, Upload, forget_reading
from engine.jobs.visitors import VISITOR_UPLOAD_BYTES
from engine.runs.folder import RunFolder
from engine.settings import READING_SETTINGS, Settings

PairedSetting = Literal["date_orders", "date_corrections", "merged_senders"]


class Hand:
    """Each change is made to the upload as it is on disk, under a lock, so one tab never undoes another's."""

    def __init__(self, store: RunStore) -> None:
        self._store = store
        self._folder = store.folder / ".upload"
        self._record = self._folder / "upload.json"
        self._contents = self._folder / "files"
        self._last_run = self._folder / "became.json"  # the run that the last upload became
        self._lock = FileLock(store.folder / ".upload.lock")

    def upload(self) -> Upload | None:
        try:
            saved = read_json(self._record)
            files = tuple(HeldFile(*file) for file in saved["files"])
            return Upload(saved["id"], files, saved["run"], Settings(**saved["settings"]))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError, KeyError):
            raise InputError(f"The upload in hand is damaged. Delete {self._folder}, and upload it again.") from None

    def reading(self) -> Reading:
        return Reading(self._store, self._required(), self._contents)

    def archive(self) -> Archive:
        return self.reading().archive()

    def add(self, files: Iterable[File]) -> None:
        """Keep files beside those in hand. One with the same name and content as a file in hand is not added again."""
        with self._lock:
            upload = self.upload()
            if upload and upload.run:
                raise InputError("A saved run's messages are in hand. Fit or discard them, and then give your files.")
            held = upload.files if upload else ()
            known = {(file.name, file.digest) for file in held}
            fresh = [file for file in files if (file.name, _digest(file.content)) not in known]
            if not fresh:
                return
            size = sum(file.size for file in held) + sum(len(file.content) for file in fresh)
            if self._store.public and size > VISITOR_UPLOAD_BYTES:
                most = VISITOR_UPLOAD_BYTES // 1024**2
                raise InputError(f"The demo takes up to {most} MB in all, so these files were not added. Give fewer.")
            added = tuple(map(self._keep, distinctly_named(fresh, (file.name for file in held))))
            if upload is None:
                # The same files, under any names, find the mends that an earlier upload of them left.
                upload = Upload(_digest(" ".join(sorted(file.digest for file in added)).encode())[:16])
            self._save(replace(upload, files=held + added))

    def take_run(self, run: RunFolder) -> None:
        """Take a saved run's messages in hand, to correct them without their files."""
        # The messages have had their amendments, and a side or a perspective may name what is about to change.
        names = (*READING_SETTINGS, "perspective", "sides", "sprite_model")
        spent = {name: getattr(Settings(), name) for name in names}
        with self._lock:
            if (upload := self.upload()) is None:
                self._save(Upload(run.path.name, run=run.path.name, settings=replace(run.settings, **spent)))
            elif upload.run != run.path.name:
                raise InputError("Another upload is in hand. Fit or discard it, and then correct this run.")

    def remove(self, source: str) -> None:
        """Remove a file or a folder. The upload goes with its last one."""
        with self._lock:
            upload = self.upload()
            if upload is None or upload.run:
                return
            if remaining := tuple(file for file in upload.files if file.source != source):
                self._save(replace(upload, files=remaining))
            else:
                self.discard(upload.id)

    def choose(self, **settings: Any) -> None:
        with self._lock:
            upload = self._required()
            self._save(replace(upload, settings=replace(upload.settings, **settings)))

    def answer(self, setting: PairedSetting, answers: dict[str, str | None]) -> None:
        """Change some of a setting's pairs, and keep the others. None takes an answer back."""
        with self._lock:
            pairs = dict(getattr(self._required().settings, setting)) | answers
            self.choose(**{setting: {old: new for old, new in pairs.items() if new is not None}})

    def discard(self, upload_id: str) -> None:
        """The id keeps a tab that shows an earlier upload from discarding this one."""
        with self._lock:
            if (upload := self.upload()) and upload.id == upload_id:
                self._record.unlink()
                shutil.rmtree(self._folder)
                forget_reading(self._contents)

    def become_run(self, fill_in: Callable[[Settings], Settings] = lambda settings: settings) -> RunFolder:
        """Add the upload to the store as a run, with its mends. Asked again, give the same run."""
        with self._lock:
            if self.upload() is None and self._last_run.exists():
                return self._store.open(read_json(self._last_run))
            reading = self.reading()
            notebook = self._store.open(reading.upload.run).notebook if reading.upload.run else None
            run = self._store.add(reading.archive(), fill_in(reading.settings()), notebook)
            reading.kept_mends.move_to(run)
            self.discard(reading.upload.id)
            self._folder.mkdir()
            write_json(self._last_run, run.path.name)
        return run

    def _required(self) -> Upload:
        if (upload := self.upload()) is None:
            raise InputError("There is no upload in hand. Give your files on the Archive page.")
        return upload

    def _keep(self, file: File) -> HeldFile:
        digest = _digest(file.content)
        self._contents.mkdir(parents=True, exist_ok=True)
        with atomic(self._contents / digest) as draft:
            draft.write_bytes(file.content)
        return HeldFile(file.name, digest, len(file.content), file.inside)

    def _save(self, upload: Upload) -> None:
        """Write the record, and then delete the contents that it does not list."""
        self._folder.mkdir(exist_ok=True)
        write_json(self._record, asdict(upload))
        listed = {file.digest for file in upload.files}
        for path in list(self._contents.glob("*")):
            if path.name not in listed:
                path.unlink()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
