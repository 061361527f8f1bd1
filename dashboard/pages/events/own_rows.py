"""The reader's own chronology, to edit and to take away."""

import streamlit as st
from markupsafe import Markup

from dashboard.components import rows, widgets
from dashboard.markup import act, badge, joined, link, tag
from dashboard.report.document import own_chronology_html
from dashboard.report.word import as_word
from dashboard.state.views import ChronologyView
from engine.jobs import RunFolder
from engine.workbench import Workbench
from engine.workbench.chronology.own import OwnRow, last_act, own_rows, own_table

_EMPTY = "Nothing yet. Choose Add under a row, or open any message, select a passage and add that."


def show(bench: Workbench, state: ChronologyView) -> None:
    acts = rows.acts(bench.run)
    own = own_rows(bench)
    heading = tag("div", tag("h2", "My chronology"), rows.undo_link(last_act(bench)), css="titled")
    lines = [_line(state, own, place) for place in range(len(own))]
    # The reader has the same boxes, and a page cannot have a box twice.
    edited = next((row for row in own if row.id == state.edit and not state.listing.opened.message), None)
    cut = own.index(edited) + 1 if edited else len(own)
    widgets.linked("own", heading, *lines[:cut], None if own else tag("p", _EMPTY, css="notice"), acts=acts)
    with st.container():
        if edited:
            rows.show_editor(bench, edited)
    widgets.linked("own-rest", *lines[cut:], acts=acts)
    if own:
        _offer_downloads(bench.run)


def _offer_downloads(run: RunFolder) -> None:
    def page() -> bytes:
        return own_chronology_html(Workbench.open(run))  # with what was typed since this page was drawn

    with st.container(horizontal=True):
        widgets.download("Download for Word", lambda: as_word(page()), "my_chronology.docx", primary=True)
        widgets.download("Web page", page, "my_chronology.html")
        widgets.download("Table", lambda: own_table(Workbench.open(run)), "my_chronology.csv")


def _line(state: ChronologyView, own: list[OwnRow], place: int) -> Markup:
    row = own[place]
    ids = [*(other.id for other in own), ""]
    is_edited = row.id == state.edit
    stay = {"p": state.listing.p if state.listing.p > 1 else None}
    links = [
        link(state.change(edit=None if is_edited else row.id) | stay, "Done" if is_edited else "Edit"),
        place > 0 and act("move", row.id, ids[place - 1], label="Up"),
        place + 1 < len(own) and act("move", row.id, ids[place + 2], label="Down"),
        act("remove", row.id, label="Remove"),
        not row.message and badge("not in this run"),
    ]
    words = tag("span", row.words, css="own-words", dir="auto") if row.words else None
    return tag(
        "div",
        tag("p", joined(" ", [tag("strong", rows.date_cell(row)), words])),
        rows.quotation_link(row),
        tag("div", row.citation.text, css="faint cited", dir="auto"),
        tag("div", joined(" · ", links), css="faint"),
        css="own-row",
    )
