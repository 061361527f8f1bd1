"""Capsule's general topics, one by one or at a glance."""

import streamlit as st
from markupsafe import Markup

from dashboard.components import overview, widgets
from dashboard.components.links import episode_links, sender_links
from dashboard.components.messages import show_messages_of
from dashboard.components.noting import titled
from dashboard.components.topic_parts import COMMON, folded, in_address, show_share, show_terms
from dashboard.components.visit import Visit
from dashboard.markup import fact, link
from dashboard.state.parameters import Target
from dashboard.state.views import NotebookView, TopicsView
from dashboard.wording import plural, title_of
from engine.runs.schema import GeneralTopic
from engine.workbench import Workbench, series, tallies
from engine.workbench.topics.overview import of_topics


def show(visit: Visit, state: TopicsView) -> None:
    bench = visit.workbench()
    widgets.heading(state, bench.run)
    if overview.is_open(state, "Business as usual: the themes that any sender may write about at any time."):
        _show_overview(bench, state)
        return
    subjects = [topic for topic in bench.topics.values() if not topic.common]
    common = [topic for topic in bench.topics.values() if topic.common]
    chosen = in_address("topic", state.topic, bench.topics) or subjects[0]
    listing, panel = st.columns([3, 7], gap="medium")
    with listing:
        _point_to_unplaced_topics(bench)
        aside = folded(common, *(_line(topic, chosen) for topic in common), unfolded=chosen.common)
        widgets.choices("topics", [*(_line(topic, chosen) for topic in subjects), aside])
    with panel:
        facts = (
            f"{chosen.share:.1%} of all words · a tenth or more of the words in {plural(chosen.messages, 'message')}"
        )
        slot = bench.notebook.topic("general", chosen.topic, chosen.terms)
        titled(bench, slot, f"Topic {chosen.topic}: {title_of(chosen, 3)}", facts + COMMON if chosen.common else facts)
        show_terms(visit, bench, chosen, state)
        episodes = episode_links(bench, tallies.episodes_of_topic(bench, chosen))
        widgets.linked("related", sender_links(chosen), fact("Events", *episodes))
        show_share(series.topic_over_time(bench, chosen), bench.interval)
        show_messages_of(bench, chosen, state.listing)


def _point_to_unplaced_topics(bench: Workbench) -> None:
    unplaced = (slot for place, slot in bench.notebook.everything() if place is None)
    if count := sum(slot.about.get("family") == "general" for slot in unplaced):
        said = f"Your notes on {plural(count, 'topic')} that this fit lacks can be attached in the Notebook"
        widgets.linked("apart", link(NotebookView.link(), said))


def _line(topic: GeneralTopic, chosen: GeneralTopic) -> Markup:
    title = title_of(topic, 6) if topic.messages or topic.name else "(hardly used: fewer topics would do)"
    size = f"{topic.share:.1%} of all words"
    return widgets.choice(TopicsView.change(topic=topic.topic), topic.topic, title, size, current=topic is chosen)


def _show_overview(bench: Workbench, state: TopicsView) -> None:
    def describe(topic: GeneralTopic) -> tuple[Target, str, str]:
        title = f"{topic.topic}. {topic.name}" if topic.name else f"Topic {topic.topic}"
        return TopicsView.change(topic=topic.topic), title, f"{topic.share:.1%}"

    glances = of_topics(bench, overview.ask_order(state.listing, "words"))
    common = [glance for glance in glances if glance.topic.common]
    widgets.linked(
        "overview",
        overview.cards(bench, (glance for glance in glances if not glance.topic.common), describe),
        folded([glance.topic for glance in common], overview.cards(bench, common, describe)),
    )
