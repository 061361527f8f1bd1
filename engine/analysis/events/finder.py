"""From the counts and a fit to strengths, stories and episodes, and which of them stand out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.analysis.events.episodes import episode_numbers
from engine.analysis.events.explained import unexplained
from engine.analysis.events.grades import Levels, resampled_evidence
from engine.analysis.events.stories import Story, StorySplitter
from engine.analysis.events.strength import STRENGTH_TERMS, bursts, lag_weights, strength
from engine.analysis.events.witnesses import Witnesses
from engine.capsule.model import CapsuleModel
from engine.corpus.matrices import Doubles, Integers, values_at


@dataclass(frozen=True)
class Findings:
    witnesses: Witnesses
    decay: Doubles  # f by lag
    credit: sparse.csr_array  # interval × term: the share of its evidence that the fit leaves
    strengths: Doubles  # by interval
    levels: Levels
    stories: list[Story]  # by time, and then by strength; the rest are by story
    needed: Doubles  # the strength above which it stands out
    stands_out: NDArray[np.bool_]
    episodes: Integers


def find_events(witnesses: Witnesses, decay: Doubles, model: CapsuleModel | None, chance: float) -> Findings:
    """Measure every interval and split it into stories. `chance` is the `chance_level` under this decay.

    Without a model, no burst is put down to routine business.
    """
    corpus = witnesses.corpus
    evidence = bursts(witnesses.count(corpus.intervals), decay).sorted_indices()
    credit = evidence.sign() if model is None else unexplained(corpus, model, evidence)
    stories, evidence = StorySplitter(witnesses).by_interval(evidence * credit, lag_weights(decay))
    strengths = strength(evidence)
    levels = Levels(chance, ordinary=float(np.median(strengths[np.unique(corpus.intervals)])))

    intervals = np.array([story.interval for story in stories], np.int64)
    story_strengths = np.array([story.strength for story in stories])
    # An interval's leading story stands out whenever the interval does, so it needs only its own part of the line.
    leads = np.diff(intervals, prepend=-1) > 0
    needed = levels.line * np.where(leads, story_strengths / strengths[intervals], 1)
    stands_out = np.where(leads, strengths[intervals], story_strengths) > levels.line
    episodes = episode_numbers(stories, stands_out)
    return Findings(witnesses, decay, credit, strengths, levels, stories, needed, stands_out, episodes)


def story_support(found: Findings, threads: int | None = None) -> Doubles:
    """Compute the share of the resamples in which each story would stand out."""
    if not found.stories:
        return np.zeros(0)
    leading = [story.terms[:STRENGTH_TERMS] for story in found.stories]
    sizes = np.array(list(map(len, leading)))
    intervals = np.repeat([story.interval for story in found.stories], sizes)
    terms = np.concatenate(leading)
    evidence = resampled_evidence(found.witnesses, found.decay, intervals, terms, threads)
    credited = evidence * values_at(found.credit, intervals, terms)
    return (np.add.reduceat(credited, np.cumsum(sizes) - sizes, axis=1) > found.needed).mean(axis=0)
