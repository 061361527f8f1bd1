"""The Fit page: the settings, and the fit as it runs."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard.charts.fitting import decay_figure, elbo_figure
from dashboard.components import widgets
from dashboard.components.address import follow, redraw
from dashboard.components.reading_report import show_left_out
from dashboard.components.time_scale import ask_time_scale
from dashboard.components.visit import Visit
from dashboard.components.words import ask_words
from dashboard.wording import ENDINGS, describe_needs, describe_settings, plural, time_left
from engine.jobs import Resources, RunFolder, needs_of, shown_settings
from engine.progress import Progress
from engine.settings import INTERVALS, MAX_TOPICS, PRESET_NAMES
from engine.workbench import Preview, Workbench, decay_weights, default_topics

_PRESET_LABELS = {"archive": "For real archives", "paper": "As in the paper (for millions of messages)"}
_ELBO_CAPTION = (
    "The line climbs as the model explains the messages better, and flattens when there is little left to learn. "
    "The warm-up leaves the bursts out, so its scale is its own."
)


def show(visit: Visit) -> None:
    run = visit.run()
    status = run.job("fit").status()
    widgets.heading("Fit", run)
    if status.active:
        _watch(run)
        return
    if run.has("tables"):
        _show_finished(visit, run)
        st.header("Fit again")
        st.caption("This run is kept, and the Compare page sets the two side by side.")
    elif status.state in ("failed", "interrupted"):
        cause = status.detail or "This fit was interrupted. It can go on from where it last saved."
        widgets.notice(cause, "error" if status.state == "failed" else "warning")
        if run.has("corpus") or status.state == "interrupted":
            st.button(
                "Resume the fit", type="primary", on_click=widgets.guarded(lambda: visit.store.start_job(run, "fit"))
            )
    _ask_settings(visit, run)


@st.fragment(run_every=0.8)
def _watch(run: RunFolder) -> None:
    job = run.job("fit")
    status, progress = job.status(), job.progress()
    if status.state == "done":
        follow({"page": "events", "run": run.path.name})
    if not status.active:
        redraw()
    climbing = progress and not run.has("capsule")
    note, fraction = f"{status.detail}…", 1.0 if run.has("capsule") else 0.0
    if climbing:
        left, spent = progress[-1].seconds_left, sum(step.seconds for step in progress)
        note = f"{status.detail}: iteration {progress[-1].iteration}" + ("" if left is None else f", {time_left(left)}")
        fraction = 0.0 if left is None else spent / (spent + left)
    bar, button = st.columns([6, 1], vertical_alignment="bottom")
    bar.progress(fraction, "Stopping…" if climbing and job.asked_to_stop() else note)
    button.button(
        "Stop",
        on_click=job.ask_to_stop,
        disabled=run.has("capsule"),
        width="stretch",
        help="Keeps what is fitted so far.",
    )
    _show_elbo(progress)


def _show_elbo(progress: list[Progress]) -> None:
    steps = pd.DataFrame(progress, columns=Progress._fields)
    widgets.chart(elbo_figure(steps), "elbo", steps.drop(columns="seconds_left"), _ELBO_CAPTION)


def _show_finished(visit: Visit, run: RunFolder) -> None:
    bench = Workbench.open(run)
    summary, shares = bench.summary, bench.summary["word_shares"]
    habits = f", {shares['entity']:.0%} to senders' habits" if bench.senders else ""
    said, button = st.columns([6, 1], vertical_alignment="center")
    with said:
        widgets.notice(
            f"{ENDINGS[summary['ending']]} It read {plural(summary['messages'], 'message')} and "
            f"{plural(summary['terms'], 'term')} ({describe_settings(bench.settings)}), and credits "
            f"{shares['general']:.0%} of the words to general topics{habits} "
            f"and {shares['event']:.0%} to events."
        )
    if button.button("See the events", type="primary", width="stretch"):
        visit.go("events")
    _show_elbo(run.job("fit").progress())
    show_left_out(bench.left_out())


def _ask_settings(visit: Visit, run: RunFolder) -> None:
    preview, earlier = Preview.of_run(run), shown_settings(run)
    name = run.path.name  # in each key, so that another run starts from its own settings
    form, curve = st.columns([3, 2], gap="large")
    with form:
        interval = None
        if suggested := preview.suited_interval():
            interval = st.radio(
                "Interval",
                INTERVALS,
                INTERVALS.index(earlier.interval or suggested),
                format_func=str.title,
                horizontal=True,
                help=f"One bar of the timeline. A {suggested} suits this archive.",
                key=f"interval-{name}",
            )
        decay, tau = ask_time_scale(run, interval)
        topics = st.number_input(
            "Number of general topics",
            value=earlier.topics or default_topics("archive", len(preview.dated)),
            step=1,
            width=240,
            help=f"The themes of business as usual, up to {MAX_TOPICS:,}. The first figure suits the archive's size.",
            key=f"topics-{name}",
        )
        earlier = ask_words(run, earlier)
        with st.expander("More settings"):
            pooled = st.number_input(
                "Pool the senders with fewer messages than", 0, value=earlier.pool_senders_under, key=f"pooled-{name}"
            )
            preset = st.radio(
                "Priors",
                PRESET_NAMES,
                PRESET_NAMES.index(earlier.preset),
                _PRESET_LABELS.__getitem__,
                key=f"preset-{name}",
            )
            subjects = st.checkbox("Count the words of subjects too", earlier.include_subject, key=f"subjects-{name}")
            tree = st.checkbox("Then group the themes into a hierarchy", earlier.hierarchy, key=f"tree-{name}")
            seed = st.number_input(
                "Seed (the same seed gives the same fit)", value=earlier.seed, step=1, key=f"seed-{name}"
            )
            most = st.number_input("Most iterations", value=earlier.max_iter, step=50, key=f"most-{name}")
        settings = replace(earlier, interval=interval, decay=decay, tau=tau, topics=topics, pool_senders_under=pooled)
        settings = replace(settings, preset=preset, include_subject=subjects, seed=seed, max_iter=most, hierarchy=tree)
        st.caption(describe_needs(needs_of(run, settings), Resources()))
        if st.button("Start the fit", type="secondary" if run.has("tables") else "primary"):
            visit.refit(run, settings)
    with curve:
        weights = decay_weights(settings.decay, settings.tau, 500)
        reading = "How strongly an event can colour the messages that follow it. If unsure, start with Sudden."
        widgets.chart(
            decay_figure(weights, interval),
            "decay",
            pd.DataFrame({"lag": range(len(weights)), "pull": weights}),
            reading,
        )
