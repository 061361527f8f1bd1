"""The senders, each with an entity topic, and their map."""

import streamlit as st

from dashboard.charts.senders import map_figure
from dashboard.components import controls, overview, widgets
from dashboard.components.topic_parts import in_address
from dashboard.components.visit import Visit
from dashboard.markup import joined, tag
from dashboard.pages.people import person
from dashboard.state.parameters import Target
from dashboard.state.views import SendersView
from dashboard.wording import plural, title_of
from engine.runs.schema import EntityTopic
from engine.workbench import Workbench, folded, series
from engine.workbench.topics.overview import of_senders

_PAGE = 100
_CAPTION = "Entity topics: each sender's own concerns and habits of wording, which the model keeps out of the events."


def show(visit: Visit, state: SendersView) -> None:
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
    index = person.indexed(bench)
    _show_map(bench, chosen.sender)
    listing, panel = st.columns([3, 7], gap="medium")
    with panel:
        person.show(visit, bench, state, index.of(chosen.sender), chosen)
    with listing:
        _list_senders(senders, chosen, state)


def _show_overview(bench: Workbench, state: SendersView) -> None:
    def describe(topic: EntityTopic) -> tuple[Target, str, str]:
        title = ": ".join(filter(None, [topic.sender, topic.name]))
        return SendersView.change(sender=topic.sender), title, plural(topic.messages, "message")

    glances = of_senders(bench, overview.ask_order(state.listing, "messages"))
    places, paging = controls.paged(len(glances), _PAGE, "sender", state.listing)
    widgets.linked("overview", paging, overview.cards(bench, glances[places], describe))


def _list_senders(senders: list[EntityTopic], chosen: EntityTopic, state: SendersView) -> None:
    placeholder = f"Find one of {plural(len(senders), 'sender')}"
    typed = controls.text("Find a sender", state, "find", placeholder=placeholder, label_visibility="collapsed")
    senders = [topic for topic in senders if all(word in folded(topic.sender) for word in folded(typed).split())]
    places, paging = controls.paged(len(senders), _PAGE, "sender", state, "senders")
    lines = (
        widgets.choice(
            SendersView.change(sender=topic.sender),
            rank,
            joined(" ", [topic.sender, tag("span", plural(topic.messages, "message"), css="faint")]),
            title_of(topic, 5),
            current=topic is chosen,
        )
        for rank, topic in enumerate(senders[places], places.start + 1)
    )
    widgets.linked("entities", tag("div", *lines, css="choices"), paging)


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
        widgets.chart(figure, "map", places, reading, lambda point: SendersView.change(sender=point["customdata"]))
