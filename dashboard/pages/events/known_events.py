"""The reader's list of known events, beside what the archive says of each."""

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.components import rows, widgets
from dashboard.components.address import redraw
from dashboard.components.reading_report import show_left_out
from dashboard.markup import badge, joined, link, tag, term_target
from dashboard.pages.events.lines import episode_line, page_of, show_lines
from dashboard.pages.events.selection import opening, select
from dashboard.state.views import EventsView
from dashboard.wording import date_in_words, plural
from engine.archive import File, read_chronology
from engine.errors import InputError
from engine.workbench import Workbench
from engine.workbench.events.known_events import (
    FAINT,
    FOUND,
    Verdict,
    known_events,
    save_known_events,
    unlisted_episodes,
    verdicts_on,
    verdicts_table,
)


def show(bench: Workbench, state: EventsView) -> None:
    if bench.interval is None:
        st.caption("This archive has no dates to set a list of events against.")
        return
    if not bench.notebook.chronology().entry.get("events"):
        try:
            _ask_for_list(bench)
        except InputError as error:
            widgets.notice(error.remark.plain, "error")
        return
    with st.spinner("Looking for them"):
        verdicts = verdicts_on(bench, known_events(bench))
    inside = [verdict.result for verdict in verdicts if verdict.event.interval >= 0]
    st.caption(
        f"{inside.count(FOUND)} of {plural(len(inside), 'known event')} found, and {inside.count(FAINT)} more "
        "faintly: a sentence in an episode of that time has most of the label's words. Read it to be sure."
    )
    lines = [_line(bench, number, verdict) for number, verdict in enumerate(verdicts, 1)]
    unlisted = [episode_line(bench, episode) for episode in unlisted_episodes(bench, verdicts)]
    if unlisted:
        divider = tag("div", tag("strong", "Strong spikes that are not in your list"), css="divider")
        unlisted[0] = divider + unlisted[0]
    shown, paging = page_of(state, lines + unlisted, "line", None)
    show_lines(list(shown.values()), paging)
    widgets.download("Download", lambda: verdicts_table(bench, verdicts), "known_events.csv")
    st.button("Remove the list", on_click=widgets.guarded(lambda: save_known_events(bench, pd.DataFrame())))


def _ask_for_list(bench: Workbench) -> None:
    """A table that leaves no doubt is kept at once."""
    label = "Events that you know of: a table with a date, or a range of dates, and a label a row."
    if (upload := st.file_uploader(label, key="chronology-file")) is None:
        return
    file = File(upload.name, upload.getvalue())
    read = read_chronology(file)
    if len(read.columns) > 2 or read.events.empty or not read.left_out.empty:
        dates = st.selectbox("Dates", read.columns, read.columns.index(read.date_column), key=f"dates-{upload.file_id}")
        labels = st.selectbox(
            "Labels", read.columns, read.columns.index(read.label_column), key=f"labels-{upload.file_id}"
        )
        read = read_chronology(file, dates, labels)
        examples = (tag("div", example, css="faint", dir="auto") for example in read.events["label"][:3])
        widgets.text(tag("p", f"{plural(len(read.events), 'event')} can be read."), *examples)
        show_left_out(read.left_out, "unread")
        if not st.button("Use these columns", type="primary", disabled=read.events.empty):
            return
    save_known_events(bench, read.events)
    redraw()


def _line(bench: Workbench, number: int, verdict: Verdict) -> Markup:
    """A click opens the event's own date, and one on the quotation its message."""
    event = verdict.event
    target = select(interval=event.interval) if event.interval >= 0 else {}
    # The reader stays on this page of the list.
    target.pop(EventsView.parameter("lines"), None)
    details = joined(" ", [event.date, badge(verdict.result, "good" if verdict.result == FOUND else "caution")])
    line = widgets.choice(target, number, event.label, details)
    if row := verdict.row:
        whose = joined(", ", [row.message.author, date_in_words(row.day, row.precision)])
        episode = bench.episodes.get(verdict.episode)
        where = episode and link(opening(episode), f"episode {episode.episode}")
        source = tag("div", joined(" · ", [whose, where]), css="faint")
        line += tag("div", rows.quotation_link(row), source, css="evidence")
    elif verdict.words:
        users = link(term_target(verdict.words), plural(verdict.users, "message")) if verdict.users else "no message"
        line += tag("div", f"No sentence has enough of its words. “{verdict.words}” is in ", users, ".", css="evidence")
    return line
