"""Links from any page to a sender, a topic or an episode."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from dashboard.markup import fact, link, with_share
from dashboard.wording import period, title_of
from engine.corpus.matrices import Doubles
from engine.workbench.notebook import Notebook

_SHOWN_SENDERS, _SHOWN_TOPICS, _SHOWN_EPISODES = 6, 3, 5


def sender_link(sender: str) -> Markup:
    return link({"page": "entities", "sender": sender}, sender)


def sender_links(shown: pd.Series) -> Markup | None:
    senders = zip(shown["senders"][:_SHOWN_SENDERS], shown["sender_shares"], strict=False)
    return fact("Senders", *(with_share(sender_link(sender), share) for sender, share in senders))


def topic_link(topic: pd.Series) -> Markup:
    return link({"page": "topics", "topic": topic["topic"]}, f"{topic['topic']}. {title_of(topic, 3)}")


def topic_links(book: Notebook, words: Doubles, total: float | None = None) -> list[Markup]:
    """The leading general topics, from their words in the order of their numbers."""
    topics, shares = book.topics(), words / max(total or words.sum(), 1e-12)
    leading = np.argsort(-shares, kind="stable")[:_SHOWN_TOPICS]
    return [with_share(topic_link(topics.iloc[row]), shares[row]) for row in leading if shares[row] >= 0.05]


def episode_links(book: Notebook, episodes: pd.DataFrame) -> list[Markup]:
    interval = book.results.settings.interval
    return [
        link({"page": "events", "story": int(e.story)}, f"{period(e.peak, interval)} ({title_of(e, 2)})")
        for e in episodes[~episodes["hidden"]].head(_SHOWN_EPISODES).itertuples()
    ]
