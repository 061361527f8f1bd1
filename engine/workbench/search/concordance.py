"""A search's hits in their lines, the words that go with them, and the episodes that they touch."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from os.path import commonprefix
from typing import Literal, NamedTuple

import numpy as np

from engine.corpus.matrices import excess_deviance, largest
from engine.corpus.search_words import SearchWords, folded
from engine.corpus.tokens import Rejoined, Token
from engine.corpus.vocabulary import terms_in
from engine.runs.schema import Episode, Message, Story
from engine.runs.search_index import MESSAGE_STRIDE, SUBJECT_START
from engine.workbench.bench import Workbench
from engine.workbench.events.storylines import Storyline, numbers_of
from engine.workbench.messages.rankings import Ranking, by_date
from engine.workbench.search.answers import find, folded_terms
from engine.workbench.search.hits import Hits
from engine.workbench.search.query import Query

# Lines need the text itself, so they come from an even sample of a search's messages if it has more.
MOST_READ_MESSAGES = 2000
COLLOCATE_REACH = 5  # words on each side
_CONTEXT_CHARACTERS = 80
_FEWEST_MESSAGES = 3
Order = Literal["date", "left", "right"]


class Line(NamedTuple):
    message: Message
    left: str
    hit: str
    right: str
    offset: int | None  # of the hit in the message's text, or None if it is in the subject
    beside: str  # the words within reach of the hit, on both sides


class Collocate(NamedTuple):
    word: str
    lines: int
    times_usual: float


class Touched(NamedTuple):
    episode: Episode
    story: Story  # the one with most of the search's messages
    messages: int  # of that story


def concordance(bench: Workbench, query: Query, found: Ranking, order: Order = "date") -> list[Line]:
    in_order = by_date(bench, found).positions
    read = in_order[np.unique(np.linspace(0, len(found) - 1, min(len(found), MOST_READ_MESSAGES), dtype=int))]
    hits = find(bench.results.search_index, query).hits
    lines = list[Line]()
    for message in bench.messages(read.tolist()):
        lines += _lines_in(message, hits, in_subject=True)
        lines += _lines_in(message, hits, in_subject=False)
    if order == "left":
        return sorted(lines, key=lambda line: SearchWords(line.left).words[::-1])
    return sorted(lines, key=lambda line: SearchWords(line.right).words) if order == "right" else lines


def _lines_in(message: Message, hits: Hits, *, in_subject: bool) -> Iterator[Line]:
    """Set out those of the index's hits that are in one message's subject, or in its text."""
    origin = message.position * MESSAGE_STRIDE + (SUBJECT_START if in_subject else 0)
    own = slice(*np.searchsorted(hits.firsts, [origin, origin + SUBJECT_START]))
    text = message.subject if in_subject else message.text
    if own.start == own.stop or not text:  # bare counts have hits and no text
        return
    words = SearchWords(text)
    for first, last in zip((hits.firsts[own] - origin).tolist(), (hits.lasts[own] - origin).tolist(), strict=True):
        start = words.span(first)[0]
        end = words.span(last)[1]
        reach_start = words.span(max(first - COLLOCATE_REACH, 0))[0]
        reach_end = words.span(min(last + COLLOCATE_REACH, len(words) - 1))[1]
        yield Line(
            message,
            left=_on_one_line(text[max(start - _CONTEXT_CHARACTERS, 0) : start]),
            hit=_on_one_line(text[start:end]),
            right=_on_one_line(text[end : end + _CONTEXT_CHARACTERS]),
            offset=None if in_subject else start,
            beside=f"{text[reach_start:start]} {text[end:reach_end]}",
        )


def _on_one_line(text: str) -> str:
    return re.sub(r"\s+", " ", Rejoined(text).text)


def opened_hit(hits: list[Token], shown: str, text: str, asked: str) -> Token | None:
    """Pick the hit in `shown` that the reader opens on: the first, unless a line has `asked` for its own.

    A line gives its offset in the message's `text`, or "subject". A mail is shown with what it quotes, so offsets can
    differ, and then the hit with the likest surroundings is taken.
    """
    if not hits or asked == "subject":
        return None
    if not asked.isdecimal() or len(asked) > len(str(len(text))):
        return hits[0]
    if shown == text:
        return min(hits, key=lambda hit: abs(hit.start - int(asked)))
    offset = int(asked)

    def likeness(hit: Token) -> int:
        before = _agreeing(shown[: hit.start][-_CONTEXT_CHARACTERS:][::-1], text[:offset][::-1])
        return before + _agreeing(shown[hit.start : hit.start + _CONTEXT_CHARACTERS], text[offset:])

    return max(hits, key=likeness)


def _agreeing(one: str, other: str) -> int:
    """Count the characters with which both begin."""
    return len(commonprefix([one, other]))  # noqa: RUF071


def collocates(bench: Workbench, query: Query, lines: list[Line]) -> list[Collocate]:
    """List the counted words that stand near the hits more often than their use elsewhere explains, surest first."""
    terms = bench.results.table("terms")[~folded_terms(bench).isin(list(map(folded, query.words)))].set_index("term")
    others = set(terms.index.tolist())
    counts: Counter[str] = Counter()  # the lines that have each word near their hit
    messages = defaultdict(set)
    for line in lines:
        for word in {token.term for token in terms_in(line.beside, others, bench.results.lemmas)}:
            counts[word] += 1
            messages[word].add(line.message.id)
    words = [word for word in terms.index if len(messages.get(word, ())) >= _FEWEST_MESSAGES]
    observed = np.array([counts[word] for word in words], float)
    expected = terms["uses"][words].to_numpy() / terms["uses"].sum() * counts.total()
    capitals = bench.results.capitals
    return [
        Collocate(capitals.get(words[at], words[at]), int(observed[at]), observed[at] / expected[at])
        for at in largest(excess_deviance(observed, expected), len(words))
    ]


def episodes_touched(bench: Workbench, found: Ranking) -> list[Touched]:
    """List every episode that has one of the messages, weak ones too, from the one that has most."""
    members = bench.results.table("story_messages")
    touched: dict[int, Touched] = {}
    for number, count in members["story"][members["position"].isin(found.positions)].value_counts().items():
        if not (story := bench.stories[number]).hidden:
            touched.setdefault(story.episode, Touched(bench.episodes[story.episode], story, count))
    return list(touched.values())


def storylines_touched(bench: Workbench, storylines: dict[int, Storyline], touched: list[Touched]) -> list[Storyline]:
    numbers = numbers_of(bench)[0]
    messages = Counter[int]()
    for episode, _, count in touched:
        messages[numbers[episode.episode]] += count
    return [storylines[number] for number, _ in messages.most_common() if len(storylines[number].stories) > 1]
