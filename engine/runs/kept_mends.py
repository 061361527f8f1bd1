"""Where an archive's mends are kept: in its notebook or, until it has a run, in a file of the same form."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from engine.archive.amending import remended
from engine.archive.mending.mends import Mend
from engine.archive.messages import Archive
from engine.errors import InputError
from engine.files import read_json, write_json
from engine.runs.folder import RunFolder
from engine.runs.formats import load_archive
from engine.runs.note_files import load_notes, share_notes
from engine.runs.notes import MEND, Note, Notes, new_note_id


class KeptMends:
    """`run` is any run of the archive. `waiting` is the file for an archive that has none yet."""

    def __init__(self, run: RunFolder | None, waiting: Path | None = None) -> None:
        self._run = run
        self._waiting = waiting
        self.place = run.path if run else waiting  # where a change goes

    def mends(self) -> list[Mend]:
        """List them in the order in which they were made."""
        notes = self._waiting_notes()
        if self._run:
            # A run that the command made with a file of mends has them nowhere else.
            notes = notes.merged(_as_notes(fitted_mends(self._run))).merged(load_notes(self._run))
        mends = [Mend.from_json(note.value) for note in notes.current.values() if note.kind == MEND]
        return sorted(mends, key=lambda mend: mend.id)

    def add(self, mends: Iterable[Mend]) -> None:
        """Keep these after all the others, under new ids. Once it returns, they are on disk."""
        first = max([new_note_id(), *(mend.id for mend in self.mends())])
        self._save(_as_notes(replace(mend, id=f"{first}{number:05}") for number, mend in enumerate(mends)))

    def undo(self, mend_ids: Iterable[str]) -> None:
        self._save(Notes({}, dict.fromkeys(mend_ids, 1)))

    def move_to(self, run: RunFolder) -> None:
        """Put them in the notebook of a new run of the archive."""
        KeptMends(run, self._waiting)._save(_as_notes(self.mends()))

    def _save(self, change: Notes) -> None:
        if self._waiting is None:
            share_notes(self._run, change)  # type: ignore[arg-type]
            return
        self._waiting.parent.mkdir(exist_ok=True)
        with FileLock(self._waiting.parent / ".lock"):
            notes = self._waiting_notes().merged(change)
            if self._run:
                share_notes(self._run, notes)
                self._waiting.unlink(missing_ok=True)
            else:
                write_json(self._waiting, notes.as_json())

    def _waiting_notes(self) -> Notes:
        try:
            return Notes.from_json(read_json(self._waiting)) if self._waiting else Notes()
        except FileNotFoundError:
            return Notes()
        except (ValueError, TypeError, LookupError, AttributeError):
            raise InputError(f"The mends in {self._waiting} are damaged. Move that file away.") from None


def fitted_mends(run: RunFolder) -> list[Mend]:
    """List the mends that a run's messages were made with."""
    with run.reading():
        return list(map(Mend.from_json, run.about["mends"]))


def unfitted_mends(run: RunFolder) -> list[Mend]:
    """List the mends that were made or undone since a run's messages were saved, and that could change them."""
    changed = set(KeptMends(run).mends()) ^ set(fitted_mends(run))
    return sorted((mend for mend in changed if mend.kind != "accepted"), key=lambda mend: mend.id)


def with_latest_mends(run: RunFolder) -> Archive | RunFolder:
    """Give what a refit should start from: the run itself, unless its mends have changed."""
    if not unfitted_mends(run):
        return run
    with run.reading():
        archive = load_archive(run.stage("read"))
    return replace(remended(archive, KeptMends(run).mends(), run.settings), name=run.name)


def _as_notes(mends: Iterable[Mend]) -> Notes:
    return Notes({mend.id: Note(MEND, {"id": mend.message.id}, MEND, mend.as_json()) for mend in mends})
