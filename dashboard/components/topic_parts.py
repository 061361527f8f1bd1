"""What the pages of general topics, senders and the hierarchy share."""

import json

import pandas as pd
import streamlit as st

from dashboard.charts.timeline import share_figure
from dashboard.components import widgets
from dashboard.components.messages import show_messages, term_marks
from dashboard.components.visit import Visit
from dashboard.components.words import offer_to_ignore
from dashboard.markup import bar, tag, term_target
from engine.analysis.topics.topic_tables import share_over_time
from engine.workbench.notebook import Notebook

_SHOWN_TERMS = 18
_KINDS = ["Frequent terms", "Distinctive terms"]
_MEANINGS = {
    _KINDS[0]: "The words that it uses most, with their number of uses.",
    _KINDS[1]: "The words that are most nearly its own.",
}


def chosen_topic(topics: pd.DataFrame, parameter: str) -> pd.Series:
    named = topics[topics["topic"] == st.query_params.get(parameter)]
    return (topics if named.empty else named).iloc[0]


def show_terms(visit: Visit, book: Notebook, topic: pd.Series) -> None:
    if sum(topic["weights"]) < 1:
        widgets.notice("The other topics explain these messages, so this one was given no words of its own.")
        return
    with (line := st.container(horizontal=True, vertical_alignment="center")):
        kind = widgets.url_choice(
            st.segmented_control, "Terms", "terms", _KINDS, required=True, label_visibility="collapsed"
        )
        st.caption(_MEANINGS[kind])
    prefix = "" if kind == _KINDS[0] else "distinctive_"
    terms, weights = topic[f"{prefix}terms"][:_SHOWN_TERMS], topic[f"{prefix}weights"][:_SHOWN_TERMS]
    with line:
        offer_to_ignore(visit, book.results, terms)
    buttons = (
        tag(
            "button",
            tag("bdi", term),
            None if prefix else tag("span", f"{weight:,.0f}", css="faint"),
            data_target=json.dumps(term_target(term)),
            **bar(weight / weights[0]),
        )
        for term, weight in zip(terms, weights, strict=True)
    )
    widgets.linked("terms", tag("div", *buttons, css="bars"))


def show_share(words_over_time: pd.DataFrame, topics: list[int]) -> None:
    shares = share_over_time(words_over_time, topics)
    widgets.chart(share_figure(shares), "share", shares, "Its share of all the words written at each time.")


def show_top_messages(book: Notebook, topic: pd.Series) -> None:
    ranked = book.results.table("topic_messages")
    show_messages(book, ranked[ranked["topic_row"] == topic.name], term_marks(book.results, topic))
