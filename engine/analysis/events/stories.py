"""Split a burst of terms into stories: terms that occur in the same messages belong together."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from engine.analysis.events.strength import STRENGTH_TERMS
from engine.analysis.events.witnesses import Witnesses
from engine.analysis.terms import damped
from engine.corpus.matrices import Doubles, Integers, cells_of_rows, dense_part, largest, largest_in_row, row_totals

# Two stories whose profiles have this cosine tell of the same matter.
SAME_MATTER = 0.3
_PROFILE_TERMS = 30
_SPLIT_TERMS = 40
_LEAST_CORRELATION = 0.3
# A message belongs to a story if it has this share of the evidence that the story's best three have.
_LEAST_MATCH = 0.3
_LEAST_STRENGTH_SHARE = 0.15
# A story's first interval must hold this much of the share that the decay gives it.
_LEAST_OPENING = 0.6
_BM25_K1 = 1.2
_BM25_B = 0.75

Profile = dict[int, float]
Candidates = list[tuple["Story", list[int]]]  # each story, with its group of terms


@dataclass(frozen=True)
class Story:
    interval: int  # that of its first message
    last_interval: int
    strength: float
    terms: Integers  # those of its burst, strongest first; its strength sums the first ten
    messages: Integers  # rows of the corpus, best first
    matches: Doubles  # how much of the story each message holds; the best has 1
    profile: Profile  # the terms that set its messages apart from the archive, best first, as a unit vector

    def similarity(self, other: "Story") -> float:
        return sum(weight * other.profile.get(term, 0) for term, weight in self.profile.items())


class StorySplitter:
    def __init__(self, witnesses: Witnesses) -> None:
        self.witnesses = witnesses
        self.corpus = witnesses.corpus
        self._originality = row_totals(self.corpus.fresh) / self.corpus.lengths
        self._relative_lengths = self.corpus.lengths / np.median(self.corpus.lengths)
        document_frequency = self.corpus.term_totals[1]
        self._term_shares = document_frequency / document_frequency.sum()

    def by_interval(self, evidence: sparse.csr_array, lag_weights: Doubles) -> tuple[list[Story], sparse.csr_array]:
        """Find every interval's stories, by time and then by strength, and the evidence (interval × term) it keeps.

        A story draws on the later messages that its event reaches. If they tell nearly all of it, it has not begun
        yet, and its evidence is taken from the interval.
        """
        intervals = self.corpus.intervals
        stories = []
        kept_evidence = evidence.copy()
        for interval in np.flatnonzero(np.diff(evidence.indptr)).tolist():
            reached = np.arange(*np.searchsorted(intervals, [interval, interval + len(lag_weights)]))
            cells = slice(*evidence.indptr[interval : interval + 2])
            for story in self.split(evidence, interval, reached, lag_weights[intervals[reached] - interval]):
                opening = story.matches[intervals[story.messages] == interval].sum() / story.matches.sum()
                if opening >= _LEAST_OPENING / lag_weights.sum():
                    stories.append(self.rank_messages(story))
                else:
                    kept_evidence.data[cells][np.isin(evidence.indices[cells], story.terms)] = 0
        return stories, kept_evidence

    def split(self, evidence: sparse.csr_array, row: int, messages: Integers, weights: Doubles) -> list[Story]:
        """Find the stories in one row of evidence about these messages, which are in order. Strongest first."""
        terms, scores = largest_in_row(evidence, row, _SPLIT_TERMS)
        if not len(terms):
            return []
        counts = self._counts(messages, terms)
        # One use of a word may be in passing; several mean that the message is about it.
        uses = counts / (counts + 1) * self.witnesses.length_weights[messages, None]
        groups = _group_terms(uses * np.sqrt(scores), self._originality[messages] * weights)
        weighted = uses * weights[:, None]
        while True:
            stories = self._build_stories(groups, weighted, terms, scores, messages)
            pair = _pair_to_join(stories, weighted * scores, messages)
            if pair is None:
                return [story for story, _ in stories]
            joined = [stories[place][1] for place in pair]
            groups = [group for group in groups if group not in joined] + [sorted(joined[0] + joined[1])]

    def rank_messages(self, story: Story) -> Story:
        """Rank a story's messages by BM25 on its profile, which holds more of what happened than the burst does."""
        counts = self._counts(story.messages, np.array(list(story.profile), np.int64))
        half_points = _BM25_K1 * (1 - _BM25_B + _BM25_B * self._relative_lengths[story.messages, None])
        scores = np.maximum((counts / (counts + half_points)) @ np.array(list(story.profile.values())), 1e-9)
        order = np.argsort(-scores, kind="stable")
        return replace(story, messages=story.messages[order], matches=scores[order] / scores.max())

    def _counts(self, messages: Integers, terms: Integers) -> Doubles:
        """Quoted wording counts half, so that a reply or a forward belongs to a story but does not lead it."""
        return (dense_part(self.corpus.counts, messages, terms) + dense_part(self.corpus.fresh, messages, terms)) / 2

    def _build_stories(
        self, groups: list[list[int]], uses: Doubles, terms: Integers, scores: Doubles, messages: Integers
    ) -> Candidates:
        """The story of each strong group of terms that gets at least two of the messages."""
        strengths = np.array([scores[group][:STRENGTH_TERMS].sum() for group in groups])
        order = largest(strengths * (strengths >= _LEAST_STRENGTH_SHARE * strengths.max()), len(groups))
        evidence = np.column_stack([uses[:, groups[g]] @ scores[groups[g]] for g in order])
        evidence[evidence < _LEAST_MATCH * np.sort(evidence, axis=0)[-3:].mean(axis=0)] = 0
        stories = []
        likeliest = evidence.argmax(axis=1)
        for column in np.flatnonzero(np.bincount(likeliest[evidence.any(axis=1)]) > 1):
            group = order[column]
            members = largest(evidence[:, column] * (likeliest == column), len(messages))
            rows = messages[members]
            matches = evidence[members, column] / evidence[members[0], column]
            intervals = self.corpus.intervals[rows]
            story = Story(
                interval=int(intervals.min()),
                last_interval=int(intervals.max()),
                strength=float(strengths[group]),
                terms=terms[groups[group]],
                messages=rows,
                matches=matches,
                profile=self._profile(rows, matches),
            )
            stories.append((story, groups[group]))
        return stories

    def _profile(self, messages: Integers, matches: Doubles) -> Profile:
        counts = self.corpus.fresh
        cells, places = cells_of_rows(counts, messages)
        used = np.bincount(counts.indices[cells], damped(counts.data[cells]) * matches[places])
        used = used[terms := np.flatnonzero(used > 0)]
        # The root keeps one ever-present name from making two stories look alike.
        scores = np.sqrt(used * np.log(np.maximum(used / (used.sum() * self._term_shares[terms]), 1)))
        best = largest(scores, _PROFILE_TERMS)
        unit = scores[best] / (np.linalg.norm(scores[best]) or 1)
        return dict(zip(terms[best].tolist(), unit.tolist(), strict=True))


