"""Links from any page to a name, a sender, a topic or an episode."""

from collections.abc import Iterable

from markupsafe import Markup

from dashboard.components import widgets
from dashboard.markup import badge, fact, joined, link, tag, with_share
from dashboard.state.parameters import Target
from dashboard.state.views import EventsView, Part, PeopleView, SendersView, TopicsView
from dashboard.wording import GRADE_LABELS, period, plural, span, title_of
from engine.runs.schema import Attributed, Episode, GeneralTopic, QuietEpisode
from engine.workbench import CHANCE, Workbench
from engine.workbench.people.index import Name
from engine.workbench.tallies import TopicShares

_SHOWN_SENDERS = 6
_SHOWN_EPISODES = 5


def name_link(name: Name) -> Markup:
    return link(PeopleView.link(name=name.key), tag("bdi", name.name))


def sender_link(sender: str) -> Markup:
    return link(SendersView.link(sender=sender), sender)


def sender_links(thing: Attributed) -> Markup | None:
    senders = zip(thing.senders[:_SHOWN_SENDERS], thing.sender_shares, strict=False)
    return fact("Senders", *(with_share(sender_link(sender), share) for sender, share in senders))


def topic_link(topic: GeneralTopic) -> Markup:
    return link(TopicsView.link(topic=topic.topic), f"{topic.topic}. {title_of(topic, 3)}")


def topic_links(shares: TopicShares) -> list[Markup]:
    return [with_share(topic_link(topic), share) for topic, share in shares]


def episode_links(bench: Workbench, episodes: Iterable[Episode]) -> list[Markup]:
    """They are episodes of the whole archive, so the links drop any narrowing."""
    links = []
    for episode in [episode for episode in episodes if not episode.hidden][:_SHOWN_EPISODES]:
        label = f"{period(episode.peak, bench.interval)} ({title_of(episode, 2)})"
        links.append(link(EventsView.link(story=episode.story) | Part.cleared(), label))
    return links


def quiet_line(bench: Workbench, episode: QuietEpisode, target: Target, *, current: bool = False) -> Markup:
    title = joined(" ", [title_of(episode, 4), chance_badge(episode)])
    dates = span(episode.start, episode.end, bench.interval)
    details = joined(" · ", [bench.senders and episode.sender, dates, plural(episode.messages, "message")])
    return widgets.choice(target, episode.episode, title, details, current=current)


def chance_badge(episode: QuietEpisode) -> Markup:
    if episode.stands_out is None:
        return badge("not tested against chance")
    return badge("beats chance", "good") if episode.stands_out else badge(GRADE_LABELS[CHANCE])
