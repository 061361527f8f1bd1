"""Coordinate ascent on Capsule's whole variational distribution."""

import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import gammaln

from engine.capsule.families import Prior, Strengths, Topics
from engine.capsule.kernels import Doubles, Families, Floats, add_rows, divide_by_maxima, take_rows, update_maxima
from engine.capsule.lanes import aligned_zeros, padded
from engine.capsule.model import CapsuleModel, FittedFamily
from engine.capsule.shards import (
    ShardInputs,
    cut_into_shards,
    drop_cells,
    message_groups,
    observe_counts,
    read_message_counts,
    update_shard,
    write_message_counts,
)
from engine.capsule.special import exp_digamma
from engine.capsule.stores import LocalStore, ShardStore
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import column_totals
from engine.memory import release_memory

GENERAL, ENTITY, EVENT = range(3)
_RATES = ("counts", "rates", "parent_rates")
_BLOCK_PARAMETERS = 200_000
Allocate = Callable[[tuple[int, int]], Floats]


def in_memory(shape: tuple[int, int]) -> Floats:
    return np.empty(shape, np.float32)


class Posterior:
    """The variational parameters, and their coordinate-ascent step.

    Every family starts switched off. Results depend neither on the pool's threads nor on the shard store.
    """

    def __init__(
        self,
        corpus: Corpus,
        priors: Families[Prior],
        decay: Doubles,
        pool: Executor,
        shard_size: int | None = None,
        store: ShardStore | None = None,
    ) -> None:
        self.corpus = corpus
        self.priors = priors
        self.decay = decay
        self.pool = pool
        self._store = store or LocalStore(pool)
        self.shards, self.supports = cut_into_shards(corpus, len(decay), pool, self._store.add, shard_size)
        release_memory()
        self._sum_counts(corpus.counts)
        self.topics = [self._new_topics(family, 0) for family in range(3)]
        self.strengths = [self._new_strengths(family, 0) for family in range(3)]

    def observe(self, counts: sparse.csr_array) -> None:
        """Fit these counts from now on. They must lie in the same cells as the corpus's."""
        self._sum_counts(counts)
        list(self._store.apply(observe_counts, lambda number: self._values(counts, number).astype(np.float32)))

    def switch_on(self, family: int, topic_counts: Doubles | Floats, message_counts: Doubles) -> None:
        """Start a family from counts by (pair, column) and by (message, column), at rates of 1."""
        self.topics[family] = self._new_topics(family, topic_counts.shape[1])
        self.topics[family].counts[:] = topic_counts
        strengths = self.strengths[family] = self._new_strengths(family, message_counts.shape[1])
        groups = message_groups(self.corpus)[family].astype(np.uint32)

        def shard_counts(number: int) -> Floats:
            messages = self.shards[number].messages
            exposed = strengths.exposure[groups[messages]] > 0
            return np.where(exposed, message_counts[messages], 0).astype(np.float32, "C")

        list(self._store.apply(write_message_counts, lambda number: (family, shard_counts(number))))
        for number, shard in enumerate(self.shards):
            add_rows(shard_counts(number), groups[shard.messages], strengths.counts)

    def step(self) -> float:
        """Update every parameter once. Returns the exact ELBO of the parameters as they were before."""
        strength_terms = [self.pool.submit(strengths.objective) for strengths in self.strengths]
        weights, objective = self._topic_weights()
        factors = Families(*(strengths.factors() for strengths in self.strengths))
        group_counts = [np.zeros_like(table) for table in factors]
        results = self._store.apply(update_shard, partial(self._inputs, weights, factors))
        for shard, statistics in zip(self.shards, results, strict=True):
            objective += statistics.objective
            for family, topics in enumerate(self.topics):
                add_rows(statistics.topic_counts[family], shard.pairs[family], topics.counts)  # eq. 16 to 18
                add_rows(statistics.group_counts[family], shard.group_ids[family], group_counts[family])
        objective += sum(term.result() for term in strength_terms) - self._log_factorials
        list(self.pool.map(Strengths.update, self.strengths, group_counts))
        return objective

    def message_counts(self, family: int) -> Iterator[Floats]:
        """Yield a family's expected counts (message × column), shard by shard."""
        return self._store.apply(read_message_counts, lambda _: family)

    def model(self) -> CapsuleModel:
        """Collect the model as it stands."""
        return self._model_with([self._collected(family, in_memory) for family in range(3)], in_memory)

    def finish(self, allocate: Allocate = in_memory) -> CapsuleModel:
        """Collect the model, and empty the shards to make room for it. `allocate` gives its message × column tables."""
        list(self._store.apply(drop_cells, lambda _: None))
        release_memory()
        counts = [self._collected(family, allocate) for family in range(3)]
        list(self._store.apply(write_message_counts, lambda _: (GENERAL, in_memory((0, 0)))))
        release_memory()
        return self._model_with(counts, allocate)

    def state(self) -> Iterator[tuple[str, NDArray[np.floating]]]:
        """Yield every parameter, under a name that `restore` knows."""
        for family, (topics, strengths) in enumerate(zip(self.topics, self.strengths, strict=True)):
            yield f"{family}.topics", topics.counts
            yield from ((f"{family}.{name}", getattr(strengths, name)) for name in _RATES)
            yield from ((f"{family}.shard.{n}", counts) for n, counts in enumerate(self.message_counts(family)))

    def restore(self, saved: Mapping[str, NDArray[Any]]) -> None:
        """Set every parameter from what `state` yielded."""
        reading = threading.Lock()

        def shard_counts(family: int, number: int) -> tuple[int, Floats]:
            with reading:
                return family, saved[f"{family}.shard.{number}"]

        for family in range(3):
            self.topics[family].counts = saved[f"{family}.topics"]
            self.strengths[family] = self._new_strengths(family, saved[f"{family}.rates"].shape[1])
            for name in _RATES:
                setattr(self.strengths[family], name, saved[f"{family}.{name}"])
            list(self._store.apply(write_message_counts, partial(shard_counts, family)))

    def _collected(self, family: int, allocate: Allocate) -> Floats:
        counts = allocate((len(self.corpus.intervals), self.strengths[family].factors().shape[1]))
        for shard, expected in zip(self.shards, self.message_counts(family), strict=True):
            counts[shard.messages] = expected
        return counts

    def _model_with(self, message_counts: list[Floats], allocate: Allocate) -> CapsuleModel:
        families = []
        for family, groups in enumerate(message_groups(self.corpus)):
            strengths = self.strengths[family]
            topics = self.topics[family]
            counts = message_counts[family]
            factors = strengths.factors().astype(np.float32)
            shape = strengths.prior.shape
            means = allocate((len(groups), factors.shape[1]))
            for shard in self.shards:
                means[shard.messages] = (counts[shard.messages] + np.float32(shape)) * factors[groups[shard.messages]]
            families.append(
                FittedFamily(topics.as_matrix(), topics.concentration, counts, means, strengths.parent_means, shape)
            )
        return CapsuleModel(families[GENERAL], families[ENTITY], families[EVENT], self.decay)

    def _values(self, counts: sparse.csr_array, number: int) -> NDArray[Any]:
        messages = self.shards[number].messages
        return counts.data[counts.indptr[messages.start] : counts.indptr[messages.stop]]

    def _sum_counts(self, counts: sparse.csr_array) -> None:
        def log_factorials(number: int) -> float:
            values = self._values(counts, number)
            return float(gammaln(values[values != 1].astype(float) + 1).sum())

        self._term_totals = column_totals(counts)[0]
        self._log_factorials = sum(self.pool.map(log_factorials, range(len(self.shards))))

    def _inputs(self, weights: Families[Floats], factors: Families[Doubles], number: int) -> ShardInputs:
        index = self.shards[number]
        shapes = Families(*(float(prior.shape) for prior in self.priors))
        shard_factors = Families(*(table[ids] for table, ids in zip(factors, index.group_ids, strict=True)))
        shard_weights = Families(*map(_aligned_rows, weights, index.pairs))
        return ShardInputs(shapes, shard_factors, shard_weights)

    def _topic_weights(self) -> tuple[Families[Floats], float]:
        """exp E[log topic] over each term's largest, which float32 could not hold; and the topics' ELBO.

        It leaves the topics' counts at 0.
        """
        normalisers, objectives = zip(*self.pool.map(Topics.normalisers, self.topics), strict=True)
        general, entity, event = (topics.counts for topics in self.topics)
        general = np.zeros((len(general), padded(general.shape[1])), np.float32)
        weights = Families(general, np.empty_like(entity), np.empty_like(event))
        maxima = np.zeros(len(self._term_totals))

        def weigh_terms(terms: tuple[int, int]) -> float:
            objective = 0.0
            blocks = []
            for topics, factors in zip(self.topics, normalisers, strict=True):
                rows = slice(*np.searchsorted(topics.support.terms, np.array(terms, np.uint32)))
                values = np.empty(topics.counts[rows].shape)
                objective += exp_digamma(topics.counts[rows].ravel(), topics.concentration, values.ravel())
                update_maxima(values, factors, topics.support.owners[rows], topics.support.terms[rows], maxima)
                blocks.append((rows, values))
            for topics, out, (rows, values) in zip(self.topics, weights, blocks, strict=True):
                divide_by_maxima(values, topics.support.terms[rows], maxima, out[rows])
                topics.counts[rows] = 0  # ready for this step's sums, while the rows are still in the cache
            return objective

        blocks = 1 + sum(table.size for table in weights) // _BLOCK_PARAMETERS
        edges = np.linspace(0, len(maxima), blocks + 1).astype(int)
        objective = sum(objectives) + sum(self.pool.map(weigh_terms, pairwise(edges)))
        occurring = self._term_totals > 0
        return weights, objective + float(np.sum(self._term_totals[occurring] * np.log(maxima[occurring])))

    def _new_topics(self, family: int, columns: int) -> Topics:
        support = self.supports[family]
        counts = np.zeros((len(support.terms), columns), np.float32)
        return Topics(support, counts, float(self.priors[family].concentration), len(self._term_totals))

    def _new_strengths(self, family: int, columns: int) -> Strengths:
        group_count = len(self.corpus.starts if family == EVENT else self.corpus.entity_names)
        sizes = np.bincount(message_groups(self.corpus)[family], minlength=group_count)
        groups = np.arange(group_count)[:, None]
        column = np.arange(columns)
        if family == EVENT:
            return Strengths(self.priors[family], sizes, np.maximum(groups - column, -1), self.decay[:columns])
        return Strengths(self.priors[family], sizes, groups * columns + column, np.ones(columns))


def _aligned_rows(table: Floats, rows: NDArray[np.uint32]) -> Floats:
    return take_rows(table, rows, aligned_zeros(len(rows), table.shape[1]))
