"""Storylines as the reader has arranged them, each with its chronology."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.analysis.terms import SHOWN_TERMS
from engine.runs.note_files import share_notes
from engine.runs.notes import Notes
from engine.runs.schema import Described, Episode, Message, Story
from engine.workbench.bench import Workbench
from engine.workbench.events.headlines import Headline, distinct_headlines
from engine.workbench.keeping import kept
from engine.workbench.messages.rankings import by_date, messages_of
from engine.workbench.notebook.placing import episode_at
from engine.workbench.notebook.slots import Slot

# A story is a step of its own if it opens its episode, or has this share of the strength of the episode's peak.
_LEAST_SHARE_OF_PEAK = 0.3
_FEWEST_STORIES_OF_MAIN = 3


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


class Step(NamedTuple):
    phase: str
    story: Story
    headline: Headline | None
    first_message: Message


def numbers_of(bench: Workbench) -> tuple[dict[int, int], dict[int, list[int]]]:
    """Give each episode's storyline after the reader's changes, and the storylines found that make up each."""
    results, found = bench.results, bench.results.storyline_numbers.tolist()
    joined = {number: number for number in found}
    for number, others in bench.notebook.values("storyline", "joins").items():
        for episode in filter(None, (episode_at(results, about) for about in others)):
            kept, gone = sorted((joined[number], joined[found[episode - 1]]))
            joined = {part: kept if whole == gone else whole for part, whole in joined.items()}
    numbers = {episode: joined[number] for episode, number in enumerate(found, 1)}
    for episode, move in bench.notebook.values("episode", "storyline").items():
        if move["apart"]:
            numbers[episode] = len(joined) + episode
        elif target := episode_at(results, move):
            numbers[episode] = joined[found[target - 1]]
    parts = defaultdict(list)
    for part, whole in joined.items():
        parts[whole].append(part)
    return numbers, parts


@kept
def storylines_of(bench: Workbench) -> dict[int, Storyline]:
    """List those that have a message in view, strongest first. A hidden story is no step."""
    numbers, parts = numbers_of(bench)
    names, notes = (bench.notebook.values("storyline", field) for field in ("name", "note"))
    courses: dict[int, dict[tuple[int, int], Story]] = defaultdict(dict)
    for story in sorted(bench.stories.values(), key=lambda story: (story.interval, story.rank)):
        if story.messages and not story.hidden:
            courses[numbers[story.episode]].setdefault((story.episode, story.interval), story)
    episodes, storylines = bench.episodes, []
    for number, course in courses.items():
        firsts = {story.episode: story for story in reversed(course.values())}
        steps = [
            story
            for story in course.values()
            if story is firsts[story.episode]
            or story.strength >= _LEAST_SHARE_OF_PEAK * episodes[story.episode].strength
        ]
        peak = max(steps, key=lambda story: story.strength)
        terms, weights = _terms_of(steps)
        storyline = Storyline(
            storyline=number,
            found_as=parts[number],
            episodes=[episodes[episode] for episode in dict.fromkeys(story.episode for story in steps)],
            stories=steps,
            peak=peak,
            terms=terms,
            weights=weights,
            name=" / ".join(names[part] for part in parts[number] if part in names),
            note="\n\n".join(notes[part] for part in parts[number] if part in notes),
        )
        storylines.append(storyline)
    return {line.storyline: line for line in sorted(storylines, key=lambda line: -line.strength)}


def _terms_of(steps: list[Story]) -> tuple[Sequence[str], Sequence[float]]:
    """The terms of the whole course, which name the matter where those of one week name whoever spoke."""
    if len(steps) == 1:
        return steps[0].terms, steps[0].weights
    weights: Counter[str] = Counter()
    for story in steps:
        weights.update({term: story.strength / (rank + 3) for rank, term in enumerate(story.terms)})
    best = dict(weights.most_common(SHOWN_TERMS))
    return list(best), list(best.values())


def main_storylines(storylines: dict[int, Storyline]) -> list[Storyline]:
    """List those that the reader has written on, and then the long ones that stand out."""
    written = [line for line in storylines.values() if line.name or line.note]
    long = (
        line for line in storylines.values() if line.peak.stands_out and len(line.stories) >= _FEWEST_STORIES_OF_MAIN
    )
    return written + [line for line in long if not (line.name or line.note)]


def chronology_of(bench: Workbench, storyline: Storyline) -> list[Step]:
    stories, peak = storyline.stories, storyline.stories.index(storyline.peak)
    firsts = bench.messages([int(by_date(bench, messages_of(bench, story)).positions[0]) for story in stories])
    phases = ["Lead-up"] * peak + ["Peak"] + ["Aftermath"] * (len(stories) - peak - 1)
    return list(map(Step, phases, stories, distinct_headlines(bench, stories), firsts))


def slot_of(bench: Workbench, storyline: Storyline) -> Slot:
    """An episode that was taken out of its storyline has only its own."""
    return (
        bench.notebook.storyline(storyline.found_as)
        if storyline.found_as
        else bench.notebook.episode(storyline.peak.episode)
    )


def move_episode(bench: Workbench, episode: int, storyline: Storyline | None) -> None:
    """Put an episode in a storyline, or by itself."""
    slot = bench.notebook.episode(episode)
    target = slot_of(bench, storyline) if storyline else slot
    slot.save(bench.run, "storyline", target.about | {"apart": storyline is None})


def join(bench: Workbench, storyline: Storyline, other: Storyline) -> None:
    slot = slot_of(bench, storyline)
    slot.save(bench.run, "joins", [*slot.entry.get("joins", []), slot_of(bench, other).about])


def changed_episodes(bench: Workbench, storyline: Storyline) -> list[int]:
    """List those that the reader has moved into it or out of it."""
    numbers, found = numbers_of(bench)[0], bench.results.storyline_numbers
    moved = bench.notebook.values("episode", "storyline")
    return [
        episode
        for episode in moved
        if numbers[episode] == storyline.storyline or found[episode - 1] in storyline.found_as
    ]


def undo_changes(bench: Workbench, storyline: Storyline) -> None:
    """Part what was joined, and put back the episodes that were moved."""
    slots = [(bench.notebook.episode(episode), "storyline") for episode in changed_episodes(bench, storyline)]
    seen = {
        key: version
        for slot, field in [*slots, (slot_of(bench, storyline), "joins")]
        for key, version in slot.seen(field).items()
    }
    share_notes(bench.run, Notes(replaced=seen))
