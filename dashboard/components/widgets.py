"""The few elements that every page is built from."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, TypeVar

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from dashboard.components.visit import follow, number_in_url, redraw
from dashboard.markup import Target, asset, joined, link, tag
from dashboard.wording import plural
from engine.errors import InputError
from engine.jobs import JobName, RunFolder, RunStore
from engine.workbench.exports.tables import as_csv

Choice = TypeVar("Choice", bound=str)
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


def linked(key: str, *parts: object, table: pd.DataFrame | None = None) -> None:
    """Text whose links can be followed."""

    def clicked() -> None:
        if target := st.session_state[key].get("target"):
            follow(json.loads(target))

    data = {"markup": str(tag("div", *parts)), "table": "" if table is None else as_csv(table, for_excel=True).decode()}
    _links_component()(key=key, data=data, on_target_change=clicked)


def url_text(label: str, name: str, **options: Any) -> str:
    """A box whose text lives in the URL, so that a reload or the Back button finds it."""
    value = st.query_params.get(name, "")
    st.text_input(label, **_in_url(name, value), **options)
    return value.strip()


def url_choice(widget: Callable[..., object], label: str, name: str, among: Sequence[Choice], **options: Any) -> Choice:
    """The first of `among` is the default."""
    value = next((choice for choice in among if choice == st.query_params.get(name)), among[0])
    widget(label, among, **_in_url(name, value), **options)
    return value


def url_choices(label: str, name: str, among: Sequence[str], **options: Any) -> None:
    st.multiselect(label, among, **_in_url(name, [v for v in st.query_params.get_all(name) if v in among]), **options)


def _in_url(name: str, value: object) -> dict[str, Any]:
    return showing(f"url-{name}", value, lambda chosen: follow({name: chosen}))


def showing(key: str, value: object, act: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's options, to show `value` and to act when the reader changes it.

    A browser that lags can report a widget of an earlier view, and Streamlit takes even its old value for a change.
    """
    if st.session_state.get(key) != value:
        st.session_state[key] = value

    def changed() -> None:
        nonlocal value
        if (chosen := st.session_state.get(key, value)) != value:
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


def explain(error: InputError | OSError) -> str:
    if isinstance(error, InputError):
        return error.remark.plain
    return f"A file could not be read or saved ({error.strerror}). Check the disk's free space, and try again."


def notice(message: str, kind: Literal["info", "warning", "error"] = "info") -> None:
    text(tag("div", message, css=f"notice {kind}", role="alert" if kind == "error" else "status"))


def heading(title: str, run: RunFolder | None = None) -> None:
    text(tag("h1", joined(" ", [title, run and tag("bdi", run.name, css="faint")])))


def choice(target: Target, number: object, title: object, detail: object, *, current: bool = False) -> Markup:
    """One line of a list to choose from."""
    body = tag("span", tag("div", title, dir="auto"), tag("div", detail, css="faint"))
    return link(target, tag("span", number, css="number"), body, css="choice", current=current)


def choices(key: str, lines: Iterable[Markup]) -> None:
    linked(key, tag("div", *lines, css="choices"))


def page_of(count: int, size: int, noun: str, parameter: str = "p") -> tuple[slice, Markup]:
    """Give the places on the page of a list that the URL names, and the line that turns the pages."""
    pages = range(1, max(-(-count // size), 1) + 1)
    page = number_in_url(parameter, pages) or 1
    turns = [
        link({parameter: to}, label) for label, to in (("‹ Previous", page - 1), ("Next ›", page + 1)) if to in pages
    ]
    said = tag("span", f"Page {page:,} of {len(pages):,}, " if turns else None, plural(count, noun), css="faint")
    return slice((page - 1) * size, page * size), tag("p", joined(" · ", [said, *turns]))


def views(key: str, name: str, labels: Mapping[str, str], default: str | None = None) -> str:
    """Show tabs whose choice lives in the URL, and give the open one."""
    chosen = st.query_params[name] if st.query_params.get(name) in labels else default or next(iter(labels))
    tabs = (link({name: view}, label, css="", current=view == chosen) for view, label in labels.items())
    linked(key, tag("div", *tabs, css="views"))
    return chosen


def chart(figure: go.Figure, key: str, table: pd.DataFrame | None = None, reading: str = "", **options: Any) -> None:
    """`table` is the data behind it, and `reading` a sentence on how to read it. `key` names it when it is saved."""
    with st.container(key=key):
        st.plotly_chart(figure, key=options.pop("drawing", f"{key}-figure"), config=_CHART_CONFIG, **options)
    if table is not None:
        kinds = (("Data", "csv"), ("SVG", "svg"), ("PNG", "png"))
        saves = (tag("button", label, css="link", data_chart=key, data_format=kind) for label, kind in kinds)
        line = tag("div", tag("span", reading, css="faint"), tag("span", joined(" · ", saves)), css="under-chart")
        linked(f"{key}-saving", line, table=table)


def download(label: str, table: pd.DataFrame | Callable[[], pd.DataFrame], file_name: str) -> None:
    def content() -> bytes:
        return as_csv(table() if callable(table) else table, for_excel=True)

    st.download_button(label, content, file_name, "text/csv", on_click="ignore")


def job_button(store: RunStore, run: RunFolder, name: JobName, label: str, explanation: str) -> None:
    """Offer a job; while it runs, show its progress and Stop."""
    job = run.job(name)

    @st.fragment(run_every=1)
    def watch() -> None:
        status = job.status()
        if not status.active:
            redraw()
        st.progress(status.fraction, status.detail)
        st.button("Stop", key=f"stop-{name}", on_click=job.ask_to_stop)

    status = job.status()
    if status.active:
        watch()
        return
    if status.state in ("failed", "interrupted"):
        notice(status.detail or "The last attempt was interrupted. You can start it again.", "warning")
    st.button(label, key=f"start-{name}", help=explanation, on_click=guarded(lambda: store.start_job(run, name)))
