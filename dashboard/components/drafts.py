"""Text boxes that save as the reader types. assets/drafts.js is their other half."""

import time
from functools import cache
from typing import Any

import streamlit as st

from dashboard.components.address import redraw
from dashboard.markup import asset
from dashboard.wording import explain
from engine.jobs import RunStore
from engine.workbench import Note, Notes, Slot, Workbench

_BOX = '<label class="capsule"><span class="label"></span><span class="saving" role="status"></span></label>'
_KEY = "drafts"


@cache
def _component() -> Any:
    return st.components.v2.component("capsule_drafts", html=_BOX, js=asset("drafts.js"), isolate_styles=False)


def text_box(bench: Workbench, slot: Slot, field: str, label: str, *, lines: int = 0, placeholder: str = "") -> None:
    """Show a box of one line, or of several. A placeholder stands in for the label."""
    key = slot.key(field)
    draft = {"notebook": bench.run.notebook, "kind": slot.kind, "about": slot.about, "field": field}
    shown = {"label": label, "lines": lines, "placeholder": placeholder, "value": slot.entry.get(field, "")}
    data = {"key": f"{bench.run.notebook} {key}", "at": bench.notebook.read_at, **shown}
    _component()(key=key, data=data | {"draft": draft | {"seen": slot.seen(field)}})


@st.fragment
def receive(store: RunStore) -> None:
    """Save what any box has sent, even one that has since closed, without redrawing the page."""
    state = st.session_state

    def save() -> None:
        if parcel := state[_KEY].get("parcel"):
            state["receipt"], state["redraw"] = _saved(store, parcel["drafts"]), parcel["redraw"]

    receipt = state.get("receipt") or _saved(store, [])
    with st.container(key="unseen-drafts"):
        _component()(key=_KEY, data=receipt, on_parcel_change=save)
    if receipt["problem"]:
        st.toast(receipt["problem"])
    if state.pop("redraw", False):
        redraw()


def _saved(store: RunStore, drafts: list[dict[str, Any]]) -> dict[str, Any]:
    saved = {}
    foreign = []
    problem = ""
    for draft in drafts:
        text = draft["value"].encode(errors="replace").decode()  # a browser can cut a character in half
        note = Note(draft["kind"], draft["about"], draft["field"], text, draft["version"])
        try:
            if store.save_draft(draft["notebook"], Notes.change(draft["id"], note, draft["seen"])):
                saved[draft["id"]] = draft["version"]
            else:
                foreign.append(draft["id"])
        except OSError as error:
            problem = f"Not saved yet, but kept in this browser. {explain(error)}"
    return {"saved": saved, "foreign": foreign, "problem": problem, "at": time.time()}
