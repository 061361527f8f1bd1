"""The Entities page: each sender's own topic, activity, events and neighbours, and the map."""

import streamlit as st

from dashboard.charts.senders import map_figure
from dashboard.charts.timeline import volume_figure
from dashboard.components import overview, widgets
from dashboard.components.event_lists import quiet_line
from dashboard.components.links import episode_links, sender_link, topic_links
from dashboard.components.messages import show_messages_of
from dashboard.components.noting import titled
from dashboard.components.topic_parts import in_address, show_terms
from dashboard.components.visit import Visit, follow, number_in_url
from dashboard.markup import Target, fact, joined, link, tag
from dashboard.wording import plural, title_of
from engine.runs.schema import EntityTopic
from engine.workbench import Workbench, series, tallies
from engine.workbench.topics.overview import of_senders

_MOST_LISTED = 100


def show(visit: Visit) -> None:
    bench = visit.workbench()
    widgets.heading("Entities", bench.run)
    senders = sorted(bench.senders.values(), key=lambda sender: -sender.messages)
    if not senders:
        widgets.notice(
            "This archive has no senders to tell apart. If a column names them, choose it on the Archive page."
        )
        return
    if overview.is_open("Each sender's own concerns and habits of wording, which the model keeps out of the events."):
        _show_overview(bench)
        return
    chosen = in_address("sender", bench.senders) or senders[0]
    _show_map(bench, chosen.sender)
    listing, panel = st.columns([3, 7], gap="medium")
    with panel:
        facts = (
            f"{plural(chosen.messages, 'message')} · {chosen.share:.0%} of their words are put down to their own habits"
        )
        slot = bench.notebook.sender(chosen.sender)
        titled(bench, slot, ": ".join(filter(None, [chosen.sender, chosen.name])), facts)
        show_terms(visit, bench, chosen)
        relations = st.container()
        if quiet := [e for e in bench.quiet_episodes.values() if e.sender == chosen.sender and not e.hidden]:
            with st.expander(f"{plural(len(quiet), 'quiet episode')} of this sender"):
                widgets.choices("own-quiet", (quiet_line(bench, episode, {"page": "events"}) for episode in quiet))
        show_messages_of(bench, chosen)
    with listing:
        _list_senders(senders, chosen)
    with relations:  # filled last, since the browser takes longest over its chart
        _show_relations(bench, chosen)


def _show_overview(bench: Workbench) -> None:
    def describe(topic: EntityTopic) -> tuple[Target, str, str]:
        title = ": ".join(filter(None, [topic.sender, topic.name]))
        return {"sender": topic.sender}, title, plural(topic.messages, "message")

    glances = of_senders(bench, overview.ask_order("messages"))
    pages = range(1, (len(glances) - 1) // _MOST_LISTED + 2)
    page = number_in_url("p", pages) or 1
    first, last = (page - 1) * _MOST_LISTED, min(page * _MOST_LISTED, len(glances))
    paging: list[object] = [tag("span", f"{first + 1:,} to {last:,} of {len(glances):,}", css="faint")]
    paging += [link({"p": to}, label) for label, to in (("Previous", page - 1), ("Next", page + 1)) if to in pages]
    turns = tag("p", joined(" · ", paging)) if len(pages) > 1 else None
    widgets.linked("overview", turns, overview.cards(bench, glances[first:last], describe))


def _list_senders(senders: list[EntityTopic], chosen: EntityTopic) -> None:
    def found() -> None:
        follow({"sender": st.session_state["find-sender"]})
        st.session_state["find-sender"] = None  # or choosing the same one again would be no change

    st.selectbox(
        "Find a sender",
        sorted(topic.sender for topic in senders),
        None,
        key="find-sender",
        placeholder=f"Find one of {plural(len(senders), 'sender')}",
        label_visibility="collapsed",
        on_change=found,
    )
    lines = (
        widgets.choice(
            {"sender": topic.sender},
            rank,
            joined(" ", [topic.sender, tag("span", plural(topic.messages, "message"), css="faint")]),
            title_of(topic, 5),
            current=topic is chosen,
        )
        for rank, topic in enumerate(senders[:_MOST_LISTED], 1)
    )
    widgets.choices("entities", lines)


def _show_relations(bench: Workbench, topic: EntityTopic) -> None:
    narrowed = link({"page": "events", "by": "author", "is": topic.sender}, "their part of the timeline")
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
    key = f"map-{chosen}"

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            follow({"sender": point["customdata"]})

    with (expander := st.expander("Map of the senders", key="map-open", on_change="rerun")):
        if expander.open:
            if chosen not in set(places["sender"]):
                widgets.notice(f"{chosen} is not on the map: none of their messages has a latitude and a longitude.")
            reading = "A larger dot sent more messages. Point at one, or click it. Coasts from Natural Earth."
            if missing := len(bench.senders.keys() - set(places["sender"])):
                reading += f" Without a place on the map: {plural(missing, 'sender')}."
            widgets.chart(
                map_figure(places, chosen),
                "map",
                places,
                reading,
                drawing=key,
                on_select=clicked,
                selection_mode="points",
            )
