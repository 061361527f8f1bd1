"""The Compare page: does a finding survive another decay, τ or seed, and which decay suits the archive?"""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.charts.style import SERIES
from dashboard.charts.timeline import overlay_figure
from dashboard.components import widgets, work
from dashboard.components.address import follow
from dashboard.components.visit import Visit
from dashboard.markup import link, row, table, tag
from dashboard.state.views import CompareView, EventsView
from dashboard.wording import (
    ANOTHER_VERSION,
    ENDINGS,
    TIME_SCALE_USES,
    describe_agreement,
    describe_settings,
    period,
    span,
    title_of,
)
from engine.jobs import SUGGEST_FITS, RunFolder
from engine.runs.schema import DecayTrial, Episode
from engine.settings import TIME_SCALES
from engine.workbench import LEADING_EPISODES, SUGGEST_GRID, Workbench
from engine.workbench.events import comparing


def show(visit: Visit, state: CompareView) -> None:
    bench = visit.workbench()
    widgets.heading(state, bench.run)
    others = visit.store.fits_of_same_archive(bench.run)
    if others:
        chosen = _ask_runs(bench, others, state)
        _show_comparison([bench, *(Workbench.open(visit.store.open(name)) for name in chosen)])
    else:
        widgets.notice("This archive has been fitted once. Fit it again with other settings to see what holds.")
    _offer_time_scales(visit, bench, others)
    _show_suggestion(visit, bench)


def _ask_runs(bench: Workbench, others: list[RunFolder], state: CompareView) -> list[str]:
    """With none in the address, the newest two are shown."""
    labels = {
        run.path.name: f"{run.name}: {describe_settings(run.settings)} ({run.created.astimezone():%d %b, %H:%M:%S})"
        for run in others
    }
    most = len(SERIES) - 1
    chosen = [name for name in state.with_ if name in labels][:most] if state.with_ else list(labels)[:2]
    st.multiselect(
        f"Run A is this one ({describe_settings(bench.settings)}). Compare it with",
        list(labels),
        format_func=labels.__getitem__,
        max_selections=most,
        **widgets.showing("compared", chosen, lambda names: follow(state.change(with_=names or "none"))),
    )
    return chosen


def _offer_time_scales(visit: Visit, bench: Workbench, others: list[RunFolder]) -> None:
    settings = bench.settings
    tried = {run.settings.time_scale for run in [bench.run, *others] if run.settings.interval == settings.interval}
    with st.container(horizontal=True):
        for name, (decay, tau) in TIME_SCALES.items():
            if name not in tried and st.button(f"Also fit for {name} events", help=TIME_SCALE_USES[name]):
                visit.refit(bench.run, replace(settings, decay=decay, tau=tau))


def _show_comparison(benches: list[Workbench]) -> None:
    lettered = dict(zip(ascii_uppercase, benches, strict=False))
    named = {f"{letter}: {describe_settings(bench.settings)}": bench for letter, bench in lettered.items()}
    widgets.text(table(["Run", "Name", "Covers", "Messages"], (_run_row(*pair) for pair in lettered.items())))
    points = [(event.start, event.strength, name) for name, bench in named.items() for event in bench.events]
    strengths = pd.DataFrame(points, columns=["start", "strength", "run"])
    widgets.chart(overlay_figure(named), "overlay", strengths, "Where the lines agree, the settings do not matter.")
    if len(benches) == 1:
        return
    for letter, bench in lettered.items():
        if letter != "A" and (correlation := comparing.correlation(benches[0], bench)) is not None:
            widgets.text(describe_agreement(letter, correlation))
        for caution in _cautions(benches[0], bench):
            widgets.notice(f"{letter}: {caution}", "warning")
    st.caption(
        f"Below are each run's leading {LEADING_EPISODES} episodes "
        "with their rank in every run; a dash means that a run finds none that stands out."
    )
    compared = comparing.compared_episodes(benches)
    for place, shared in zip(st.columns(2, gap="large"), (True, False), strict=True):
        with place:
            rows = [_row(*episode) for episode in compared if all(episode.ranks) == shared]
            st.subheader(f"{'In every run' if shared else 'Not in every run'} ({len(rows)})")
            if rows:
                widgets.linked(f"shared-{shared}", table(["Peak", "Terms", *lettered], rows))


def _run_row(letter: str, bench: Workbench) -> Markup:
    covers = [span(bench.events[0].start, bench.events[-1].start, bench.interval), *bench.archive["parts"]]
    if bench.settings.sheet:
        covers.append(f"the sheet “{bench.settings.sheet}”")
    return row(letter, bench.run.name, "; ".join(covers), f"{bench.archive['messages']:,}")


def _cautions(first: Workbench, bench: Workbench) -> Iterator[str]:
    """Whatever else than the settings makes a run differ."""
    if not comparing.same_messages(first, bench):
        yield "It covers another period, sheet, part or state of the archive than A, which alone makes it differ."
    if bench.summary["ending"] != "converged":
        yield ENDINGS[bench.summary["ending"]]
    if bench.run.is_of_another_version:
        yield ANOTHER_VERSION


def _row(bench: Workbench, episode: Episode, ranks: list[int]) -> Markup:
    target = EventsView.link(run=bench.run.path.name, story=episode.story)
    peak = tag("span", period(episode.peak, bench.interval), css="whole")
    return row(peak, link(target, title_of(episode, 4)), *(rank or "–" for rank in ranks), target=target)


def _show_suggestion(visit: Visit, bench: Workbench) -> None:
    st.header("Which decay, and how long does an event linger (τ)?")
    st.caption(
        f"Suggest hides a fifth of the words, fits {len(SUGGEST_GRID)} settings to the rest, "
        "and sees which of them predicts the hidden ones best. A lead that survives shuffling the dates does not count."
    )
    if (suggestion := comparing.suggestion(bench)) is None:
        work.offer_job(visit.store, bench.run, "suggest", "Suggest", f"Takes about as long as {SUGGEST_FITS} fits.")
        return
    if suggestion.run_is_as_good:
        widgets.notice(f"{suggestion.verdict} There is no reason to change this run's.")
    else:
        widgets.notice(suggestion.verdict)
        best = suggestion.trials[0]
        if st.button(f"Fit with {best.decay} decay and τ = {best.tau}"):
            visit.refit(bench.run, replace(bench.settings, decay=best.decay, tau=best.tau))
    with st.expander("Every setting tried"):
        headings = ["Decay", "Lingers (τ)", "Short of the best by (log probability)", ""]
        widgets.text(table(headings, map(_trial_row, suggestion.trials)))


def _trial_row(trial: DecayTrial) -> Markup:
    decay = trial.decay if trial.tau > 1 else "any"
    return row(decay, trial.tau, f"{trial.shortfall:,.0f}", "as good as the best" if trial.close else "worse")
