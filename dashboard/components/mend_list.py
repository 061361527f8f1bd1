"""An archive's doubts and mends, on the Archive page, and the notice of mends that a fit lacks."""

from collections.abc import Callable

import streamlit as st
from markupsafe import Markup

from dashboard.components import apparatus, mend_panel, widgets
from dashboard.components.address import follow, is_leaving, redraw
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, row, table, tag
from dashboard.wording import plural
from engine.archive import DATELINE, Doubted, place_of
from engine.jobs import shown_settings
from engine.runs.schema import Message
from engine.workbench import MendingDesk, unfitted_mends

_PAGE = 8
_SOURCE_CHARACTERS = 200


def show(open_desk: Callable[[], MendingDesk]) -> None:
    desk = open_desk()
    if st.query_params.get("mend"):
        _dialog(open_desk)
    st.subheader("Doubts and mends")
    if desk.unapplied:
        widgets.notice(f"{plural(len(desk.unapplied), 'mend')} cannot be applied. See Mends, below.", "warning")
    labels = {
        "doubts": f"Doubts ({len(desk.doubts):,})",
        "all": "All messages",
        "mends": f"Mends ({len(desk.mends):,})",
    }
    view = widgets.views("mending-views", "mending", labels)
    if view == "doubts":
        _show_doubts(desk)
    elif view == "all":
        _show_messages(desk)
    else:
        _show_mends(desk)


@st.dialog("Mend a message", width="large", on_dismiss=lambda: follow(mend_panel.target(None)))
def _dialog(open_desk: Callable[[], MendingDesk]) -> None:
    # A click in here runs this function alone, so it reads the URL and the mends afresh.
    if is_leaving() or not st.query_params.get("mend"):
        redraw()
    mend_panel.show(open_desk())


def say_if_unfitted(visit: Visit) -> None:
    """Say so if the reader's mends are no longer those that the chosen fit was made with."""
    run = visit.chosen_run()
    if run is None or not run.has("tables") or not (mends := unfitted_mends(run)):
        return
    said = f"{plural(len(mends), 'mend')} made or undone since this fit, which has the messages as they were."
    review = link({"page": "archive", "mending": "mends"}, "See the mends")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.linked("unfitted", tag("div", said, " ", review, css="notice warning", role="status"))
        if st.button("Fit again with them", key="fit-mends"):
            visit.refit(run, shown_settings(run))


def _show_doubts(desk: MendingDesk) -> None:
    if not desk.doubts:
        st.caption("No date or boundary is in doubt. Any message can still be mended, from All messages.")
        return
    places, paging = widgets.page_of(len(desk.doubts), _PAGE, "doubt")
    rows = (_doubt_row(desk, doubt) for doubt in desk.doubts[places])
    widgets.linked("doubts", table(["Read as", "Doubt, the most harmful first", "The source's lines"], rows), paging)


def _doubt_row(desk: MendingDesk, doubt: Doubted) -> Markup:
    message = desk.message_at(doubt.position)
    reach = (
        tag("div", f"Other messages that it may affect: {doubt.messages - 1:,}.", css="faint")
        if doubt.messages > 1
        else None
    )
    target = mend_panel.target(message.id)
    return row(_read_as(message), joined("", [doubt.why, reach]), _source_lines(message), target=target)


def _show_messages(desk: MendingDesk) -> None:
    hidden = {"label_visibility": "collapsed"}
    words = widgets.url_text("Find", "find", placeholder="Words of its text, or a date such as 1870-09", **hidden)
    positions = desk.positions_with(words)
    places, paging = widgets.page_of(len(positions), _PAGE, "message")
    rows = (
        row(_read_as(m), joined(" to ", [m.author, m.recipient]), _source_lines(m), target=mend_panel.target(m.id))
        for m in map(desk.message_at, positions[places])
    )
    widgets.linked("all-messages", table(["Read as", "Sender", "The source's lines"], rows), paging)


def _read_as(message: Message) -> Markup:
    date = link(mend_panel.target(message.id), tag("span", apparatus.date_of(message), css="whole"))
    return joined("", [date, tag("div", place_of(message.file, message.row), css="faint")])


def _source_lines(message: Message) -> Markup:
    opening = message.text[:_SOURCE_CHARACTERS] + ("…" if len(message.text) > _SOURCE_CHARACTERS else "")
    above = dict.fromkeys([apparatus.heading(message), apparatus.cell(message, DATELINE)])
    return joined("", [*(tag("div", tag("strong", line)) for line in above if line), tag("div", opening)])


def _show_mends(desk: MendingDesk) -> None:
    mends = sorted(desk.mends, key=lambda mend: (mend.id in desk.unapplied, mend.id), reverse=True)
    if mends:
        places, paging = widgets.page_of(len(mends), _PAGE, "mend")
        mend_panel.show_undoing(desk, mends[places], "list", naming=True)
        widgets.linked("mends-paging", paging)
    else:
        st.caption("Nothing has been mended. Choose a doubt, or any of the messages.")
    with st.container(horizontal=True):
        st.download_button("Download the mends", desk.as_file, "mends.json", on_click="ignore", disabled=not mends)
        widgets.download("Download the corrected archive", desk.as_table, "corrected.csv")
        with st.popover("Add a file of mends", key="adding-mends"):
            st.file_uploader("A mends.json", key="mends-file", on_change=widgets.guarded(lambda: _add_file(desk)))


def _add_file(desk: MendingDesk) -> None:
    if file := st.session_state["mends-file"]:
        desk.add_file(file.name, file.getvalue())
