"""Before a fit: correct doubtful dates, choose a period, and merge senders."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.components import controls, widgets
from dashboard.state.views import ArchiveView
from dashboard.wording import findable, plural
from engine.archive import Doubt, place_of
from engine.jobs import Hand, Reading
from engine.settings import Settings

_DATES_A_PAGE = 5


def bound(hand: Hand, settings: Settings, name: str, **others: Any) -> dict[str, Any]:
    """A widget's options, to show one of the upload's settings and to save it, with `others`, when it changes."""
    return widgets.showing(f"upload-{name}", getattr(settings, name), lambda new: hand.choose(**others, **{name: new}))


def ask(hand: Hand, reading: Reading, state: ArchiveView) -> None:
    # Warnings come and go in their own container, so that what is open below them stays open.
    with st.container():
        _ask_placeholders(hand, reading)
        doubts = reading.doubtful_dates()
        places, paging = controls.paged(len(doubts), _DATES_A_PAGE, "doubtful date", state, "dates")
        for doubt in doubts[places]:
            _ask_date(hand, reading, doubt)
        if len(doubts) > _DATES_A_PAGE:
            widgets.linked("dates-paging", paging)
    period, senders = st.columns([2, 3])
    with period, st.expander("Choose a period", key="period"), st.container(horizontal=True, wrap=False):
        _ask_limit(hand, reading, "From", "first_date")
        _ask_limit(hand, reading, "To", "last_date")
    with senders, st.expander("Merge senders", key="merging"):
        _ask_merges(hand, reading)


def _ask_placeholders(hand: Hand, reading: Reading) -> None:
    chosen = reading.upload.settings.placeholders
    likely, count = reading.placeholders() or (None, 0)
    if (unit := chosen or likely) is None:
        return
    warning, answer = st.columns([3, 2], vertical_alignment="center")
    with warning:
        which = f"{count:,} messages" if unit == likely else "Some messages"
        day = "1 January" if unit == "year" else "the first of a month"
        widgets.notice(f"{which} are dated {day}. If that stands for an unknown day, it makes false events.", "warning")
    answer.checkbox(
        f"Only the {unit} of these is known",
        **widgets.showing(
            "upload-placeholders", bool(chosen), lambda on: hand.choose(placeholders=unit if on else None)
        ),
    )


def _ask_date(hand: Hand, reading: Reading, doubt: Doubt) -> None:
    def correct(typed: str) -> None:
        hand.answer("date_corrections", {doubt.date: typed.strip() or None})

    def leave_out(leaving: bool) -> None:
        hand.answer("date_corrections", {doubt.date: "" if leaving else doubt.date})

    answer = dict(reading.settings().date_corrections).get(doubt.date)  # the right date, or "" to leave it out
    first = reading.as_read().messages.iloc[doubt.place]
    warning, correction, leaving = st.columns([3, 1, 1], vertical_alignment="center")
    with warning:
        where = f"{plural(doubt.messages, 'message')}; see {place_of(first['file'], first['row'])}"
        widgets.notice(f"The date {doubt.date} {doubt.why} ({where}).", "warning")
    correction.text_input(
        f"The right date for {doubt.date}",
        placeholder="The right date",
        label_visibility="collapsed",
        **widgets.showing(f"right-{doubt.date}", answer or "", correct),
    )
    leaving.checkbox(
        "Else leave out", disabled=bool(answer), **widgets.showing(f"leave-{doubt.date}", answer == "", leave_out)
    )


def _ask_limit(hand: Hand, reading: Reading, label: str, name: str) -> None:
    def save(typed: str) -> None:
        hand.choose(**{name: typed.strip() or None})

    limit = getattr(reading.upload.settings, name) or ""
    st.text_input(label, placeholder="YYYY, or YYYY-MM-DD", **widgets.showing(f"upload-{name}", limit, save))


def _ask_merges(hand: Hand, reading: Reading) -> None:
    def merge() -> None:
        if names := st.session_state["same-sender"]:
            hand.answer("merged_senders", dict.fromkeys(names[1:], names[0]))
            st.session_state["same-sender"] = []

    merges = dict(reading.settings().merged_senders)
    senders = set(reading.as_read().messages["author"].unique()) - {"", *merges}
    # The list of names opens over whatever is above or below its box, so the button stands beside it.
    with st.container(horizontal=True, wrap=False):
        names = st.multiselect(
            "Names of one sender",
            sorted(senders, key=str.casefold),
            format_func=findable,
            key="same-sender",
            placeholder="Names of one sender. The first is kept",
            label_visibility="collapsed",
            select_all=False,
        )
        st.button("Merge", key="merge", on_click=widgets.guarded(merge), disabled=len(names) < 2)
    for old, new in merges.items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            widgets.text(f"{old} → {new}")
            undo = widgets.guarded(partial(hand.answer, "merged_senders", {old: None}))
            st.button("Undo", key=f"unmerge-{old}", on_click=undo)
