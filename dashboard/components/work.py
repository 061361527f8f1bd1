"""Jobs as a reader meets them: how far they are, how to stop or continue them, and what is lacking meanwhile."""

from contextlib import suppress
from functools import partial

import streamlit as st

from dashboard.components import widgets
from dashboard.components.address import current, redraw
from dashboard.components.visit import Visit
from dashboard.state.parameters import Target
from dashboard.state.views import EventsView, FitView, View
from dashboard.wording import time_left
from engine.errors import InputError
from engine.jobs import WORK, JobName, RunFolder, RunStore, active_jobs, lacking
from engine.workbench import Workbench

POLL_SECONDS = 1
_UNFINISHED = "This fit is unfinished: it was stopped early. Its spikes may still change, so none is graded."


def opening(run: RunFolder) -> Target:
    """Link to a run's events or, if it has none yet, to its fit."""
    return EventsView.link(run=run.path.name) if run.has("tables") else FitView.link(run=run.path.name, of="run")


def show_jobs(store: RunStore, *, apart_from: JobName | None) -> None:
    """Show a line for each job that is at work on the chosen run, for the top of any page."""
    with suppress(InputError):  # no run is chosen, or the page has said why it does not open
        run = store.open(current(View).run)
        for name in active_jobs(run.path):
            if name != apart_from:
                watch(run, name, WORK[name].sentence)


@st.fragment(run_every=POLL_SECONDS)
def watch(run: RunFolder, name: JobName, label: str = "") -> None:
    """Show a job's progress until it ends, and then draw the whole page again."""
    if not run.job(name).status().active:
        redraw()
    show_progress(run, name, label, key=f"stop-{name}-{run.path.name}-{label}")


def show_progress(run: RunFolder, name: JobName, label: str = "", *, key: str = "stop") -> None:
    """Draw a bar and Stop. `label` stands in place of the name of the step in hand."""
    job = run.job(name)
    status = job.status()
    steps = job.progress() if status.state == "running" else []
    fraction = status.fraction
    said = f"{label or status.detail}…"
    if steps and (seconds_left := steps[-1].seconds_left) is not None:
        spent = sum(step.seconds for step in steps)
        fraction = spent / (spent + seconds_left)
        if seconds_left:
            said = f"{label or status.detail}: {time_left(seconds_left)}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(fraction, "Stopping…" if job.asked_to_stop() else said)
        st.button("Stop", key=key, on_click=job.ask_to_stop, disabled=name == "fit" and run.has("capsule"))


def offer_job(store: RunStore, run: RunFolder, name: JobName, label: str, explanation: str) -> None:
    """Offer a job, or show its progress while it runs."""
    status = run.job(name).status()
    if status.active:
        watch(run, name)
        return
    if status.state in ("failed", "interrupted"):
        widgets.notice(status.detail or "The last attempt was interrupted. You can start it again.", "warning")
    st.button(
        label, key=f"start-{name}", help=explanation, on_click=widgets.guarded(partial(store.start_job, run, name))
    )


def say_if_unfinished(visit: Visit, bench: Workbench) -> None:
    if bench.summary["ending"] != "stopped":
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.notice(_UNFINISHED, "warning")
        offer_to_continue(visit, bench.run)


def offer_to_continue(visit: Visit, run: RunFolder) -> None:
    """A run that is being continued has no tables, so every page leads to Fit."""
    start = widgets.guarded(partial(visit.store.start_job, run, "fit"))
    st.button("Continue the fit", key="continue-fit", type="primary", on_click=start)


def may_download(run: RunFolder) -> bool:
    """Hold a run's downloads back while a job is at work on it, unless the reader will do without its result."""
    said = lacking(run)
    if not said:
        return True
    widgets.notice(said, "warning")
    return st.checkbox("Download without it", key=f"download-now-{run.path.name}")
