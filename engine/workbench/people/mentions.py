"""What a name's mentions lead to, and the names of a group of messages."""

from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.messages.relations import association
from engine.analysis.names.finding import CAPITALISING_LANGUAGES
from engine.archive.marked_names import Kind
from engine.archive.messages import MARKED_NAMES, NO_DAY
from engine.corpus.matrices import Doubles, Integers, largest
from engine.corpus.search_words import SearchWords
from engine.corpus.tokens import Token
from engine.runs.schema import EXPORTED_COLUMNS, METADATA_PREFIX, Episode, Message
from engine.runs.search_index import MESSAGE_STRIDE
from engine.workbench.bench import Workbench
from engine.workbench.messages.rankings import Ranking, by_date
from engine.workbench.messages.reading import Marks
from engine.workbench.people.correspondents import parties_of, spans_of
from engine.workbench.people.index import Name, NameIndex, index_of

_SHOWN = 6
_FEWEST_FOR_A_NEWCOMER = 3  # messages, in all the archive


class Cast(NamedTuple):
    """Those that stand out in some messages. A newcomer is in no earlier one."""

    people: list[Name]
    places: list[Name]
    newcomers: list[Name]


def is_marked(bench: Workbench) -> bool:
    return METADATA_PREFIX + MARKED_NAMES in bench.results.messages.metadata


def capitalises_nouns(bench: Workbench) -> bool:
    return any(language in CAPITALISING_LANGUAGES for language in bench.summary["languages"][:1])


def mentioning(bench: Workbench, name: Name) -> Ranking:
    """List the messages that mention a name, by date, scored by their mentions."""
    mentions = index_of(bench).mentions
    positions, hits = np.unique(mentions["position"].to_numpy()[mentions["name"] == name.number], return_counts=True)
    return by_date(bench, Ranking(positions.astype(np.int64), hits.astype(float), "score"))


def marks_of_name(bench: Workbench, name: Name) -> Marks:
    index = index_of(bench)

    def find_in(message: Message) -> list[Token]:
        return [Token(name.key, start, end) for start, end, one in index.mentions_in(message.position) if one is name]

    return Marks(lambda _: [], {}, find_in)


def speakers_of(bench: Workbench, name: Name) -> list[tuple[Name, int]]:
    """List the others who wrote most of the messages that mention a name, with their numbers."""
    index = index_of(bench)
    senders = parties_of(bench, "author")
    messages = senders["name"][senders["position"].isin(index.positions_of(name))].value_counts()
    others = messages.drop(name.number, errors="ignore").head(_SHOWN)
    return [(index.names[number], count) for number, count in others.items()] if bench.senders else []


def companions_of(bench: Workbench, name: Name) -> list[Name]:
    index = index_of(bench)
    scores = _standing_out(index, index.positions_of(name))
    scores[name.number] = 0
    return [index.names[number] for number in largest(scores, _SHOWN)]


def episodes_of_name(bench: Workbench, name: Name) -> list[Episode]:
    """List those that stand out and mention it more than the archive does, by how much."""
    members = bench.results.episode_messages
    mentions = members.assign(has=members["position"].isin(index_of(bench).positions_of(name)))
    counts = mentions.groupby("episode")["has"].agg(["sum", "mean"])
    usual = name.messages / bench.archive["messages"]
    scores = np.sqrt(counts["sum"]) * np.log(np.maximum(counts["mean"] / max(usual, 1e-300), 1))
    return [bench.episodes[counts.index[place]] for place in largest(scores.to_numpy(), _SHOWN)]


def cast_of(bench: Workbench, index: NameIndex, ranking: Ranking) -> Cast:
    scores = _standing_out(index, ranking.positions)
    standing = [index.names[number] for number in largest(scores, len(scores))]

    def leading(kind: Kind) -> list[Name]:
        return [name for name in standing if name.kind == kind][:_SHOWN]

    return Cast(leading("person"), leading("place"), _newcomers(bench, index, ranking.positions))


def _newcomers(bench: Workbench, index: NameIndex, positions: Integers) -> list[Name]:
    """The index may miss a mention, or have it under another name, so a search for the surname must agree."""
    saved = bench.results.messages
    inside = np.bincount(positions, minlength=len(saved.days)) > 0
    present = index.in_messages @ inside

    def begin_here(messages: Integers) -> bool:
        elsewhere = saved.days[messages[~inside[messages]]]
        first = saved.last_days[messages[inside[messages]]].min(initial=NO_DAY)
        return first <= elsewhere.min(initial=NO_DAY) and NO_DAY not in elsewhere

    def is_new(name: Name) -> bool:
        own = index.positions_of(name)
        words = SearchWords(next(iter(name.written))).words
        if not (words and begin_here(own)):
            return False
        return begin_here(np.union1d(own, bench.results.search_index.places_of(words[-1]) // MESSAGE_STRIDE))

    recurring = (name for name in index.ranked if name.kind == "person" and name.messages >= _FEWEST_FOR_A_NEWCOMER)
    return list(islice((name for name in recurring if present[name.number] and is_new(name)), _SHOWN))


def span_of_name(bench: Workbench, name: Name) -> tuple[Message, Message] | None:
    """Give the first and the last of the dated messages that mention it."""
    positions = index_of(bench).positions_of(name)
    days = bench.results.messages.days[positions]
    positions, days = positions[days != NO_DAY], days[days != NO_DAY]
    if not len(positions):
        return None
    first, last = bench.messages([positions[days.argmin()], positions[days.argmax()]])
    return first, last


def names_table(bench: Workbench) -> pd.DataFrame:
    index = index_of(bench)
    spans = spans_of(bench, index.mentions, ["name"])
    firsts, lasts = (spans[end].to_dict() for end in ("first", "last"))
    sent, received = (parties_of(bench, role)["name"].value_counts().to_dict() for role in ("author", "recipient"))
    rows = []
    for name in index.ranked:
        if name.messages:
            number = name.number
            forms = ";".join(form.replace(";", ",") for form in name.written)
            dates = firsts.get(number, ""), lasts.get(number, "")
            rows.append(
                (name.name, name.kind, name.messages, forms, *dates, sent.get(number, 0), received.get(number, 0))
            )
    return pd.DataFrame(rows, columns=EXPORTED_COLUMNS["names"])


def _standing_out(index: NameIndex, positions: Integers) -> Doubles:
    chosen = np.bincount(positions, minlength=index.in_messages.shape[1]).astype(float)
    return association(index.in_messages @ chosen, np.diff(index.in_messages.indptr).astype(float))
