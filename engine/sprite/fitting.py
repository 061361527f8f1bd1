"""One sampler and one optimiser, for every declared model."""

import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.progress import Progress, ProgressCallback
from engine.sprite.documents import Documents
from engine.sprite.kernels import Assignments, Floats, sweep
from engine.sprite.parameters import Array
from engine.sprite.structure import Priors, Structure, dirichlet_multinomial

SPRITE = "sprite"
# The iterations at which the biases begin to learn, the structure is started, and annealing begins.
_PHASES, _USUAL_ITERATIONS = (100, 200, 250), 500
_ANNEAL_RATE, _MAX_ANNEAL_WEIGHT = 1.02, 1e6
# A larger prior at first lets words move between topics, so that fewer topics end merged or split.
_INITIAL_SMOOTHING, _SMOOTHED_ITERATIONS = 20, 80
_BURN_IN_PRIOR = 0.02
_INFERENCE_SWEEPS, _AVERAGED_SWEEPS = 40, 25


@dataclass(frozen=True)
class SpriteFit:
    structure: Structure
    state: Assignments
    priors: Priors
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
) -> SpriteFit:
    """Fit a model by collapsed Gibbs sweeps that alternate with gradient steps on its priors.

    A short fit goes through the same phases faster. One that is stopped early still gets its structure.
    """
    pace = max(1.0, _USUAL_ITERATIONS / iterations)
    learning, structured, annealing = (round(phase / pace) for phase in _PHASES)
    priors = structure.priors()
    state = random_assignments(documents, priors.terms.shape[1], rng)
    if structure.direct:  # sweeps alone cannot change such topics, so they begin as LDA's
        priors = Priors(priors.documents, np.full_like(priors.terms, _BURN_IN_PRIOR))
        learning = structured
    parameters, started, stopped = structure.parameters, False, False
    for done in range(iterations):
        began = time.perf_counter()
        if done == structured:
            structure.start(state)
            priors, started = structure.priors(), True
        smoothing = np.float32(_INITIAL_SMOOTHING ** max(0, 1 - done * pace / _SMOOTHED_ITERATIONS))
        smoothed = priors._replace(terms=priors.terms * smoothing)
        _sweep(documents, state, smoothed, not (structure.direct and started), rng)
        if done < learning:
            sides = zip(priors, (state.by_document, state.by_term), (1, 0), strict=True)
            likelihood = sum(dirichlet_multinomial(*side)[0] for side in sides)
        else:
            likelihood, gradients = structure.gradients(state, priors)
            anneal_weight = _ANNEAL_RATE ** min((done - annealing) * pace, 1000) if done >= annealing else 0.0
            for parameter in parameters:
                if started or not parameter.late:
                    parameter.step(gradients[parameter], min(anneal_weight, _MAX_ANNEAL_WEIGHT))
            priors = structure.priors()
        seconds = time.perf_counter() - began
        progress = Progress(SPRITE, done + 1, likelihood, seconds, seconds * (iterations - done - 1))
        if on_progress and on_progress(progress):
            stopped = True
            break
    if not started:
        structure.start(state)
    return SpriteFit(structure, state, structure.priors(), stopped)


def infer(fit: SpriteFit, documents: Documents, rng: np.random.Generator) -> Array:
    """Infer θ (document × topic) for unseen documents, with the topics test fixed and any perspective hidden."""
    priors = Priors(fit.structure.priors_of_unseen(len(documents)), fit.topic_terms)
    state = random_assignments(documents, priors.terms.shape[1], rng)
    summed = np.zeros_like(state.by_document)
    for done in range(_INFERENCE_SWEEPS):
        _sweep(documents, state, priors, False, rng)
        if done >= _INFERENCE_SWEEPS - _AVERAGED_SWEEPS:
            summed += state.by_document
    weights = summed / _AVERAGED_SWEEPS + priors.documents
    return weights / weights.sum(axis=1, keepdims=True)


def random_assignments(documents: Documents, topics: int, rng: np.random.Generator) -> Assignments:
    """Give every token a topic at random."""
    assigned = rng.integers(topics, size=len(documents.terms), dtype=np.uint16)

    def counted(rows: NDArray[np.integer], size: int) -> Floats:
        cells = rows.astype(np.int64) * topics + assigned
        return np.bincount(cells, minlength=size * topics).reshape(size, topics).astype(np.float32)

    return Assignments(
        assigned, counted(documents.owners, len(documents)), counted(documents.terms, documents.vocabulary_size)
    )


def _sweep(documents: Documents, state: Assignments, priors: Priors, collapsed: bool, rng: np.random.Generator) -> None:
    sweep(documents.terms, documents.bounds, state, *priors, collapsed, rng.random(len(documents.terms), np.float32))
