"""Tie the hierarchy's topics to the rest of a run: time, senders, messages, general topics and episodes."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.messages.rankings import ranked_messages
from engine.analysis.topics.topic_tables import leading_senders
from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, sum_dense_rows
from engine.sprite.hierarchy import Hierarchy

_LISTED_EPISODES = 3
# A topic peaks in an episode if it has this many times its usual share there, and a tenth of the words.
_PEAK_RATIO = 2
_PEAK_SHARE = 0.1


def link_tables(topics: pd.DataFrame, hierarchy: Hierarchy, corpus: Corpus) -> dict[str, pd.DataFrame]:
    """Add the senders to `topics`, and build two more tables."""
    shares = hierarchy.shares[:, hierarchy.order]
    words = shares * hierarchy.lengths[:, None].astype(np.float32)
    by_sender = sum_dense_rows(words, corpus.entities, len(corpus.entity_names))
    topics = topics.assign(**leading_senders(corpus, by_sender))
    by_interval = sum_dense_rows(words, corpus.intervals, len(corpus.starts))
    over_time = pd.DataFrame(by_interval, columns=topics["topic"].astype(str)).assign(start=corpus.starts)
    # A message ranks high if the topic has both a large share of it and many of its words.
    scores = np.where(shares > 0.05, shares * np.sqrt(words), 0)
    messages = ranked_messages(corpus, sparse.csr_array(scores.T))
    messages["topic"] = messages.pop("group") + 1
    return {"hierarchy": topics, "words_over_time": over_time, "hierarchy_messages": messages}


def with_capsule_links(
    topics: pd.DataFrame,
    arrays: dict[str, np.ndarray],
    corpus: Corpus,
    model: CapsuleModel,
    capsule: dict[str, pd.DataFrame],
) -> pd.DataFrame:
    """Set the only columns that depend on the Capsule fit. `arrays` has θ and φ, and `capsule` that fit's tables."""
    order = topics["column"].to_numpy()
    words = arrays["document_topics"][:, order] * corpus.lengths[:, None].astype(np.float32)
    return topics.assign(
        general_topic=_nearest_general(arrays["topic_terms"][:, order], model, capsule["topics"]),
        episodes=_peak_episodes(words, topics["share"].to_numpy(), corpus, capsule),
    )


def _nearest_general(topic_terms: np.ndarray, model: CapsuleModel, topics: pd.DataFrame) -> list[str]:
    """By the Bhattacharyya coefficient of their words."""
    general = topics[topics["kind"] == "general"]
    counts = model.general.topic_counts[general["column"].to_numpy()].toarray()
    roots = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    similarity = roots @ np.sqrt(topic_terms)
    return general["topic"].iloc[similarity.argmax(axis=0)].tolist()


def _peak_episodes(
    words: np.ndarray, usual: Doubles, corpus: Corpus, capsule: dict[str, pd.DataFrame]
) -> list[list[int]]:
    episodes = capsule["episodes"].query("stands_out")
    members = capsule["story_messages"].merge(episodes[["story", "episode"]], on="story")
    rows = pd.Index(corpus.positions).get_indexer(members["position"])
    inside = sum_dense_rows(words[rows], members["episode"].to_numpy(np.int64), len(episodes) + 1)
    shares = inside / np.maximum(inside.sum(axis=1, keepdims=True), 1)
    peaks = shares >= np.maximum(_PEAK_RATIO * usual, _PEAK_SHARE)
    return [np.flatnonzero(topic)[:_LISTED_EPISODES].tolist() for topic in peaks.T]
