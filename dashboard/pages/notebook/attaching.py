"""Notes that a fit does not have: their list, the dialog that attaches one by hand, and the way back."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.address import current, follow, is_leaving, redraw
from dashboard.markup import badge, joined, link, note, tag
from dashboard.noted import Noted, described, kind_of
from dashboard.state.views import NotebookView
from engine.errors import InputError
from engine.jobs import RunFolder
from engine.workbench import Slot, Workbench
from engine.workbench.notebook.attaching import Offer, can_be_attached, offers_for
from engine.workbench.notebook.ties import tie

_CLOSED = NotebookView.change(attach=None)


def noted_line(noted: Noted, *actions: Markup) -> Markup:
    title = link(noted.target, noted.title) if noted.target else noted.title
    heading = tag("p", joined(" ", [title, *map(badge, noted.remarks), *actions]))
    return tag("div", heading, tag("div", noted.about, css="faint", dir="auto"), note(noted.note))


def show_unplaced(bench: Workbench, unplaced: list[Noted], state: NotebookView) -> None:
    if not unplaced:
        return
    st.subheader("Written on something that this fit does not have")
    lines = []
    for noted in unplaced:
        attach = link(state.change(attach=noted.slot.key("attach")), "Attach…")
        lines.append(noted_line(noted, attach) if can_be_attached(noted.slot) else noted_line(noted))
    widgets.linked("unplaced", *lines)
    if _chosen(bench, state) and not state.listing.opened.message:  # a page can have one dialog
        _dialog(bench.run)


def show_attached(bench: Workbench) -> None:
    ties = bench.notebook.ties
    if ties.attachments:
        st.subheader("Attached by hand")
    for name, (brought, end) in ties.attachments.items():
        target = Slot(end.kind, end.about, {})
        now_on = f"Now on {kind_of(target).lower()}: {target.subject(bench.spelled)}"
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            line = noted_line(described(bench, brought, None)._replace(remarks=[], note=""))
            widgets.text(line, tag("div", now_on, css="faint", dir="auto"))
            st.button("Detach", key=f"detach-{name}", on_click=widgets.guarded(partial(ties.untie, bench.run, name)))


def _chosen(bench: Workbench, state: NotebookView) -> Slot | None:
    unplaced = (slot for place, slot in bench.notebook.everything() if place is None)
    return next((slot for slot in unplaced if slot.key("attach") == state.attach), None)


@st.dialog("Attach a note", width="medium", on_dismiss=lambda: follow(_CLOSED))
def _dialog(run: RunFolder) -> None:
    # A click in here runs this function alone, so it reads the URL and the notes afresh.
    bench = Workbench.open(run)
    slot = _chosen(bench, current(NotebookView))
    if is_leaving() or slot is None:
        redraw()
    widgets.show_refusal()
    widgets.text(noted_line(described(bench, slot, None)._replace(remarks=[])))
    label = "Look for another by its words" + (" or its id" if slot.kind == "message" else ", name or date")
    words = st.text_input(label, key=slot.key("sought")).strip()
    try:
        offers = offers_for(bench, slot, words)
    except InputError as error:
        widgets.notice(error.remark.plain, "error")
        return
    st.caption("The likeliest come first." if offers else "Nothing was found. Try other words.")
    for offer in offers:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            widgets.text(tag("div", offer.title, dir="auto"), tag("div", offer.detail, css="faint", dir="auto"))
            # The key is the offer's own, so that a click that crosses a new search cannot take another.
            key = f"{slot.key('attach')}-{hash((offer.title, offer.detail))}"
            st.button("Attach here", key=key, on_click=widgets.guarded(partial(_attach, run, slot, offer)))


def _attach(run: RunFolder, slot: Slot, offer: Offer) -> None:
    tie(run, slot, offer.slot())
    follow(_CLOSED)
