"""What an event, a topic, a sender or a word leads to. Each is a sum that is quick enough for a click."""

from typing import NamedTuple

import numpy as np

from engine.analysis.messages.relations import nearest_senders
from engine.corpus.matrices import Doubles, Integers, largest
from engine.corpus.search_words import folded
from engine.runs.schema import EntityTopic, Episode, GeneralTopic
from engine.workbench.bench import Workbench
from engine.workbench.messages.rankings import Ranking
from engine.workbench.search.answers import folded_terms
from engine.workbench.search.query import Query

TopicShares = list[tuple[GeneralTopic, float]]
_LEADING_TOPICS = 3
_LEADING_SENDERS = 4
_NEAREST_SENDERS = 5
_EXPLAINED_WORDS = 2
_LEAST_SHARE = 0.05


class WordUse(NamedTuple):
    """Where the model puts a word: the episodes that it names, and the topics and senders that use it."""

    word: str
    episodes: list[Episode]
    topics: TopicShares
    senders: list[tuple[str, float]]


def topics_of_messages(bench: Workbench, ranking: Ranking) -> TopicShares:
    return _leading_topics(bench, _as_shares(_general_words(bench, ranking.positions, ranking.scores)))


def senders_of_messages(bench: Workbench, ranking: Ranking) -> list[tuple[str, float]]:
    """List the leading senders with their shares, if the archive has senders."""
    corpus = bench.results.corpus
    rows = bench.results.corpus_rows[ranking.positions]
    shares = np.bincount(corpus.entities[rows], ranking.scores) / max(ranking.scores.sum(), 1e-300)
    leading = largest(shares, _NEAREST_SENDERS if corpus.has_senders else 0)
    return [(corpus.entity_names[sender], shares[sender]) for sender in leading]


def topics_of_sender(bench: Workbench, sender: EntityTopic) -> TopicShares:
    words = bench.results.table("words_by_sender").to_numpy()[sender.column]
    return _leading_topics(bench, _as_shares(words))


def episodes_of_topic(bench: Workbench, topic: GeneralTopic) -> list[Episode]:
    """List those that stand out and in which it is the leading general topic, or has a fifth of their words."""
    found = []
    for number, members in bench.results.episode_messages.groupby("episode"):
        words = _general_words(bench, members["position"].to_numpy(), members["match"].to_numpy())
        own = words[topic.topic - 1]
        if own > 0 and own >= min(0.2 * words.sum(), words.max()):
            found.append(bench.episodes[number])
    return found


def episodes_of_sender(bench: Workbench, sender: EntityTopic) -> list[Episode]:
    """List those that stand out, from the one that it wrote most about."""
    results = bench.results
    members = results.episode_messages
    sent = members[results.corpus.entities[results.corpus_rows[members["position"]]] == sender.column]
    matches = sent.groupby("episode")["match"].sum().sort_values(ascending=False, kind="stable")
    return [bench.episodes[number] for number in matches.index]


def senders_like(bench: Workbench, sender: EntityTopic) -> list[str]:
    results = bench.results
    words = results.table("words_by_sender").to_numpy()
    nearest = nearest_senders(words, results.model.entity.topic_counts, sender.column, _NEAREST_SENDERS)
    return [results.corpus.entity_names[other] for other in nearest]


def uses_of_words(bench: Workbench, query: Query) -> list[WordUse]:
    """Place the rarest of a query's words that the model counts."""
    results = bench.results
    terms = results.table("terms")
    forms = {word: terms[folded_terms(bench).str.fullmatch(_any_letters_for_stars(word))] for word in query.words}
    totals = {word: rows["uses"].sum() for word, rows in forms.items() if len(rows)}
    uses = []
    for word in sorted(totals, key=totals.__getitem__)[:_EXPLAINED_WORDS]:
        spellings = set(forms[word]["term"])
        columns = forms[word].index
        episodes = [
            episode for episode in bench.standing_episodes if spellings & set(" ".join(episode.terms).lower().split())
        ]
        general = results.model.general.topic_counts[:, columns].sum(axis=1)[results.topic_order] / totals[word]
        habits = results.model.entity.topic_counts[:, columns].sum(axis=1) / totals[word]
        leading = [sender for sender in largest(habits, _LEADING_SENDERS) if habits[sender] >= _LEAST_SHARE]
        senders = [(results.corpus.entity_names[sender], habits[sender]) for sender in leading]
        uses.append(WordUse(word, episodes, _leading_topics(bench, general), senders))
    return uses


def _as_shares(words: Doubles) -> Doubles:
    return words / max(words.sum(), 1e-12)


def _any_letters_for_stars(word: str) -> str:
    return ".*".join(map(folded, word.split("*")))


def _general_words(bench: Workbench, positions: Integers, weights: Doubles) -> Doubles:
    """The words that these messages give to general topic 1, 2, …"""
    results = bench.results
    return (weights @ results.model.general.message_counts[results.corpus_rows[positions]])[results.topic_order]


def _leading_topics(bench: Workbench, shares: Doubles) -> TopicShares:
    """`shares` are those of general topic 1, 2, …"""
    topics = list(bench.topics.values())
    leading = np.argsort(-shares, kind="stable")[:_LEADING_TOPICS]
    return [(topics[place], shares[place]) for place in leading if shares[place] >= _LEAST_SHARE]
