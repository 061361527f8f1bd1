"""The controls that mend the index of names."""

from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st
from markupsafe import Markup

from dashboard.components import controls, rows, widgets
from dashboard.components.address import follow
from dashboard.components.links import name_link
from dashboard.markup import act, fact, row, table, tag
from dashboard.state.views import PeopleView, PersonView
from dashboard.wording import plural
from engine.jobs import RunFolder
from engine.workbench import Kind, Workbench
from engine.workbench.people import mending
from engine.workbench.people.index import Name, index_of

_FOUND = 8
_KEPT = "Mends are kept with your notes, for every run of this archive, and change no message."


def show(bench: Workbench, name: Name, state: PersonView) -> None:
    acts = _acts(bench.run, name if isinstance(state, PeopleView) else None)
    last = next(iter(mending.mends_of(bench)), None)
    kinds = [
        tag("strong", label) if kind == name.kind else act("reclass", name.key, kind, label=label)
        for kind, label in mending.KINDS.items()
    ]
    renaming = widgets.showing(f"rename-{name.key}", name.name, partial(acts["rename"], name.key))
    st.text_input("Its name in the index", width=420, **renaming)
    widgets.linked(
        "mend-name",
        fact("It is", *kinds),
        tag("p", act("delete", name.key, label="Delete it from the index")) if not name.deleted else None,
        tag("p", rows.undo_link(last)),
        acts=acts,
    )
    forms, merging = st.columns(2, gap="large")
    with forms:
        widgets.linked("forms", tag("h3", "Its forms"), _forms(name), acts=acts)
    with merging:
        widgets.text(tag("h3", "The same as another?"))
        typed = controls.text(
            "Find another", state, "other", placeholder="Find another name", label_visibility="collapsed"
        )
        found = [other for other in index_of(bench).matching(typed) if other is not name] if typed else None
        others = mending.near_names(bench, name) if found is None else found[:_FOUND]
        nothing = tag(
            "p", "No other name has that." if typed else "No other name is spelled much like it.", css="faint"
        )
        widgets.linked("merging", _to_merge(name, others) if others else nothing, acts=acts)
    st.caption(_KEPT)


def offer_to_add(bench: Workbench) -> None:
    def add(kind: Kind) -> None:
        key = mending.insert(Workbench.open(bench.run), st.session_state.to_dict().get("new-name", ""), kind)
        follow(PeopleView.change(name=key, kind=None, find=None, tab=None, sender=None))
        st.session_state["new-name"] = ""

    with st.popover("Add a name"), st.form("adding-name", border=False, enter_to_submit=True, width=460):
        st.text_input("As the messages write it, with its capitals", key="new-name")
        with st.container(horizontal=True):
            for kind, label in mending.KINDS.items():
                st.form_submit_button(label.capitalize(), on_click=widgets.guarded(partial(add, kind)))


def offer_list(bench: Workbench) -> None:
    if mends := mending.mends_of(bench):
        with st.popover("Your mends", key="index-mends"), st.container(width=460):
            widgets.linked("mends", *(tag("p", rows.undo_link(mend)) for mend in mends), acts=_acts(bench.run, None))


def _forms(name: Name) -> Markup:
    lines = []
    for form, uses in name.uses.items():
        splitting = act("split", form, label="Split off", aria_label=f"Split off {form}") if len(name.forms) > 1 else ""
        lines.append(row(form, plural(uses, "mention") if uses else "in the archive's lists", splitting))
    return table([], lines)


def _to_merge(name: Name, others: Iterable[Name]) -> Markup:
    lines = []
    for other in others:
        merging = act("merge", name.key, other.key, label="Merge", aria_label=f"Merge with {other.name}")
        lines.append(row(name_link(other), plural(other.messages, "message"), merging))
    return table([], lines)


def _acts(run: RunFolder, shown: Name | None) -> widgets.Acts:
    """A mend may change the list, so each keeps the page on `shown`."""

    def pinned(action: Callable[..., object], bench: Workbench, *arguments: str) -> None:
        action(bench, *arguments)
        if shown:
            staying = [form for form in shown.forms if action is not mending.split or form != arguments[0]]
            follow(PeopleView.change(name=staying[0]))

    actions: widgets.Acts = {
        "merge": mending.merge,
        "split": mending.split,
        "rename": mending.rename,
        "reclass": mending.reclass,
        "delete": mending.delete,
    }
    return rows.on_fresh_notes(run, {name: partial(pinned, action) for name, action in actions.items()})
