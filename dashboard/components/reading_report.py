"""An archive as it was read: its size, a preview, its spread over time and what was left out."""

from collections.abc import Callable

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.charts.timeline import volume_figure
from dashboard.components import mend_list, widgets
from dashboard.components.address import follow
from dashboard.components.visit import Visit
from dashboard.markup import joined, row, table, tag
from dashboard.wording import plural
from engine.jobs import RunFolder
from engine.workbench import MendingDesk, Preview

_PREVIEW_CHARACTERS = 200
_LISTED_ROWS = 20
# Mending loads all the text, so a larger archive waits to be asked.
_MENDED_AT_ONCE_CHARACTERS = 50_000_000


def show_saved_reading(visit: Visit, run: RunFolder) -> None:
    preview = Preview.of_run(run)
    columns = joined(", ", (f"{role}: “{name}”" for role, name in preview.columns.items()))
    widgets.text(tag("h2", "What was read from ", run.name), tag("p", columns, css="faint"))
    if preview.columns:
        st.button("Correct the columns", key="correct-columns", on_click=follow, args=({"correct": "columns"},))

    def show_mending() -> None:
        mend_list.say_if_unfitted(visit)
        if preview.characters <= _MENDED_AT_ONCE_CHARACTERS or "mending" in st.query_params:
            mend_list.show(lambda: MendingDesk.of_run(run))
        else:
            st.button("Doubts and mends", key="open-mending", on_click=follow, args=({"mending": "doubts"},))

    show_reading(preview, show_mending if preview.characters else None)


def show_reading(preview: Preview, show_mending: Callable[[], None] | None) -> None:
    (first, last), senders = preview.date_range(), preview.sender_shares()
    widgets.text(
        tag("strong", plural(len(preview.dated), "message")),
        f" from {plural(len(senders), 'sender')}" if senders else "",
        f", {first} to {last}. ",
        f"Undated, and so off the timeline: {preview.undated:,}. " if preview.undated else "",
        "" if len(preview.left_out) else "Every row was read. " if preview.unfitted else "No row was left out.",
        f"The fit could not use {preview.unfitted:,} of these, and its page says why." if preview.unfitted else "",
    )
    if preview.remarks:
        widgets.notice(joined(Markup("<br>"), (remark.plain for remark in preview.remarks)))
    if len(senders) < 2:
        widgets.notice("With no senders to tell apart, the fit will have no entity topics. Events are still found.")
    elif senders[busiest := next(iter(senders))] > 2 / 3:
        widgets.notice(f"{busiest} sent most of these. The recipient may tell more as the Sender column.")
    show_left_out(preview.left_out)
    if show_mending:
        show_mending()

    st.subheader("The first messages")
    rows = (
        row(tag("span", m.listed_date, css="whole"), m.author, m.recipient, _shortened(m.subject), _shortened(m.text))
        for m in preview.first_messages
    )
    widgets.text(table(["Date", "Sender", "Recipient", "Subject", "Text"], rows))
    if interval := preview.suited_interval():
        volume = preview.volume(interval)
        reading = "A gap, or one very tall bar, may be a fault in the dates or in what was kept."
        widgets.chart(volume_figure(volume, interval), "volume", volume, reading)


def show_left_out(left_out: pd.DataFrame, key: str = "left-out") -> None:
    if left_out.empty:
        return
    with st.expander(f"{plural(len(left_out), 'row')} left out", expanded=len(left_out) <= 5, key=key):
        listed = left_out.head(_LISTED_ROWS)[["file", "row", "reason"]].itertuples(index=False)
        widgets.text(table(["File", "Row", "Why"], (row(file, own or "", why) for file, own, why in listed)))
        widgets.download("Download the whole list", left_out, "left_out.csv")


def _shortened(text: str) -> str:
    return text if len(text) <= _PREVIEW_CHARACTERS else text[:_PREVIEW_CHARACTERS] + "…"
