"""The Topics page."""

import streamlit as st

from dashboard.components import widgets
from dashboard.components.links import episode_links, sender_links
from dashboard.components.noting import titled
from dashboard.components.topic_parts import chosen_topic, show_share, show_terms, show_top_messages
from dashboard.components.visit import Visit
from dashboard.markup import fact
from dashboard.wording import plural, title_of
from engine.workbench import tallies


def show(visit: Visit) -> None:
    book = visit.notebook()
    results = book.results
    widgets.heading("Topics", results.run)
    st.caption("Business as usual: the themes that any sender may write about at any time, largest first.")
    topics = book.topics().query("kind == 'general'")
    chosen = chosen_topic(topics, "topic")
    listing, panel = st.columns([3, 7], gap="medium")
    with listing:
        lines = (
            widgets.choice(
                {"topic": topic.topic},
                topic.topic,
                title_of(topic, 6) if topic.messages or topic.name else "(hardly used: fewer topics would do)",
                f"{topic.share:.1%} of all words",
                current=topic.topic == chosen["topic"],
            )
            for topic in topics.itertuples()
        )
        widgets.choices("topics", lines)
    with panel:
        facts = f"{chosen['share']:.1%} of all words · a tenth or more of {plural(chosen['messages'], 'message')}"
        slot = book.topic("general", chosen["topic"], chosen["terms"])
        titled(book, slot, f"Topic {chosen['topic']}: {title_of(chosen, 3)}", facts)
        show_terms(visit, book, chosen)
        episodes = book.episodes()
        episodes = episodes[episodes["episode"].isin(tallies.episodes_of_topic(results, int(chosen["topic"])))]
        widgets.linked("related", sender_links(chosen), fact("Events", *episode_links(book, episodes)))
        show_share(results.table("words_over_time"), [int(chosen["topic"])])
        show_top_messages(book, chosen)
