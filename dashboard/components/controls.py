"""Controls that show a field of a view's state, and change it in the address."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.address import follow
from dashboard.markup import joined, link, tag
from dashboard.state.parameters import State
from dashboard.wording import findable, plural

Choice = TypeVar("Choice", bound=str)


def _bound(state: State, field: str, value: object) -> dict[str, Any]:
    name = state.parameter(field)
    return widgets.showing(f"url-{name}", value, lambda chosen: follow({name: chosen}))


def _chosen(state: State, field: str, labels: Mapping[Choice, str]) -> Choice:
    """The first choice is the default."""
    value = getattr(state, field)
    return value if value in labels else next(iter(labels))


def text(label: str, state: State, field: str, **options: Any) -> str:
    value = getattr(state, field)
    st.text_input(label, **_bound(state, field, value), **options)
    return value.strip()


def select(label: str, state: State, field: str, labels: Mapping[Choice, str], **options: Any) -> Choice:
    value = _chosen(state, field, labels)
    st.selectbox(label, list(labels), format_func=labels.__getitem__, **_bound(state, field, value), **options)
    return value


def select_many(label: str, state: State, field: str, among: Sequence[str], **options: Any) -> None:
    values = [value for value in getattr(state, field) if value in among]
    st.multiselect(label, among, format_func=findable, **_bound(state, field, values), **options)


def segments(label: str, state: State, field: str, labels: Mapping[Choice, str]) -> Choice:
    """Show a row of buttons. Their labels are Markdown, so they cannot be the user's text."""
    value = _chosen(state, field, labels)
    st.segmented_control(
        label,
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        **_bound(state, field, value),
    )
    return value


def tabs(
    state: State, field: str, labels: Mapping[Choice, str], default: Choice | None = None, aside: str = ""
) -> Choice:
    """Show tabs, with a remark beside them, and give the open one."""
    name = state.parameter(field)
    value = default if default and getattr(state, field) not in labels else _chosen(state, field, labels)
    links = (link({name: tab}, label, css="", current=tab == value) for tab, label in labels.items())
    widgets.linked(f"tabs-{name}", tag("div", *links, tag("span", aside, css="faint") if aside else None, css="views"))
    return value


def paged(count: int, size: int, noun: str, state: State, field: str = "p") -> tuple[slice, Markup]:
    """Give the places on the open page of a list, and the line that counts the list and turns its pages."""
    pages = range(1, max(count - 1, 0) // size + 2)
    page = getattr(state, field)
    if page not in pages:
        page = 1
    name = state.parameter(field)
    turns = [link({name: to}, label) for label, to in (("‹ Previous", page - 1), ("Next ›", page + 1)) if to in pages]
    said = tag("span", f"Page {page:,} of {len(pages):,}, " if turns else None, plural(count, noun), css="faint")
    return slice((page - 1) * size, page * size), tag("p", joined(" · ", [said, *turns]))
