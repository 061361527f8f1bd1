"""Try another decay and τ on the timeline, fit it in the background, and follow to the new run."""

from dataclasses import replace

import streamlit as st

from dashboard.components import controls, widgets, work
from dashboard.components.address import follow
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.pages.events.selection import opening
from dashboard.state.views import EventsView, Listing
from dashboard.wording import DECAY_LABEL, TAU_LABEL
from engine.settings import DECAYS, Settings
from engine.workbench import Workbench
from engine.workbench.events.timeline import Opened, counterpart

_AS_FITTED = EventsView.change(decay=None, tau=None)


def ask_scale(bench: Workbench, state: EventsView) -> Settings | None:
    """Show the controls, and give the settings to preview unless they are the fit's own."""
    fitted = bench.settings
    state = replace(state, decay=state.decay or fitted.decay, tau=state.tau or fitted.tau)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, width="content"):
        st.caption("Decay", width="content", help=DECAY_LABEL)
        decays = {decay: decay.title() for decay in DECAYS}
        decay = controls.select("Decay", state, "decay", decays, label_visibility="collapsed", width=140)
        st.caption(f"τ in {bench.interval or 'interval'}s", width="content", help=TAU_LABEL)
        shown = widgets.showing("url-tau", state.tau, lambda tau: follow(state.change(tau=tau)))
        st.number_input(TAU_LABEL, min_value=1, label_visibility="collapsed", width=130, **shown)
    chosen = replace(fitted, decay=decay, tau=state.tau)
    return None if chosen == fitted else chosen


def offer_fit(visit: Visit, bench: Workbench, settings: Settings, opened: Opened) -> None:
    """Mark the page as a preview, beside a button, the fit's progress, or the link to its run.

    assets/links.js follows a link that is `data-ready`, if it has seen that run `data-awaited`.
    """
    run = visit.store.fit_with(bench.run, settings)
    status = run.job("fit").status() if run else None  # before the tables, so that a fit cannot end unseen
    refit = Workbench.open(run) if run and run.has("tables") else None
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if refit and refit.summary["ending"] != "stopped":
            name = refit.run.path.name
            there = opening(counterpart(bench, opened, refit)) | _AS_FITTED | EventsView.change(run=name)
            del there[Listing.parameter("within")]  # the filter stays
            _announce(tag("span", link(there, "It is fitted: open it."), data_ready=name))
        elif run and status and status.active:
            _announce(tag("span", "The page will follow the fit.", data_awaited=run.path.name))
            with st.container(width=340):
                work.watch(run, "fit")
        else:
            _announce(status.detail if status and status.state == "failed" else "")
            start = widgets.guarded(lambda: visit.store.start_fit(bench.run, settings))
            st.button("Fit it properly", type="primary", on_click=start)


def _announce(news: str) -> None:
    parts = [tag("strong", "Preview,"), "from word counts alone.", news, link(_AS_FITTED, "Leave the preview")]
    widgets.linked("preview", tag("div", joined(" ", parts), css="notice", role="status"))
