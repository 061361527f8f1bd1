"""The job that refits a run with other seeds, to see which episodes hold."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from engine.analysis.events.comparison import holds_in
from engine.analysis.events.finder import find_events
from engine.analysis.events.grades import chance_level
from engine.analysis.events.tables import story_tables
from engine.analysis.events.witnesses import Witnesses
from engine.analysis.terms import TermScorer
from engine.capsule.fitting import fit_capsule
from engine.runs.folder import RunFolder
from engine.runs.formats import load_corpus
from engine.runs.results import Results

TRUST_FITS = 5


def check_trust(run: RunFolder, announce: Callable[[str], object] = lambda _: None) -> None:
    """Count in how many fits each episode above chance holds. The run's own fit is the first."""
    results = Results(run)
    job = run.job("trust")
    with job.running():
        if not run.has("trust"):
            settings = run.settings
            witnesses = Witnesses(load_corpus(run.stage("corpus")))
            episodes = results.table("episodes").query("stands_out")
            if run.is_of_another_version:  # its strengths may be on another scale than the refits'
                episodes = episodes.assign(strength=0.0)
            trust = pd.DataFrame({"episode": episodes["episode"], "holds": 1, "fits": TRUST_FITS})
            scorer = TermScorer(witnesses.corpus)
            chance = chance_level(witnesses, results.model.decay, settings.threads)
            for done in range(TRUST_FITS - 1):
                announce(job.begin_fit(done, TRUST_FITS - 1))
                reseeded = replace(settings, seed=settings.seed + done + 1)
                fit = fit_capsule(witnesses.corpus, reseeded, lambda _: job.asked_to_stop())
                if fit.ending == "stopped":
                    return job.record("stopped")
                found = find_events(witnesses, fit.model.decay, fit.model, chance)
                trust["holds"] += holds_in(episodes, story_tables(found, scorer)["episodes"])
            with run.writing("trust") as folder:
                trust.to_parquet(folder / "episodes.parquet", index=False)
        return job.record("done")
