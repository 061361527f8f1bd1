"""Try another decay and τ on the timeline, fit it in the background, and follow to the new run."""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from dashboard.components import widgets, work
from dashboard.components.address import follow
from dashboard.components.time_scale import ask_decay_and_tau
from dashboard.components.visit import Visit
from dashboard.markup import joined, link, tag
from dashboard.pages.events.selection import opening
from dashboard.state.views import EventsView, Listing
from engine.settings import Decay
from engine.workbench import Workbench
from engine.workbench.events.preview import Previewed
from engine.workbench.events.timeline import Opened, counterpart

_AS_FITTED = EventsView.change(decay=None, tau=None)


class TimeScale(NamedTuple):
    decay: Decay
    tau: int


def ask_scale(bench: Workbench, state: EventsView) -> TimeScale | None:
    """Show the control, and give the scale to preview unless it is the fit's own."""
    fitted = TimeScale(bench.settings.decay, bench.settings.tau)
    scale = TimeScale(state.decay or fitted.decay, state.tau or fitted.tau)

    def change(decay: Decay, tau: int) -> None:
        follow(_AS_FITTED if (decay, tau) == fitted else state.change(decay=decay, tau=tau, lines=None))

    ask_decay_and_tau(*scale, bench.interval, change)
    return None if scale == fitted else scale


def say_as_fitted(bench: Workbench) -> None:
    st.caption(f"This is from the fit, with {bench.settings.decay} decay and τ = {bench.settings.tau}.")


def offer_fit(visit: Visit, bench: Workbench, scale: TimeScale, opened: Opened) -> None:
    """Mark the page as a preview, beside a button, the fit's progress, or the link to its run."""
    settings = replace(bench.settings, **scale._asdict())
    run = visit.store.fit_with(bench.run, settings)
    status = run.job("fit").status() if run else None
    parts = [tag("strong", "Preview,"), "from word counts alone: nothing is tested yet."]
    if run and run.has("tables"):
        same = opened if isinstance(opened, Previewed) else counterpart(bench, opened, Workbench.open(run))
        there = opening(same) | _AS_FITTED | EventsView.change(run=run.path.name)
        del there[Listing.parameter("within")]
        parts.append(tag("span", link(there, "It is fitted: open it."), data_ready=run.path.name))
    elif run and status and status.active:
        parts.append(tag("span", "The page will follow the fit.", data_awaited=run.path.name))
    elif status and status.state == "failed":
        parts.append(status.detail)
    parts.append(link(_AS_FITTED, "Leave the preview"))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.linked("preview", tag("div", joined(" ", parts), css="notice", role="status"))
        if run and run.has("tables"):
            return
        if run and status and status.active:
            with st.container(width=380):
                work.watch(run, "fit")
        else:
            start = widgets.guarded(lambda: visit.store.start_fit(bench.run, settings))
            st.button("Fit it properly", type="primary", on_click=start)
