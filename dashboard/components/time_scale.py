"""Choose how an event fades: by one of three names, or by the decay and τ themselves."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.markup import tag
from dashboard.wording import TIME_SCALE_USES, plural
from engine.jobs import RunFolder
from engine.settings import DECAYS, TIME_SCALES, Decay, Interval
from engine.workbench import decay_weights

_DRAWN_LAGS = 14
_DECAY_HELP = "How an event fades (decay function)"
_TAU_HELP = "How long an event lingers (τ)"


def ask_time_scale(run: RunFolder, interval: Interval | None) -> tuple[Decay, int]:
    state, unit = st.session_state, interval or "interval"
    decay_key, tau_key = (f"{name}-{run.path.name}" for name in ("decay", "tau"))
    state.setdefault(decay_key, run.settings.decay)
    state.setdefault(tau_key, run.settings.tau)

    widgets.text(tag("span", "What kind of event are you looking for?", css="label"))
    for column, (name, (decay, tau)) in zip(st.columns(len(TIME_SCALES)), TIME_SCALES.items(), strict=True):
        with column:
            chosen = (state[decay_key], state[tau_key]) == (decay, tau)
            st.button(
                name.capitalize(),
                key=f"time-scale-{name}",
                icon=":material/radio_button_checked:" if chosen else ":material/radio_button_unchecked:",
                width="stretch",
                on_click=state.update,
                args=({decay_key: decay, tau_key: tau},),
            )
            said = f"{TIME_SCALE_USES[name]} {decay.capitalize()}, {plural(tau, unit)}."
            widgets.text(_curve(decay, tau, chosen=chosen), tag("p", said, css="faint"))

    left, right = st.columns([3, 2])
    decay = left.radio(
        "How an event fades (decay function)", DECAYS, format_func=str.title, horizontal=True, key=decay_key
    )
    return decay, int(right.number_input(f"How long an event lingers (τ), in {unit}s", step=1, key=tau_key))


def ask_decay_and_tau(decay: Decay, tau: int, interval: Interval | None, change: Callable[[Decay, int], None]) -> None:
    """Show the two in one short row, for a page's heading."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, width="content"):
        st.caption("Decay", width="content", help=_DECAY_HELP)
        shown = _showing("decay", decay, change)
        st.selectbox("Decay", DECAYS, format_func=str.title, label_visibility="collapsed", width=140, **shown)
        st.caption(f"τ in {interval or 'interval'}s", width="content", help=_TAU_HELP)
        st.number_input(_TAU_HELP, 1, label_visibility="collapsed", width=130, **_showing("tau", tau, change))


def _showing(key: str, value: object, change: Callable[[Decay, int], None]) -> dict[str, Any]:
    """Both controls are read at either's change, since one request can bring a new value of each."""
    return widgets.showing(key, value, lambda _: change(st.session_state["decay"], st.session_state["tau"]))


def _curve(decay: Decay, tau: int, *, chosen: bool) -> Markup:
    pulls = [*decay_weights(decay, tau), *[0] * (_DRAWN_LAGS - tau)]
    bars = (tag("span", style=f"height: {pull:.0%}") for pull in pulls)
    return tag("div", *bars, css="curve chosen" if chosen else "curve", role="img", aria_label=f"{decay} decay")
