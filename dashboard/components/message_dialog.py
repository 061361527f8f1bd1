"""The reader: one message in full, with where its words come from, its footnote, and what it leads to."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.links import sender_link, topic_link
from dashboard.components.noting import field
from dashboard.components.visit import follow
from dashboard.markup import joined, link, tag, with_share
from dashboard.wording import column_label, period_title, title_of
from engine.analysis.messages.credits import word_credits
from engine.analysis.messages.relations import similar_messages
from engine.archive.messages import ORIGINAL_TEXT, place_of
from engine.corpus.matrices import Integers
from engine.corpus.vocabulary import terms_in
from engine.runs.formats import METADATA_PREFIX
from engine.runs.results import Results
from engine.workbench.citations import PARTS, footnote, long_date
from engine.workbench.notebook import Notebook

_ORIGINAL = METADATA_PREFIX + ORIGINAL_TEXT
_FAMILIES = {"event": "An event", "entity": "The sender's habits", "general": "General topics"}
_SIMILAR = 4
# The rest of a longer text is shown plain, which keeps the page quick.
_COLOURED_CHARACTERS = 60_000


def show(results: Results, listed: Integers) -> None:
    """Opens the message in the URL, if there is one. Previous and Next go through `listed`, or else by date."""
    if st.query_params.get("message"):
        _dialog(results, listed)


@st.dialog("Message", width="large", on_dismiss=lambda: follow({"message": None}))
def _dialog(results: Results, listed: Integers) -> None:
    # A click in here runs this function alone, so it reads the URL and the notes afresh.
    if "pending-link" in st.session_state or not st.query_params.get("message"):
        st.rerun()
    book, saved = Notebook(results), results.messages
    position = saved.ids.get_indexer([st.query_params["message"]])[0]
    if position < 0:
        widgets.notice("This run has no such message. Close this, and choose one from the list.", "error")
        return
    message, row = saved.at([position]).to_dict("records")[0], results.rows[position]
    credits = word_credits(results.corpus, results.model, row) if row >= 0 else None
    widgets.show_refusal()
    letter, margin = st.columns([5, 3], gap="large")
    with margin:
        _show_controls(book, message["id"], position, listed if position in listed else results.corpus.positions)
        coloured = st.toggle("Mark where the words come from", True, key="coloured", persist_state="session")
        widgets.linked(
            "margin",
            *([tag("p", "This message was left out of the fit.")] if credits is None else _sources(book, credits)),
            tag("h3", "Footnote"),
            tag("div", tag("div", footnote(message, book.citing), css="footnote copied", dir="auto"), _COPY),
            *_similar(results, row),
        )
        _ask_citing(book)
    with letter:
        parties = [_sender(results, message), message["recipient"] and f"to {message['recipient']}"]
        widgets.linked(
            "letter",
            tag("h2", message["subject"], dir="auto") if message["subject"] else None,
            tag("p", joined(", ", [long_date(message["day"], message["precision"]), joined(" ", parties)])),
            _text(results, message.get(_ORIGINAL) or message["text"], credits if coloured else None),
            _facts(message),
        )


_COPY = tag("button", "Copy the footnote", css="link", data_copy="footnote")


def _show_controls(book: Notebook, message_id: str, position: int, order: Integers) -> None:
    place, slot = next(iter(np.flatnonzero(order == position)), None), book.message(message_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, key, step in (("Previous", "Left", -1), ("Next", "Right", 1)):
            inside = place is not None and 0 <= place + step < len(order)
            target = {"message": book.results.messages.ids[order[place + step]]} if place is not None and inside else {}
            st.button(label, shortcut=key, disabled=not inside, on_click=follow, args=(target,))
        field(book, slot, "starred", st.checkbox, "★ Star")
    field(
        book,
        slot,
        "note",
        st.text_area,
        "Your note",
        height=68,
        placeholder="Your note, saved as you leave the box",
        label_visibility="collapsed",
    )


def _sender(results: Results, message: dict[str, Any]) -> Markup | None:
    modelled = results.summary["senders"] and message["author"] in results.corpus.entity_names
    return (
        joined(" ", ["from", sender_link(message["author"]) if modelled else message["author"]])
        if message["author"]
        else None
    )


def _text(results: Results, text: str, credits: pd.DataFrame | None) -> Markup:
    if not text:
        return tag("p", "This archive came as word counts, so it has no text to show.")
    families = {} if credits is None else credits["family"].to_dict()
    pieces, done = [], 0
    for token in terms_in(text[:_COLOURED_CHARACTERS], families, results.lemmas):
        family = families[token.term]
        # A word that was broken across lines is marked on each.
        halves = text[token.start : token.end].split("\n")
        marked = Markup("\n").join(tag("span", half, css=f"from-{family}", title=_FAMILIES[family]) for half in halves)
        pieces += [text[done : token.start], marked]
        done = token.end
    lines = joined("", [*pieces, text[done:]]).split("\n")
    return tag("div", *(tag("p", line, dir="auto") for line in lines if line.strip()), css="letter")


def _sources(book: Notebook, credits: pd.DataFrame) -> Iterator[Markup]:
    results = book.results
    for family, label in _FAMILIES.items():
        if (share := np.average(credits[family], weights=credits["uses"])) < 0.005:
            continue
        uses = credits[credits["family"] == family].groupby("source")["uses"].sum()
        own = uses[uses >= uses.max() / 4].nlargest(2).index
        links = []
        if family == "event":
            events = [event for _, event in book.events().iloc[own].iterrows()]
            labels = [f"{period_title(e['start'], results.settings.interval)} ({title_of(e, 2)})" for e in events]
            links = [link({"page": "events", "interval": int(at)}, text) for at, text in zip(own, labels, strict=True)]
        elif family == "general":
            topics = book.topics().query("kind == 'general'").set_index("column", drop=False)
            links = [topic_link(topics.loc[column]) for column in own]
        yield tag("p", joined(" ", [with_share(tag("span", label, css=f"from-{family}"), share), joined(" · ", links)]))


def _similar(results: Results, row: int) -> Iterator[Markup]:
    rows = similar_messages(results.corpus, results.spread, row, _SIMILAR) if row >= 0 else np.zeros(0, np.int64)
    if len(rows):
        yield tag("h3", "Similar messages")
        for other in results.messages.at(results.corpus.positions[rows].tolist()).itertuples():
            title = link({"message": other.id}, (other.subject or other.text or other.id)[:90])
            yield tag("p", title, " ", tag("span", joined(", ", [other.date, other.author]), css="faint"), dir="auto")


def _facts(message: dict[str, Any]) -> Markup:
    facts = [("id", message["id"]), ("read from", place_of(message["file"], message["row"]))]
    others = (name for name in message if name.startswith(METADATA_PREFIX) and name != _ORIGINAL)
    facts += [(column_label(name), message[name]) for name in others if message[name]]
    return tag("dl", *(tag("dt", name, css="faint") + tag("dd", value, dir="auto") for name, value in facts))


def _ask_citing(book: Notebook) -> None:
    with (expander := st.expander("The footnote's columns", key="citing", on_change="rerun")):
        columns = ["", "id", *book.results.messages.metadata]
        for part in PARTS if expander.open else ():
            slot = book.citation_part(part)
            slot = slot._replace(entry={"column": book.citing[part]})
            label = "URL" if part == "url" else part.title()
            field(
                book,
                slot,
                "column",
                st.selectbox,
                label,
                options=columns,
                format_func=lambda name: column_label(name) or "(none)",
            )
