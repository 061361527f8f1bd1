"""The Topics page."""

import streamlit as st

from dashboard.components import widgets
from dashboard.components.links import episode_links, sender_links
from dashboard.components.messages import show_messages_of
from dashboard.components.noting import titled
from dashboard.components.topic_parts import show_share, show_terms
from dashboard.components.visit import Visit, number_in_url
from dashboard.markup import fact
from dashboard.wording import plural, title_of
from engine.workbench import series, tallies


def show(visit: Visit) -> None:
    bench = visit.workbench()
    widgets.heading("Topics", bench.run)
    st.caption("Business as usual: the themes that any sender may write about at any time, largest first.")
    chosen = bench.topics[number_in_url("topic", range(1, len(bench.topics) + 1)) or 1]
    listing, panel = st.columns([3, 7], gap="medium")
    with listing:
        lines = (
            widgets.choice(
                {"topic": topic.topic},
                topic.topic,
                title_of(topic, 6) if topic.messages or topic.name else "(hardly used: fewer topics would do)",
                f"{topic.share:.1%} of all words",
                current=topic is chosen,
            )
            for topic in bench.topics.values()
        )
        widgets.choices("topics", lines)
    with panel:
        facts = f"{chosen.share:.1%} of all words · a tenth or more of {plural(chosen.messages, 'message')}"
        slot = bench.notebook.topic("general", chosen.topic, chosen.terms)
        titled(bench, slot, f"Topic {chosen.topic}: {title_of(chosen, 3)}", facts)
        show_terms(visit, bench, chosen)
        episodes = episode_links(bench, tallies.episodes_of_topic(bench, chosen))
        widgets.linked("related", sender_links(chosen), fact("Events", *episodes))
        show_share(series.topic_over_time(bench, chosen))
        show_messages_of(bench, chosen)
