"""The index of names: people, places and bodies, beside the page of one."""

import streamlit as st

from dashboard.components import controls, widgets
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.pages.people import mending, person
from dashboard.state.views import PeopleView
from dashboard.wording import language_name, plural
from engine.workbench import Kind, Workbench
from engine.workbench.people.index import Name, NameIndex
from engine.workbench.people.mentions import capitalises_nouns, is_marked, names_table

_PAGE = 100
_LISTS: dict[Kind, str] = {"person": "People", "place": "Places", "other": "Bodies and others"}
_SHOWN_FORMS = 4
_ADD_THEM = "Senders and recipients are listed, and Add a name finds any other that you type."


def show(visit: Visit, state: PeopleView) -> None:
    bench = visit.workbench()
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading(state, bench.run)
        tools = st.container(horizontal=True, width="content")
    index = person.indexed(bench)
    with tools:
        mending.offer_to_add(bench)
        mending.offer_list(bench)
        widgets.download("Download the index", lambda: names_table(Workbench.open(bench.run)), "names.csv")
    chosen = index.of(state.name)
    with st.container():
        _say_how_it_was_made(bench, index)
        if state.name and chosen is None:
            widgets.notice(f"The index has no “{state.name[:80]}”. The first is shown.", "warning")
    kind = next((kind for kind in _LISTS if kind == state.kind), chosen.kind if chosen else "person")
    listed = index.matching(state.find) if state.find.strip() else [name for name in index.ranked if name.kind == kind]
    chosen = chosen or next(iter(listed or index.ranked), None)
    if chosen is None:
        return
    listing, panel = st.columns([3, 7], gap="medium")
    with listing:
        _list(listed, chosen, kind, state)
    with panel:
        person.show(visit, bench, state, chosen, None)


def _say_how_it_was_made(bench: Workbench, index: NameIndex) -> None:
    if capitalises_nouns(bench) and not is_marked(bench):
        language = language_name(bench.summary["languages"][0])
        widgets.notice(
            f"Names are known by their capitals, and {language} gives one to every noun, so no index is offered. "
            f"An edition in TEI that marks its names would give one. {_ADD_THEM}"
        )
    elif index.mentions.empty:
        widgets.notice(f"No names were found. That takes sentences with both capitals and small letters. {_ADD_THEM}")


def _list(listed: list[Name], chosen: Name, kind: Kind, state: PeopleView) -> None:
    typed = controls.text("Find a name", state, "find", placeholder="Find a name", label_visibility="collapsed")
    tabs = (
        link(
            state.change(kind=own, find=None, names=None, name=chosen.key),
            label,
            css="",
            current=own == kind and not typed,
        )
        for own, label in _LISTS.items()
    )
    places, paging = controls.paged(len(listed), _PAGE, "name", state, "names")
    lines = []
    for rank, name in enumerate(listed[places], places.start + 1):
        size = plural(name.messages, "message") if name.messages else None
        title = joined(" ", [name.name, tag("span", size, css="faint whole")])
        forms = [form for form in list(name.written)[: _SHOWN_FORMS + 1] if form != name.name][:_SHOWN_FORMS]
        target = state.change(name=name.key, sender=None, other=None)
        lines.append(widgets.choice(target, rank, title, joined(" · ", forms), current=name is chosen))
    widgets.linked("names", tag("div", *tabs, css="views"), tag("div", *lines, css="choices"), paging)
