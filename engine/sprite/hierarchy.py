"""Fit a member of the SPRITE family to counts, at sizes that suit them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from engine.corpus.common_language import CommonLanguage
from engine.corpus.covariates import Covariates
from engine.corpus.matrices import Doubles, column_totals, row_totals
from engine.corpus.perspective import Perspective
from engine.progress import ProgressCallback
from engine.settings import Settings
from engine.sprite.documents import Documents
from engine.sprite.effects import share_ratios
from engine.sprite.family import MODELS, Shape, with_covariates
from engine.sprite.fitting import SpriteFit, fit_sprite, infer
from engine.threads import thread_pool

# Beyond either, the topics are learned from a random sample and inferred for the rest.
MOST_DOCUMENTS = 50_000
MOST_TOKENS = 3_000_000
_INFERRED_AT_ONCE = 25_000


@dataclass(frozen=True)
class Hierarchy:
    """Topics are in the fit's order. `order` lists them as they are numbered: by parent, then largest first.

    The common topics come after all the others.
    """

    fit: SpriteFit
    shares: np.ndarray  # θ, document × topic
    lengths: Doubles
    learned_from: int
    one_sidedness: Doubles  # by term: a z-score of its use toward the high pole
    effects: dict[tuple[str, str], np.ndarray]  # by a covariate's column and value: what it multiplies each share by

    @cached_property
    def sizes(self) -> Doubles:
        return self.lengths @ self.shares / self.lengths.sum()

    @cached_property
    def parent_order(self) -> np.ndarray:
        """The fit's parents that have children, by the size of their subjects."""
        sizes = np.bincount(self._choices, self.sizes * ~self.fit.common)
        return np.array([parent for parent in np.argsort(-sizes, kind="stable") if parent in self._choices])

    @property
    def parents(self) -> np.ndarray:
        """Each topic's parent, from 1. A model without a tree puts them all under one."""
        return np.array([list(self.parent_order).index(choice) + 1 for choice in self._choices])

    @property
    def order(self) -> np.ndarray:
        return np.lexsort((-self.sizes, np.where(self.fit.common, 0, self.parents), self.fit.common))

    def parameter(self, name: str) -> np.ndarray | None:
        part = self.fit.structure.named.get(name)
        return None if part is None else part.value

    @property
    def _choices(self) -> np.ndarray:
        weights = self.parameter("parents")
        return np.zeros(self.shares.shape[1], np.int64) if weights is None else weights.argmax(axis=1)


def default_sizes(documents: int, settings: Settings) -> tuple[int, int]:
    """The topics and the parents: about four topics a parent."""
    topics = settings.hierarchy_topics or max(settings.parents or 0, min(30, max(4, round(np.sqrt(documents / 8)))))
    return topics, settings.parents or min(topics, max(2, round(topics / 4)))


def fit_hierarchy(
    counts: sparse.csr_array,
    perspective: Perspective | None,
    settings: Settings,
    on_progress: ProgressCallback | None = None,
    covariates: Covariates | None = None,
    fresh_counts: np.ndarray | None = None,
) -> Hierarchy:
    rng = np.random.default_rng(settings.seed)
    lengths = row_totals(counts)
    total = counts.shape[0]
    size = max(1, min(MOST_DOCUMENTS, int(total * min(1, MOST_TOKENS / lengths.sum()))))
    sample = np.sort(rng.permutation(total)[:size])
    features = None if perspective is None else perspective.values[sample, None]
    topics, parents = default_sizes(total, settings)
    structure = MODELS[settings.sprite_model](Shape(size, counts.shape[1], topics, parents, features, rng))
    if covariates:
        covariates = covariates._replace(values=covariates.values[sample])
        with_covariates(structure, covariates.values - covariates.values.mean(axis=0))
    documents = Documents.from_counts(counts[sample])
    language = CommonLanguage(counts, fresh_counts)
    rest = np.setdiff1d(np.arange(total), sample)
    parts = [rest[first : first + _INFERRED_AT_ONCE] for first in range(0, len(rest), _INFERRED_AT_ONCE)]
    with thread_pool(settings.threads) as pool:
        iterations = settings.hierarchy_iterations
        fit = fit_sprite(documents, structure, rng, iterations, on_progress, language, pool.map, until_settled=True)
        shares = np.empty((total, fit.state.by_term.shape[1]), np.float32)
        shares[sample] = fit.document_topics

        def infer_part(part: np.ndarray, own: np.random.Generator) -> None:
            shares[part] = infer(fit, Documents.from_counts(counts[part]), own)

        list(pool.map(infer_part, parts, rng.spawn(len(parts))))
    values = np.zeros(total) if perspective is None else perspective.values
    centred = values - np.average(values, weights=lengths)
    one_sidedness = centred @ counts / np.sqrt(column_totals(counts).uses + 1)
    effects = {}
    if covariates:
        ratios = share_ratios(fit.priors.documents, structure.named["effects"].value, covariates)
        effects = dict(zip(covariates.features, ratios.T, strict=True))
    return Hierarchy(fit, shares, lengths.astype(float), size, one_sidedness, effects)
