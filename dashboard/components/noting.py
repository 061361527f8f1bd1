"""The controls for names, notes, stars and hiding."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from dashboard.components import widgets
from dashboard.components.address import follow
from dashboard.components.drafts import text_box
from dashboard.markup import note, tag
from dashboard.state.parameters import Target
from engine.jobs import RunFolder
from engine.workbench import Slot, Workbench

_WIDTH = 420


def choice(
    run: RunFolder,
    slot: Slot,
    field: str,
    widget: Callable[..., object],
    label: str,
    default: object = False,
    then: Target | None = None,
    **options: Any,
) -> None:
    """Show a tick box or a list that saves at once. `then` is a link to follow afterwards."""
    stored = slot.entry.get(field, default)
    if stored not in options.get("options", [stored]):  # another run of the archive may have other columns
        stored = default

    def save(chosen: object) -> None:
        slot.save(run, field, chosen)
        if then:
            follow(then)

    widget(label, **widgets.showing(slot.key(field), stored, save), **options)


def titled(
    bench: Workbench,
    slot: Slot,
    title: str,
    facts: object,
    hidings: Mapping[str, Slot] | None = None,
    here: Target | None = None,
    scope: str = "",
) -> None:
    """Show a panel's title, with the reader's note under it and the boxes beside it.

    `hidings` has each tick box's label. `here` keeps the panel on this thing once it is hidden.
    """
    with st.container(horizontal=True, vertical_alignment="top", wrap=False):
        heading = tag("div", tag("h2", title, dir="auto"), tag("p", facts, css="faint"), css="titled")
        widgets.text(heading, note(slot.entry.get("note", "")))
        with st.popover("Name and note", key="noting"), st.container(width=_WIDTH):
            parts = slot.written_parts()
            for part in parts:
                if len(parts) > 1:
                    widgets.text(tag("span", f"Written on {part.subject(bench.spelled)}", css="faint"))
                text_box(bench, part, "name", "Name")
                text_box(bench, part, "note", "Note", lines=3)
            for label, hiding in (hidings or {}).items():
                choice(bench.run, hiding, "hidden", st.checkbox, label, then=here)
            st.caption(f"Saved as you type. {scope}")