def _pair_to_join(stories: Candidates, evidence: Doubles, messages: Integers) -> tuple[int, int] | None:
    """Two stories that are one. `evidence` is message × term, for `messages`."""
    # "Sworn in" and "takes oath" never share a message, yet they are one story.
    pairs = [(a.similarity(b), i, j) for j, (b, _) in enumerate(stories) for i, (a, _) in enumerate(stories[:j])]
    similarity, first, second = max(pairs, default=(0, 0, 0))
    if similarity >= SAME_MATTER:
        return first, second
    # A story is a splinter of another whose messages hold more of its terms than its own do.
    by_story = np.array([evidence[np.searchsorted(messages, story.messages)].sum(axis=0) for story, _ in stories])
    for place, (_, group) in enumerate(stories):
        if (holder := int(by_story[:, group].sum(axis=1).argmax())) != place:
            return holder, place
    return None


def _group_terms(uses: Doubles, weights: Doubles) -> list[list[int]]:
    """Merge the two groups of terms whose summed uses correlate most, for as long as they do correlate."""
    # Five unseen ordinary messages keep the correlations meaningful where every message tells one story.
    total = weights.sum() + 5
    sums = weights @ uses
    covariance = (uses.T * weights) @ uses - np.outer(sums, sums) / total
    groups = [[term] for term in range(uses.shape[1])]
    open_pairs = np.triu(np.ones(covariance.shape), 1)
    while True:
        std = np.sqrt(np.maximum(covariance.diagonal(), 1e-12))
        correlation = covariance * open_pairs / std / std[:, None]
        first, second = divmod(int(correlation.argmax()), len(groups))
        if correlation[first, second] < _LEAST_CORRELATION:
            return [sorted(group) for group in groups if group]
        covariance[first] += covariance[second]
        covariance[:, first] += covariance[:, second]
        groups[first], groups[second] = groups[first] + groups[second], []
        open_pairs[second] = open_pairs[:, second] = 0


def membership(stories: list[Story], message_count: int) -> sparse.csr_array:
    """Build the story × message matrix of matches."""
    bounds = np.cumsum([0, *(len(story.messages) for story in stories)])
    messages = np.concatenate([np.zeros(0, np.int64), *(story.messages for story in stories)])
    matches = np.concatenate([np.zeros(0), *(story.matches for story in stories)])
    return sparse.csr_array((matches, messages, bounds), (len(stories), message_count)).sorted_indices()
