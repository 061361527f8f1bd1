"""Demo mode: anyone may come in, and each gets a private store."""

import re
import secrets
import threading
import time
from functools import cache
from pathlib import Path

import streamlit as st

from dashboard.server.app import render
from dashboard.server.sample import sample_run
from engine.errors import InputError
from engine.jobs import KEPT_HOURS, RunStore, VisitorStore, remove_expired, warm_up

_COOKIE = "capsule-visitor"


@cache
def prepare_demo(home: Path) -> None:
    """Get ready for the first fit, and go on removing what has expired even if nobody comes."""

    def sweep() -> None:
        while True:
            remove_expired(home)
            time.sleep(600)

    warm_up()
    threading.Thread(target=sweep, daemon=True).start()


def render_demo(home: Path) -> None:
    prepare_demo(home)
    # Where the host does not pass cookies on, a visitor's store lasts as long as the browser's tab.
    given = str(st.context.cookies.get(_COOKIE, ""))
    token = st.session_state.setdefault(
        "visitor", given if re.fullmatch("[0-9a-f]{48}", given) else secrets.token_hex(24)
    )
    try:
        store = VisitorStore(home, token)
    except InputError as error:
        st.info(error.remark.plain)
        return
    with st.container(key="unseen"):
        cookie = f"{_COOKIE}={token}; path=/; max-age={KEPT_HOURS * 3600}; samesite=strict"
        st.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)
    render(store, lambda: store.borrow(sample_run(RunStore(home / "demo"))))
