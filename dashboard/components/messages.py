"""A list of messages with their best passages, a page at a time."""

from typing import Any

import streamlit as st
from markupsafe import Markup

from dashboard.components import controls, message_dialog, widgets
from dashboard.components.query_hints import hint_at_operators
from dashboard.markup import joined, link, marked, note, row, table, tag
from dashboard.state.parameters import State
from dashboard.state.views import Listing, Reader
from engine.errors import InputError
from engine.runs.schema import Described, Message
from engine.workbench import Ranking, Workbench
from engine.workbench.messages import rankings
from engine.workbench.messages.reading import Marks, marks_of

_PAGE = 10
_MEASURES = {"relevance": ".1f", "match": ".0%", "hits": ",.0f"}
_LONGEST_SUBJECT = 160


def show_filterable(
    bench: Workbench, ranking: Ranking, marks: Marks, listing: Listing, line: Any = None, *, searchable: bool = True
) -> None:
    """`line` is a horizontal container with room for the controls."""
    with line or st.container(horizontal=True):
        order = controls.segments("Order", listing, "order", {order: order for order in ("Best first", "By date")})
        words = searchable and controls.text(
            "Filter",
            listing,
            "within",
            placeholder="Only those with these words",
            width=220,
            label_visibility="collapsed",
        )
    if words and ranking:
        try:
            query = bench.query(words, filtering=True)
        except InputError as error:
            widgets.notice(error.remark.plain, "error")
        else:
            hint_at_operators("within", query)
            ranking, marks = (
                rankings.filtered(bench, ranking, query),
                Marks(query.hits_in, {}) if query.words else marks,
            )
    show_messages(bench, rankings.by_date(bench, ranking) if order == "By date" else ranking, marks, listing)


def show_messages_of(bench: Workbench, thing: Described, listing: Listing) -> None:
    show_messages(bench, rankings.messages_of(bench, thing), marks_of(bench, thing), listing)


def show_messages(bench: Workbench, ranking: Ranking, marks: Marks, listing: Listing) -> None:
    message_dialog.show(bench.run, ranking)
    list_messages(bench, ranking, marks, listing)


def list_messages(bench: Workbench, ranking: Ranking, marks: Marks, state: State, side: str = "") -> None:
    """Show one page of a list. `side` tells apart two that stand beside each other."""
    if not ranking:
        widgets.notice("No message is left to show. Widen the choice, or clear the filter.")
        return
    places, paging = controls.paged(len(ranking), _PAGE, "message", state, f"p{side}")
    shown = ranking[places]
    measures = [ranking.measure] if ranking.measure in _MEASURES else []
    parties = bool({"author", "recipient"} & {*bench.archive["categories"]})  # not a diary's writer on every line
    rows = (
        _message_row(bench, message, [format(score, _MEASURES[name]) for name in measures], marks, parties=parties)
        for message, score in zip(bench.messages(shown.positions.tolist()), shown.scores, strict=True)
    )
    headings = [*map(str.title, measures), "Date", *["Sender"] * parties, "Subject and best passage"]
    widgets.linked(f"messages{side}", table(headings, rows, "messages narrow" if side else "messages"), paging)


def _message_row(bench: Workbench, message: Message, scores: list[str], marks: Marks, *, parties: bool) -> Markup:
    target, noted = Reader.change(message=message.id), bench.notebook.written_on(message)
    subject = message.subject or f"Message {message.id}"
    title: object = subject if len(subject) <= _LONGEST_SUBJECT else subject[:_LONGEST_SUBJECT] + "…"
    passage: Markup | None = marked(marks.passage(message.text))
    if message.text == subject:
        title, passage = passage, None
    recipient = tag("div", "to ", message.recipient, css="faint") if message.recipient else None
    star = tag("span", "★ ", css="star", title="Starred") if noted.get("starred") else None
    return row(
        *(tag("span", score, css="whole") for score in scores),
        tag("span", message.listed_date, css="whole"),
        *[tag("div", message.author, recipient, css="parties")] * parties,
        joined(
            "", [star, link(target, title), tag("div", passage, css="passage", dir="auto"), note(noted.get("note", ""))]
        ),
        target=target,
    )
