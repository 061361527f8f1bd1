"""The reader's tags, and the messages of one."""

import streamlit as st

from dashboard.components import rows, tags, widgets
from dashboard.components.messages import show_messages
from dashboard.markup import act, joined, link, tag
from dashboard.state.views import ContrastView, EventsView, GroupA, NotebookView, Part
from dashboard.wording import plural
from engine.workbench import TAG, Ranking, Workbench
from engine.workbench.exports.tables import found_table
from engine.workbench.messages.rankings import by_date
from engine.workbench.messages.reading import NO_MARKS


def show_list(bench: Workbench, state: NotebookView) -> None:
    own = bench.notebook.tags
    if not own.notes:
        return
    elsewhere = own.elsewhere()
    lines = []
    for name in dict.fromkeys([*own.names, *elsewhere]):
        here = plural(len(own.positions_of(name)), "message")
        size = f"{here}, and {elsewhere[name]:,} that this run does not have" if name in elsewhere else here
        title = link(state.change(tag=name), tag("bdi", name), current=name == state.tag)
        lines.append(tag("p", title, " ", tag("span", size, css="faint")))
    st.subheader("Tags")
    widgets.linked("tag-list", *lines, tag("p", rows.undo_link(own.last_act())), acts=tags.acts(bench.run, []))


def show_tagged(bench: Workbench, state: NotebookView) -> None:
    tagged = by_date(bench, Ranking.unscored(bench.notebook.tags.positions_of(state.tag).tolist()))
    links = [
        link(EventsView.link() | Part.change(by=TAG, is_=state.tag), "Their part of the timeline"),
        link(ContrastView.link() | GroupA.change(by=TAG, is_=state.tag), "Contrast them with the rest"),
        act("untag", state.tag, label="Take the tag off them all"),
        link(state.change(tag=None), "Back to the starred messages"),
    ]
    heading = tag("h2", "Tagged ", tag("bdi", state.tag))
    widgets.linked(
        "tagged", heading, tag("p", joined(" · ", links)), acts=tags.acts(bench.run, tagged.positions.tolist())
    )
    show_messages(bench, tagged, NO_MARKS, state.listing)
    widgets.download("Download these", lambda: found_table(bench, tagged), "tagged.csv")
