"""What the reader has named or noted, besides this run's messages, for the Notebook and the report."""

from collections.abc import Iterator
from typing import NamedTuple

from dashboard.markup import Target
from engine.workbench import Workbench
from engine.workbench.placing import Place
from engine.workbench.storylines import numbers_of

_KINDS = {
    "message": "Message",
    "interval": "Spike",
    "story": "Story",
    "episode": "Episode",
    "storyline": "Storyline",
    "quiet": "Quiet episode",
    "topic": "Topic",
    "sender": "Sender",
}


class Noted(NamedTuple):
    """One that this fit does not have has no `target`, and a remark says so."""

    title: str
    about: str
    note: str
    target: Target | None
    remarks: list[str]


def noted_things(bench: Workbench) -> Iterator[Noted]:
    for place, slot in bench.notebook.everything():
        if place and place.kind == "message":
            continue
        entry, kind, target = slot.entry, _KINDS[slot.kind], place and _target(bench, place)
        if slot.about.get("family", "").startswith("parent"):
            kind = "Parent"
        remarks = {"starred": entry.get("starred"), "hidden": entry.get("hidden"), "moved": entry.get("parent")}
        remarks["not in this fit"] = not target
        subject = slot.subject(bench.spelled)
        title, about = (entry["name"], f"{kind}: {subject}") if "name" in entry else (kind, subject)
        yield Noted(title, about, entry.get("note", ""), target, [remark for remark in remarks if remarks[remark]])


def _target(bench: Workbench, place: Place) -> Target | None:
    match place.kind:
        case "episode":
            return {"page": "events", "story": bench.episodes[int(place.key)].story}
        case "interval" | "story" | "quiet":
            return {"page": "events", place.kind: place.key}
        case "storyline":
            joined = (whole for whole, parts in numbers_of(bench)[1].items() if place.key in parts)
            return {"page": "events", "storyline": next(joined)}
        case "sender":
            return {"page": "entities", "sender": place.key}
        case "general":
            return {"page": "topics", "topic": place.key}
    family, _, tree = place.kind.partition("-")
    shown = bench.tree and bench.tree.saved.number == tree
    return {"page": "hierarchy", "parent" if family == "parent" else "topic": place.key} if shown else None
