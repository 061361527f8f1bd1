"""One sampler and one optimiser, for every declared model."""

import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.corpus.common_language import CommonLanguage
from engine.progress import Progress, ProgressCallback
from engine.sprite.assignments import random_assignments, sweep
from engine.sprite.documents import Documents
from engine.sprite.kernels import Assignments
from engine.sprite.parameters import Array, Free
from engine.sprite.regrouping import regroup, start_second_parents
from engine.sprite.repair import Repairer
from engine.sprite.structure import Priors, Structure, both_likelihoods, dirichlet_multinomial, exponentiated
from engine.threads import Map

SPRITE = "sprite"
# The iterations at which the biases begin to learn, the structure is started, and annealing begins.
_PHASES = (100, 200, 250)
_USUAL_ITERATIONS = 500
_REPAIRS = (110, 125, 140, 155, 170, 185)  # the iterations at which a split-and-merge move is tried
_REGROUPINGS = (200, 300, 400)  # and those at which topics may change their parents
_TRIAL_SWEEPS = 20
_ANNEAL_RATE = 1.02
_MAX_ANNEAL_WEIGHT = 1e6
# A larger prior at first lets words move between topics, so that fewer topics end merged or split.
_INITIAL_SMOOTHING = 20
_SMOOTHED_ITERATIONS = 80
_BURN_IN_PRIOR = 0.02
_INFERENCE_SWEEPS = 40
_AVERAGED_SWEEPS = 25


@dataclass(frozen=True)
class SpriteFit:
    structure: Structure
    state: Assignments
    priors: Priors
    common: NDArray[np.bool_]  # by topic: a manner of writing, and not a subject
    stopped: bool

    @property
    def document_topics(self) -> Array:
        """θ as document × topic, from the last sample."""
        weights = self.state.by_document + self.priors.documents
        return weights / weights.sum(axis=1, keepdims=True)

    @property
    def topic_terms(self) -> Array:
        """φ as term × topic, from the last sample."""
        weights = self.priors.terms if self.structure.direct else self.state.by_term + self.priors.terms
        return weights / weights.sum(axis=0)


def fit_sprite(
    documents: Documents,
    structure: Structure,
    rng: np.random.Generator,
    iterations: int = _USUAL_ITERATIONS,
    on_progress: ProgressCallback | None = None,
    language: CommonLanguage | None = None,
    run: Map = map,
    *,
    until_settled: bool = False,
) -> SpriteFit:
    """Fit a model by collapsed Gibbs sweeps that alternate with gradient steps on its priors.

    A short fit goes through the same phases faster. One that is stopped early still gets its structure.
    `until_settled` ends it at a regrouping that changes nothing, unless more than the usual iterations were asked for.
    """
    pace = max(1.0, _USUAL_ITERATIONS / iterations)
    learning, structured, annealing = (round(phase / pace) for phase in _PHASES)
    repairs, regroupings = ({round(when / pace) for when in times} for times in (_REPAIRS, _REGROUPINGS))
    repairer = Repairer(documents, round(_TRIAL_SWEEPS / pace), rng, run)
    language = language or CommonLanguage(documents.counts())
    priors = structure.priors()
    state = random_assignments(documents, priors.terms.shape[1], rng)
    if structure.direct:  # sweeps alone cannot change such topics, so they begin as LDA's
        priors = Priors(priors.documents, np.full_like(priors.terms, _BURN_IN_PRIOR))
        learning = structured
    parameters = structure.parameters
    started = False
    stopped = False
    common = np.zeros(priors.terms.shape[1], bool)
    seconds: list[float] = []
    for done in range(iterations):
        began = time.perf_counter()
        if done in regroupings:
            earlier = common
            common = _common_topics(language, structure, state)
            if not started:
                structure.start(state, common)
                start_second_parents(structure, state, common, run)
            structure.set_aside(common)
            moved = regroup(structure, documents, state, common, rng, run)
            settled = started and not moved and np.array_equal(common, earlier) and structure.decided
            if settled and until_settled and iterations <= _USUAL_ITERATIONS:
                structure.finish_annealing()
                break
            priors = structure.priors()
            started = True
        elif done in repairs:
            move = repairer.attempt(state, priors)
            if move and not structure.direct:
                structure.copy_topic(move.split, move.freed)
                priors = structure.priors()
        smoothing = np.float32(_INITIAL_SMOOTHING ** max(0, 1 - done * pace / _SMOOTHED_ITERATIONS))
        smoothed = priors._replace(terms=priors.terms * smoothing)
        sweep(documents, state, smoothed, rng, collapsed=not (structure.direct and started), run=run)
        if done < learning:
            likelihood = sum(side.log for side in both_likelihoods(state, priors, run))
        else:
            likelihood, gradients = structure.gradients(state, priors, run)
            anneal_weight = _ANNEAL_RATE ** min((done - annealing) * pace, 1000) if done >= annealing else 0.0
            for parameter in parameters:
                if started or not parameter.late:
                    parameter.step(gradients[parameter], min(anneal_weight, _MAX_ANNEAL_WEIGHT))
            priors = structure.priors(run)
        seconds.append(time.perf_counter() - began)
        left = float(np.median(seconds[-9:])) * (iterations - done - 1)  # a move takes as long as many sweeps
        progress = Progress(SPRITE, done + 1, likelihood, seconds[-1], left)
        if on_progress and on_progress(progress):
            stopped = True
            break
    if not started:
        common = _common_topics(language, structure, state)
        structure.start(state, common)
    return SpriteFit(structure, state, structure.priors(), common, stopped)


def infer(fit: SpriteFit, documents: Documents, rng: np.random.Generator) -> Array:
    """Infer θ (document × topic) for unseen documents, with the topics held fixed and any perspective hidden."""
    unseen = fit.structure.for_unseen(len(documents))
    priors = Priors(exponentiated(unseen.document_blocks), fit.topic_terms)
    state = random_assignments(documents, priors.terms.shape[1], rng)
    summed = np.zeros_like(state.by_document)
    for done in range(_INFERENCE_SWEEPS):
        sweep(documents, state, priors, rng, collapsed=False)
        if unseen.parameters:
            log_gradient = dirichlet_multinomial(priors.documents, state.by_document, axis=1).gradient
            for block in unseen.document_blocks:
                if isinstance(block.rows, Free):
                    block.rows.step(log_gradient @ block.loadings, 0)
            priors = priors._replace(documents=exponentiated(unseen.document_blocks))
        if done >= _INFERENCE_SWEEPS - _AVERAGED_SWEEPS:
            summed += state.by_document + priors.documents
    return summed / summed.sum(axis=1, keepdims=True)


def _common_topics(language: CommonLanguage, structure: Structure, state: Assignments) -> NDArray[np.bool_]:
    """Enough subjects are left for every parent to have one."""
    parents = structure.named["parents"].raw.shape[1] if "parents" in structure.named else 1
    return language.among(sparse.csr_array(state.by_term.T), state.by_document, state.by_term.shape[1] - parents)
