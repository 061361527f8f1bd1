"""A list of messages with their best passages, a page at a time."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.components import message_dialog, widgets
from dashboard.components.visit import number_in_url
from dashboard.markup import joined, link, marked, note, row, table, tag
from dashboard.wording import plural
from engine.analysis.messages.passages import best_passage
from engine.corpus.phrases import words_of
from engine.corpus.tokens import Token
from engine.corpus.vocabulary import terms_in
from engine.runs.results import Results
from engine.workbench.notebook import Notebook
from engine.workbench.notes import Entry
from engine.workbench.search import Query, matching

_PAGE = 10
_MEASURES = {"relevance": ".1f", "match": ".0%", "hits": ","}
_LONGEST_SUBJECT = 160


class Marks(NamedTuple):
    """Finds the words to mark in a text. `weights` says which matter most."""

    find: Callable[[str], list[Token]]
    weights: Mapping[str, float]


def term_marks(results: Results, group: Any) -> Marks:
    """The terms of a row of any table that has them."""
    weights = words_of(dict(zip(group["terms"], group["weights"], strict=True)))
    return Marks(lambda text: terms_in(text, weights, results.lemmas), weights)


def show_filterable(
    book: Notebook, ranked: pd.DataFrame, marks: Marks, line: Any = None, *, searchable: bool = True
) -> None:
    """`line` is a horizontal container with room for the controls."""
    saved = book.results.messages
    with line or st.container(horizontal=True):
        hidden = {"label_visibility": "collapsed"}
        order = widgets.url_choice(
            st.segmented_control, "Order", "order", ["Best first", "By date"], required=True, **hidden
        )
        words = searchable and widgets.url_text(
            "Filter", "within", placeholder="Only those with these words", width=220, **hidden
        )
    if words and len(ranked):
        query = Query(words)
        ranked, marks = ranked[matching(saved, query, ranked["position"].tolist())], Marks(query.hits_in, {})
    if order == "By date":
        ranked = ranked.assign(day=saved.days[ranked["position"]]).sort_values(["day", "position"])
    show_messages(book, ranked, marks)


def show_messages(book: Notebook, ranked: pd.DataFrame, marks: Marks) -> None:
    """`ranked` has `position`, and perhaps `relevance`, `match` or `hits`."""
    message_dialog.show(book.results, ranked["position"].to_numpy())
    if ranked.empty:
        widgets.notice("No message is left to show. Widen the choice, or clear the filter.")
        return
    pages = range(1, -(-len(ranked) // _PAGE) + 1)
    page = number_in_url("p", pages) or 1
    shown = ranked.iloc[(page - 1) * _PAGE : page * _PAGE]
    measures = [name for name in _MEASURES if name in shown]
    rows = (
        _message_row(
            message,
            [format(scores[name], _MEASURES[name]) for name in measures],
            marks,
            book.message(message["id"]).entry,
        )
        for message, scores in zip(
            book.results.messages.at(shown["position"].tolist()).to_dict("records"),
            shown.to_dict("records"),
            strict=True,
        )
    )
    turns = [("‹ Previous", page - 1), ("Next ›", page + 1)]
    paging = [tag("span", f"Page {page:,} of {len(pages):,}, {plural(len(ranked), 'message')}", css="faint")]
    paging += [link({"p": number}, label) for label, number in turns if number in pages]
    headings = [*map(str.title, measures), "Date", "Sender", "Subject and best passage"]
    widgets.linked("messages", table(headings, rows, "messages"), tag("p", joined(" · ", paging)))


def _message_row(message: dict[str, Any], scores: list[str], marks: Marks, noted: Entry) -> Markup:
    target, text = {"message": message["id"]}, message["text"]
    subject = message["subject"] or f"Message {message['id']}"
    title: object = subject if len(subject) <= _LONGEST_SUBJECT else subject[:_LONGEST_SUBJECT] + "…"
    passage: Markup | None = marked(best_passage(text, marks.find(text), marks.weights))
    if text == subject:
        title, passage = passage, None
    recipient = tag("div", "to ", message["recipient"], css="faint") if message["recipient"] else None
    star = tag("span", "★ ", css="star", title="Starred") if noted.get("starred") else None
    return row(
        *(tag("span", score, css="whole") for score in scores),
        tag("span", message["date"], css="whole"),
        joined("", [message["author"], recipient]),
        joined(
            "", [star, link(target, title), tag("div", passage, css="passage", dir="auto"), note(noted.get("note", ""))]
        ),
        target=target,
    )
