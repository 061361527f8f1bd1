"""The senders: each one's entity topic, activity, events and neighbours, and the map."""

import streamlit as st

from dashboard.charts.senders import map_figure
from dashboard.charts.timeline import volume_figure
from dashboard.components import controls, overview, widgets
from dashboard.components.address import follow
from dashboard.components.links import episode_links, quiet_line, sender_link, topic_links
from dashboard.components.messages import show_messages_of
from dashboard.components.noting import titled
from dashboard.components.topic_parts import in_address, show_terms
from dashboard.components.visit import Visit
from dashboard.markup import fact, joined, link, tag
from dashboard.state.parameters import Target
from dashboard.state.views import EventsView, Part, PeopleView
from dashboard.wording import plural, title_of
from engine.runs.schema import EntityTopic
from engine.workbench import Workbench, series, tallies
from engine.workbench.topics.overview import of_senders

_PAGE = 100
_CAPTION = "Entity topics: each sender's own concerns and habits of wording, which the model keeps out of the events."


def show(visit: Visit, state: PeopleView) -> None:
    bench = visit.workbench()
    widgets.heading(state, bench.run)
    senders = sorted(bench.senders.values(), key=lambda sender: -sender.messages)
    if not senders:
        widgets.notice(
            "This archive has no senders to tell apart. If a column names them, choose it on the Archive page."
        )
        return
    if overview.is_open(state, _CAPTION):
        _show_overview(bench, state)
        return
    chosen = in_address("sender", state.sender, bench.senders) or senders[0]
    _show_map(bench, chosen.sender)
    listing, panel = st.columns([3, 7], gap="medium")
    with panel:
        facts = (
            f"{plural(chosen.messages, 'message')} · {chosen.share:.0%} of their words are put down to their own habits"
        )
        slot = bench.notebook.sender(chosen.sender)
        titled(bench, slot, ": ".join(filter(None, [chosen.sender, chosen.name])), facts)
        show_terms(visit, bench, chosen, state)
        relations = st.container()
        if quiet := [e for e in bench.quiet_episodes.values() if e.sender == chosen.sender and not e.hidden]:
            with st.expander(f"{plural(len(quiet), 'quiet episode')} of this sender"):
                lines = (quiet_line(bench, episode, EventsView.link(quiet=episode.episode)) for episode in quiet)
                widgets.choices("own-quiet", lines)
        show_messages_of(bench, chosen, state.listing)
    with listing:
        _list_senders(senders, chosen, state)
    with relations:  # filled last, since the browser takes longest over its chart
        _show_relations(bench, chosen)


def _show_overview(bench: Workbench, state: PeopleView) -> None:
    def describe(topic: EntityTopic) -> tuple[Target, str, str]:
        title = ": ".join(filter(None, [topic.sender, topic.name]))
        return PeopleView.change(sender=topic.sender), title, plural(topic.messages, "message")

    glances = of_senders(bench, overview.ask_order(state.listing, "messages"))
    places, paging = controls.paged(len(glances), _PAGE, "sender", state.listing)
    widgets.linked("overview", paging, overview.cards(bench, glances[places], describe))


def _list_senders(senders: list[EntityTopic], chosen: EntityTopic, state: PeopleView) -> None:
    st.selectbox(
        "Find a sender",
        sorted(topic.sender for topic in senders),
        None,
        placeholder=f"Find one of {plural(len(senders), 'sender')}",
        label_visibility="collapsed",
        **widgets.showing("find-sender", None, lambda sender: follow(state.change(sender=sender))),
    )
    places, paging = controls.paged(len(senders), _PAGE, "sender", state, "senders")
    lines = (
        widgets.choice(
            PeopleView.change(sender=topic.sender),
            rank,
            joined(" ", [topic.sender, tag("span", plural(topic.messages, "message"), css="faint")]),
            title_of(topic, 5),
            current=topic is chosen,
        )
        for rank, topic in enumerate(senders[places], places.start + 1)
    )
    widgets.linked("entities", tag("div", *lines, css="choices"), paging)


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


def _show_map(bench: Workbench, chosen: str) -> None:
    if (places := series.places(bench)).empty:
        return
    expander = st.expander("Map of the senders", key="map-open", on_change="rerun")
    if not expander.open:
        return
    placed = set(places["sender"])
    reading = "A larger dot sent more messages. Point at one, or click it. Coasts from Natural Earth."
    if missing := len(bench.senders.keys() - placed):
        reading += f" Without a place on the map: {plural(missing, 'sender')}."
    with expander:
        if chosen not in placed:
            widgets.notice(f"{chosen} is not on the map: none of their messages has a latitude and a longitude.")
        figure = map_figure(places, chosen)
        widgets.chart(figure, "map", places, reading, lambda point: PeopleView.change(sender=point["customdata"]))
