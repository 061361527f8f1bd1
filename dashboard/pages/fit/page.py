"""The Fit page: the settings, the fit as it runs, and how it ended."""

from functools import partial

import pandas as pd
import streamlit as st

from dashboard.charts.fitting import climb_chart, climb_table, elbo_figure, sketch_chart, sketch_table
from dashboard.components import widgets, work
from dashboard.components.address import go, redraw
from dashboard.components.reading_report import show_left_out
from dashboard.components.visit import Visit
from dashboard.markup import link, tag
from dashboard.pages.fit.form import NextFit, ask_settings
from dashboard.state.views import ArchiveView, EventsView, FitView
from dashboard.wording import ENDINGS, describe_settings, plural
from engine.errors import InputError
from engine.jobs import Hand, RunFolder, Sketch, needs_of
from engine.settings import Settings
from engine.workbench import Preview, Workbench

_ELBO_CAPTION = "The line climbs as the model explains the messages better, and flattens when little is left to learn."
_WARM_UP_CAPTION = "The warm-up learns the routine from the messages without their bursts, so its ELBO is another one."


def show(visit: Visit, state: FitView) -> None:
    hand = Hand(visit.store)
    if state.of != "run" and hand.upload():
        widgets.heading(state)
        _offer_upload(visit, hand)
        return
    run = visit.run()
    widgets.heading(state, run)
    status = run.job("fit").status()
    if status.active:
        st.caption(f"Fitting {describe_settings(run.settings)}.")
        _watch(run)
        return
    if run.has("tables"):
        _show_finished(visit, Workbench.open(run))
        st.header("Fit again")
        st.caption("This run is kept, and Compare sets the two side by side.")
    elif status.state == "failed":
        widgets.notice(status.detail, "error")
    elif status.state != "new" or run.has("corpus"):
        widgets.notice("This fit was interrupted. It can go on from where it last saved.", "warning")
    if not run.has("tables") and (run.has("corpus") or status.state == "interrupted"):
        work.offer_to_continue(visit, run)
    _offer_run(visit, run)


def _offer_upload(visit: Visit, hand: Hand) -> None:
    try:
        reading = hand.reading()
        archive = reading.archive()
    except InputError as error:
        back = link(ArchiveView.link(), "Answer it on the Archive page.")
        widgets.linked("question", tag("div", error.remark.plain, " ", back, css="notice warning", role="status"))
        return
    said = f"Your upload, {archive.name}: {plural(len(archive.messages), 'message')}. "
    earlier = link(FitView.link(of="run"), "Or see an earlier fit.") if visit.store.runs() else None
    widgets.linked("upload", tag("p", said, earlier))
    upload = reading.upload
    next_fit = NextFit(upload.id, upload.settings, Preview.of_archive(archive), hand.choose, partial(needs_of, archive))
    if settings := ask_settings(next_fit):
        hand.choose(interval=settings.interval, topics=settings.topics)
        run = hand.become_run()
        _start(visit, run, run.settings)


def _offer_run(visit: Visit, run: RunFolder) -> None:
    store = visit.store
    next_fit = NextFit(
        run.path.name,
        store.next_settings(run),
        Preview.of_run(run),
        partial(store.choose, run),
        partial(needs_of, run),
        Workbench.open(run) if run.has("tables") else None,
    )
    if settings := ask_settings(next_fit):
        _start(visit, run, settings)


def _start(visit: Visit, run: RunFolder, settings: Settings) -> None:
    """Settings that have been fitted already lead straight to their events."""
    fit = visit.store.start_fit(run, settings)
    go(EventsView.link(run=fit.path.name) if fit.has("tables") else FitView.link(run=fit.path.name, of="run"))


@st.fragment(run_every=work.POLL_SECONDS)
def _watch(run: RunFolder) -> None:
    job = run.job("fit")
    status = job.status()
    if status.state == "done":
        go(EventsView.link(run=run.path.name))
    if not status.active:
        redraw()
    work.show_progress(run, "fit")
    sketch: Sketch | None = job.find("timeline")
    elbo, timeline = st.columns([2, 3], gap="large")
    with elbo, st.container(key="elbo"):
        steps = job.progress()
        st.vega_lite_chart(climb_table(steps), climb_chart("Fit quality (ELBO)"))
        st.caption(_WARM_UP_CAPTION if steps and steps[-1].stage == "warm-up" else _ELBO_CAPTION)
    with timeline, st.container(key="sketch"):
        st.vega_lite_chart(sketch_table(sketch, run.settings.interval), sketch_chart())
        if sketch:
            st.caption(f"The timeline after iteration {sketch['iteration']}. Spikes that prove to be routine sink.")
        else:
            st.caption("The timeline appears here after the warm-up.")


def _show_finished(visit: Visit, bench: Workbench) -> None:
    summary = bench.summary
    shares = summary["word_shares"]
    is_unfinished = summary["ending"] == "stopped"
    habits = f", {shares['entity']:.0%} to senders' habits" if bench.senders else ""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.notice(
            f"{ENDINGS[summary['ending']]} It read {plural(summary['messages'], 'message')} and "
            f"{plural(summary['terms'], 'term')} ({describe_settings(bench.settings)}), and credits "
            f"{shares['general']:.0%} of the words to general topics{habits} and {shares['event']:.0%} to events."
        )
        if is_unfinished:
            work.offer_to_continue(visit, bench.run)
        if st.button("See the events", type="secondary" if is_unfinished else "primary"):
            go(EventsView.link())
    if steps := bench.run.job("fit").progress():
        table = pd.DataFrame(steps).drop(columns="seconds_left")
        widgets.chart(elbo_figure(steps), "elbo", table, _ELBO_CAPTION)
    show_left_out(bench.left_out())
