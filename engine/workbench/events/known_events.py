"""The reader's list of known events: kept in the notebook, and set beside what the archive says."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.chronology.evidence import LEAST_SHARE, Word, share_of, telling_words
from engine.analysis.chronology.sentences import can_stand_alone
from engine.archive.dates.days import format_date, last_day
from engine.corpus.matrices import Integers
from engine.corpus.search_words import folded
from engine.corpus.stop_words import stop_words_of
from engine.corpus.tokens import stem_of, tokenise
from engine.runs.schema import Episode
from engine.runs.search_index import MESSAGE_STRIDE
from engine.workbench.bench import Workbench
from engine.workbench.chronology.passages import sentences_in
from engine.workbench.chronology.rows import Row, stories_with
from engine.workbench.keeping import kept
from engine.workbench.messages.rankings import found_by
from engine.workbench.search.query import Query, query_for

FOUND = "found"
FAINT = "found, but could be chance"
MENTIONED = "mentioned, with no spike"
ELSEWHEN = "mentioned at another time"
NOT_FOUND = "not found"
OUTSIDE = "outside the archive"
_RESULTS = [FOUND, FAINT, MENTIONED, ELSEWHEN]
# A list's date may be a little late, and news takes time.
_DAYS_BEFORE = 2
_DAYS_AFTER = 21
_READ_MESSAGES = 15


class KnownEvent(NamedTuple):
    date: str
    label: str
    first_day: int
    last_day: int
    interval: int  # −1 outside the archive


class Verdict(NamedTuple):
    event: KnownEvent
    result: str
    episode: int = 0  # 0 for none
    words: str = ""  # of the label: those that the quotation has, or else the rarest name
    row: Row | None = None
    users: int = 0  # the messages with that name


def known_events(bench: Workbench) -> list[KnownEvent]:
    """List those of the period in view, by date."""
    firsts, lasts = bench.results.corpus.day_spans
    listed = []
    for known in sorted(bench.notebook.chronology().entry.get("events", []), key=lambda known: known["day"]):
        until = int(max(last_day(known["day"], known["precision"]), known.get("last_day", 0)))
        interval = max(int(np.searchsorted(firsts, known["day"], side="right")) - 1, 0)
        is_outside = until < firsts[0] or known["day"] > lasts[-1]
        listed.append(KnownEvent(_dates_of(known), known["label"], known["day"], until, -1 if is_outside else interval))
    if len(bench.shown_events) == len(bench.events):
        return listed
    first, last = bench.days_in_view
    return [event for event in listed if event.last_day >= first and event.first_day <= last]


def verdicts_on(bench: Workbench, events: list[KnownEvent]) -> list[Verdict]:
    known = _verdicts(bench)
    for event in events:
        if event not in known:
            known[event] = _verdict(bench, event)
    return [known[event] for event in events]


@kept
def _verdicts(_: Workbench) -> dict[KnownEvent, Verdict]:
    return {}


def unlisted_episodes(bench: Workbench, verdicts: list[Verdict]) -> list[Episode]:
    """List those that stand out, and that no known event accounts for."""
    found = {verdict.episode for verdict in verdicts}
    return [one for one in bench.standing_episodes if one.episode not in found and not one.hidden]


def verdicts_table(bench: Workbench, verdicts: list[Verdict]) -> pd.DataFrame:
    cells = []
    for event, result, episode, words, row, _ in verdicts:
        quoted = [row.quotation, row.message.id, bench.notebook.footnote(row.message)] if row else ["", "", ""]
        cells.append([event.date, event.label, result, episode, words, *quoted])
    return pd.DataFrame(cells, columns=["date", "label", "result", "episode", "words", "quotation", "id", "footnote"])


def _verdict(bench: Workbench, event: KnownEvent) -> Verdict:
    if event.interval < 0:
        return Verdict(event, OUTSIDE)
    stop_words = frozenset().union(*map(stop_words_of, bench.summary["languages"]))
    labels = [_weighed(bench, part) for part in telling_words(event.label, stop_words)]
    if found := [scored for label in labels for scored in _evidence(bench, event, label)]:
        return min(found, key=lambda scored: (_RESULTS.index(scored[1].result), -scored[0]))[1]
    if not labels:
        return Verdict(event, NOT_FOUND)
    rarest = max(
        (word for label in labels for word in label), key=lambda word: (word.is_name, word.weight, len(word.term))
    )
    return Verdict(event, NOT_FOUND, words=rarest.written, users=len(found_by(bench, Query(query_for(rarest.term)))))


def _weighed(bench: Workbench, spellings: dict[str, str]) -> list[Word]:
    """A name has a capital in the archive or, if that lacks the word, within the label."""
    results = bench.results
    words = []
    for place, (term, written) in enumerate(spellings.items()):
        users = len(_users(bench, term))
        is_name = term in results.capitals or (term not in results.rarities and place > 0 and written[0].isupper())
        words.append(Word(term, written, np.log((len(results.messages.days) + 2) / (users + 1)), is_name))
    return words


def _evidence(bench: Workbench, event: KnownEvent, label: list[Word]) -> Iterator[tuple[float, Verdict]]:
    """Yield the sentences that tell of it, with their shares of its label. At another time one needs every word."""
    saved = bench.results.messages
    shares = np.zeros(len(saved.days))
    for word in label:
        shares[_users(bench, word.term)] += word.weight / sum(other.weight for other in label)
    is_timely = (saved.last_days >= event.first_day - _DAYS_BEFORE) & (saved.days <= event.last_day + _DAYS_AFTER)
    is_likely = shares.round(6) >= np.where(is_timely, LEAST_SHARE, 1)
    likely = np.flatnonzero(is_likely if bench.chosen is None else is_likely & bench.chosen)
    order = np.lexsort([abs(saved.days[likely] - event.first_day), -shares[likely].round(6), ~is_timely[likely]])
    for message in bench.messages(likely[order][:_READ_MESSAGES].tolist()):
        for span in sentences_in(message.text):
            sentence = message.text[span.start : span.end]
            terms = {token.term for token in tokenise(sentence)}
            held = [word for word in label if word.is_among(terms)]
            if not (share := share_of(label, held)) or not can_stand_alone(message.text, span):
                continue
            row = Row(message.day, message, span, " ".join(sentence.split()))
            verdict = Verdict(event, ELSEWHEN, 0, ", ".join(word.written for word in held), row)
            if is_timely[message.position]:
                yield share, _at_its_time(bench, verdict, held, message.position)
            elif held == label:
                yield share, verdict


def _users(bench: Workbench, word: str) -> Integers:
    """The positions of the messages with any form of a word."""
    places = bench.results.search_index.places_of(f"{folded(stem)}*" if (stem := stem_of(word)) else folded(word))
    return np.unique(places // MESSAGE_STRIDE)


def _at_its_time(bench: Workbench, verdict: Verdict, held: list[Word], position: int) -> Verdict:
    """A long message may be in a story of another matter, so the story's own terms must have one of the words."""
    for story in stories_with(bench, position):
        if any(word.is_among(" ".join(story.terms).lower().split()) for word in held):
            result = FOUND if bench.episodes[story.episode].stands_out else FAINT
            return verdict._replace(result=result, episode=story.episode)
    return verdict._replace(result=MENTIONED)


def _dates_of(known: dict[str, Any]) -> str:
    first = format_date(known["day"], known["precision"])
    until = known.get("last_day", 0)
    is_range = until > last_day(known["day"], known["precision"])
    return f"{first} to {format_date(int(until), known['precision'])}" if is_range else first


def save_known_events(bench: Workbench, events: pd.DataFrame) -> None:
    """Keep a table of `day`, `precision`, `last_day` and `label`. An empty one removes the list."""
    bench.notebook.chronology().save(bench.run, "events", events.to_dict("records"))
