"""The tables of events, stories, episodes and quiet episodes."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.events.eventness import by_event, event_shares, eventness
from engine.analysis.events.finder import Findings
from engine.analysis.events.quiet import quiet_episodes
from engine.analysis.events.sources import source_columns
from engine.analysis.events.stories import Story, StorySplitter, membership
from engine.analysis.messages.rankings import ranked_messages
from engine.analysis.terms import TermScorer, term_columns
from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.corpus.matrices import Doubles, sum_rows

Tables = dict[str, pd.DataFrame]


def event_tables(found: Findings, scorer: TermScorer, model: CapsuleModel) -> Tables:
    """Build the tables `events` and `event_messages`."""
    corpus = scorer.corpus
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
            "messages": np.bincount(corpus.intervals, minlength=len(intervals)),
            "eventness": eventness(corpus, model),
            "strength": found.strengths,
            **term_columns(corpus, scorer.against_routine(members, intervals)),
            **source_columns(corpus, relevance),
            "stands_out": found.strengths > found.levels.line,
        }
    )
    messages = ranked_messages(corpus, relevance).rename(columns={"group": "interval", "score": "relevance"})
    return {"events": events, "event_messages": messages}


def story_tables(found: Findings, scorer: TermScorer) -> Tables:
    """Build the tables `stories`, `story_messages` and `episodes`."""
    corpus = scorer.corpus
    starts = np.array(corpus.starts)
    members = membership(found.stories, len(corpus.intervals))
    intervals = np.array([story.interval for story in found.stories], np.int64)
    stories = pd.DataFrame(
        {
            "story": np.arange(len(intervals)),
            **_description(corpus, found.stories, members, scorer.against_routine(members, intervals)),
            **source_columns(corpus, members),
            "interval": intervals,
            "start": starts[intervals],
            "episode": found.episodes + 1,
            "stands_out": found.stands_out,
            "last_interval": np.array([story.last_interval for story in found.stories], np.int64),
        }
    )
    peaks = stories.sort_values(["stands_out", "strength"], ascending=False).drop_duplicates("episode")
    first_intervals = stories.groupby("episode")["interval"].min()
    last_intervals = stories.groupby("episode")["last_interval"].max()
    episodes = peaks.set_index("episode").sort_index()
    episodes = episodes.assign(
        peak=episodes["start"],
        start=starts[first_intervals],
        end=starts[last_intervals],
        first_interval=first_intervals,
        last_interval=last_intervals,
        # The stories of neighbouring intervals share messages.
        messages=np.diff(sum_rows(members, found.episodes, len(episodes)).indptr),
        first_day=corpus.day_spans[0][first_intervals],
        last_day=corpus.day_spans[1][last_intervals],
    )
    stories["rank"] = stories.groupby("interval").cumcount() + 1
    messages = _every_message(corpus, members, "story")
    return {"stories": stories, "story_messages": messages, "episodes": episodes.reset_index()}


def graded(stories: pd.DataFrame, found: Findings, support: Doubles | None) -> pd.DataFrame:
    """Add `support` and `grade` to the table of stories or of episodes. Without `support`, by story, both are empty."""
    if support is None:
        return stories.assign(support=np.nan, grade="")
    own_support = support[stories["story"]]
    grades = list(map(found.levels.grade, stories["stands_out"], own_support, stories["strength"]))
    return stories.assign(support=own_support, grade=pd.array(grades, "str"))


def quiet_tables(found: Findings, scorer: TermScorer, threads: int | None = None) -> Tables:
    """Build the tables `quiet_episodes` and `quiet_messages`.

    Those above chance first. Each sender's best precedes any second, or the busiest would fill the list.
    """
    corpus = scorer.corpus
    standing = set(found.episodes[found.stands_out])
    loud = np.zeros(len(corpus.intervals), bool)
    for story, episode in zip(found.stories, found.episodes, strict=True):
        loud[story.messages] |= episode in standing
    tested = quiet_episodes(StorySplitter(found.witnesses), loud, threads)
    senders = pd.Series([corpus.entity_names[corpus.entities[story.messages[0]]] for story, _ in tested], dtype="str")
    stands_out = np.array([episode.stands_out for episode in tested], bool)
    order = np.lexsort([senders.groupby(senders).cumcount(), ~stands_out])
    stories = [tested[place].story for place in order]

    members = membership(stories, len(loud))
    quiet = pd.DataFrame(
        {
            "episode": np.arange(len(stories)) + 1,
            **_description(corpus, stories, members, scorer.against_archive(members)),
            "sender": senders.array[order],
            "start": [corpus.starts[story.interval] for story in stories],
            "end": [corpus.starts[story.last_interval] for story in stories],
            "stands_out": stands_out[order],
        }
    )
    messages = _every_message(corpus, members, "episode")
    messages["episode"] += 1
    return {"quiet_episodes": quiet, "quiet_messages": messages}


def _description(
    corpus: Corpus, stories: list[Story], members: sparse.csr_array, scores: sparse.csr_array
) -> dict[str, object]:
    strengths = np.array([story.strength for story in stories], float)
    return {"strength": strengths, "messages": np.diff(members.indptr), **term_columns(corpus, scores)}


def _every_message(corpus: Corpus, members: sparse.csr_array, key: str) -> pd.DataFrame:
    return ranked_messages(corpus, members, members.shape[1]).rename(columns={"group": key, "score": "match"})
