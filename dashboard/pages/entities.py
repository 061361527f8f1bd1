"""The Entities page: each sender's own topic, activity, events and neighbours, and the map."""

import pandas as pd
import streamlit as st

from dashboard.charts.senders import map_figure
from dashboard.charts.timeline import volume_figure
from dashboard.components import widgets
from dashboard.components.event_lists import quiet_line
from dashboard.components.links import episode_links, sender_link, topic_links
from dashboard.components.noting import titled
from dashboard.components.topic_parts import chosen_topic, show_terms, show_top_messages
from dashboard.components.visit import Visit, follow
from dashboard.markup import fact, joined, link, tag
from dashboard.wording import plural, title_of
from engine.analysis.messages.relations import nearest_senders
from engine.runs.results import Results
from engine.workbench import tallies
from engine.workbench.notebook import Notebook

_MOST_LISTED = 100
_NEAREST = 5


def show(visit: Visit) -> None:
    book = visit.notebook()
    results = book.results
    widgets.heading("Entities", results.run)
    topics = book.topics().query("kind == 'entity'").sort_values("messages", ascending=False, kind="stable")
    if topics.empty:
        widgets.notice("This archive has no senders to tell apart. Upload it again and choose a Sender column.")
        return
    st.caption("Each sender's own concerns and habits of wording, which the model keeps out of the events.")
    chosen = chosen_topic(topics, "sender")
    _show_map(results, chosen["topic"])
    listing, panel = st.columns([3, 7], gap="medium")
    with panel:
        facts = f"{plural(chosen['messages'], 'message')} · {chosen['share']:.0%} of their words are their own topic's"
        slot = book.topic("entity", chosen["topic"], chosen["terms"])
        titled(book, slot, ": ".join(filter(None, [chosen["topic"], chosen["name"]])), facts)
        show_terms(visit, book, chosen)
        relations = st.container()
        quiet = book.quiet_episodes().query("not hidden")
        if len(own := quiet[quiet["sender"] == chosen["topic"]]):
            with st.expander(f"{plural(len(own), 'quiet episode')} of this sender"):
                widgets.choices("own-quiet", (quiet_line(results, e, {"page": "events"}) for e in own.itertuples()))
        show_top_messages(book, chosen)
    with listing:
        _list_senders(topics, chosen["topic"])
    with relations:  # filled last, since the browser takes longest over its chart
        _show_relations(book, chosen)


def _list_senders(topics: pd.DataFrame, chosen: str) -> None:
    st.selectbox(
        "Find a sender",
        sorted(topics["topic"]),
        None,
        key="find-sender",
        placeholder=f"Find one of {plural(len(topics), 'sender')}",
        label_visibility="collapsed",
        on_change=lambda: follow({"sender": st.session_state["find-sender"]}),
    )
    lines = (
        widgets.choice(
            {"sender": topic.topic},
            rank,
            joined(" ", [topic.topic, tag("span", plural(topic.messages, "message"), css="faint")]),
            title_of(topic, 5),
            current=topic.topic == chosen,
        )
        for rank, topic in enumerate(topics.head(_MOST_LISTED).itertuples(), 1)
    )
    widgets.choices("entities", lines)


def _show_relations(book: Notebook, sender: pd.Series) -> None:
    results, corpus, number = book.results, book.results.corpus, sender["column"]
    words = results.table("words_by_sender").to_numpy()
    nearest = nearest_senders(words, results.model.entity.topic_counts, number, _NEAREST)
    episodes = book.episodes().iloc[tallies.episodes_of_sender(results, number) - 1]
    narrowed = link({"page": "events", "by": "author", "is": sender["topic"]}, "their part of the timeline")
    widgets.linked(
        "related",
        fact("General topics", *topic_links(book, words[number])),
        fact("Events", *episode_links(book, episodes), narrowed),
        fact("Nearest senders", *(sender_link(corpus.entity_names[other]) for other in nearest)),
    )
    activity = tallies.sender_activity(results, number)
    widgets.chart(volume_figure(activity, corpus.interval), "activity", activity, "When this sender wrote.")


def _show_map(results: Results, chosen: str) -> None:
    if (places := results.places).empty:
        return
    key = f"map-{chosen}"

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            follow({"sender": point["customdata"]})

    with (expander := st.expander("Map of the senders", key="map-open", on_change="rerun")):
        if expander.open:
            reading = "A larger dot sent more messages. Point at one, or click it. Coasts from Natural Earth."
            widgets.chart(
                map_figure(places, chosen),
                "map",
                places,
                reading,
                drawing=key,
                on_select=clicked,
                selection_mode="points",
            )
