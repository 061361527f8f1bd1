"""Boxes for names, notes and stars. Each saves as soon as it is left."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard.components import widgets
from dashboard.markup import note, tag
from engine.workbench import Workbench
from engine.workbench.notebook import Slot


def field(bench: Workbench, slot: Slot, name: str, widget: Callable[..., object], label: str, **options: Any) -> None:
    state, key = st.session_state, f"{name}-{bench.run.path.name}-{slot.kind}-{slot.key}"
    stored = slot.entry.get(name, False if name in ("starred", "hidden") else "")
    if state.get(key) != stored:
        state[key] = stored
    widget(label, key=key, on_change=widgets.guarded(lambda: bench.notebook.save(slot, name, state[key])), **options)


def titled(bench: Workbench, slot: Slot, title: str, facts: object, noted: str | None = None, name: str = "") -> None:
    """A panel's title, with the reader's note under it and the boxes beside it. `name` is one that it inherits."""
    with st.container(horizontal=True, vertical_alignment="top", wrap=False):
        written = slot.entry.get("note", "") if noted is None else noted
        widgets.text(
            tag("div", tag("h2", title, dir="auto"), tag("p", facts, css="faint"), css="titled"), note(written)
        )
        with st.popover("Name and note", key="noting"):
            field(bench, slot, "name", st.text_input, "Name", width=420, placeholder=name or None)
            field(bench, slot, "note", st.text_area, "Note", width=420)
            if slot.kind in ("events", "quiet"):
                field(bench, slot, "hidden", st.checkbox, "Hide it from the timeline and the list")
            st.caption("Saved as soon as you leave the box.")
