"""An archive as it was read: its size, a preview, its spread over time and what was left out."""

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.charts.timeline import volume_figure
from dashboard.components import widgets
from dashboard.markup import joined, row, table, tag
from dashboard.wording import plural
from engine.analysis.messages.volume import messages_over_time
from engine.archive.dates.days import format_date
from engine.archive.messages import NUMBERED
from engine.corpus.building import default_interval
from engine.errors import Remark
from engine.runs.formats import load_remarks
from engine.runs.saved_messages import SavedMessages
from engine.settings import Settings

_PREVIEW_CHARACTERS = 200
_LISTED_ROWS = 20


def show_saved_reading(saved: SavedMessages) -> None:
    columns = joined(", ", (f"{role}: “{name}”" for role, name in saved.about["columns"].items()))
    widgets.text(tag("h2", "What was read from ", saved.run.name), tag("p", columns, css="faint"))
    preview = saved.at(range(min(5, saved.about["messages"])))
    show_reading(saved.columns("day", "precision", "author"), preview, saved.left_out(), load_remarks(saved.about))


def show_reading(messages: pd.DataFrame, preview: pd.DataFrame, left_out: pd.DataFrame, remarks: list[Remark]) -> None:
    first, last = (
        format_date(*messages.loc[at, ["day", "precision"]])
        for at in (messages["day"].idxmin(), messages["day"].idxmax())
    )
    senders = messages["author"][messages["author"] != ""].value_counts()
    widgets.text(
        tag("strong", plural(len(messages), "message")),
        f" from {plural(len(senders), 'sender')}" if len(senders) else "",
        f", {first} to {last}. ",
        "" if len(left_out) else "No row was left out.",
    )
    if remarks:
        widgets.notice(joined(Markup("<br>"), (remark.plain for remark in remarks)))
    if len(senders) < 2:
        widgets.notice("With no senders to tell apart, the fit will have no entity topics. Events are still found.")
    elif senders.iloc[0] > 2 / 3 * len(messages):
        widgets.notice(f"{senders.index[0]} sent most of these. The recipient may tell more as the Sender column.")
    show_left_out(left_out)

    rows = (
        row(tag("span", m.date, css="whole"), m.author, m.recipient, _shortened(m.subject), _shortened(m.text))
        for m in preview.itertuples()
    )
    widgets.text(table(["Date", "Sender", "Recipient", "Subject", "Text"], rows))
    if messages["precision"].iloc[0] != NUMBERED:
        interval = default_interval(messages, Settings())
        volume = messages_over_time(messages, interval)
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
