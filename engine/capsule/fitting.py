"""Fit Capsule to a corpus: initialise, run coordinate ascent, and test for convergence."""

import math
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple

import numpy as np

from engine.capsule import start
from engine.capsule.checkpoints import Checkpoint
from engine.capsule.cluster import ClusterStore, connect
from engine.capsule.decay import decay_weights
from engine.capsule.kernels import Families, Floats
from engine.capsule.model import CapsuleModel
from engine.capsule.needs import MOST_HELD_CELLS, Resources, Size, estimate_needs
from engine.capsule.posterior import Posterior, in_memory
from engine.capsule.presets import default_topics, priors_for
from engine.capsule.stores import LocalStore, ShardsLostError, ShardStore
from engine.corpus.corpus import Corpus
from engine.errors import InputError
from engine.memory import release_memory
from engine.progress import Progress, ProgressCallback
from engine.settings import Settings
from engine.threads import cores, thread_pool

WARM_UP = "warm-up"
CAPSULE = "capsule"
ALL_FAMILIES = Families(general=True, entity=True, event=True)
CHECKPOINT = "checkpoint.npz"
_WARM_UP_ITERATIONS = 15
# From a nearly uniform start the ELBO lingers on a plateau before it rises.
_MIN_ITERATIONS = 30
# The fit has converged when an iteration adds less than this to the ELBO for each word.
_TOLERANCE_PER_WORD = 2e-4
_MAX_ATTEMPTS = 5
# A larger warm-up is not worth its room on the disk.
_MOST_KEPT_PARAMETERS = 25_000_000

Ending = Literal["converged", "limit", "stopped"]
# It is given the iteration, and a function that collects the model as it stands, which costs about an iteration.
ModelCallback = Callable[[int, Callable[[], CapsuleModel]], object]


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
    on_model: ModelCallback | None = None,
) -> Fit:
    """Fit Capsule by mean-field variational inference.

    Entity topics are left out of a corpus without senders, whatever `families` says.

    `workspace` is a folder for the checkpoint, from which an interrupted or stopped fit goes on, and for whatever does
    not fit in memory. The model may then lie in that folder, so save it before removing the folder.

    `warm_up` is a file for the state after the warm-up, which is the same for every decay and τ. It is read if it is
    there, so it must be of the same corpus, topics and seed.

    `on_model` is called after each iteration of the full model.
    """
    resources = resources or Resources()
    threads = settings.threads or cores()
    topics = settings.topics or default_topics(settings.preset, len(corpus.intervals))
    priors = priors_for(settings.preset, len(corpus.vocabulary))
    decay = decay_weights(settings.decay, settings.tau, len(corpus.starts))
    spills = workspace and estimate_needs(Size.of(corpus), topics, settings.tau, threads).spills(resources)
    allocate = partial(_on_disk, workspace) if workspace and spills else in_memory
    keeps_warm_up = settings.preset != "paper" and len(corpus.intervals) * topics <= _MOST_KEPT_PARAMETERS
    ascent = _CoordinateAscent(
        settings,
        topics,
        families._replace(entity=families.entity and corpus.has_senders),
        on_progress,
        on_model,
        checkpoint=Checkpoint(workspace / CHECKPOINT) if workspace else None,
        kept_warm_up=Checkpoint(warm_up) if warm_up and keeps_warm_up else None,
    )
    with (
        thread_pool(threads) as pool,
        connect(resources.scheduler) if resources.scheduler else nullcontext() as client,
    ):
        for _ in range(_MAX_ATTEMPTS):
            store: ShardStore | None = None
            if client:
                store = ClusterStore(client)
            elif workspace and (spills or corpus.counts.nnz > MOST_HELD_CELLS):
                store = LocalStore(pool, workspace, holds_parameters=not spills)
            with suppress(ShardsLostError):  # deal the shards again, and go on from the checkpoint
                posterior = Posterior(corpus, priors, decay, pool, store=store)
                ending = ascent.run(posterior)
                return Fit(posterior.finish(allocate), ending)
    raise InputError(f"The cluster lost a worker {_MAX_ATTEMPTS} times. Give the workers more memory, then resume.")


def _on_disk(folder: Path, shape: tuple[int, int]) -> Floats:
    return np.lib.format.open_memmap(folder / f"{uuid.uuid4().hex}.npy", "w+", np.float32, shape)


