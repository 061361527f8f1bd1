"""The reader's chronology beside what was found."""

from collections.abc import Iterator

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.address import redraw
from dashboard.components.event_lists import episode_line
from dashboard.components.reading_report import show_left_out
from dashboard.components.selection import select
from dashboard.markup import badge, joined, tag
from dashboard.wording import plural, title_of
from engine.archive import File, read_chronology
from engine.errors import InputError
from engine.workbench import FAINT, FOUND, Workbench
from engine.workbench.events.known_events import Chronology, save_chronology

_MOST_UNLISTED = 20


def show(bench: Workbench, known: Chronology | None) -> None:
    if bench.interval is None:
        st.caption("This archive has no dates to set a chronology against.")
    elif known is None:
        _ask_for_chronology(bench)
    else:
        inside = [event.result for event in known.events if event.interval >= 0]
        st.caption(
            f"{inside.count(FOUND)} of {plural(len(inside), 'known event')} found, and "
            f"{inside.count(FAINT)} more faintly: an episode at that time shares a telling word with the label."
        )
        widgets.choices("known", _lines(bench, known))
        show_left_out(st.session_state.get(f"chronology-left-out-{bench.run.path.name}", pd.DataFrame()), "unread")
        widgets.download("Download", pd.DataFrame(known.events).drop(columns="interval"), "known_events.csv")
        st.button("Remove the chronology", on_click=widgets.guarded(lambda: save_chronology(bench, pd.DataFrame())))


def _ask_for_chronology(bench: Workbench) -> None:
    label = "A chronology of your own: a table with a date, or a range of dates, and a label a row."
    if (file := st.file_uploader(label, key="chronology-file")) is None:
        return
    state, keys = st.session_state, [f"chronology-{role}-{file.file_id}" for role in ("date", "label")]
    try:
        read = read_chronology(File(file.name, file.getvalue()), *map(state.get, keys))
    except InputError as error:
        widgets.notice(error.remark.plain, "error")
        for key in keys:
            state.pop(key, None)
        return
    if len(read.columns) > 2 or read.events.empty:
        for key, label, guess in zip(keys, ("Dates", "Labels"), (read.date_column, read.label_column), strict=True):
            st.selectbox(label, read.columns, read.columns.index(guess), key=key)
        examples = (tag("div", example, css="faint", dir="auto") for example in read.events["label"][:3])
        widgets.text(tag("p", f"{plural(len(read.events), 'event')} can be read."), *examples)
        if not st.button("Use these columns", type="primary", disabled=read.events.empty):
            return
    save_chronology(bench, read.events)
    state[f"chronology-left-out-{bench.run.path.name}"] = read.left_out
    redraw()


def _lines(bench: Workbench, known: Chronology) -> Iterator[Markup]:
    for number, event in enumerate(known.events, 1):
        target, why = select(interval=event.interval) if event.interval >= 0 else {}, None
        if episode := bench.episodes.get(event.episode):
            target, by = select(story=episode.story), f"By “{event.words}”, in episode" if event.words else "Episode"
            why = tag("div", f"{by} {episode.episode}: {title_of(episode, 3)}")
        result = badge(event.result, "good" if event.result == FOUND else "caution")
        yield widgets.choice(target, number, event.label, joined(" ", [event.date, result, why]))
    if known.unlisted:
        yield tag("div", tag("strong", "Strong spikes that are not in your chronology"), css="divider")
    for episode in known.unlisted[:_MOST_UNLISTED]:
        yield episode_line(bench, episode)
