"""Before a fit: correct doubtful dates, choose a period, and merge senders."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import streamlit as st

from dashboard.components import widgets
from dashboard.wording import plural
from engine.archive import (
    Archive,
    Doubt,
    Mend,
    apply_mends,
    doubtful_dates,
    doubts_of,
    likely_placeholders,
    place_of,
    with_dates,
)
from engine.settings import Pairs, Placeholders, Settings


class Doubts(NamedTuple):
    dates: list[Doubt]
    placeholders: tuple[Placeholders, int] | None


def find_doubts(archive: Archive, mends: list[Mend]) -> Doubts:
    """A date that has been mended or checked is not asked about, or its message would start as left out."""
    dates = doubtful_dates(archive.messages)
    if dates and mends:
        mended = apply_mends(archive, mends).archive
        doubted = mended.messages.iloc[[doubt.position for doubt in doubts_of(mended)]]
        unanswered = set(with_dates(doubted)["date"])
        dates = [doubt for doubt in dates if doubt.date in unanswered]
    return Doubts(dates, likely_placeholders(archive.messages))


def ask_amendments(archive: Archive, doubts: Doubts, settings: Settings, upload: str) -> Settings:
    placeholders = _ask_placeholders(*doubts.placeholders, upload) if doubts.placeholders else None
    answers = [(doubt.date, _ask_date(archive, doubt, upload)) for doubt in doubts.dates]
    with st.container(horizontal=True):
        with st.popover("Choose a period", key="period"):
            first = st.text_input(
                "From", key=f"first-{upload}", persist_state="session", placeholder="YYYY, or YYYY-MM-DD"
            )
            last = st.text_input("To", key=f"last-{upload}", persist_state="session", placeholder="YYYY, or YYYY-MM-DD")
        with st.popover("Merge senders", key="merging"):
            merges = _ask_merges(archive.messages["author"], upload)
    return replace(
        settings,
        placeholders=placeholders,
        date_corrections=tuple((old, new) for old, new in answers if new is not None),
        first_date=first.strip() or None,
        last_date=last.strip() or None,
        merged_senders=merges,
    )


def _ask_placeholders(unit: Placeholders, count: int, upload: str) -> Placeholders | None:
    warning, answer = st.columns([3, 2], vertical_alignment="center")
    with warning:
        day = "1 January" if unit == "year" else "the first of a month"
        widgets.notice(
            f"{count:,} messages are dated {day}. If that stands for an unknown day, it makes false events.", "warning"
        )
    return (
        unit
        if answer.checkbox(f"Only the {unit} of these is known", key=f"placeholders-{upload}", persist_state="session")
        else None
    )


def _ask_date(archive: Archive, doubt: Doubt, upload: str) -> str | None:
    """The right date, "" to leave the messages out, or None to keep them as they are."""
    first = archive.messages.iloc[doubt.place]
    warning, correction, leaving = st.columns([3, 1, 1], vertical_alignment="center")
    with warning:
        where = f"{plural(doubt.messages, 'message')}; see {place_of(first['file'], first['row'])}"
        widgets.notice(f"The date {doubt.date} {doubt.why} ({where}).", "warning")
    # A far-off date would squeeze the whole timeline into a corner, so it starts as left out.
    leave = leaving.checkbox(
        "Else leave out", doubt.far_off, key=f"leave-{doubt.date}-{upload}", persist_state="session"
    )
    right = correction.text_input(
        f"The right date for {doubt.date}",
        key=f"right-{doubt.date}-{upload}",
        persist_state="session",
        placeholder="The right date",
        label_visibility="collapsed",
    )
    return right.strip() or ("" if leave else None)


def _ask_merges(authors: pd.Series, upload: str) -> Pairs:
    present = set(authors.unique()) - {""}
    merges: dict[str, str] = st.session_state.setdefault(f"merges-{upload}", {})
    key = f"same-{upload}"

    def merge() -> None:
        kept, *others = st.session_state[key]
        merges.update(dict.fromkeys(others, kept))
        st.session_state[key] = []

    options = sorted(present - merges.keys(), key=str.casefold)
    # The box changes height as it is left, so the button is above it, where it stays under the mouse.
    st.button("Merge", key="merge", on_click=merge, disabled=len(st.session_state.get(key, [])) < 2)
    st.multiselect("Names of one sender. The first is kept.", options, key=key, width=420)
    for old, new in merges.items():
        widgets.text(f"{old} → {new}")
    if merges:
        st.button("Undo all", key="undo-merges", on_click=merges.clear)
    return tuple((old, new) for old, new in merges.items() if old in present)
