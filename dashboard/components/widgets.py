"""The few elements that every page is built from."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from dashboard.components.address import follow
from dashboard.components.downloads import Content, offer
from dashboard.markup import asset, joined, link, tag
from dashboard.state.parameters import Target
from dashboard.state.views import ENTRIES, View, entry_of
from dashboard.wording import explain
from engine.errors import InputError
from engine.jobs import RunFolder

# What Plotly reports of a clicked point.
Point = Mapping[str, Any]
# What a link can do besides changing the address, by name.
Acts = Mapping[str, Callable[..., object]]
_CHART_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "toImage", "autoScale2d"],
}


@cache
def _links_component() -> Any:
    return st.components.v2.component(
        "capsule_links", html='<div class="capsule"></div>', js=asset("links.js"), isolate_styles=False
    )


def load_styles() -> None:
    st.html(f"<style>{asset('styles.css')}</style>")


def text(*parts: object) -> None:
    st.html(tag("div", *parts, css="capsule"))


def linked(key: str, *parts: object, acts: Acts | None = None) -> None:
    """Text whose links can be followed. `acts` serve those that `markup.act` made."""

    def clicked() -> None:
        if target := st.session_state[key].get("target"):
            follow(json.loads(target))

    def acted() -> None:
        if acts and (asked := st.session_state.to_dict()[key].get("act")):
            acts[asked[0]](*asked[1:])

    _links_component()(key=key, data=str(tag("div", *parts)), on_target_change=clicked, on_act_change=guarded(acted))


def showing(key: str, value: object, act: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's options, to show `value` and to act when the reader changes it.

    A browser that lags can report a widget of an earlier view, and Streamlit takes even its old value for a change.
    """
    if st.session_state.get(key) != value:
        st.session_state[key] = value

    def changed() -> None:
        nonlocal value
        # Any other way of reading the state ends this callback if another click has come, and loses the change.
        if (chosen := st.session_state.to_dict().get(key, value)) != value:
            value = chosen
            act(chosen)

    return {"key": key, "on_change": guarded(changed)}


def guarded(action: Callable[[], object]) -> Callable[[], None]:
    """A callback runs before the page, so its refusal is kept for the page to show."""

    def attempt() -> None:
        try:
            action()
        except (InputError, OSError) as error:
            st.session_state["refusal"] = explain(error)

    return attempt


def show_refusal() -> None:
    if refusal := st.session_state.pop("refusal", None):
        notice(refusal, "error")


def notice(message: str, kind: Literal["info", "warning", "error"] = "info") -> None:
    text(tag("div", message, css=f"notice {kind}", role="alert" if kind == "error" else "status"))


def heading(view: View, run: RunFolder | None = None) -> None:
    """Show a view's title among those of its entry's other views."""
    titles = (
        tag("h1", view.title) if other is type(view) else link(other.link(), other.title, css="sibling")
        for other in ENTRIES[entry_of(view)]
    )
    linked("heading", tag("div", *titles, run and tag("bdi", run.name, css="faint"), css="heading"))


def choice(target: Target, number: object, title: object, detail: object, *, current: bool = False) -> Markup:
    """One line of a list to choose from."""
    body = tag("span", tag("div", title, dir="auto"), tag("div", detail, css="faint"))
    return link(target, tag("span", number, css="number"), body, css="choice", current=current)


def choices(key: str, lines: Iterable[Markup]) -> None:
    linked(key, tag("div", *lines, css="choices"))


def chart(
    figure: go.Figure,
    key: str,
    table: Content | None = None,
    reading: str = "",
    on_click: Callable[[Point], Target | None] | None = None,
    **options: Any,
) -> None:
    """`table` is the data behind it, `reading` says how to read it, and `on_click` says where a point leads."""
    # A chart reports no second click on the same point, so each click gives it a new key.
    drawing = f"{key}-{st.session_state.setdefault(f'{key}-clicks', 0)}"

    def clicked() -> None:
        st.session_state[f"{key}-clicks"] += 1
        points = st.session_state[drawing].selection.points
        if on_click and points and (target := on_click(points[0])):
            follow(target)

    if on_click:
        options |= {"on_select": clicked, "selection_mode": "points"}
    with st.container(key=key):
        st.plotly_chart(figure, key=drawing, config=_CHART_CONFIG, **options)
    if table is not None:
        pictures = (
            tag("button", kind.upper(), css="link", data_chart=key, data_format=kind) for kind in ("svg", "png")
        )
        saves = joined(" · ", [offer("Data", table, f"{key}.csv"), *pictures])
        linked(f"{key}-saving", tag("div", tag("span", reading, css="faint"), tag("span", saves), css="under-chart"))


def download(label: str, content: Content, file_name: str, *, primary: bool = False) -> None:
    with st.container(width="content"):
        linked(f"download-{label}", offer(label, content, file_name, "download primary" if primary else "download"))
