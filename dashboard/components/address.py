"""The only code that reads or writes the browser's address.

The browser makes each change of page, through assets/navigation.js. With `st.switch_page` it would learn of one late:
a timer's tick or a draft that it sent meanwhile would name the old page, and Streamlit would empty the new one.
"""

import uuid
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NoReturn, TypeVar
from urllib.parse import urlencode

import streamlit as st

from dashboard.markup import asset
from dashboard.state.parameters import Parameters, State, Target, as_parameters
from dashboard.state.views import CARRIED, VIEWS

Kind = TypeVar("Kind", bound=State)


@dataclass
class _Tab:
    """What the server knows of one browser tab."""

    # Links start from these. The browser's own can be behind, when one act comes straight after another.
    parameters: Parameters = field(default_factory=dict)
    # The navigation's links clear the address, so the last run is remembered here.
    run: str = ""
    destination: dict[str, str] = field(default_factory=dict)
    leaving: bool = False


def _tab() -> _Tab:
    return st.session_state.setdefault("tab", _Tab())


def _reported() -> Parameters:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _write(parameters: Parameters) -> None:
    _tab().parameters = parameters
    if parameters != _reported():
        st.query_params.from_dict(parameters)


def read() -> None:
    """Take in the browser's address, once for each drawing of the page."""
    _tab().parameters = _reported()


def current(kind: type[Kind]) -> Kind:
    """Give a state as it is now. A view is handed its own; a dialog asks, since a click in it redraws it alone."""
    tab = _tab()
    return kind.parse({"run": [tab.run]} | tab.parameters)


def choose_run(run_id: str) -> None:
    """Put a run in the address, and leave the rest of it. An empty id chooses none."""
    _tab().run = run_id
    _write(as_parameters(_tab().parameters | {"run": run_id}))


def follow(target: Target) -> None:
    """Follow a link, from the next drawing of the page on."""
    tab = _tab()
    if "page" not in target:
        # A new choice closes the message and starts its list from the first page.
        closed = ["hit"] if "message" in target else ["hit", "message", "p"]
        _write(as_parameters(tab.parameters | dict.fromkeys(closed) | target))
        return
    view = VIEWS[str(target["page"])]
    carried = {name: tab.parameters.get(name) for name in CARRIED if name in view.parameters()}
    query = urlencode(as_parameters(carried | {"run": tab.run} | target | {"page": None}), doseq=True)
    tab.destination = {"address": f"./{view.path}?{query}".removesuffix("?"), "id": uuid.uuid4().hex}
    tab.leaving = True


def redraw() -> NoReturn:
    """Draw the whole page again. A fragment's request can be behind too, and must not undo the reader's last click."""
    _write(_tab().parameters)
    st.rerun()


def go(target: Target) -> NoReturn:
    """Follow a link in the middle of a drawing. A callback calls `follow`."""
    follow(target)
    redraw()


def is_leaving() -> bool:
    return _tab().leaving


@cache
def _component() -> Any:
    return st.components.v2.component("capsule_navigation", js=asset("navigation.js"))


def lead_browser() -> bool:
    """Say whether the page is being left, and so need not be drawn.

    The last destination is sent with every drawing, since any one of them may be cut short. The browser goes once.
    """
    tab = _tab()
    leaving = tab.leaving
    tab.leaving = False  # before anything is drawn, or the page that it leads to could be skipped
    with st.container(key="unseen-navigation"):
        _component()(key="navigation-destination", data=tab.destination)
    return leaving
