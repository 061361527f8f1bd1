"""Read the notes of format 1, which knew a message by its id alone and were copied from run to run."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pandas as pd

from engine.analysis.terms import SHOWN_TERMS
from engine.files import read_json
from engine.runs.message_anchors import about_message
from engine.runs.notes import About, Note, Notes
from engine.runs.results import Results
from engine.runs.saved_messages import SavedMessages

_NOTES, _CHRONOLOGY = FORMAT_1_FILES = ("notes.json", "chronology.parquet")
_FIELDS = ("name", "note", "starred", "hidden", "column")


def read_format_1_notes(saved: SavedMessages) -> Notes:
    """Give each value an id made from itself, so that copies of a note become one, and notes that differ both stay."""
    notes = {}
    for key, note in _stored(saved):
        content = json.dumps([key, note.field, note.value]).encode()
        notes["0" * 12 + hashlib.sha256(content).hexdigest()[:16]] = note.checked()
    return Notes(notes)


def _stored(saved: SavedMessages) -> Iterator[tuple[str, Note]]:
    run = saved.run
    with suppress(FileNotFoundError):
        events = pd.read_parquet(run.reader_files / _CHRONOLOGY).to_dict("records")
        yield "chronology", Note("chronology", {}, "events", events)
    try:
        sections = read_json(run.reader_files / _NOTES)
    except FileNotFoundError:
        return
    results = Results(run) if run.has("tables") else None
    for section, entries in sections.items():
        for key, entry in entries.items():
            if entry.keys().isdisjoint(_FIELDS):
                raise KeyError(key)
            for field in (name for name in entry.keys() & _FIELDS if entry[name] or name == "column"):
                kind, about = _subject(saved, results, section, key, entry, field)
                yield f"{section} {key}", Note(kind, about, field, entry[field])


def _subject(
    saved: SavedMessages, results: Results | None, section: str, key: str, entry: dict[str, Any], field: str
) -> tuple[str, About]:
    described = {name: value for name, value in entry.items() if name not in _FIELDS}
    match section:
        case "messages" if message := saved.with_id(key):
            return "message", about_message(saved, message)
        case "messages":  # the run is of a part of the files, so only the id is known
            unknown = dict.fromkeys(("date", "author", "recipient", "opening", "digest"), "")
            return "message", {"id": key, "source": saved.run.source, "day": 0, "pairs": [], **unknown}
        case "events":
            return _event(results, described, field)
        case "quiet":
            return "quiet", described
        case "topics" if key.startswith("entity "):
            return "sender", {"sender": key.removeprefix("entity ")}
        case "topics":
            fit, family, number = key.split(" ")
            return "topic", {"fit": fit, "family": family, "number": int(number), **described}
        case "citing":
            return "citing", {"part": key}
    raise KeyError(section)


def _event(results: Results | None, about: About, field: str) -> tuple[str, About]:
    """An interval's name was its leading story's too, and hiding an episode was hiding its peak."""

    def terms_at_that_time(name: str) -> list[list[str]]:
        if results is None:
            return []
        events = results.table("events")
        same = events.index[(events["first_day"] == about["days"][0]) & (events["last_day"] == about["days"][1])]
        table = results.table(name)
        return [list(terms[:SHOWN_TERMS]) for terms in table["terms"][table["interval"].isin(same)]]

    stories = terms_at_that_time("stories")
    peaks = terms_at_that_time("episodes")
    if about["terms"]:
        return "story" if field == "hidden" and about["terms"] not in peaks else "episode", about
    if stories and field != "hidden":
        return "episode", about | {"terms": stories[0]}
    return "interval", {"start": about["start"], "days": about["days"]}
