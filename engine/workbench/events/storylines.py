"""Storylines as the reader has arranged them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.analysis.terms import KEPT_TERMS, SHOWN_TERMS
from engine.corpus.matrices import largest
from engine.corpus.phrases import with_phrases
from engine.runs.schema import Described, Episode, Story
from engine.workbench.bench import Workbench
from engine.workbench.keeping import kept
from engine.workbench.messages.rankings import Ranking, by_date, messages_of
from engine.workbench.notebook.placing import episode_at
from engine.workbench.notebook.slots import LastAct, Slot

# A story is a step of its own if it opens its episode, or has this share of the strength of the episode's peak.
_LEAST_SHARE_OF_PEAK = 0.3
_FEWEST_STORIES_OF_MAIN = 3
_CHANGES = {"joins": "the join", "struck": "removing a row", "storyline": "moving an episode"}


@dataclass(kw_only=True)
class Storyline(Described):
    storyline: int  # from 1, by the rank of its strongest episode
    found_as: list[int]  # the storylines that were joined into it; none if it is an episode that was taken out of one
    episodes: list[Episode]  # in order of time
    stories: list[Story]  # its steps, in order of time
    peak: Story

    @property
    def strength(self) -> float:
        return sum(story.strength for story in self.stories)

    @property
    def last_interval(self) -> int:
        return max(episode.last_interval for episode in self.episodes)


class Numbers(NamedTuple):
    """The storylines' numbers after the reader's changes."""

    by_episode: dict[int, int]
    by_found: dict[int, int]  # what each storyline that the fit found has become


def numbers_of(bench: Workbench) -> Numbers:
    """A join keeps the lower number. An episode that is set apart has the count of those found, plus its own."""
    results = bench.results
    found = dict(enumerate(results.storyline_numbers.tolist(), 1))
    by_found = {number: number for number in found.values()}
    for number, others in bench.notebook.values("storyline", "joins").items():
        for about in others:
            if episode := episode_at(results, about):
                kept, gone = sorted((by_found[number], by_found[found[episode]]))
                by_found = {part: kept if whole == gone else whole for part, whole in by_found.items()}
    by_episode = {episode: by_found[number] for episode, number in found.items()}
    for episode, move in bench.notebook.values("episode", "storyline").items():
        if move["apart"]:
            by_episode[episode] = len(by_found) + episode
        elif target := episode_at(results, move):
            by_episode[episode] = by_found[found[target]]
    return Numbers(by_episode, by_found)


def storyline_at(bench: Workbench, number: int) -> Storyline | None:
    """Find what the storyline of this number has become, if that has a message in view.

    One that was joined is in the whole. One that lost all its episodes, or was put back, went with its strongest.
    """
    by_episode, by_found = numbers_of(bench)
    now = by_found.get(number)
    if now is None:
        now = by_episode.get(number - len(by_found))
    elif now not in by_episode.values():
        now = by_episode[bench.results.storyline_numbers.tolist().index(number) + 1]
    return storylines_of(bench).get(now or 0)


def storyline_of(bench: Workbench, episode: int) -> Storyline | None:
    return storylines_of(bench).get(numbers_of(bench).by_episode[episode])


@kept
def storylines_of(bench: Workbench) -> dict[int, Storyline]:
    """List those that have a message in view, strongest first."""
    by_episode, by_found = numbers_of(bench)
    found_as = defaultdict(list)
    for part, whole in by_found.items():
        found_as[whole].append(part)
    names = bench.notebook.values("storyline", "name")
    notes = bench.notebook.values("storyline", "note")
    steps = defaultdict(list)
    for story in _steps(bench):
        steps[by_episode[story.episode]].append(story)
    storylines = []
    for number, stories in steps.items():
        terms, weights = _terms_of(bench, stories)
        parts = found_as[number]
        storyline = Storyline(
            storyline=number,
            found_as=parts,
            episodes=[bench.episodes[episode] for episode in dict.fromkeys(story.episode for story in stories)],
            stories=stories,
            peak=max(stories, key=lambda story: story.strength),
            terms=terms,
            weights=weights,
            name=" / ".join(names[part] for part in parts if part in names),
            note="\n\n".join(notes[part] for part in parts if part in notes),
        )
        storylines.append(storyline)
    return {line.storyline: line for line in sorted(storylines, key=lambda line: -line.strength)}


def _steps(bench: Workbench) -> Iterator[Story]:
    """The stories that are the dots of a lane, in order of time. An episode has one at most in an interval."""
    episodes = bench.episodes
    latest: dict[int, int] = {}  # by episode, the interval of its last story so far
    for story in sorted(bench.stories.values(), key=lambda story: (story.interval, story.rank)):
        if not story.messages or story.hidden or latest.get(story.episode) == story.interval:
            continue
        is_strong = story.strength >= _LEAST_SHARE_OF_PEAK * episodes[story.episode].strength
        if is_strong or story.episode not in latest:
            yield story
        latest[story.episode] = story.interval


def _terms_of(bench: Workbench, steps: list[Story]) -> tuple[Sequence[str], Sequence[float]]:
    """What sets the whole course apart from the archive names its matter. What was new in a week names who spoke."""
    if len(steps) == 1:
        return steps[0].terms, steps[0].weights
    corpus = bench.results.corpus
    profiles = bench.results.episode_profiles[[story.episode - 1 for story in steps]]
    together = np.sqrt([story.strength for story in steps]) @ profiles
    best = largest(together, KEPT_TERMS)
    terms, weights = with_phrases([corpus.vocabulary[term] for term in best], together[best].tolist(), corpus.phrases)
    return bench.spelled(terms[:SHOWN_TERMS]), weights[:SHOWN_TERMS]


def main_storylines(storylines: dict[int, Storyline]) -> list[Storyline]:
    """List those that the reader has written on, and then the long ones that stand out."""
    written = [line for line in storylines.values() if line.name or line.note]
    long = (
        line for line in storylines.values() if line.peak.stands_out and len(line.stories) >= _FEWEST_STORIES_OF_MAIN
    )
    return written + [line for line in long if not (line.name or line.note)]


def messages_in(bench: Workbench, storyline: Storyline) -> Ranking:
    """List all the messages of its episodes, by date."""
    episodes = {episode.episode for episode in storyline.episodes}
    stories = [story for story in bench.stories.values() if story.episode in episodes and not story.hidden]
    positions = np.unique(np.concatenate([messages_of(bench, story).positions for story in stories]))
    return by_date(bench, Ranking.unscored(positions.tolist()))


def slot_of(bench: Workbench, storyline: Storyline) -> Slot:
    """An episode that was taken out of its storyline has only its own."""
    if storyline.found_as:
        return bench.notebook.storyline(storyline.found_as)
    return bench.notebook.episode(storyline.peak.episode)


def move_episode(bench: Workbench, episode: int, storyline: Storyline | None) -> None:
    """Put an episode in a storyline, or by itself."""
    slot = bench.notebook.episode(episode)
    target = slot_of(bench, storyline) if storyline else slot
    slot.add(bench.run, "storyline", target.about | {"apart": storyline is None})


def join(bench: Workbench, storyline: Storyline, other: Storyline) -> None:
    slot_of(bench, storyline).add(bench.run, "joins", [slot_of(bench, other).about])


def strike(bench: Workbench, storyline: Storyline, quotation: str) -> None:
    """Take one row out of its chronology."""
    slot = slot_of(bench, storyline)
    if quotation not in slot.entry.get("struck", []):
        slot.add(bench.run, "struck", [quotation])


def last_change(bench: Workbench, storyline: Storyline) -> LastAct | None:
    """Find the reader's last join, row struck out, or move of an episode into it or out of it."""
    numbers = numbers_of(bench).by_episode
    found = bench.results.storyline_numbers
    changes = [(slot_of(bench, storyline), field) for field in ("joins", "struck")]
    for episode in bench.notebook.values("episode", "storyline"):
        if numbers[episode] == storyline.storyline or found[episode - 1] in storyline.found_as:
            changes.append((bench.notebook.episode(episode), "storyline"))
    acts = [LastAct(*note, _CHANGES[field]) for slot, field in changes for note in slot.seen(field).items()]
    return max(acts, default=None)
