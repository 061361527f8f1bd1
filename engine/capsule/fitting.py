"""Fit Capsule to a corpus: initialise, run coordinate ascent, and test for convergence."""

import math
import time
import uuid
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from engine.capsule import start
from engine.capsule.checkpoints import Checkpoint
from engine.capsule.cluster import ClusterStore, connect
from engine.capsule.decay import decay_weights
from engine.capsule.kernels import Families, Floats
from engine.capsule.model import CapsuleModel
from engine.capsule.needs import MOST_HELD_CELLS, Resources, Size, estimate_needs
from engine.capsule.posterior import Posterior
from engine.capsule.presets import default_topics, priors_for
from engine.capsule.stores import DiskStore, ShardsLostError, ShardStore
from engine.corpus.corpus import Corpus
from engine.errors import InputError
from engine.memory import release_memory
from engine.progress import Progress, ProgressCallback
from engine.settings import Settings
from engine.threads import cores, thread_pool

WARM_UP, CAPSULE = "warm-up", "capsule"
ALL_FAMILIES = Families(general=True, entity=True, event=True)
_WARM_UP_ITERATIONS = 15
# From a nearly uniform start the ELBO lingers on a plateau before it rises.
_MIN_ITERATIONS = 30
# The fit has converged when an iteration adds less than this to the ELBO for each word.
_TOLERANCE_PER_WORD = 2e-4
_MAX_ATTEMPTS = 5
# A larger warm-up is not worth its room on the disk.
_MOST_KEPT_PARAMETERS = 25_000_000

Ending = Literal["converged", "limit", "stopped"]


class Fit(NamedTuple):
    model: CapsuleModel
    ending: Ending


def fit_capsule(
    corpus: Corpus,
    settings: Settings,
    on_progress: ProgressCallback | None = None,
    families: Families[bool] = ALL_FAMILIES,
    *,
    resources: Resources | None = None,
    workspace: Path | None = None,
    warm_up: Path | None = None,
) -> Fit:
    """Fit Capsule by mean-field variational inference.

    Entity topics are left out of a corpus without senders, whatever `families` says.

    `workspace` is a folder for the checkpoint, from which the fit goes on if there is one, and for whatever does not
    fit in memory. The model may then lie in that folder, so save it before removing the folder.

    `warm_up` is a file for the state after the warm-up, which is the same for every decay and τ. It is read if it is
    there, so it must be of the same corpus, topics and seed.
    """
    resources, threads = resources or Resources(), settings.threads or cores()
    topics = settings.topics or default_topics(settings.preset, len(corpus.intervals))
    spills = workspace and estimate_needs(Size.of(corpus), topics, settings.tau, threads).spills(resources)
    families = families._replace(entity=families.entity and corpus.has_senders)
    kept = warm_up and len(corpus.intervals) * topics <= _MOST_KEPT_PARAMETERS and settings.preset != "paper"
    ascent = _CoordinateAscent(
        settings, topics, families, on_progress, Checkpoint(warm_up) if warm_up and kept else None
    )
    priors = priors_for(settings.preset, len(corpus.vocabulary))
    decay = decay_weights(settings.decay, settings.tau, len(corpus.starts))
    with (
        thread_pool(threads) as pool,
        connect(resources.scheduler) if resources.scheduler else nullcontext() as client,
    ):
        for _ in range(_MAX_ATTEMPTS):
            store: ShardStore | None = ClusterStore(client) if client else None
            if workspace and not client and (spills or corpus.counts.nnz > MOST_HELD_CELLS):
                store = DiskStore(pool, workspace, holds_parameters=not spills)
            with suppress(ShardsLostError):  # deal the shards again, and go on from the checkpoint
                posterior = Posterior(corpus, priors, decay, pool, store=store)
                ending = ascent.run(posterior, Checkpoint(workspace / "checkpoint.npz") if workspace else None)
                return Fit(posterior.finish(partial(_on_disk, workspace) if workspace and spills else None), ending)
    raise InputError(f"The cluster lost a worker {_MAX_ATTEMPTS} times. Give the workers more memory, then resume.")


def _on_disk(folder: Path, shape: tuple[int, int]) -> Floats:
    return np.lib.format.open_memmap(folder / f"{uuid.uuid4().hex}.npy", "w+", np.float32, shape)


