"""The small sums over a fitted run that a page asks for on a click."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.archive.dates.days import format_date
from engine.archive.messages import NUMBERED
from engine.corpus.corpus import UNKNOWN_SENDER
from engine.corpus.matrices import Doubles, Integers
from engine.runs.results import Results

_OTHERS = "(others)"


class Homes(NamedTuple):
    """The shares of some terms' uses that the model credits to general topic 1, 2, … and to each sender's habits."""

    general: Doubles
    habits: Doubles


def general_words(results: Results, positions: Integers, weights: Doubles) -> Doubles:
    """The words that these messages give to general topic 1, 2, …"""
    return (weights @ results.model.general.message_counts[results.rows[positions]])[results.topic_order]


def episodes_of_topic(results: Results, topic: int) -> list[int]:
    """Those above chance in which it is the leading general topic, or has a fifth of their general words."""
    found = []
    for episode, own in results.episode_messages.groupby("episode"):
        words = general_words(results, own["position"].to_numpy(), own["match"].to_numpy())
        if words[topic - 1] > 0 and words[topic - 1] >= min(0.2 * words.sum(), words.max()):
            found.append(episode)
    return found


def episodes_of_sender(results: Results, sender: int) -> Integers:
    """Those above chance, from the one that it wrote most about."""
    members = results.episode_messages
    own = members[results.corpus.entities[results.rows[members["position"]]] == sender]
    return own.groupby("episode")["match"].sum().sort_values(ascending=False, kind="stable").index.to_numpy()


def homes_of_terms(results: Results, terms: pd.DataFrame) -> Homes:
    """`terms` are rows of the table of that name."""
    general, habits = (
        family.topic_counts[:, terms.index].sum(axis=1) / terms["uses"].sum()
        for family in (results.model.general, results.model.entity)
    )
    return Homes(general[results.topic_order], habits)


def sender_activity(results: Results, sender: int) -> pd.DataFrame:
    corpus = results.corpus
    messages = np.bincount(corpus.intervals[corpus.entities == sender], minlength=len(corpus.starts))
    return pd.DataFrame({"start": corpus.starts, "messages": messages})


def hits_over_time(results: Results, found: pd.DataFrame) -> pd.DataFrame:
    """`found` is what a search gave."""
    corpus, rows = results.corpus, results.rows[found["position"]]
    intervals, size = corpus.intervals[rows[rows >= 0]], len(corpus.starts)
    return pd.DataFrame(
        {
            "start": corpus.starts,
            "messages": np.bincount(intervals, minlength=size),
            "hits": np.bincount(intervals, found["hits"][rows >= 0], size).astype(int),
            "all_messages": results.table("events")["messages"],
        }
    )


def senders_by_day(results: Results, positions: Integers, weights: Doubles, most: int) -> pd.DataFrame:
    """The `messages` and `share` of each `sender` and `date`. Senders beyond the `most` leading ones count as one."""
    saved = results.messages
    senders = saved.category("author")[positions].astype(str)
    sent = pd.DataFrame(
        {"sender": senders, "day": saved.days[positions], "share": weights / max(weights.sum(), 1e-300)}
    )
    leading = sent.groupby("sender")["share"].sum().nlargest(most).index
    sent["sender"] = pd.Categorical(
        sent["sender"].where(sent["sender"].isin(leading), _OTHERS), [*leading.drop(_OTHERS, errors="ignore"), _OTHERS]
    )
    days = sent.groupby(["sender", "day"], observed=True)["share"].agg(messages="size", share="sum").reset_index()
    precision = NUMBERED if results.settings.interval is None else "day"
    days.insert(1, "date", [format_date(day, precision) for day in days.pop("day")])
    return days.assign(sender=days["sender"].astype("str").replace("", UNKNOWN_SENDER))
