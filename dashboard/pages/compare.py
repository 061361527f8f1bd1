"""The Compare page: does a finding survive another decay, τ or seed, and which decay suits the archive?"""

from dataclasses import replace
from string import ascii_uppercase

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.charts.style import SERIES
from dashboard.charts.timeline import overlay_figure
from dashboard.components import widgets
from dashboard.components.visit import Visit, open_results
from dashboard.markup import link, row, table, tag
from dashboard.wording import EARLIER_MEASURE, TIME_SCALE_USES, describe_agreement, describe_settings, period, title_of
from engine.analysis.events.comparison import LEADING_EPISODES, compare_episodes, timeline_correlation
from engine.analysis.events.decays import GRID, verdict
from engine.jobs.suggest import FITS
from engine.runs.folder import RunFolder
from engine.runs.results import Results
from engine.settings import TIME_SCALES
from engine.workbench.notebook import Notebook


def show(visit: Visit) -> None:
    results = visit.results()
    widgets.heading("Compare", results.run)
    others = visit.store.fits_of_same_archive(results.run)
    if others:
        names = {
            run.path.name: f"{describe_settings(run.settings)} ({run.created.astimezone():%d %b, %H:%M:%S})"
            for run in others
        }
        chosen = st.multiselect(
            f"Run A is this one ({describe_settings(results.settings)}). Compare it with",
            list(names),
            list(names)[:2],
            format_func=names.__getitem__,
            max_selections=len(SERIES) - 1,
        )
        _show_comparison([results, *(open_results(visit.store.open(name)) for name in chosen)])
    else:
        widgets.notice("This archive has been fitted once. Fit it again with other settings to see what holds.")
        if st.button("Go to the settings"):
            visit.go("fit")
    _offer_time_scales(visit, results, others)
    _show_suggestion(visit, results)


def _offer_time_scales(visit: Visit, results: Results, others: list[RunFolder]) -> None:
    settings = results.settings
    tried = {run.settings.time_scale for run in [results.run, *others] if run.settings.interval == settings.interval}
    with st.container(horizontal=True):
        for name, (decay, tau) in TIME_SCALES.items():
            if name not in tried and st.button(f"Also fit for {name} events", help=TIME_SCALE_USES[name]):
                refit = visit.store.start_fit(results.run, replace(settings, decay=decay, tau=tau))
                visit.go("fit", run=refit.path.name)


def _show_comparison(runs: list[Results]) -> None:
    letters = ascii_uppercase[: len(runs)]
    timelines = {
        f"{letter}: {describe_settings(run.settings)}": (run.table("events"), run.settings.interval)
        for letter, run in zip(letters, runs, strict=True)
    }
    strengths = pd.concat(events[["start", "strength"]].assign(run=name) for name, (events, _) in timelines.items())
    widgets.chart(overlay_figure(timelines), "overlay", strengths, "Where the lines agree, the settings do not matter.")
    if len(runs) == 1:
        return
    for letter, run in zip(letters, runs, strict=True):
        correlation = timeline_correlation(runs[0].table("events"), run.table("events"))
        if run is not runs[0] and correlation is not None:
            widgets.text(describe_agreement(letter, correlation))
        if run.ranked_by_earlier_measure:
            widgets.notice(f"{letter}: {EARLIER_MEASURE}", "warning")
    st.caption(
        f"Below are each run's leading {LEADING_EPISODES} episodes "
        "with their rank in every run; a dash means that a run finds none that stands out."
    )
    compared = compare_episodes([Notebook(run).episodes() for run in runs])
    for place, shared in zip(st.columns(2, gap="large"), (True, False), strict=True):
        with place:
            episodes = compared[compared["shared"] == shared]
            st.subheader(f"{'In every run' if shared else 'Not in every run'} ({len(episodes)})")
            if len(episodes):
                widgets.linked(f"shared-{shared}", table(["Peak", "Terms", *letters], _rows(episodes, runs)))


def _rows(episodes: pd.DataFrame, runs: list[Results]) -> list[Markup]:
    rows = []
    for episode in episodes.itertuples():
        source = runs[episode.run]
        target = {"page": "events", "run": source.run.path.name, "story": int(episode.story)}
        peak = tag("span", period(episode.peak, source.settings.interval), css="whole")
        rows.append(row(peak, link(target, title_of(episode, 4)), *(r or "–" for r in episode.ranks), target=target))
    return rows


def _show_suggestion(visit: Visit, results: Results) -> None:
    st.header("Which decay, and how long does an event linger (τ)?")
    st.caption(
        f"Suggest hides a fifth of the words, fits {len(GRID)} settings to the rest, "
        "and sees which of them predicts the hidden ones best. A lead that survives shuffling the dates does not count."
    )
    compared = results.suggestion()
    if compared is None:
        widgets.job_button(visit.store, results.run, "suggest", "Suggest", f"Takes about as long as {FITS} fits.")
        return
    settings, best = results.settings, compared.iloc[0]
    close = compared[compared["close"]]
    as_good = ((close["tau"] == settings.tau) & ((close["decay"] == settings.decay) | (settings.tau == 1))).any()
    widgets.notice(verdict(compared) + " There is no reason to change this run's." * bool(as_good))
    if not as_good and st.button(f"Fit with {best['decay']} decay and τ = {best['tau']}"):
        refit = visit.store.start_fit(results.run, replace(settings, decay=best["decay"], tau=best["tau"]))
        visit.go("fit", run=refit.path.name)
    with st.expander("Every setting tried"):
        rows = (
            row(
                s.decay if s.tau > 1 else "any",
                s.tau,
                f"{s.shortfall:,.0f}",
                "as good as the best" if s.close else "worse",
            )
            for s in compared.itertuples()
        )
        widgets.text(table(["Decay", "Lingers (τ)", "Short of the best by (log probability)", ""], rows))
