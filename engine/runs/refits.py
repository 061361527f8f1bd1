"""The jobs that fit a finished run's corpus again: with other seeds, or with other decays."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from engine.analysis.comparison import holds_in
from engine.analysis.event_tables import EventFinder
from engine.analysis.suggestion import FITS, compare_decays
from engine.analysis.witnesses import Witnesses
from engine.capsule.fitting import fit_capsule
from engine.runs.folder import RunFolder
from engine.runs.formats import load_corpus
from engine.runs.jobs import Job
from engine.runs.results import Results

TRUST_FITS = 5
Announce = Callable[[str], object]


def check_trust(run: RunFolder, announce: Announce = lambda _: None) -> None:
    """Count in how many fits each episode above chance holds. The run's own fit is the first."""
    results, job = Results(run), run.job("trust")
    with job.running():
        if not run.has("trust"):
            settings, witnesses = run.settings, Witnesses(load_corpus(run.stage("corpus")))
            episodes = results.table("episodes").query("stands_out")
            if results.ranked_by_earlier_measure:  # its strengths are on another scale than the refits'
                episodes = episodes.assign(strength=0.0)
            trust = pd.DataFrame({"episode": episodes["episode"], "holds": 1, "fits": TRUST_FITS})
            for done in range(TRUST_FITS - 1):
                _begin_fit(job, announce, done, TRUST_FITS - 1)
                reseeded = replace(settings, seed=settings.seed + done + 1)
                fit = fit_capsule(witnesses.corpus, reseeded, lambda _: job.asked_to_stop())
                if fit.ending == "stopped":
                    return job.record("stopped")
                finder = EventFinder(witnesses, fit.model, settings.threads)
                trust["holds"] += holds_in(episodes, finder.story_tables()["episodes"])
            with run.writing("trust") as folder:
                trust.to_parquet(folder / "episodes.parquet", index=False)
        return job.record("done")


def suggest_decay(run: RunFolder, announce: Announce = lambda _: None) -> None:
    settings, job, begun = Results(run).settings, run.job("suggest"), set()

    def stop(done: int) -> bool:
        if done not in begun:
            begun.add(done)
            _begin_fit(job, announce, done, FITS)
        return job.asked_to_stop()

    with job.running():
        if not run.has("suggest"):
            table = compare_decays(load_corpus(run.stage("corpus")), settings, stop)
            if table is None:
                return job.record("stopped")
            with run.writing("suggest") as folder:
                table.to_parquet(folder / "settings.parquet", index=False)
        return job.record("done")


def _begin_fit(job: Job, announce: Announce, done: int, total: int) -> None:
    step = f"Fit {done + 1} of {total}"
    job.record("running", step, done / total)
    announce(step)
