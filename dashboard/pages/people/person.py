"""The page of one name, whether it is a sender's, a recipient's or only mentioned."""

import streamlit as st
from markupsafe import Markup

from dashboard.charts.style import BLUE
from dashboard.charts.timeline import volume_figure
from dashboard.components import controls, widgets
from dashboard.components.links import episode_links, name_link
from dashboard.components.messages import show_messages
from dashboard.components.noting import titled
from dashboard.components.visit import Visit
from dashboard.markup import badge, fact, joined, link, tag
from dashboard.pages.people import entity_topic, mending
from dashboard.state.views import CorrespondentsView, Listing, OpenMessage, Part, PersonView
from dashboard.wording import date_in_words, off_the_timeline, plural
from engine.runs.schema import EntityTopic, Message
from engine.workbench import Workbench, series
from engine.workbench.messages.reading import NO_MARKS
from engine.workbench.people import mentions
from engine.workbench.people.correspondents import messages_as, pairs_of
from engine.workbench.people.index import Name, NameIndex, index_of

_SHOWN_FORMS = 6
_SHOWN_CORRESPONDENTS = 12


def indexed(bench: Workbench) -> NameIndex:
    with st.spinner("Indexing the names, once for this run. A very large archive takes some minutes."):
        return index_of(bench)


def show(visit: Visit, bench: Workbench, state: PersonView, name: Name | None, topic: EntityTopic | None) -> None:
    """`topic` is the sender that was chosen, if one was. Senders who were pooled have a topic and no name."""
    topics = [bench.senders[form] for form in name.forms if form in bench.senders] if name else []
    title = topic.sender if topic else name.name if name else ""
    tabs = {}
    facts: list[object] = []
    if name:
        sent, received = (len(messages_as(bench, name, role)) for role in ("author", "recipient"))
        facts = [name.messages and f"mentioned in {plural(name.messages, 'message')}"]
        facts += [sent and f"sent {sent:,}", received and f"received {received:,}", name.deleted and badge("deleted")]
        offered = {"mentions": name.messages, "letters": sent + received, "topic": topics, "mend": True}
        labels = {"mentions": "Mentions", "letters": "Sent and received", "topic": "Entity topic", "mend": "Mend"}
        tabs = {tab: label for tab, label in labels.items() if offered[tab]}
    default = "topic" if topic else None
    topic = topic or next((one for one in topics if one.sender == state.sender), next(iter(topics), None))
    if topic:
        slot = bench.notebook.sender(topic.sender)
        titled(bench, slot, ": ".join(filter(None, [title, topic.name])), joined(" · ", facts))
    else:
        widgets.text(
            tag("div", tag("h2", title, dir="auto"), tag("p", joined(" · ", facts), css="faint"), css="titled")
        )
    tab = controls.tabs(state, "tab", tabs, default) if tabs else "topic"
    if name and tab == "mentions":
        _show_mentions(bench, name, state)
    elif name and tab == "letters":
        _show_letters(bench, name, state.listing)
    elif name and tab == "mend":
        mending.show(bench, name, state)
    elif topic:
        entity_topic.show(visit, bench, state, topic, topics)


def _show_mentions(bench: Workbench, name: Name, state: PersonView) -> None:
    found = mentions.mentioning(bench, name)
    forms = [_counted(tag("bdi", form), uses) for form, uses in list(name.written.items())[:_SHOWN_FORMS]]
    if len(name.forms) > 1:
        forms.append(link(state.change(tab="mend"), "check them"))
    ends = zip(("first", "last"), mentions.span_of_name(bench, name) or (), strict=False)
    widgets.linked(
        "related",
        fact("Written as", *forms),
        fact("In these forms", *(joined(" ", [end, _dated_link(message)]) for end, message in ends)),
        fact("Spoken of by", *(_counted(name_link(one), count) for one, count in mentions.speakers_of(bench, name))),
        fact("Names that go with it", *map(name_link, mentions.companions_of(bench, name))),
        fact("Episodes", *episode_links(bench, mentions.episodes_of_name(bench, name))),
    )
    chart = st.container()  # filled last, since the browser takes longest over it
    show_messages(bench, found, mentions.marks_of_name(bench, name), state.listing)
    over_time = series.hits_over_time(bench, found)
    reading = joined(", ", ["The messages that mention it", off_the_timeline(bench, found)]) + "."
    with chart:
        widgets.chart(volume_figure(over_time, bench.interval, BLUE), "mentions", over_time, reading)


def _show_letters(bench: Workbench, name: Name, listing: Listing) -> None:
    pairs = pairs_of(bench, [name])
    links = []
    for pair in pairs[:_SHOWN_CORRESPONDENTS]:
        other = pair.second if pair.first is name else pair.first
        exchange = CorrespondentsView.link(between=[name.key, other.key]) | Part.cleared()
        links.append(_counted(link(exchange, tag("bdi", other.name)), pair.there + pair.back))
    if len(pairs) > len(links):
        links.append(link(CorrespondentsView.link(find=name.name), f"all {len(pairs):,}"))
    widgets.linked("related", fact("Exchanges with", *links))
    show_messages(bench, messages_as(bench, name, "author", "recipient"), NO_MARKS, listing)


def _counted(what: Markup, count: int) -> Markup:
    return joined(" ", [what, tag("span", f"{count:,}", css="faint")])


def _dated_link(message: Message) -> Markup:
    return link(OpenMessage.change(message=message.id), date_in_words(message.day, message.precision))
