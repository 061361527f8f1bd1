"""Links from any page to a sender, a topic or an episode."""

from collections.abc import Iterable

from markupsafe import Markup

from dashboard.markup import fact, link, with_share
from dashboard.wording import period, title_of
from engine.runs.schema import Attributed, Episode, GeneralTopic
from engine.workbench import Workbench
from engine.workbench.tallies import TopicShares

_SHOWN_SENDERS, _SHOWN_EPISODES = 6, 5


def sender_link(sender: str) -> Markup:
    return link({"page": "entities", "sender": sender}, sender)


def sender_links(thing: Attributed) -> Markup | None:
    senders = zip(thing.senders[:_SHOWN_SENDERS], thing.sender_shares, strict=False)
    return fact("Senders", *(with_share(sender_link(sender), share) for sender, share in senders))


def topic_link(topic: GeneralTopic) -> Markup:
    return link({"page": "topics", "topic": topic.topic}, f"{topic.topic}. {title_of(topic, 3)}")


def topic_links(shares: TopicShares) -> list[Markup]:
    return [with_share(topic_link(topic), share) for topic, share in shares]


def episode_links(bench: Workbench, episodes: Iterable[Episode]) -> list[Markup]:
    shown = [episode for episode in episodes if not episode.hidden][:_SHOWN_EPISODES]
    return [
        link({"page": "events", "story": e.story}, f"{period(e.peak, bench.interval)} ({title_of(e, 2)})")
        for e in shown
    ]
