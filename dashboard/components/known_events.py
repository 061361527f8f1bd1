"""The reader's chronology beside what was found."""

from collections.abc import Iterator

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.event_lists import episode_line
from dashboard.components.reading_report import show_left_out
from dashboard.components.selection import select
from dashboard.markup import badge, joined, tag
from dashboard.wording import plural
from engine.archive import File, read_chronology
from engine.errors import InputError
from engine.workbench import FAINT, FOUND, Workbench
from engine.workbench.chronology import Chronology, save_chronology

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
            f"{inside.count(FAINT)} more faintly: a story at that time shares a word with the label."
        )
        widgets.choices("known", _lines(bench, known))
        show_left_out(st.session_state.get(f"chronology-left-out-{bench.run.path.name}", pd.DataFrame()), "unread")
        widgets.download("Download", pd.DataFrame(known.events).drop(columns="interval"), "known_events.csv")
        st.button("Remove the chronology", on_click=widgets.guarded(lambda: save_chronology(bench, pd.DataFrame())))


def _ask_for_chronology(bench: Workbench) -> None:
    file = st.file_uploader("A chronology of your own: a table with a date and a label a row.", key="chronology")
    if file is None:
        return
    try:
        chronology, left_out = read_chronology(File(file.name, file.getvalue()))
    except InputError as error:
        widgets.notice(error.remark.plain, "error")
        return
    save_chronology(bench, chronology)
    st.session_state[f"chronology-left-out-{bench.run.path.name}"] = left_out
    st.rerun()


def _lines(bench: Workbench, known: Chronology) -> Iterator[Markup]:
    for number, event in enumerate(known.events, 1):
        if event.episode:
            target = select(story=bench.episodes[event.episode].story)
        else:
            target = select(interval=event.interval) if event.interval >= 0 else {}
        result = badge(event.result, "good" if event.result == FOUND else "caution")
        yield widgets.choice(target, number, event.label, joined(" ", [event.date, result]))
    if known.unlisted:
        yield tag("div", tag("strong", "Strong spikes that are not in your chronology"), css="divider")
    for episode in known.unlisted[:_MOST_UNLISTED]:
        yield episode_line(bench, episode)
