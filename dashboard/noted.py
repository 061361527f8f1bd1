"""What the reader has named or noted, besides this run's messages, for the Notebook and the report."""

from collections.abc import Iterator
from typing import NamedTuple

from dashboard.state.parameters import Target
from dashboard.state.views import EventsView, HierarchyView, SendersView, TopicsView
from engine.workbench import Slot, Workbench
from engine.workbench.notebook.placing import Place

_KINDS = {
    "message": "Message",
    "interval": "Spike",
    "story": "Part of an episode",
    "episode": "Episode",
    "storyline": "Storyline",
    "quiet": "Quiet episode",
    "general": "Topic",
    "hierarchy": "Topic of the hierarchy",
    "parent": "Parent",
    "sender": "Sender",
}


class Noted(NamedTuple):
    """One that this fit does not have has no `target`, and a remark says so."""

    title: str
    about: str
    note: str
    target: Target | None
    remarks: list[str]
    slot: Slot


def noted_things(bench: Workbench) -> Iterator[Noted]:
    for place, slot in bench.notebook.everything():
        if place is None or place.kind != "message":
            yield described(bench, slot, place and _target(bench, place))


def described(bench: Workbench, slot: Slot, target: Target | None) -> Noted:
    entry = slot.entry
    kind = kind_of(slot)
    subject = slot.subject(bench.spelled)
    remarks = {"starred": entry.get("starred"), "hidden": entry.get("hidden"), "moved": slot.is_moved}
    remarks["not in this fit"] = not target
    title, about = (entry["name"], f"{kind}: {subject}") if "name" in entry else (kind, subject)
    said = [remark for remark in remarks if remarks[remark]]
    return Noted(title, about, entry.get("note", ""), target, said, slot)


def kind_of(slot: Slot) -> str:
    return _KINDS[slot.about["family"] if slot.kind == "topic" else slot.kind]


def _target(bench: Workbench, place: Place) -> Target:
    match place.kind:
        case "episode":
            return EventsView.link(story=bench.episodes[int(place.key)].story)
        case "interval" | "story" | "quiet" | "storyline":
            return EventsView.link(**{place.kind: place.key})
        case "sender":
            return SendersView.link(sender=place.key)
        case "general":
            return TopicsView.link(topic=place.key)
    return HierarchyView.link(parent=place.key) if place.kind == "parent" else HierarchyView.link(topic=place.key)
