"""Where a note that a fit does not have could be attached by hand, the likeliest places first."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from engine.analysis.terms import SHOWN_TERMS
from engine.runs.message_anchors import by_likeness, likely_messages
from engine.runs.notes import About
from engine.runs.schema import Described, Message
from engine.workbench.bench import Workbench
from engine.workbench.events.storylines import slot_of, storylines_of
from engine.workbench.messages.rankings import found_by
from engine.workbench.notebook.notebook import Notebook
from engine.workbench.notebook.slots import MOVES, Slot

_OFFERED = 5
_COMPARED_MESSAGES = 100
_SHOWN_CHARACTERS = 260
_SOUGHT_OPENING_WORDS = 5


class Offer(NamedTuple):
    """`slot` is called once the offer is taken, since describing a message is slow."""

    title: str
    detail: str
    slot: Callable[[], Slot]


class _Candidate(NamedTuple):
    title: str
    thing: Described
    slot: Callable[[], Slot]
    days: tuple[int, int] | None = None


def can_be_attached(slot: Slot) -> bool:
    return any(note.field not in MOVES for note in slot.notes.values())


def offers_for(bench: Workbench, slot: Slot, words: str = "") -> list[Offer]:
    """Offer the few likeliest things of a note's kind or, given `words`, the likeliest of those that have them."""
    if slot.kind == "message":
        return [
            _offer_of_message(bench.notebook, message) for message in _messages(bench, slot.about, words)[:_OFFERED]
        ]
    candidates = [candidate for candidate in _candidates(bench, slot) if _has_words(candidate, words)]
    candidates.sort(key=partial(_likelihood, slot.about), reverse=True)
    return [
        Offer(": ".join(filter(None, [title, thing.name])), ", ".join(thing.terms[:SHOWN_TERMS]), make_slot)
        for title, thing, make_slot, _ in candidates[:_OFFERED]
    ]


def _messages(bench: Workbench, about: About, words: str) -> list[Message]:
    """Without words, take those of its day or id, and those that have its opening, whatever their date."""
    if with_id := bench.message(words):
        return [with_id]
    messages = [] if words else likely_messages(bench.results.messages, about)
    opening = " ".join(re.findall(r"\w+", about["opening"])[:_SOUGHT_OPENING_WORDS])
    if words or opening:
        found = found_by(bench, bench.query(words or f'"{opening}"'))
        messages += bench.messages(found.positions[:_COMPARED_MESSAGES].tolist())
    return by_likeness(list({message.position: message for message in messages}.values()), about)


def _offer_of_message(notebook: Notebook, message: Message) -> Offer:
    title = ", ".join(filter(None, [message.date, message.author, message.id]))
    text = ": ".join(filter(None, [message.subject, message.text]))
    beginning = text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS].rsplit(" ", 1)[0] + " …"
    return Offer(title, beginning, partial(notebook.message, message))


def _candidates(bench: Workbench, slot: Slot) -> Iterator[_Candidate]:
    notebook = bench.notebook
    events = bench.events

    def days(first: int, last: int) -> tuple[int, int]:
        return events[first].first_day, events[last].last_day

    match slot.kind:
        case "topic":
            yield from _topics(bench, slot.about["family"])
        case "sender":
            for name, sender in bench.senders.items():
                yield _Candidate(name, sender, partial(notebook.sender, name))
        case "interval":
            for number, event in enumerate(events):
                yield _Candidate(event.start, event, partial(notebook.interval, number), days(number, number))
        case "story":
            for number, story in bench.stories.items():
                span = days(story.interval, story.last_interval)
                yield _Candidate(f"Story of {story.start}", story, partial(notebook.story, number), span)
        case "storyline":
            for line in storylines_of(bench).values():
                span = days(line.stories[0].interval, line.last_interval)
                yield _Candidate(f"Storyline from {line.stories[0].start}", line, partial(slot_of, bench, line), span)
        case "episode" | "quiet":  # what is quiet in one fit may be an episode in another
            for number, episode in bench.episodes.items():
                span = episode.first_day, episode.last_day
                yield _Candidate(f"Episode of {episode.peak}", episode, partial(notebook.episode, number), span)
            intervals = {event.start: event.interval for event in events}
            for number, quiet in bench.quiet_episodes.items():
                title = f"Quiet episode of {quiet.start}, {quiet.sender}"
                span = days(intervals[quiet.start], intervals[quiet.end])
                yield _Candidate(title, quiet, partial(notebook.quiet_episode, number), span)


def _topics(bench: Workbench, family: str) -> Iterator[_Candidate]:
    """A fit without a tree offers its general topics for the topics of one."""
    tree = bench.tree
    if family == "general" or tree is None:
        for number, topic in bench.topics.items():
            yield _Candidate(f"Topic {number}", topic, partial(bench.notebook.topic, "general", number, topic.terms))
    elif family == "parent" and tree.parents:
        for number, parent in tree.parents.items():
            yield _Candidate(f"Parent {number}", parent, partial(tree.parent_slot, number))
    else:
        for number, branch in tree.topics.items():
            yield _Candidate(f"Topic {number} of the hierarchy", branch, partial(tree.topic_slot, number))


def _has_words(candidate: _Candidate, words: str) -> bool:
    text = " ".join([candidate.title, candidate.thing.name, *candidate.thing.terms]).casefold()
    return all(word in text for word in words.casefold().replace(",", " ").split())


def _likelihood(about: About, candidate: _Candidate) -> tuple[float, ...]:
    """An event of the same time that shares a term comes first. Then more terms count, and then nearer dates."""
    if "terms" not in about and "sender" in about:
        return (SequenceMatcher(None, about["sender"].casefold(), candidate.title.casefold()).ratio(),)
    shared = _shared_terms(about.get("terms", []), candidate.thing.terms)
    if candidate.days is None:
        return (shared,)
    days_between = max(candidate.days[0] - about["days"][1], about["days"][0] - candidate.days[1], 0)
    return bool(shared and not days_between), shared, -days_between


def _shared_terms(noted: Sequence[str], terms: Sequence[str]) -> float:
    """A term counts for more the nearer it is to the head of both lists."""
    ranks = {term.lower(): rank for rank, term in enumerate(terms)}
    return sum(1 / (SHOWN_TERMS + rank + ranks[term]) for rank, term in enumerate(noted) if term in ranks)
