"""An archive as it was read: its size, what was left out, its first messages and its spread over time."""

import streamlit as st
from markupsafe import Markup

from dashboard.charts.timeline import volume_figure
from dashboard.components import widgets
from dashboard.components.reading_report import show_left_out
from dashboard.markup import joined, row, table, tag
from dashboard.wording import plural
from engine.workbench import Preview

_OPENING_CHARACTERS = 200


def show_summary(preview: Preview) -> None:
    first, last = preview.date_range()
    senders = preview.sender_shares()
    said: list[str] = [tag("strong", plural(len(preview.dated), "message"))]
    if senders:
        said.append(f" from {plural(len(senders), 'sender')}")
    said.append(f", {first} to {last}. ")
    if preview.undated:
        said.append(f"Undated, and so off the timeline: {preview.undated:,}. ")
    if preview.left_out.empty:
        said.append("Every row was read. ")
    if preview.unfitted:
        said.append(f"The fit could not use {preview.unfitted:,} of these, and its page says why.")
    widgets.text(*said)
    if preview.remarks:
        widgets.notice(joined(Markup("<br>"), (remark.plain for remark in preview.remarks)))
    busiest = next(iter(senders), "")
    if len(senders) < 2:
        widgets.notice("With no senders to tell apart, the fit will have no entity topics. Events are still found.")
    elif senders[busiest] > 2 / 3:
        widgets.notice(f"{busiest} sent most of these. The recipient may tell more as the Sender column.")
    show_left_out(preview.left_out)


def show_messages(preview: Preview) -> None:
    st.subheader("The first messages")
    rows = (
        row(tag("span", m.listed_date, css="whole"), m.author, m.recipient, opening(m.subject), opening(m.text))
        for m in preview.first_messages
    )
    widgets.text(table(["Date", "Sender", "Recipient", "Subject", "Text"], rows))
    if interval := preview.suited_interval():
        volume = preview.volume(interval)
        reading = "A gap, or one very tall bar, may be a fault in the dates or in what was kept."
        widgets.chart(volume_figure(volume, interval), "volume", volume, reading)


def opening(text: str) -> str:
    return text if len(text) <= _OPENING_CHARACTERS else text[:_OPENING_CHARACTERS] + "…"
