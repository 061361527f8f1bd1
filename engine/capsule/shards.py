"""Cut a corpus into fixed shards, and update one: the map of each iteration's map and reduce."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.capsule.kernels import Cells, Doubles, Families, Floats, Indices, add_rows, e_step, scale_rows
from engine.capsule.lanes import aligned_zeros
from engine.capsule.special import exp_digamma, weighted_log_sum
from engine.corpus.corpus import Corpus
from engine.memory import release_memory
from engine.threads import in_order

Keys = NDArray[np.int64]
# In non-zero counts: the most that stay in one shard, and the sizes between which _TARGET_SHARDS are aimed at.
_UNSPLIT_CELLS = 100_000
_SHARD_CELLS = (450_000, 1_000_000)
_TARGET_SHARDS = 64


class Support(NamedTuple):
    """The (term, owner) pairs at which a family's topics can differ from their prior, sorted by term.

    An owner is an entity or an interval. General topics have one owner, and a column for each topic.
    """

    terms: Indices
    owners: Indices
    owner_count: int


class Shard(NamedTuple):
    """Consecutive messages, and the only copy of their own parameters."""

    cells: Cells
    groups: Families[Indices]  # each message's entity or interval, as a place in its index's `group_ids`
    message_counts: Families[Floats]  # words credited to θ, ζ and ε: their shapes, less the prior's


class ShardIndex(NamedTuple):
    """The shared parameters that a shard touches."""

    messages: slice
    pairs: Families[Indices]  # rows of each family's support
    group_ids: Families[Indices]


class ShardInputs(NamedTuple):
    shapes: Families[float]
    strength_factors: Families[Doubles]  # f / rate, for the index's `group_ids`
    topic_weights: Families[Floats]  # exp E[log topic], for the index's `pairs`


class ShardStatistics(NamedTuple):
    objective: float  # the shard's part of the ELBO, before this update
    topic_counts: Families[Floats]  # by `pairs`
    group_counts: Families[Doubles]  # by `group_ids`


def update_shard(shard: Shard, inputs: ShardInputs) -> tuple[Shard, ShardStatistics]:
    """Update ω, then the shapes of θ, ζ and ε (equations 19 to 21), and count for equations 16 to 18."""
    objective = 0.0
    widths = [table.shape[1] for table in inputs.topic_weights]  # the general topics' is padded
    widths[-1] = shard.message_counts.event.shape[1]
    weights = Families(*(aligned_zeros(len(shard.groups.general), width) for width in widths))
    for family, counts in enumerate(shard.message_counts):
        values = np.empty(counts.shape)
        objective += exp_digamma(counts.ravel(), inputs.shapes[family], values.ravel())
        scale_rows(values, inputs.strength_factors[family], shard.groups[family], weights[family])
    message_sums = Families(*(aligned_zeros(*table.shape) for table in weights))
    topic_counts = Families(*(aligned_zeros(*table.shape) for table in inputs.topic_weights))
    normalisers = e_step(shard.cells, weights, inputs.topic_weights, message_sums, topic_counts)
    objective += weighted_log_sum(shard.cells.counts, normalisers)
    group_counts = Families(*map(np.zeros_like, inputs.strength_factors))
    unpadded = zip(message_sums, shard.message_counts, strict=True)
    message_counts = Families(*(np.ascontiguousarray(sums[:, : before.shape[1]]) for sums, before in unpadded))
    for family, counts in enumerate(message_counts):
        add_rows(counts, shard.groups[family], group_counts[family])
    return shard._replace(message_counts=message_counts), ShardStatistics(objective, topic_counts, group_counts)


def observe_counts(shard: Shard, counts: Floats) -> tuple[Shard, None]:
    return shard._replace(cells=shard.cells._replace(counts=counts)), None


def drop_cells(shard: Shard, _: None) -> tuple[Shard, None]:
    empty: list[Any] = [array[:0].copy() for array in shard.cells]
    return shard._replace(cells=Cells(*empty)), None


def write_message_counts(shard: Shard, given: tuple[int, Floats]) -> tuple[Shard, None]:
    family, counts = given
    return shard._replace(message_counts=shard.message_counts._replace(**{Families._fields[family]: counts})), None


def read_message_counts(shard: Shard, family: int) -> tuple[Shard, Floats]:
    return shard, shard.message_counts[family]


def cut_into_shards(
    corpus: Corpus, lags: int, pool: Executor, keep: Callable[[Shard], None], size: int | None = None
) -> tuple[list[ShardIndex], Families[Support]]:
    """Hand `keep` shards of about `size` non-zero counts. They depend on the corpus alone, never on the threads."""
    bounds = corpus.counts.indptr
    count = max(1, round(bounds[-1] / size)) if size else _shard_count(bounds[-1])
    targets = np.linspace(0, bounds[-1], count + 1)[:-1]
    edges = [*np.unique(np.searchsorted(bounds[:-2], targets)), len(bounds) - 1]
    slices = [slice(*edge) for edge in pairwise(edges)]
    owner_counts = Families(1, len(corpus.entity_names), len(corpus.starts))

    shard_keys = []
    group_ids = []
    laid_out = in_order(pool, lambda messages: _lay_out(corpus, messages, lags, owner_counts), slices)
    for messages, (cells, keys) in zip(slices, laid_out, strict=True):
        ids, groups = zip(*(_distinct_and_places(table[messages]) for table in message_groups(corpus)), strict=True)
        keep(Shard(cells, Families(*groups), Families(*[np.zeros((len(groups[0]), 0), np.float32)] * 3)))
        shard_keys.append(keys)
        group_ids.append(Families(*(part.astype(np.uint32) for part in ids)))

    release_memory()
    supports = []
    pairs = []
    for family, owner_count in enumerate(owner_counts):
        family_keys = [keys[family] for keys in shard_keys]
        every = _distinct(np.concatenate(family_keys))
        terms, reversed_owners = (part.astype(np.uint32) for part in np.divmod(every, owner_count))
        supports.append(Support(terms, owner_count - 1 - reversed_owners, owner_count))
        pairs.append(list(pool.map(partial(_places_among, every), family_keys)))
    indexes = zip(slices, zip(*pairs, strict=True), group_ids, strict=True)
    return [ShardIndex(messages, Families(*rows), ids) for messages, rows, ids in indexes], Families(*supports)


def message_groups(corpus: Corpus) -> Families[Keys]:
    """Return, by message, what each family's strengths take their prior from: its sender, or its interval."""
    return Families(corpus.entities, corpus.entities, corpus.intervals)


