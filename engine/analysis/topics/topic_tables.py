"""The tables of general and entity topics."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.messages.rankings import TOP_MESSAGES, ranked_messages
from engine.analysis.terms import term_columns
from engine.capsule.model import CapsuleModel
from engine.corpus.common_language import CommonLanguage
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, largest, sum_dense_rows, with_values

_LISTED_SENDERS = 6


def topic_tables(corpus: Corpus, model: CapsuleModel) -> dict[str, pd.DataFrame]:
    """Build the tables of Capsule's topics.

    General topics are named 1, 2, … from the largest; an entity topic has its sender's name.
    """
    lengths = corpus.lengths
    by_sender = sum_dense_rows(model.general.message_counts, corpus.entities, len(corpus.entity_names))
    order = np.argsort(-by_sender.sum(axis=0), kind="stable")
    names = [str(number + 1) for number in range(len(order))]
    topics = pd.DataFrame({"kind": "general", "topic": names, "column": order})
    topics = topics.assign(share=by_sender.sum(axis=0)[order] / lengths.sum(), messages=0)
    topics = topics.assign(**leading_senders(corpus, by_sender[:, order]))
    terms = [model.general.topic_counts[order]]
    scores = []
    for place, column in enumerate(order):
        words = model.general.message_counts[:, column].astype(float)
        topics.loc[place, "messages"] = np.count_nonzero(words >= lengths / 10)
        score = _message_scores(np.where(words > 0.5, words, 0), lengths)
        best = np.sort(largest(score, TOP_MESSAGES))
        scores.append(sparse.csr_array((score[best], best, [0, len(best)]), (1, len(score))))

    if corpus.has_senders:
        words = model.entity.message_counts[:, 0].astype(float)
        senders = len(corpus.entity_names)
        entities = pd.DataFrame({"kind": "entity", "topic": corpus.entity_names, "column": np.arange(senders)})
        entities["share"] = np.bincount(corpus.entities, words) / np.bincount(corpus.entities, lengths)
        entities["messages"] = np.bincount(corpus.entities)
        topics = pd.concat([topics, entities.assign(senders=None, sender_shares=None)], ignore_index=True)
        terms.append(model.entity.topic_counts)
        scores.append(sparse.csr_array((_message_scores(words, lengths), (corpus.entities, np.arange(len(words))))))

    counts = sparse.vstack(terms, format="csr")
    uses, document_frequency = corpus.term_totals
    distinctive = term_columns(corpus, _distinctiveness(counts, uses))
    topics = topics.assign(
        **term_columns(corpus, counts),
        distinctive_terms=distinctive["terms"],
        distinctive_weights=distinctive["weights"],
    )
    by_interval = sum_dense_rows(model.general.message_counts, corpus.intervals, len(corpus.starts))[:, order]
    others = np.bincount(corpus.intervals, lengths, len(corpus.starts)) - by_interval.sum(axis=1)
    messages = ranked_messages(corpus, sparse.vstack(scores, format="csr"))
    return {
        "terms": pd.DataFrame({"term": corpus.vocabulary, "uses": uses, "messages": document_frequency}),
        "topics": with_common(topics, corpus, model),
        "topic_messages": messages.rename(columns={"group": "topic_row"}),
        "words_over_time": pd.DataFrame(by_interval, columns=names).assign(others=others, start=corpus.starts),
        "words_by_sender": pd.DataFrame(by_sender[:, order], columns=names),
    }


def with_common(topics: pd.DataFrame, corpus: Corpus, model: CapsuleModel) -> pd.DataFrame:
    """Add the column `common` to the table `topics`. A sender's own topic never is."""
    general = model.general
    language = CommonLanguage(corpus.counts, corpus.fresh_counts)
    common = language.among(general.topic_counts, general.message_counts, len(topics))
    return topics.assign(common=(topics["kind"] == "general") & topics["column"].isin(np.flatnonzero(common)))


def leading_senders(corpus: Corpus, by_sender: Doubles) -> dict[str, Any]:
    """Build a table's `senders` and `sender_shares` columns, from sender × topic words."""
    senders = [largest(words, _LISTED_SENDERS if corpus.has_senders else 0) for words in by_sender.T]
    return {
        "senders": [[corpus.entity_names[sender] for sender in best] for best in senders],
        "sender_shares": [(row[best] / row.sum()).tolist() for row, best in zip(by_sender.T, senders, strict=True)],
    }


def share_over_time(words_over_time: pd.DataFrame, topics: list[int], points: int = 80) -> pd.DataFrame:
    """Tabulate these topics' `share` of the words, in about that many periods from `start` to `last_start`."""
    pooled = words_over_time.groupby(words_over_time.index // ceil(len(words_over_time) / points))
    words = pooled.sum(numeric_only=True)
    share = words[list(map(str, topics))].sum(axis=1) / words.sum(axis=1)
    return pd.DataFrame({"start": pooled["start"].first(), "last_start": pooled["start"].last(), "share": share})


def _message_scores(words: Doubles, lengths: Doubles) -> Doubles:
    """The best messages have both many of the topic's words and few others."""
    return words * np.sqrt(words) / lengths


def _distinctiveness(counts: sparse.csr_array, uses: Doubles) -> sparse.csr_array:
    """The share of each term's uses that the topic has, drawn toward 0 for a rare term."""
    return with_values(counts, counts.data / (uses[counts.indices] + 2 * np.median(uses) + 10))