@dataclass
class _CoordinateAscent:
    """Runs the warm-up on the routine counts, then the full model. A repeated step is reported only once."""

    settings: Settings
    topics: int
    families: Families[bool]
    on_progress: ProgressCallback | None
    on_model: ModelCallback | None
    checkpoint: Checkpoint | None
    kept_warm_up: Checkpoint | None
    steps: list[Progress] = field(default_factory=list)
    reported: int = 0
    stopped: bool = False

    def run(self, posterior: Posterior) -> Ending:
        self.steps = self.checkpoint.restore(posterior) if self.checkpoint else []
        if self.kept_warm_up and not self.steps:
            self.steps = self.kept_warm_up.restore(posterior)
        self._report()
        if not self._capsule_steps():
            self._start(posterior)
        while not (ending := self._ending(posterior)):
            self._iterate(posterior)
        return ending

    def _start(self, posterior: Posterior) -> None:
        rng = np.random.default_rng(self.settings.seed)
        if self.settings.preset == "paper":
            start.start_uniform(posterior, self.topics, self.families, rng)
            return
        if (self.families.general or self.families.entity) and len(self.steps) < _WARM_UP_ITERATIONS:
            self._warm_up(posterior, rng)
        if self.families.event:
            start.start_events(posterior)
        release_memory()

    def _warm_up(self, posterior: Posterior, rng: np.random.Generator) -> None:
        routine = start.routine_counts(posterior.corpus)
        if self.families.entity and not self.steps:  # first, while there is most room
            start.start_entities(posterior, routine)
            release_memory()
        if self.families.general and not self.steps:
            start.start_general(posterior, routine, self.topics, rng)
        posterior.observe(routine)
        del routine
        release_memory()
        while len(self.steps) < _WARM_UP_ITERATIONS and not self.stopped:
            objective, seconds = _timed_step(posterior)
            self._record(posterior, Progress(WARM_UP, len(self.steps) + 1, objective, seconds))
        posterior.observe(posterior.corpus.counts)
        if self.kept_warm_up and not self.stopped:
            self.kept_warm_up.save(posterior, self.steps)

    def _ending(self, posterior: Posterior) -> Ending | None:
        objectives = [step.objective for step in self._capsule_steps()]
        if not objectives:  # even a fit that was stopped in its warm-up takes one step, so that it has events to show
            return None
        if self.stopped:
            return "stopped"
        if iterations_left(objectives, _tolerance(posterior)) == 0:
            return "converged"
        return "limit" if len(objectives) >= self.settings.max_iter else None

    def _iterate(self, posterior: Posterior) -> None:
        objective, seconds = _timed_step(posterior)
        earlier = self._capsule_steps()
        step = Progress(CAPSULE, len(earlier) + 1, objective, seconds)
        steps = [*earlier, step]
        left = iterations_left([own.objective for own in steps], _tolerance(posterior))
        if left is not None:
            usual_seconds = median(own.seconds for own in steps)
            step = step._replace(seconds_left=min(left, self.settings.max_iter - len(steps)) * usual_seconds)
        self._record(posterior, step)
        if self.on_model:
            self.on_model(step.iteration, posterior.model)

    def _capsule_steps(self) -> list[Progress]:
        return [step for step in self.steps if step.stage == CAPSULE]

    def _record(self, posterior: Posterior, step: Progress) -> None:
        # A step after a stop is only for show. A fit that is continued must not start from it.
        is_for_show = self.stopped
        self.steps.append(step)
        self._report()
        if self.checkpoint and not is_for_show and (self.stopped or self.checkpoint.is_due()):
            self.checkpoint.save(posterior, self.steps)

    def _report(self) -> None:
        for step in self.steps[self.reported :]:
            if self.on_progress and self.on_progress(step):
                self.stopped = True
            self.reported += 1


def _tolerance(posterior: Posterior) -> float:
    return _TOLERANCE_PER_WORD * posterior.corpus.lengths.sum()


def iterations_left(objectives: Sequence[float], tolerance: float) -> int | None:
    """Estimate the iterations until an ELBO gain is under `tolerance`: 0 on convergence, None if it is too early.

    Gains fall off about as a power of the iteration.
    """
    done = len(objectives)
    if done < 8:
        return None
    gains = np.maximum(np.diff(objectives), tolerance / 1000)
    fewest_left = max(0, _MIN_ITERATIONS - done)
    if gains[-3:].max() < tolerance and gains[-1] <= gains[-5]:
        return fewest_left
    late = np.arange(done // 2, done - 1)
    slope, _ = np.polyfit(np.log(late), np.log(gains[late]), 1)
    power = min(slope, -1)
    last_iteration = math.ceil(done * (tolerance / gains[-1]) ** (1 / power))
    return max(1, fewest_left, last_iteration - done)


def _timed_step(posterior: Posterior) -> tuple[float, float]:
    began = time.perf_counter()
    objective = posterior.step()
    if not math.isfinite(objective):
        raise InputError("The fit broke down: its ELBO is not a number. Try another seed or fewer topics.")
    return objective, time.perf_counter() - began
