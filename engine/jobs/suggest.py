"""The job that fits a grid of decays and τ to a run's corpus."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.events.decays import GRID, rank_settings
from engine.capsule.fitting import fit_capsule
from engine.capsule.prediction import hold_out, log_probabilities
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles
from engine.runs.folder import RunFolder
from engine.runs.formats import load_corpus
from engine.runs.results import Results
from engine.settings import Settings

FITS = 2 * len(GRID)
_HELD_OUT_SHARE = 0.2


def suggest_decay(run: RunFolder, announce: Callable[[str], object] = lambda _: None) -> None:
    settings = Results(run).settings
    job = run.job("suggest")
    begun: set[int] = set()

    def stop(done: int) -> bool:
        if done not in begun:
            begun.add(done)
            announce(job.begin_fit(done, FITS))
        return job.asked_to_stop()

    with job.running():
        if not run.has("suggest"):
            table = compare_decays(load_corpus(run.stage("corpus")), settings, stop)
            if table is None:
                return job.record("stopped")
            with run.writing("suggest") as folder:
                table.to_parquet(folder / "settings.parquet", index=False)
        return job.record("done")


def compare_decays(corpus: Corpus, settings: Settings, stop: Callable[[int], bool]) -> pd.DataFrame | None:
    """A row for each setting, best first. `close` marks those that cannot be told from the best.

    More event topics within a message's reach predict it a little better whatever its date, so a long τ can
    lead even when the dates are shuffled. Only the part of a lead that needs the dates counts.

    `stop` is asked at every iteration, with the number of fits done. A stopped comparison gives None.
    """
    rng = np.random.default_rng(settings.seed)
    training, held = hold_out(corpus, _HELD_OUT_SHARE, rng)
    order = rng.permutation(len(training.intervals))
    shuffled = replace(training, counts=training.counts[order], entities=training.entities[order])
    scores: list[Doubles] = []
    for words, hidden in ((training, held), (shuffled, held[order])):
        with tempfile.TemporaryDirectory(prefix="capsule-") as scratch:
            for decay, tau in GRID:
                tried = replace(settings, decay=decay, tau=tau)
                fit = fit_capsule(words, tried, lambda _: stop(len(scores)), warm_up=Path(scratch) / "warm-up.npz")
                if fit.ending == "stopped":
                    return None
                scores.append(log_probabilities(words, fit.model, hidden))
    return rank_settings(np.array(scores[: len(GRID)]), np.array(scores[len(GRID) :]))
