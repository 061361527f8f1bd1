"""Split-and-merge moves. A sweep moves one token at a time, so it cannot part two subjects that share a topic."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.sprite.assignments import counted, leave_one_out, leave_one_out_without, random_assignments, sweep
from engine.sprite.documents import Documents
from engine.sprite.kernels import Assignments
from engine.sprite.structure import Priors
from engine.threads import Map

_MOST_REFUSALS = 2
_SPLIT_CANDIDATES = 12  # the largest topics
# A large topic shows its two halves in fewer sweeps than a small one. Both do so sooner under a larger prior.
_SPLIT_DRAWS = 800_000
_FEWEST_SPLIT_SWEEPS = 15
_MOST_SPLIT_SWEEPS = 80
_SPLIT_SMOOTHING = np.float32(5)


class Move(NamedTuple):
    """The tokens of `freed` go to the other topics, and it takes half of `split` instead."""

    freed: int
    split: int


class _Split(NamedTuple):
    gain: float
    leaving: NDArray[np.int64]  # tokens


class Repairer:
    """Tries a move outright, and keeps it if it then predicts the tokens better than the topics left alone."""

    def __init__(self, documents: Documents, trial_sweeps: int, rng: np.random.Generator, run: Map = map) -> None:
        self._documents = documents
        self._trial_sweeps = trial_sweeps
        self._rng = rng
        self._run = run
        self._refused: list[Move] = []

    def attempt(self, state: Assignments, priors: Priors) -> Move | None:
        """Try the most promising move. `state` becomes the better of the two chains."""
        documents = self._documents
        topics = state.by_term.shape[1]
        if len(self._refused) >= min(_MOST_REFUSALS, topics - 2):
            return None
        move, leaving = self._propose(state, priors)
        assigned = state.topics.copy()
        freed = state.topics == move.freed
        assigned[freed] = self._rng.choice(np.delete(np.arange(topics), move.freed), freed.sum())
        assigned[leaving] = move.freed
        trial = counted(documents, assigned, topics)
        trial_priors = _of_topics(priors, [move.split if topic == move.freed else topic for topic in range(topics)])
        trial_priors.documents[:, list(move)] /= 2
        moved, unmoved = self._run(self._score_after_sweeps, (trial, state), (trial_priors, priors), self._rng.spawn(2))
        if moved <= unmoved:
            self._refused.append(move)
            return None
        state.topics[:], state.by_document[:], state.by_term[:] = trial
        return move

    def _score_after_sweeps(self, state: Assignments, priors: Priors, rng: np.random.Generator) -> float:
        for _ in range(self._trial_sweeps):
            sweep(self._documents, state, priors, rng)
        return leave_one_out(self._documents, state, priors)

    def _propose(self, state: Assignments, priors: Priors) -> tuple[Move, NDArray[np.int64]]:
        """Free the topic that would be missed least, and split the one that gains most."""
        scores = leave_one_out_without(self._documents, state, priors)
        scores[[move.freed for move in self._refused]] = -np.inf
        freed = int(scores.argmax())
        barred = {freed, *(move.split for move in self._refused)}
        candidates = [topic for topic in np.argsort(-state.by_term.sum(axis=0)).tolist() if topic not in barred]
        candidates = candidates[:_SPLIT_CANDIDATES]
        tried = self._run(partial(self._split, state, priors), candidates, self._rng.spawn(len(candidates)))
        splits = dict(zip(candidates, tried, strict=True))
        split = max(splits, key=lambda topic: splits[topic].gain)
        return Move(freed, split), splits[split].leaving

    def _split(self, state: Assignments, priors: Priors, topic: int, rng: np.random.Generator) -> _Split:
        """Fit two topics to one topic's tokens."""
        chosen = state.topics == topic
        tokens = self._documents.keeping(chosen)
        one = _of_topics(priors, [topic])
        two = _of_topics(priors, [topic, topic])
        two.documents[:] /= 2
        halves = random_assignments(tokens, 2, rng)
        smoothed = two._replace(terms=two.terms * _SPLIT_SMOOTHING)
        for _ in range(np.clip(_SPLIT_DRAWS // max(chosen.sum(), 1), _FEWEST_SPLIT_SWEEPS, _MOST_SPLIT_SWEEPS)):
            sweep(tokens, halves, smoothed, rng)
        whole = counted(tokens, np.zeros_like(halves.topics), 1)
        gain = leave_one_out(tokens, halves, two) - leave_one_out(tokens, whole, one)
        return _Split(gain, np.flatnonzero(chosen)[halves.topics == 1])


def _of_topics(priors: Priors, topics: list[int]) -> Priors:
    return Priors(priors.documents.take(topics, axis=1), priors.terms.take(topics, axis=1))
