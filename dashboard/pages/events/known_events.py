"""The reader's chronology beside what was found."""

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.address import redraw
from dashboard.components.reading_report import show_left_out
from dashboard.markup import badge, joined, tag
from dashboard.pages.events.lines import episode_line, page_of, show_lines
from dashboard.pages.events.selection import opening, select
from dashboard.state.views import EventsView
from dashboard.wording import plural, title_of
from engine.archive import File, read_chronology
from engine.errors import InputError
from engine.workbench import FAINT, FOUND, Workbench
from engine.workbench.events.known_events import Chronology, KnownEvent, save_chronology


def show(bench: Workbench, state: EventsView, known: Chronology | None) -> None:
    if bench.interval is None:
        st.caption("This archive has no dates to set a chronology against.")
        return
    if known is None:
        try:
            _ask_for_chronology(bench)
        except InputError as error:
            widgets.notice(error.remark.plain, "error")
        return
    inside = [event.result for event in known.events if event.interval >= 0]
    st.caption(
        f"{inside.count(FOUND)} of {plural(len(inside), 'known event')} found, and "
        f"{inside.count(FAINT)} more faintly: an episode at that time shares a telling word with the label."
    )
    lines = [_line(bench, number, event) for number, event in enumerate(known.events, 1)]
    unlisted = [episode_line(bench, episode) for episode in known.unlisted]
    if unlisted:
        divider = tag("div", tag("strong", "Strong spikes that are not in your chronology"), css="divider")
        unlisted[0] = divider + unlisted[0]
    shown, paging = page_of(state, lines + unlisted, "line", None)
    show_lines(list(shown.values()), paging)
    widgets.download(
        "Download", pd.DataFrame(known.events, columns=KnownEvent._fields).drop(columns="interval"), "known_events.csv"
    )
    st.button("Remove the chronology", on_click=widgets.guarded(lambda: save_chronology(bench, pd.DataFrame())))


def _ask_for_chronology(bench: Workbench) -> None:
    """A table that leaves no doubt is kept at once."""
    label = "A chronology of your own: a table with a date, or a range of dates, and a label a row."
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
    save_chronology(bench, read.events)
    redraw()


def _line(bench: Workbench, number: int, event: KnownEvent) -> Markup:
    target = select(interval=event.interval) if event.interval >= 0 else {}
    details = [event.date, badge(event.result, "good" if event.result == FOUND else "caution")]
    if episode := bench.episodes.get(event.episode):
        target = opening(episode)
        by = f"By “{event.words}”, in episode" if event.words else "Episode"
        details.append(tag("div", f"{by} {episode.episode}: {title_of(episode, 3)}"))
        if not episode.messages:
            details.append(tag("div", "None of its messages is in this part."))
    # The reader stays on this page of the list.
    target.pop(EventsView.parameter("lines"), None)
    return widgets.choice(target, number, event.label, joined(" ", details))
