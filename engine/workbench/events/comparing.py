"""Set fits of one archive side by side, and say what Suggest found."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.analysis.events.comparison import compare_episodes, timeline_correlation
from engine.analysis.events.decays import verdict
from engine.runs.schema import DecayTrial, Episode, rows_of
from engine.workbench.bench import Workbench


class ComparedEpisode(NamedTuple):
    bench: Workbench
    episode: Episode
    ranks: list[int]  # its place in each run, or 0 where it is absent


class Suggestion(NamedTuple):
    verdict: str
    trials: list[DecayTrial]  # best first
    run_is_as_good: bool


def correlation(bench: Workbench, other: Workbench) -> float | None:
    return timeline_correlation(bench.results.table("events"), other.results.table("events"))


def compared_episodes(benches: Sequence[Workbench]) -> list[ComparedEpisode]:
    compared = compare_episodes([bench.results.episodes() for bench in benches])
    return [
        ComparedEpisode(benches[run], benches[run].episodes[ranks[run]], ranks)
        for run, ranks in zip(compared["run"], compared["ranks"], strict=True)
    ]


def suggestion(bench: Workbench) -> Suggestion | None:
    """Give the comparison of decays, once it has been asked for."""
    if (table := bench.results.suggestion()) is None:
        return None
    trials = rows_of(DecayTrial, table)
    decay = bench.settings.decay
    tau = bench.settings.tau
    as_good = any(trial.close and trial.tau == tau and (trial.decay == decay or tau == 1) for trial in trials)
    return Suggestion(verdict(table), trials, as_good)


def same_messages(bench: Workbench, other: Workbench) -> bool:
    """Test whether two runs were given the same messages, with the same dates."""
    ours = bench.results.messages
    theirs = other.results.messages
    return ours.about["characters"] == theirs.about["characters"] and np.array_equal(ours.days, theirs.days)
