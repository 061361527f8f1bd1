"""The Search page: a word or a phrase in context, over time, and in the model."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.charts.style import BLUE
from dashboard.charts.timeline import volume_figure
from dashboard.components import narrowing, widgets
from dashboard.components.links import episode_links, sender_link, topic_links
from dashboard.components.messages import Marks, show_filterable
from dashboard.components.visit import Visit
from dashboard.markup import fact, tag, term_chips, with_share
from dashboard.wording import plural
from engine.corpus.matrices import largest
from engine.runs.results import Results
from engine.runs.saved_messages import SavedMessages
from engine.workbench import tallies
from engine.workbench.notebook import Notebook
from engine.workbench.search import Query, search

_SYNTAX = (
    'Every word must occur. Put a phrase in "quotation marks", end a word with * for any ending, or put - before '
    "a word to leave it out."
)
_SHOWN_SENDERS, _EXPLAINED_WORDS = 4, 2


def show(visit: Visit) -> None:
    book = visit.notebook()
    results = book.results
    widgets.heading("Search", results.run)
    with st.container(horizontal=True, vertical_alignment="center"):
        written = widgets.url_text("Search", "q", placeholder="A word, or a phrase", label_visibility="collapsed")
        narrowing.ask(results)
    part = narrowing.in_url(results)
    narrowing.announce(visit, results, part)
    if not written:
        leading = [terms[0] for terms in results.table("episodes")["terms"].head(8) if len(terms)]
        widgets.linked(
            "ideas",
            tag("p", _SYNTAX, " Or start from one of these:" * bool(leading)),
            term_chips(dict.fromkeys(leading)),
        )
        return
    query = Query(written)
    found = _found(results.run.path, written, results.messages)
    found = found[part.chosen(results)[found["position"]]] if part else found
    if found.empty:
        widgets.notice(f"No message has that. {_SYNTAX}")
        return
    counted = tag("strong", plural(len(found), "message")), f", {plural(int(found['hits'].sum()), 'hit')}"
    widgets.linked("found", tag("p", *counted), *_in_the_model(book, query))
    _show_frequency(results, found)
    show_filterable(book, found, Marks(query.hits_in, {}), searchable=False)


@st.cache_resource(max_entries=8, show_spinner="Searching")
def _found(run: Path, written: str, _saved: SavedMessages) -> pd.DataFrame:
    return search(_saved, Query(written))


def _show_frequency(results: Results, found: pd.DataFrame) -> None:
    frequency = tallies.hits_over_time(results, found)
    widgets.chart(
        volume_figure(frequency, results.settings.interval, BLUE),
        "frequency",
        frequency,
        "How many messages have it, over time.",
    )


def _in_the_model(book: Notebook, query: Query) -> Iterator[Markup | None]:
    terms = book.results.table("terms")
    counted = {
        word: terms[terms["term"].str.startswith(word[:-1]) if word.endswith("*") else terms["term"] == word]
        for word in query.words
    }
    rarest = sorted((word for word in counted if len(counted[word])), key=lambda word: counted[word]["uses"].sum())
    if not rarest:
        yield tag("p", "The model does not count this: it is too rare or too common.", css="faint")
    for word in rarest[:_EXPLAINED_WORDS]:
        yield from _homes(book, counted[word], f" of “{word}”" * (len(counted) > 1))


def _homes(book: Notebook, own: pd.DataFrame, whose: str) -> Iterator[Markup | None]:
    """The events, topics and senders that these rows of the vocabulary belong to."""
    results = book.results
    words, episodes = set(own["term"]), book.episodes()
    named = np.array(
        [any(words.intersection(term.split(" ")) for term in listed) for listed in episodes["terms"]], bool
    )
    yield fact(f"Events{whose}", *episode_links(book, episodes[named & episodes["stands_out"]]))
    general, habits = tallies.homes_of_terms(results, own)
    yield fact(f"General topics{whose}", *topic_links(book, general, 1))
    senders = [sender for sender in largest(habits, _SHOWN_SENDERS) if habits[sender] >= 0.05]
    yield fact(
        f"Habitual users{whose}", *(with_share(sender_link(results.corpus.entity_names[s]), habits[s]) for s in senders)
    )
