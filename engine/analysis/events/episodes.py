"""Join the stories of neighbouring intervals into episodes, so that one crisis is named once."""

import numpy as np
from numpy.typing import NDArray

from engine.analysis.events.stories import SAME_MATTER, Story
from engine.corpus.matrices import Integers

_LONGEST_GAP = 1
# A story with less of the peak's strength than this is background: it neither opens an episode nor prolongs it.
_LEAST_LEAD_UP = 0.25
_LEAST_AFTERMATH = 0.1


def episode_numbers(stories: list[Story], stands_out: NDArray[np.bool_]) -> Integers:
    """Number each story's episode, from 0 by its peak: those that stand out first, and then by strength.

    The stories are in order of time. An episode grows from its peak, back and forth, through stories that resemble
    the peak. Resembling only a neighbour is not enough, or one crisis would run on into the next.
    """
    latest_so_far = np.maximum.accumulate(np.array([story.last_interval for story in stories], np.int64))
    episodes = np.full(len(stories), -1)

    def absorb(peak: int, other: int) -> bool:
        alike = episodes[other] < 0 and stories[peak].similarity(stories[other]) >= SAME_MATTER
        if alike:
            episodes[other] = episodes[peak]
        return alike

    count = 0
    for peak in sorted(range(len(stories)), key=lambda number: (not stands_out[number], -stories[number].strength)):
        if episodes[peak] >= 0:
            continue
        episodes[peak], count = count, count + 1
        first = stories[peak].interval
        last = stories[peak].last_interval
        height = stories[peak].strength
        for later in range(peak + 1, len(stories)):
            story = stories[later]
            if story.interval > last + _LONGEST_GAP + 1:
                break
            if story.strength >= _LEAST_AFTERMATH * height:
                if absorb(peak, later):
                    last = max(last, story.last_interval)
            elif story.interval <= last:
                absorb(peak, later)
        for earlier in range(peak - 1, -1, -1):
            story = stories[earlier]
            if latest_so_far[earlier] < first - _LONGEST_GAP - 1:
                break
            near = story.last_interval >= first - _LONGEST_GAP - 1
            if near and story.strength >= _LEAST_LEAD_UP * height and absorb(peak, earlier):
                first = story.interval
    return episodes
