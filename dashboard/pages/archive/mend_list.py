"""An archive's doubts and mends."""

from collections.abc import Callable

import streamlit as st
from markupsafe import Markup

from dashboard.components import apparatus, controls, mend_panel, widgets
from dashboard.components.address import current, follow, is_leaving, redraw
from dashboard.markup import joined, link, row, table, tag
from dashboard.pages.archive.report import opening
from dashboard.state.views import ArchiveView, OpenMessage
from dashboard.wording import plural
from engine.archive import DATELINE, Doubted, place_of
from engine.errors import InputError
from engine.runs.schema import Message
from engine.workbench import MendingDesk

_PAGE = 8


def show(open_desk: Callable[[], MendingDesk], state: ArchiveView) -> None:
    desk = open_desk()
    if state.listing.opened.mend:
        _dialog(open_desk)
    st.subheader("Doubts and mends")
    if desk.unapplied:
        widgets.notice(f"{plural(len(desk.unapplied), 'mend')} cannot be applied. See Mends, below.", "warning")
    labels = {
        "doubts": f"Doubts ({len(desk.doubts):,})",
        "all": "All messages",
        "mends": f"Mends ({len(desk.mends):,})",
    }
    show_tab = {"doubts": _show_doubts, "all": _show_messages, "mends": _show_mends}
    show_tab[controls.tabs(state, "mending", labels)](desk, state)


@st.dialog("Mend a message", width="large", on_dismiss=lambda: follow(mend_panel.target(None)))
def _dialog(open_desk: Callable[[], MendingDesk]) -> None:
    # A click in here runs this function alone, so it reads the address and the mends afresh.
    if is_leaving() or not current(OpenMessage).mend:
        redraw()
    try:
        mend_panel.show(open_desk())
    except InputError as error:  # another tab has fitted or discarded the upload
        widgets.notice(error.remark.plain, "error")


def _show_doubts(desk: MendingDesk, state: ArchiveView) -> None:
    if not desk.doubts:
        st.caption("No date or boundary is in doubt. Any message can still be mended, from All messages.")
        return
    places, paging = controls.paged(len(desk.doubts), _PAGE, "doubt", state.listing)
    rows = (_row(desk.message_at(doubt.position), _why(doubt)) for doubt in desk.doubts[places])
    widgets.linked("doubts", table(["Read as", "Doubt, the most harmful first", "The source's lines"], rows), paging)


def _why(doubt: Doubted) -> Markup:
    reach = tag("div", f"Other messages that it may affect: {doubt.messages - 1:,}.", css="faint")
    return tag("div", doubt.why, reach if doubt.messages > 1 else None)


def _show_messages(desk: MendingDesk, state: ArchiveView) -> None:
    hint = "Words of its text, or a date such as 1870-09"
    positions = desk.positions_with(
        controls.text("Find", state, "find", placeholder=hint, label_visibility="collapsed")
    )
    places, paging = controls.paged(len(positions), _PAGE, "message", state.listing)
    messages = map(desk.message_at, positions[places])
    rows = (_row(message, joined(" to ", [message.author, message.recipient])) for message in messages)
    widgets.linked("all-messages", table(["Read as", "Sender", "The source's lines"], rows), paging)


def _row(message: Message, remark: Markup) -> Markup:
    """Set a message's date and a remark on it beside the source's heading, dateline and first words."""
    target = mend_panel.target(message.id)
    date = link(target, tag("span", apparatus.date_of(message), css="whole"))
    place = tag("div", place_of(message.file, message.row), css="faint")
    above = dict.fromkeys([apparatus.heading(message), apparatus.cell(message, DATELINE)])
    headings = (tag("div", tag("strong", line)) for line in above if line)
    return row(date + place, remark, joined("", [*headings, opening(message.text)]), target=target)


def _show_mends(desk: MendingDesk, state: ArchiveView) -> None:
    def add_file() -> None:
        if file := st.session_state["mends-file"]:
            desk.add_file(file.name, file.getvalue())

    mends = sorted(desk.mends, key=lambda mend: (mend.id in desk.unapplied, mend.id), reverse=True)
    if mends:
        places, paging = controls.paged(len(mends), _PAGE, "mend", state.listing)
        mend_panel.show_undoing(desk, mends[places], "list", naming=True)
        widgets.linked("mends-paging", paging)
    else:
        st.caption("Nothing has been mended. Choose a doubt, or any of the messages.")
    with st.container(horizontal=True):
        if mends:
            widgets.download("Download the mends", desk.as_file, "mends.json")
        widgets.download("Download the corrected archive", desk.as_table, "corrected.csv")
        with st.popover("Add a file of mends", key="adding-mends"):
            st.file_uploader("A mends.json", key="mends-file", on_change=widgets.guarded(add_file))
