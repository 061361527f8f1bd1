"""The entry for Streamlit's own hosting, which runs a script and not the `capsule` command. It is always a demo."""

import tempfile
from pathlib import Path

import streamlit as st

from dashboard.components import downloads
from dashboard.server.demo import render_demo


@st.cache_resource(show_spinner=False)
def _home() -> Path:
    return Path(tempfile.mkdtemp(prefix="capsule-demo-"))


def _page() -> None:
    render_demo(_home())


app = st.App(_page, routes=[downloads.ROUTE])
