"""The tables of events, stories, episodes and quiet episodes."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from engine.analysis.events.episodes import episode_numbers
from engine.analysis.events.eventness import by_event, event_shares, eventness
from engine.analysis.events.explained import event_credit
from engine.analysis.events.grades import Levels, grade, levels_of, resampled_evidence
from engine.analysis.events.quiet import quiet_episodes
from engine.analysis.events.sources import source_columns
from engine.analysis.events.stories import Story, StorySplitter, membership
from engine.analysis.events.strength import STRENGTH_TERMS, bursts, chance_level, lag_weights, strength
from engine.analysis.events.witnesses import Witnesses
from engine.analysis.messages.rankings import ranked_messages
from engine.analysis.terms import TermScorer, term_columns
from engine.capsule.model import CapsuleModel
from engine.corpus.matrices import Doubles, Integers, sum_rows, values_at, with_values
from engine.memory import release_memory

Tables = dict[str, pd.DataFrame]
_MOST_OF_A_SPIKE = 0.6


class EventFinder:
    """Reads events from a fitted model."""

    def __init__(
        self, witnesses: Witnesses, model: CapsuleModel, threads: int | None = None, shuffled: float | None = None
    ) -> None:
        """`shuffled` is the `chance_level` of these witnesses under this decay, if it is known."""
        self._shuffled = shuffled
        self.witnesses, self.corpus, self.model, self._threads = witnesses, witnesses.corpus, model, threads
        found = bursts(self.corpus, witnesses.count(self.corpus.intervals), model.decay)
        self._credit = with_values(found, self._credit_for(found))
        release_memory()
        self._splitter = StorySplitter(witnesses)
        credited = with_values(found, found.data * self._credit.data)
        self.stories, self.evidence = self._splitter.by_interval(credited, lag_weights(model.decay))
        self.strength, self.strength_without_fit = strength(self.evidence), strength(found)
        self._messages_by_interval = np.bincount(self.corpus.intervals, minlength=len(self.strength))
        self._scorer = TermScorer(self.corpus)
        self._starts = np.array(self.corpus.starts)

    def _credit_for(self, found: sparse.csr_array) -> Doubles:
        return event_credit(self.witnesses, self.model, found)

    @cached_property
    def levels(self) -> Levels:
        shuffled = self._shuffled or chance_level(self.witnesses, self.model.decay, self._threads)
        return levels_of(shuffled, self.strength_without_fit, self.strength, self._messages_by_interval)

    @cached_property
    def stands_out(self) -> NDArray[np.bool_]:
        return np.array([story.strength for story in self.stories]) > self._needed

    @cached_property
    def support(self) -> Doubles:
        """The share of the resamples in which each story would stand out."""
        if not self.stories:
            return np.zeros(0)
        leading = [story.terms[:STRENGTH_TERMS] for story in self.stories]
        sizes = np.array(list(map(len, leading)))
        intervals = np.repeat([story.interval for story in self.stories], sizes)
        terms = np.concatenate(leading)
        evidence = resampled_evidence(self.witnesses, self.model.decay, intervals, terms, self._threads)
        credited = evidence * values_at(self._credit, intervals, terms)
        return (np.add.reduceat(credited, np.cumsum(sizes) - sizes, axis=1) > self._needed).mean(axis=0)

    @cached_property
    def _needed(self) -> Doubles:
        """The strength at which each story stands out: the line, or its part of that if it is most of its spike."""
        strengths = np.array([story.strength for story in self.stories])
        shares = strengths / self.strength[[story.interval for story in self.stories]]
        return self.levels.line * np.where(shares > _MOST_OF_A_SPIKE, shares, 1)

    @cached_property
    def episodes(self) -> Integers:
        return episode_numbers(self.stories, self.stands_out)

    def event_tables(self) -> Tables:
        """Build the tables `events` and `event_messages`."""
        corpus, model = self.corpus, self.model
        intervals = np.arange(len(corpus.starts))
        relevance = by_event(corpus, model.event.strengths)
        # Whole messages name an event, since a general topic often takes the name of its country.
        members = by_event(corpus, np.sqrt(event_shares(model) * model.decay))
        events = pd.DataFrame(
            {
                "interval": intervals,
                "start": corpus.starts,
                "first_day": corpus.day_spans[0],
                "last_day": corpus.day_spans[1],
                "messages": self._messages_by_interval,
                "eventness": eventness(corpus, model),
                "strength": self.strength,
                **term_columns(corpus, self._scorer.against_routine(members, intervals)),
                **source_columns(self.witnesses, relevance),
            }
        )
        events["stands_out"] = events["strength"] > self.levels.line
        messages = ranked_messages(corpus, relevance).rename(columns={"group": "interval", "score": "relevance"})
        return {"events": events, "event_messages": messages}

    def story_tables(self) -> Tables:
        """Build the tables `stories`, `story_messages` and `episodes`."""
        members = membership(self.stories, len(self.corpus.intervals))
        intervals = np.array([story.interval for story in self.stories], np.int64)
        stories = self._describe(self.stories, members, self._scorer.against_routine(members, intervals))
        stories.insert(0, "story", np.arange(len(stories)))
        stories = stories.assign(interval=intervals, start=self._starts[intervals], episode=self.episodes + 1)
        stories["stands_out"] = self.stands_out
        stories["last_interval"] = np.array([story.last_interval for story in self.stories], np.int64)
        stories["rank"] = stories.groupby("interval").cumcount() + 1

        peaks = stories.sort_values(["stands_out", "strength"], ascending=False).drop_duplicates("episode")
        by_episode = stories.groupby("episode")
        episodes = peaks.set_index("episode").sort_index().drop(columns="rank")
        last_intervals = by_episode["last_interval"].max()
        episodes = episodes.assign(
            peak=episodes["start"],
            start=by_episode["start"].first(),
            end=self._starts[last_intervals],
            first_interval=by_episode["interval"].first(),
            last_interval=last_intervals,
            # The stories of neighbouring intervals share messages.
            messages=np.diff(sum_rows(members, self.episodes, len(episodes)).indptr),
        )
        first_days, last_days = self.corpus.day_spans
        episodes["first_day"] = first_days[episodes["first_interval"]]
        episodes["last_day"] = last_days[episodes["last_interval"]]
        messages = self._messages(members, "story")
        return {"stories": stories, "story_messages": messages, "episodes": episodes.reset_index()}

    def graded(self, stories: pd.DataFrame) -> pd.DataFrame:
        """Add `support` and `grade` to the table of stories or of episodes."""
        support = self.support[stories["story"]]
        measures = zip(stories["stands_out"], support, stories["strength"], strict=True)
        grades = [grade(*story, self.levels) for story in measures]
        return stories.assign(support=support, grade=pd.array(grades, "str"))

    def quiet_tables(self) -> Tables:
        """Build the tables `quiet_episodes` and `quiet_messages`.

        Those above chance first. Each sender's best precedes any second, or the busiest would fill the list.
        """
        corpus = self.corpus
        standing = set(self.episodes[self.stands_out])
        loud = np.zeros(len(corpus.intervals), bool)
        for story, episode in zip(self.stories, self.episodes, strict=True):
            loud[story.messages] |= episode in standing
        tested = quiet_episodes(self._splitter, loud, self._threads)
        senders = pd.Series([corpus.entity_names[corpus.entities[e.story.messages[0]]] for e in tested], dtype="str")
        stands_out = np.array([episode.stands_out for episode in tested], bool)
        order = np.lexsort([senders.groupby(senders).cumcount(), ~stands_out])
        found = [tested[place].story for place in order]

        members = membership(found, len(loud))
        quiet = self._describe(found, members, self._scorer.against_archive(members))
        quiet.insert(0, "episode", np.arange(len(quiet)) + 1)
        quiet["sender"] = senders.array[order]
        quiet["start"] = [corpus.starts[story.interval] for story in found]
        quiet["end"] = [corpus.starts[story.last_interval] for story in found]
        quiet["stands_out"] = stands_out[order]
        messages = self._messages(members, "episode")
        return {
            "quiet_episodes": quiet.drop(columns=["senders", "sender_shares", "rests_on"]),
            "quiet_messages": messages.assign(episode=messages["episode"] + 1),
        }

    def _describe(self, stories: list[Story], members: sparse.csr_array, scores: sparse.csr_array) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "strength": np.array([story.strength for story in stories], float),
                "messages": np.diff(members.indptr),
                **term_columns(self.corpus, scores),
                **source_columns(self.witnesses, members),
            }
        )

    def _messages(self, members: sparse.csr_array, key: str) -> pd.DataFrame:
        every = ranked_messages(self.corpus, members, members.shape[1])
        return every.rename(columns={"group": key, "score": "match"})
