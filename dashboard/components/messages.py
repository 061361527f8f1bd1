"""A list of messages with their best passages, a page at a time."""

from typing import Any

import streamlit as st
from markupsafe import Markup

from dashboard.components import message_dialog, widgets
from dashboard.components.visit import number_in_url
from dashboard.markup import joined, link, marked, note, row, table, tag
from dashboard.wording import plural
from engine.runs.schema import Described, Message
from engine.workbench import Query, Ranking, Workbench, rankings
from engine.workbench.reading import Marks, marks_of

_PAGE = 10
_MEASURES = {"relevance": ".1f", "match": ".0%", "hits": ",.0f"}
_LONGEST_SUBJECT = 160


def show_filterable(
    bench: Workbench, ranking: Ranking, marks: Marks, line: Any = None, *, searchable: bool = True
) -> None:
    """`line` is a horizontal container with room for the controls."""
    with line or st.container(horizontal=True):
        hidden = {"label_visibility": "collapsed"}
        order = widgets.url_choice(
            st.segmented_control, "Order", "order", ["Best first", "By date"], required=True, **hidden
        )
        words = searchable and widgets.url_text(
            "Filter", "within", placeholder="Only those with these words", width=220, max_chars=200, **hidden
        )
    if words and ranking:
        query = Query(words, filtering=True)
        ranking, marks = rankings.filtered(bench, ranking, query), Marks(query.hits_in, {}) if query.words else marks
    show_messages(bench, rankings.by_date(bench, ranking) if order == "By date" else ranking, marks)


def show_messages_of(bench: Workbench, thing: Described) -> None:
    show_messages(bench, rankings.messages_of(bench, thing), marks_of(bench, thing))


def show_messages(bench: Workbench, ranking: Ranking, marks: Marks) -> None:
    message_dialog.show(bench.run, ranking)
    if not ranking:
        widgets.notice("No message is left to show. Widen the choice, or clear the filter.")
        return
    pages = range(1, -(-len(ranking) // _PAGE) + 1)
    page = number_in_url("p", pages) or 1
    shown = ranking[(page - 1) * _PAGE : page * _PAGE]
    measures = [ranking.measure] if ranking.measure in _MEASURES else []
    rows = (
        _message_row(bench, message, [format(score, _MEASURES[name]) for name in measures], marks)
        for message, score in zip(bench.messages(shown.positions.tolist()), shown.scores, strict=True)
    )
    turns = [("‹ Previous", page - 1), ("Next ›", page + 1)]
    paging = [tag("span", f"Page {page:,} of {len(pages):,}, {plural(len(ranking), 'message')}", css="faint")]
    paging += [link({"p": number}, label) for label, number in turns if number in pages]
    headings = [*map(str.title, measures), "Date", "Sender", "Subject and best passage"]
    widgets.linked("messages", table(headings, rows, "messages"), tag("p", joined(" · ", paging)))


def _message_row(bench: Workbench, message: Message, scores: list[str], marks: Marks) -> Markup:
    target, noted = {"message": message.id}, bench.notebook.message(message).entry
    subject = message.subject or f"Message {message.id}"
    title: object = subject if len(subject) <= _LONGEST_SUBJECT else subject[:_LONGEST_SUBJECT] + "…"
    passage: Markup | None = marked(marks.passage(message.text))
    if message.text == subject:
        title, passage = passage, None
    recipient = tag("div", "to ", message.recipient, css="faint") if message.recipient else None
    star = tag("span", "★ ", css="star", title="Starred") if noted.get("starred") else None
    return row(
        *(tag("span", score, css="whole") for score in scores),
        tag("span", message.date, css="whole"),
        joined("", [message.author, recipient]),
        joined(
            "", [star, link(target, title), tag("div", passage, css="passage", dir="auto"), note(noted.get("note", ""))]
        ),
        target=target,
    )
