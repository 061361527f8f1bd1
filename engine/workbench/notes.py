"""The reader's names, stars and notes, as they are stored. Each change is saved at once, and alone."""

from typing import Any, Literal

from filelock import FileLock

from engine.errors import InputError
from engine.files import read_json, write_json
from engine.runs.folder import RunFolder

Kind = Literal["messages", "events", "quiet", "topics", "citing"]
Entry = dict[str, Any]
Notes = dict[str, dict[str, Entry]]
_FILE = "notes.json"
_WRITTEN = ("name", "note", "starred", "hidden", "column")


def load_notes(run: RunFolder) -> Notes:
    path = run.reader_files / _FILE
    try:
        return dict(read_json(path))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise InputError(f"The notes in {path} are damaged. Mend the file, or move it away to start afresh.") from None


def save_note(
    run: RunFolder, kind: Kind, key: str, field: str, value: object, seen: object = None, about: Entry | None = None
) -> None:
    """`seen` is the value that the reader was changing. If another tab has changed a note since, both are kept.

    `about` says what the entry is attached to, so that it can be found again in another fit.
    """
    run.reader_files.mkdir(exist_ok=True)
    with FileLock(run.reader_files / ".lock"):
        notes = load_notes(run)
        entries = notes.setdefault(kind, {})
        entry = entries.setdefault(key, dict(about or {}))
        stored = entry.get(field)
        if field in ("name", "note") and stored and stored not in (seen, value):
            value = ("\n\n" if field == "note" else " / ").join(filter(None, [stored, str(value)]))
        entry[field] = value
        if kind != "citing" and not any(entry.get(name) for name in _WRITTEN):
            del entries[key]
        write_json(run.reader_files / _FILE, notes)