def _shard_count(cells: int) -> int:
    if cells <= _UNSPLIT_CELLS:
        return 1
    # Each shard costs a pass over the topics, so few are better. An even number keeps two threads equally busy.
    return 2 * int(np.ceil(cells / np.clip(cells / _TARGET_SHARDS, *_SHARD_CELLS) / 2))


def _lay_out(corpus: Corpus, messages: slice, lags: int, owners: Families[int]) -> tuple[Cells, Families[Keys]]:
    counts = corpus.counts[messages]
    terms = counts.indices.astype(np.int64)
    sizes = np.diff(counts.indptr)
    intervals = corpus.intervals[messages]

    # Owners run backwards within a term, so that the events that reach a count lie side by side.
    def keys(owner: Keys, owner_count: int) -> Keys:
        return terms * owner_count + np.repeat(owner_count - 1 - owner, sizes)

    general_keys, general_slots = _distinct_and_places(terms)
    entity_keys, entity_slots = _distinct_and_places(keys(corpus.entities[messages], owners.entity))
    sent_keys, sent_slots = _distinct_and_places(keys(intervals, owners.event))
    lagged = [sent_keys[sent_keys % owners.event + lag < owners.event] + lag for lag in range(lags)]
    event_keys = _distinct(np.concatenate(lagged))
    event_slots = _places_among(event_keys, sent_keys)[sent_slots]
    cells = Cells(
        counts.indptr.astype(np.int64),
        counts.data.astype(np.float32),
        general_slots,
        entity_slots,
        event_slots,
        np.minimum(lags, intervals + 1).astype(np.int64),
    )
    return cells, Families(general_keys, entity_keys, event_keys)


def _distinct(keys: Keys) -> Keys:
    """It sorts `keys` in place, which is several times faster than np.unique's hash table."""
    keys.sort()
    return keys[np.concatenate([[True], keys[1:] != keys[:-1]])[: len(keys)]]


def _places_among(every: Keys, keys: Keys) -> Indices:
    return np.searchsorted(every, keys).astype(np.uint32)


def _distinct_and_places(keys: Keys) -> tuple[Keys, Indices]:
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, places.astype(np.uint32)
