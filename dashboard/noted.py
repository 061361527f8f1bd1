"""The events, episodes and topics that the reader has named or noted, for the Notebook and the report."""

from collections.abc import Iterator
from typing import NamedTuple

from dashboard.markup import Target
from dashboard.wording import headline
from engine.workbench.notebook import Notebook
from engine.workbench.notes import Entry

_OUTSIDE, _EARLIER = "outside this run", "of an earlier fit"


class Noted(NamedTuple):
    """One that this fit does not have has no `target`, and a remark says why."""

    title: str
    note: str
    target: Target | None
    remarks: list[str]


def noted_things(book: Notebook) -> Iterator[Noted]:
    spots = {key: spot for spot, keys in book.placed_events.items() for key in keys}
    for key, entry in sorted(book.entries("events").items()):
        interval, story = spots.get(key, (None, None))
        target = {"page": "events", "interval": interval if story is None else None, "story": story}
        yield _noted(entry["start"], entry, target if key in spots else None, _OUTSIDE)
    numbers = {key: row + 1 for row, keys in book.placed_quiet.items() for key in keys}
    for key, entry in sorted(book.entries("quiet").items()):
        target = {"page": "events", "quiet": numbers.get(key)}
        yield _noted(f"Quiet episode from {entry['start']}", entry, target if key in numbers else None, _EARLIER)
    for key, entry in book.entries("topics").items():
        kind, topic, current = book.topic_of(key)
        if kind == "entity":
            yield _noted(topic, entry, {"page": "entities", "sender": topic} if current else None, _OUTSIDE)
        else:
            page, label = ("topics", "Topic") if kind == "general" else ("hierarchy", "Hierarchy topic")
            yield _noted(f"{label} {topic}", entry, {"page": page, "topic": topic} if current else None, _EARLIER)


def _noted(what: str, entry: Entry, target: Target | None, otherwise: str) -> Noted:
    title = ": ".join(filter(None, [what, entry.get("name") or headline(entry["terms"], 4)]))
    remarks = {"hidden": entry.get("hidden"), otherwise: target is None}
    return Noted(title, entry.get("note", ""), target, [remark for remark, holds in remarks.items() if holds])
