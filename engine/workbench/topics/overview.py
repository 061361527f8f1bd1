"""All the general topics, or all the senders, at a glance."""

from collections.abc import Sequence
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

import numpy as np

from engine.analysis.topics.profiles import Profiles, periods_of, profiles
from engine.corpus.matrices import sum_dense_rows
from engine.runs.schema import CapsuleTopic, EntityTopic, GeneralTopic
from engine.workbench.bench import Workbench

Topic = TypeVar("Topic", bound=CapsuleTopic)
Order = Literal["size", "peak date", "burstiness"]
ORDERS: tuple[Order, ...] = get_args(Order)


class Glance(NamedTuple, Generic[Topic]):
    topic: Topic
    shares: list[float]  # of all that was written, period by period
    peak: str  # the start of the period in which that is highest


def of_topics(bench: Workbench, order: Order) -> list[Glance[GeneralTopic]]:
    """By their words."""
    words = bench.results.table("words_over_time").drop(columns="start")
    topics = list(bench.topics.values())
    periods = periods_of(len(words))
    pooled = sum_dense_rows(words.to_numpy(float), periods, periods[-1] + 1)
    own = pooled[:, words.columns.get_indexer([str(topic.topic) for topic in topics])]
    return _ordered(bench, topics, profiles(own.T, pooled.sum(axis=1), periods), [t.share for t in topics], order)


def of_senders(bench: Workbench, order: Order) -> list[Glance[EntityTopic]]:
    """By their messages."""
    corpus = bench.results.corpus
    senders = list(bench.senders.values())
    periods = periods_of(len(corpus.starts))
    counts = np.zeros((len(senders), periods[-1] + 1))
    np.add.at(counts, (corpus.entities, periods[corpus.intervals]), 1)
    return _ordered(bench, senders, profiles(counts, counts.sum(axis=0), periods), counts.sum(axis=1).tolist(), order)


def _ordered(
    bench: Workbench, topics: Sequence[Topic], found: Profiles, sizes: list[float], order: Order
) -> list[Glance[Topic]]:
    largest_first = -np.array(sizes)
    starts = bench.results.table("events")["start"].tolist()
    keys = {"size": largest_first, "peak date": found.peaks, "burstiness": -found.burstiness}[order]
    places = np.lexsort((largest_first, keys))
    return [Glance(topics[place], found.shares[place].tolist(), starts[found.peaks[place]]) for place in places]
