"""A search's hits in their lines, the words that go with them, and the episodes that they touch."""

import re
from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from engine.runs.schema import Episode, Message, Story
from engine.workbench.bench import Workbench
from engine.workbench.query import Query
from engine.workbench.rankings import Ranking
from engine.workbench.storylines import Storyline, numbers_of

# Lines need the text itself, so they come from an even sample of a search's messages if it has more.
MOST_READ_MESSAGES = 2000
COLLOCATE_REACH = 5  # words on each side
_CONTEXT_CHARACTERS, _FEWEST_MESSAGES = 80, 3
_WORD = re.compile(r"\w+")
Order = Literal["date", "left", "right"]


class Line(NamedTuple):
    message: Message
    left: str
    hit: str
    right: str


class Collocate(NamedTuple):
    word: str
    lines: int
    times_usual: float


class Touched(NamedTuple):
    episode: Episode
    story: Story  # the one with most of the search's messages
    messages: int  # of that story


def concordance(bench: Workbench, query: Query, found: Ranking, order: Order = "date") -> list[Line]:
    by_date = found.positions[np.lexsort([found.positions, bench.results.messages.days[found.positions]])]
    read = by_date[np.unique(np.linspace(0, len(found) - 1, min(len(found), MOST_READ_MESSAGES), dtype=int))]
    lines = []
    for message in bench.messages(read.tolist()):
        for text in dict.fromkeys([message.subject, message.text]):
            for _, start, end in query.hits_in(text):
                parts = (
                    text[max(start - _CONTEXT_CHARACTERS, 0) : start],
                    text[start:end],
                    text[end : end + _CONTEXT_CHARACTERS],
                )
                lines.append(Line(message, *(re.sub(r"\s+", " ", part) for part in parts)))
    if order == "left":
        return sorted(lines, key=lambda line: _words(line.left)[::-1])
    return sorted(lines, key=lambda line: _words(line.right)) if order == "right" else lines


def collocates(bench: Workbench, query: Query, lines: list[Line]) -> list[Collocate]:
    """List the counted words that stand near the hits more often than their use elsewhere explains, surest first."""
    near = [{*_words(line.left)[-COLLOCATE_REACH:], *_words(line.right)[:COLLOCATE_REACH]} for line in lines]
    counts = Counter(word for words in near for word in words)
    messages = Counter(
        word for word, _ in {(word, line.message.id) for line, words in zip(lines, near, strict=True) for word in words}
    )
    terms = bench.results.table("terms").set_index("term").drop(query.words, errors="ignore")
    observed = terms.index.map(lambda term: counts[term] if messages[term] >= _FEWEST_MESSAGES else 0).to_numpy(float)
    expected = terms["uses"].to_numpy() / terms["uses"].sum() * sum(counts[term] for term in terms.index)
    ratios = observed / np.maximum(expected, 1e-300)
    evidence = np.where(ratios > 1, observed * np.log(np.maximum(ratios, 1)) - observed + expected, 0)
    best = [place for place in np.argsort(-evidence, kind="stable") if evidence[place] > 0]
    capitals = bench.results.capitals
    return [Collocate(capitals.get(terms.index[at], terms.index[at]), int(observed[at]), ratios[at]) for at in best]


def episodes_touched(bench: Workbench, found: Ranking) -> list[Touched]:
    """List every episode that has one of the messages, weak ones too, from the one that has most."""
    members = bench.results.table("story_messages")
    touched: dict[int, Touched] = {}
    for number, count in members["story"][members["position"].isin(found.positions)].value_counts().items():
        if not (story := bench.stories[number]).hidden:
            touched.setdefault(story.episode, Touched(bench.episodes[story.episode], story, count))
    return list(touched.values())


def storylines_touched(bench: Workbench, storylines: dict[int, Storyline], touched: list[Touched]) -> list[Storyline]:
    numbers, messages = numbers_of(bench)[0], Counter[int]()
    for episode, _, count in touched:
        messages[numbers[episode.episode]] += count
    return [storylines[number] for number, _ in messages.most_common() if len(storylines[number].stories) > 1]


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