class _CoordinateAscent:
    """Runs the warm-up on the routine counts, then the full model. A repeated step is reported only once."""

    def __init__(
        self,
        settings: Settings,
        topics: int,
        families: Families[bool],
        report: ProgressCallback | None,
        warm_up: Checkpoint | None,
    ) -> None:
        self._kept_warm_up = warm_up
        self._settings, self._topics, self._families, self._on_progress = settings, topics, families, report
        self._steps: list[Progress] = []
        self._reported, self._stopped = 0, False

    def run(self, posterior: Posterior, checkpoint: Checkpoint | None) -> Ending:
        self._posterior, self._checkpoint = posterior, checkpoint
        self._steps = checkpoint.restore(posterior) if checkpoint else []
        if self._kept_warm_up and not self._steps:
            self._steps = self._kept_warm_up.restore(posterior)
        self._report()
        rng, families = np.random.default_rng(self._settings.seed), self._families
        if self._done(CAPSULE):
            return self._iterate()
        if self._settings.preset == "paper":
            start.start_uniform(posterior, self._topics, families, rng)
            return self._iterate()
        if (families.general or families.entity) and len(self._steps) < _WARM_UP_ITERATIONS:
            self._warm_up(rng)
        if families.event:
            start.start_events(posterior)
        release_memory()
        return self._iterate()

    def _warm_up(self, rng: np.random.Generator) -> None:
        posterior = self._posterior
        routine = start.routine_counts(posterior.corpus)
        if self._families.entity and not self._steps:  # first, while there is most room
            start.start_entities(posterior, routine)
            release_memory()
        if self._families.general and not self._steps:
            start.start_general(posterior, routine, self._topics, rng)
        posterior.observe(routine)
        del routine
        release_memory()
        while len(self._steps) < _WARM_UP_ITERATIONS and not self._stopped:
            self._record(Progress(WARM_UP, len(self._steps) + 1, *_timed_step(posterior)))
        posterior.observe(posterior.corpus.counts)
        if self._kept_warm_up and not self._stopped:
            self._kept_warm_up.save(posterior, self._steps)

    def _iterate(self) -> Ending:
        tolerance, max_iter = _TOLERANCE_PER_WORD * self._posterior.corpus.lengths.sum(), self._settings.max_iter
        while True:
            # A fit that was stopped in its warm-up still takes one step, so that it has events to show.
            if done := self._done(CAPSULE):
                converged = iterations_left([step.objective for step in done], tolerance) == 0
                if self._stopped or converged or len(done) >= max_iter:
                    return "stopped" if self._stopped else "converged" if converged else "limit"
            objective, seconds = _timed_step(self._posterior)
            left = iterations_left([*(step.objective for step in done), objective], tolerance)
            median_seconds = float(np.median([*(step.seconds for step in done), seconds]))
            seconds_left = None if left is None else min(left, max_iter - len(done) - 1) * median_seconds
            self._record(Progress(CAPSULE, len(done) + 1, objective, seconds, seconds_left))

    def _done(self, stage: str) -> list[Progress]:
        return [step for step in self._steps if step.stage == stage]

    def _record(self, step: Progress) -> None:
        self._steps.append(step)
        self._report()
        if self._checkpoint and not self._stopped:
            self._checkpoint.save_if_due(self._posterior, self._steps)

    def _report(self) -> None:
        for step in self._steps[self._reported :]:
            self._stopped |= bool(self._on_progress and self._on_progress(step))
            self._reported += 1


def iterations_left(objectives: Sequence[float], tolerance: float) -> int | None:
    """Estimate the iterations until an ELBO gain is under `tolerance`: 0 on convergence, None if it is too early.

    Gains fall off about as a power of the iteration.
    """
    done = len(objectives)
    if done < 8:
        return None
    gains = np.maximum(np.diff(objectives), tolerance / 1000)
    if gains[-3:].max() < tolerance and gains[-1] <= gains[-5]:
        return max(0, _MIN_ITERATIONS - done)
    late = np.arange(done // 2, done - 1)
    power = min(np.polyfit(np.log(late), np.log(gains[late]), 1)[0], -1)
    return max(1, _MIN_ITERATIONS - done, math.ceil(done * (tolerance / gains[-1]) ** (1 / power)) - done)


def _timed_step(posterior: Posterior) -> tuple[float, float]:
    began = time.perf_counter()
    objective = posterior.step()
    if not math.isfinite(objective):
        raise InputError("The fit broke down: its ELBO is not a number. Try another seed or fewer topics.")
    return objective, time.perf_counter() - began
