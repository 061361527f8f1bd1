"""A SPRITE model is a list of blocks, each of which adds one matrix product to log A or to log B."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.sprite.kernels import Assignments, rising_factorials
from engine.sprite.parameters import Array, Binary, Fixed, Free, Indicator, Scales
from engine.threads import Map

_MIN_LOGIT = -30
_MAX_LOGIT = 20
_DECIDED_SHARE = 0.95


class Block(NamedTuple):
    """Adds Σ_c rows[·, c] × topics[k, c]: α and δ for the documents, or ω and β for the terms.

    A parameter that stands in two blocks is tied. `scales`, the poster's δ̂ or β̂, multiplies `topics` cell by cell.
    """

    rows: Fixed
    topics: Fixed
    scales: Fixed = Fixed(np.ones((1, 1)))

    @property
    def loadings(self) -> Array:
        """Topic × component."""
        return self.topics.value * self.scales.value


class Priors(NamedTuple):
    documents: Array  # A, document × topic
    terms: Array  # B, term × topic; or φ itself where the topics are not collapsed


class Likelihood(NamedTuple):
    log: float
    gradient: Array  # in the logarithm of each cell of the prior


@dataclass
class Structure:
    """`start` sets the late parameters from the topics found so far, and from which of them are common language.

    `direct` means that φ is B, normalised.
    """

    document_blocks: list[Block]
    term_blocks: list[Block]
    named: dict[str, Fixed] = field(default_factory=dict)
    start: Callable[[Assignments, NDArray[np.bool_]], None] = lambda *_: None
    direct: bool = False

    @property
    def parameters(self) -> list[Free]:
        every = (part for block in self.document_blocks + self.term_blocks for part in block)
        return [part for part in dict.fromkeys(every) if isinstance(part, Free)]

    @property
    def trees(self) -> list[Indicator]:
        """The choices of one parent for each topic."""
        return [part for part in self.parameters if isinstance(part, Indicator) and not isinstance(part, Binary)]

    @property
    def decided(self) -> bool:
        """Whether there is a tree, in which every topic has all but made its choice."""
        return bool(self.trees) and all(tree.raw.max(axis=1).min() >= _DECIDED_SHARE for tree in self.trees)

    def finish_annealing(self) -> None:
        """Give each topic wholly to the parent that it leans to."""
        for tree in self.trees:
            tree.raw[:] = np.eye(tree.raw.shape[1])[tree.raw.argmax(axis=1)]

    def set_aside(self, common: NDArray[np.bool_]) -> None:
        """Let these topics neither shape their parents nor be shaped by them."""
        for part in self.parameters:
            if isinstance(part, Scales):
                part.attached = ~common[:, None]

    def copy_topic(self, source: int, target: int) -> None:
        """Give one topic the coefficients that another has learned."""
        for block in self.document_blocks + self.term_blocks:
            if block.topics.learned:
                block.topics.raw[target] = block.topics.raw[source]

    def priors(self, run: Map = map) -> Priors:
        """Compute A and B from the blocks."""
        documents, terms = run(exponentiated, (self.document_blocks, self.term_blocks))
        return Priors(documents, terms / terms.sum(axis=0) if self.direct else terms)

    def for_unseen(self, documents: int) -> "Structure":
        """Declare the documents' side for new ones. What is observed is hidden at its mean, and α is learned anew."""
        blocks = []
        for block in self.document_blocks:
            rows = block.rows
            shape = (documents, block.rows.raw.shape[1])
            if isinstance(rows, Free):
                rows = type(rows)(np.full(shape, rows.mean), mean=rows.mean, prior_std=rows.prior_std)
            else:
                rows = Fixed(np.broadcast_to(rows.value.mean(axis=0), shape))
            blocks.append(Block(rows, Fixed(block.loadings)))
        return Structure(blocks, [])

    def gradients(self, state: Assignments, priors: Priors, run: Map = map) -> tuple[float, dict[Fixed, Array]]:
        """Compute the collapsed log likelihood, and its gradient in each learned parameter's value."""
        if self.direct:
            likelihood, document_gradient = dirichlet_multinomial(priors.documents, state.by_document, axis=1)
            words = float(np.sum(state.by_term * np.log(priors.terms), dtype=float))
            term_gradient = state.by_term - state.by_term.sum(axis=0) * priors.terms
        else:
            (likelihood, document_gradient), (words, term_gradient) = both_likelihoods(state, priors, run)
        gradients: dict[Fixed, Array] = {}
        for blocks, log_gradient in ((self.document_blocks, document_gradient), (self.term_blocks, term_gradient)):
            topic_gradients = log_gradient.T @ np.hstack([block.rows.value for block in blocks])
            edges = np.cumsum([block.rows.raw.shape[1] for block in blocks])[:-1]
            for block, topic_gradient in zip(blocks, np.split(topic_gradients, edges, axis=1), strict=True):
                if block.rows.learned:
                    gradients[block.rows] = gradients.get(block.rows, 0) + log_gradient @ block.loadings
                for part, other in ((block.topics, block.scales), (block.scales, block.topics)):
                    if part.learned:
                        gradients[part] = gradients.get(part, 0) + topic_gradient * other.value
        return likelihood + words, gradients


def both_likelihoods(state: Assignments, priors: Priors, run: Map) -> list[Likelihood]:
    """Apply `dirichlet_multinomial` to the documents, then to the terms."""
    return list(run(dirichlet_multinomial, priors, (state.by_document, state.by_term), (1, 0)))


def dirichlet_multinomial(prior: Array, counts: Array, axis: int) -> Likelihood:
    """Compute the likelihood of counts whose distributions run along `axis`. `prior` has their shape."""
    gradients = np.empty_like(prior)
    likelihood = rising_factorials(prior.ravel(), counts.ravel(), gradients.ravel())
    ones = np.ones(prior.shape[axis], prior.dtype)
    mass, totals = (table @ ones if axis else ones @ table for table in (prior, counts))
    mass_gradient = np.empty_like(mass)
    likelihood -= rising_factorials(mass, totals, mass_gradient)
    gradients -= prior * np.expand_dims(mass_gradient / mass, axis)
    return Likelihood(likelihood, gradients)


def exponentiated(blocks: list[Block]) -> Array:
    """Compute the prior that these blocks add up to, as row × topic."""
    logs = np.hstack([block.rows.value for block in blocks]) @ np.hstack([block.loadings for block in blocks]).T
    return np.exp(np.clip(logs, _MIN_LOGIT, _MAX_LOGIT, out=logs), out=logs)
