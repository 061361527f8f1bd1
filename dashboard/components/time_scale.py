"""Choose the decay and τ in one short row, for a page's heading."""

from collections.abc import Callable

import streamlit as st

from dashboard.components import widgets
from engine.settings import DECAYS, Decay, Interval

DECAY_LABEL = "How an event fades (decay function)"
TAU_LABEL = "How long an event lingers (τ)"


def ask_decay_and_tau(decay: Decay, tau: int, interval: Interval | None, change: Callable[[Decay, int], None]) -> None:
    def changed(_: object) -> None:
        """Both controls are read at either's change, since one request can bring a new value of each."""
        change(st.session_state["chosen-decay"], st.session_state["chosen-tau"])

    with st.container(horizontal=True, vertical_alignment="center", wrap=False, width="content"):
        st.caption("Decay", width="content", help=DECAY_LABEL)
        shown = widgets.showing("chosen-decay", decay, changed)
        st.selectbox("Decay", DECAYS, format_func=str.title, label_visibility="collapsed", width=140, **shown)
        st.caption(f"τ in {interval or 'interval'}s", width="content", help=TAU_LABEL)
        shown = widgets.showing("chosen-tau", tau, changed)
        st.number_input(TAU_LABEL, min_value=1, label_visibility="collapsed", width=130, **shown)
