"""Changes of page. The browser makes them, through assets/navigation.js.

With `st.switch_page` it would learn of one late. A timer's tick or a draft that it sent meanwhile would name the old
page, and Streamlit would answer by emptying the new one.
"""

import uuid
from functools import cache
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from dashboard.markup import asset

FIRST_PAGE = "archive"


@cache
def _component() -> Any:
    return st.components.v2.component("capsule_navigation", js=asset("navigation.js"))


def leave_for(page: str, parameters: dict[str, list[str]]) -> None:
    path = "" if page == FIRST_PAGE else page
    address = f"./{path}?{urlencode(parameters, doseq=True)}".removesuffix("?")
    st.session_state["destination"] = {"address": address, "id": uuid.uuid4().hex}
    st.session_state["leaving"] = True


def is_leaving() -> bool:
    return "leaving" in st.session_state


def lead_browser() -> bool:
    """Say whether the page is being left, and so need not be drawn.

    The last destination is sent with every drawing, since any one of them may be cut short. The browser goes once.
    """
    leaving = bool(st.session_state.pop("leaving", False))  # first, or the page that it leads to could be skipped
    with st.container(key="unseen-navigation"):
        _component()(key="navigation-destination", data=st.session_state.get("destination", {"address": None}))
    return leaving
