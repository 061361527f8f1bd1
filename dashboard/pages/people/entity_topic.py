"""A sender's entity topic, activity, events and neighbours."""

import streamlit as st

from dashboard.charts.timeline import volume_figure
from dashboard.components import widgets
from dashboard.components.links import episode_links, quiet_line, sender_link, topic_links
from dashboard.components.messages import show_messages_of
from dashboard.components.topic_parts import show_terms
from dashboard.components.visit import Visit
from dashboard.markup import fact, link, tag
from dashboard.state.views import EventsView, Part, PersonView
from dashboard.wording import plural
from engine.runs.schema import EntityTopic
from engine.workbench import Workbench, series, tallies


def show(visit: Visit, bench: Workbench, state: PersonView, topic: EntityTopic, merged: list[EntityTopic]) -> None:
    """`merged` are the senders that the index has under one name. The model still has a topic for each."""
    share = f"{plural(topic.messages, 'message')} · {topic.share:.0%} of their words are put down to their own habits"
    others = [link(state.change(sender=one.sender), one.sender, current=one is topic) for one in merged]
    widgets.linked("habits", fact("As the sender", *others) if len(merged) > 1 else None, tag("p", share, css="faint"))
    show_terms(visit, bench, topic, state)
    relations = st.container()
    if quiet := [e for e in bench.quiet_episodes.values() if e.sender == topic.sender and not e.hidden]:
        with st.expander(f"{plural(len(quiet), 'quiet episode')} of this sender"):
            lines = (quiet_line(bench, episode, EventsView.link(quiet=episode.episode)) for episode in quiet)
            widgets.choices("own-quiet", lines)
    show_messages_of(bench, topic, state.listing)
    with relations:  # filled last, since the browser takes longest over its chart
        _show_relations(bench, topic)


def _show_relations(bench: Workbench, topic: EntityTopic) -> None:
    narrowed = link(EventsView.link() | Part.change(by="author", is_=topic.sender), "their part of the timeline")
    widgets.linked(
        "related",
        fact("General topics", *topic_links(tallies.topics_of_sender(bench, topic))),
        fact("Events", *episode_links(bench, tallies.episodes_of_sender(bench, topic)), narrowed),
        fact("Nearest senders", *map(sender_link, tallies.senders_like(bench, topic))),
    )
    activity = series.sender_activity(bench, topic)
    widgets.chart(volume_figure(activity, bench.interval), "activity", activity, "When this sender wrote.")
