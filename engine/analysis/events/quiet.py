"""Quiet episodes: a matter that is unusual for one sender, though too thinly spread to make a spike."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.events.grades import SHUFFLES
from engine.analysis.events.sender_bursts import STEPS_IN_WINDOW, SenderBursts
from engine.analysis.events.stories import Story, StorySplitter
from engine.analysis.events.strength import strength
from engine.corpus.matrices import Doubles, Integers, largest
from engine.threads import cores

_FEWEST_MESSAGES = 4
_FEWEST_INTERVALS = 3
_MESSAGES_FOR_ANOTHER_WINDOW = 200
# Nobody reads further down the list, and the time grows with both.
_MOST_SENDERS = 300
_MOST_WINDOWS = 12
# The share of archives without any structure in time that may show a quiet episode above chance.
_FALSE_ALARMS = 0.05


class QuietEpisode(NamedTuple):
    story: Story
    stands_out: bool


def quiet_episodes(splitter: StorySplitter, loud: NDArray[np.bool_], threads: int | None = None) -> list[QuietEpisode]:
    """Find the quiet episodes, strongest first. `loud` marks the messages that a spike already accounts for."""
    corpus = splitter.corpus
    bursts = SenderBursts(splitter.witnesses)
    sizes = np.bincount(corpus.entities)
    by_sender = np.split(np.argsort(corpus.entities, kind="stable"), np.cumsum(sizes)[:-1])
    busiest = (by_sender[sender] for sender in np.sort(largest(sizes.astype(float), _MOST_SENDERS)))
    tested = [calm for messages in busiest if len(calm := messages[~loud[messages]]) >= _FEWEST_MESSAGES]

    def episodes_of(messages: Integers) -> list[QuietEpisode]:
        stories = _best_stories(splitter, bursts, messages)
        if not stories:
            return []
        shuffles = np.random.default_rng(0).permuted(np.tile(np.arange(len(messages)), (SHUFFLES, 1)), axis=1)
        highest = strength(bursts.evidence(messages, shuffles)).reshape(-1, SHUFFLES).max(axis=0)
        level = _gumbel_level(highest, _FALSE_ALARMS / len(tested))
        return [QuietEpisode(story, story.strength > level) for story in stories]

    with ThreadPoolExecutor(threads or cores()) as pool:
        episodes = [episode for found in pool.map(episodes_of, tested) for episode in found]
    return sorted(episodes, key=lambda episode: -episode.story.strength)


def _gumbel_level(maxima: Doubles, chance: float) -> float:
    """What a maximum like these exceeds with this chance. Every sender is tested, so 19 shuffles alone are too few."""
    deviations = -np.sqrt(6) / np.pi * (np.euler_gamma + np.log(chance))
    # One standard error of that quantile, by the method of moments, allows for so small a sample.
    error = np.sqrt((1 + 1.14 * deviations + 1.1 * deviations**2) / len(maxima))
    return float(max(maxima.mean() + (deviations + error) * maxima.std(ddof=1), maxima.max()))


def _best_stories(splitter: StorySplitter, bursts: SenderBursts, messages: Integers) -> list[Story]:
    """The stories in a sender's strongest windows, where no two of the windows overlap."""
    intervals = splitter.corpus.intervals
    evidence = bursts.evidence(messages, np.arange(len(messages))[None]).sorted_indices()
    strengths = strength(evidence)
    found = []
    for _ in range(min(3 + len(messages) // _MESSAGES_FOR_ANOTHER_WINDOW, _MOST_WINDOWS)):
        window = int(strengths.argmax())
        if strengths[window] <= 0:
            break
        strengths[max(0, window - STEPS_IN_WINDOW + 1) : window + STEPS_IN_WINDOW] = 0
        inside = bursts.messages_in(window, messages)
        found += splitter.split(evidence, window, inside, np.ones(len(inside)))
    return [
        splitter.rank_messages(story)
        for story in found
        if len(story.messages) >= _FEWEST_MESSAGES and len(set(intervals[story.messages])) >= _FEWEST_INTERVALS
    ]
