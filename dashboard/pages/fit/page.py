"""The Fit page: the settings, the fit as it runs, and how it ended."""

from functools import partial

import pandas as pd
import streamlit as st

from dashboard.charts.fitting import SKETCH_CHART, climb_chart, climb_table, elbo_figure, sketch_table
from dashboard.components import widgets, work
from dashboard.components.address import follow, go, redraw
from dashboard.components.reading_report import show_left_out
from dashboard.components.visit import Visit
from dashboard.markup import link, tag
from dashboard.pages.fit.form import NextFit, ask_settings, filled_in
from dashboard.state.views import ArchiveView, EventsView, FitView
from dashboard.wording import ENDINGS, describe_settings, plural
from engine.errors import InputError
from engine.jobs import Hand, RunFolder, Sketch, needs_of
from engine.workbench import Preview, Workbench

_ELBO_CAPTION = "The line climbs as the model explains the messages better, and flattens when little is left to learn."
_WARM_UP_CAPTION = "Warm-up: it learns the routine first, without the bursts. The fit proper then draws its own line."


def show(visit: Visit, state: FitView) -> None:
    hand = Hand(visit.store)
    if state.of != "run" and hand.upload():
        widgets.heading(state)
        _offer_upload(visit, hand)
        return
    run = visit.run()
    widgets.heading(state, run)
    status = visit.store.fit_status(run)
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
    preview = Preview.of_archive(archive)

    def start() -> None:
        _start(visit, hand.become_run(partial(filled_in, preview=preview)), preview)

    upload = reading.upload
    ask_settings(NextFit(upload.id, upload.settings, preview, hand.choose, partial(needs_of, archive), start))


def _offer_run(visit: Visit, run: RunFolder) -> None:
    preview = Preview.of_run(run)
    next_fit = NextFit(
        run.path.name,
        visit.store.next_settings(run),
        preview,
        choose=partial(visit.store.choose, run),
        needs=partial(needs_of, run),
        start=partial(_start, visit, run, preview),
        earlier=Workbench.open(run) if run.has("tables") else None,
    )
    ask_settings(next_fit)


def _start(visit: Visit, run: RunFolder, preview: Preview) -> None:
    """Settings that have been fitted already lead straight to their events."""
    fit = visit.store.start_fit(run, filled_in(visit.store.next_settings(run), preview))
    follow(work.opening(fit))


@st.fragment(run_every=work.POLL_SECONDS)
def _watch(run: RunFolder) -> None:
    job = run.job("fit")
    status = job.status()
    if status.state == "done":
        go(EventsView.link(run=run.path.name))
    if not status.active:
        redraw()
    work.show_progress(run, "fit")
    elbo, timeline = st.columns([2, 3], gap="large")
    if steps := job.progress():
        with elbo, st.container(key="elbo"):
            st.vega_lite_chart(climb_table(steps), climb_chart("Fit quality (ELBO)"))
            st.caption(_WARM_UP_CAPTION if steps[-1].stage == "warm-up" else _ELBO_CAPTION)
    sketch: Sketch | None = job.find("timeline")
    if sketch:
        with timeline, st.container(key="sketch"):
            st.vega_lite_chart(sketch_table(sketch, run.settings.interval), SKETCH_CHART)
            when = f"after iteration {sketch['iteration']}" if sketch["iteration"] else "from the word counts alone"
            st.caption(f"The timeline {when}. Spikes that prove to be routine sink.")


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
    show_left_out(bench.left_out(), open_if_few=False)
