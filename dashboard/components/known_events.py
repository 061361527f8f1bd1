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
from engine.analysis.events.matching import FAINT, FOUND, match_chronology, unlisted_episodes
from engine.archive.dates.days import with_dates
from engine.archive.event_list import read_chronology
from engine.archive.unpacking import File
from engine.errors import InputError
from engine.runs.results import Results
from engine.workbench.chronology import load_chronology, remove_chronology, save_chronology
from engine.workbench.notebook import Notebook

_MOST_UNLISTED = 20


def matches(results: Results) -> pd.DataFrame | None:
    chronology = load_chronology(results.run)
    if chronology is None:
        return None
    return match_chronology(chronology, results.table("events"), results.table("episodes"))


def show(book: Notebook, known: pd.DataFrame | None) -> None:
    results = book.results
    if results.settings.interval is None:
        st.caption("This archive has no dates to set a chronology against.")
    elif known is None:
        _ask_for_chronology(results)
    else:
        inside = known[known["interval"] >= 0]
        st.caption(
            f"{(inside['result'] == FOUND).sum()} of {plural(len(inside), 'known event')} found, and "
            f"{(inside['result'] == FAINT).sum()} more faintly: a story at that time shares a word with the label."
        )
        widgets.choices("known", _lines(results, book.episodes(), known))
        show_left_out(st.session_state.get(f"chronology-left-out-{results.run.path.name}", pd.DataFrame()), "unread")
        widgets.download("Download", with_dates(known)[["date", "label", "result", "episode"]], "known_events.csv")
        st.button("Remove the chronology", on_click=remove_chronology, args=(results.run,))


def _ask_for_chronology(results: Results) -> None:
    file = st.file_uploader("A chronology of your own: a table with a date and a label a row.")
    if file is None:
        return
    try:
        chronology, left_out = read_chronology(File(file.name, file.getvalue()))
    except InputError as error:
        widgets.notice(error.remark.plain, "error")
        return
    save_chronology(results.run, chronology)
    st.session_state[f"chronology-left-out-{results.run.path.name}"] = left_out
    st.rerun()


def _lines(results: Results, episodes: pd.DataFrame, known: pd.DataFrame) -> Iterator[Markup]:
    for number, event in enumerate(with_dates(known).itertuples(), 1):
        if event.episode:
            target = select(story=episodes["story"].iloc[event.episode - 1])
        else:
            target = select(interval=event.interval) if event.interval >= 0 else {}
        result = badge(event.result, "good" if event.result == FOUND else "caution")
        yield widgets.choice(target, number, event.label, joined(" ", [event.date, result]))
    unlisted = unlisted_episodes(known, episodes).head(_MOST_UNLISTED)
    if len(unlisted):
        yield tag("div", tag("strong", "Strong spikes that are not in your chronology"), css="divider")
    for episode in unlisted.itertuples():
        yield episode_line(results, episode)
