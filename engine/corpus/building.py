"""From an archive's messages to a Corpus."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.archive.dates.days import format_date
from engine.archive.messages import UNDATED, Archive, leave_out, place_of
from engine.corpus.corpus import RARE_SENDERS, UNKNOWN_SENDER, Corpus
from engine.corpus.intervals import MAX_INTERVALS, first_days, interval_numbers, precise_enough, suggest_interval
from engine.corpus.matrices import with_values
from engine.corpus.vocabulary import Counted, count_terms
from engine.errors import InputError, Remedy
from engine.settings import Interval, Settings


def default_interval(messages: pd.DataFrame, settings: Settings) -> Interval:
    """Choose the interval for a fit whose settings name none."""
    if settings.preset == "paper":
        return "week"
    return suggest_interval(messages["day"].to_numpy(), messages["precision"].to_numpy())


def build_corpus(
    archive: Archive, settings: Settings, batches: Iterable[pd.DataFrame] | None = None
) -> tuple[Corpus, pd.DataFrame]:
    """Count an archive's terms. Returns the corpus, and the report's rows for the messages that are not in it.

    `batches` gives the subjects and texts, indexed by position, of an archive that has left them on disk.
    """
    messages = archive.messages
    time_order = np.argsort(messages["day"].to_numpy(), kind="stable")
    interval: Interval | None = None
    if archive.counts is not None and archive.vocabulary is not None:
        placed = np.ones(len(messages), bool)
        numbers = messages["day"].to_numpy()
        counted = Counted(archive.counts, archive.vocabulary, [], {})
    else:
        interval = settings.interval or default_interval(messages, settings)
        placed = precise_enough(messages["precision"].to_numpy(), interval)
        numbers = interval_numbers(messages["day"].to_numpy(), interval)
        _require_intervals(archive, numbers, placed, interval)
        texts = (_modelled_text(batch, settings).where(placed[batch.index], "") for batch in batches or [messages])
        counted = count_terms(texts, int(placed.sum()), settings, time_order)
    counts, vocabulary, languages, phrases, fresh = counted
    del counted  # or its counts would stay in memory beside the reordered ones
    worded = np.diff(counts.indptr) > 0
    if not worded.any():
        raise InputError(
            f"{archive.name} leaves an empty vocabulary: apart from the commonest words, none occurs in "
            "several messages.",
            Remedy("Add messages, or check that the text column holds the text", "text_column"),
        )

    kept = time_order[worded[time_order]]
    _require_intervals(archive, numbers, worded, interval)
    span = np.arange(numbers[placed].min() if interval else 0, numbers[placed].max() + 1)
    starts = _starts(span, interval) if interval else list(map(str, span))
    entities, names = pd.factorize(_senders(messages["author"].iloc[kept], settings.pool_senders_under), sort=True)
    intervals = numbers[kept] - span[0]
    if not np.array_equal(kept, np.arange(len(messages))):
        fresh = None if fresh is None else with_values(counts, fresh)[kept].data
        counts = counts[kept]
    corpus = Corpus(
        counts, vocabulary, kept, entities, list(names), intervals, starts, interval, languages, phrases, fresh
    )

    vague = messages[~placed]
    too_vague = "only its " + vague["precision"] + f" is known, and the fit is by {interval}"
    left_out = [
        leave_out(vague, too_vague.mask(vague["precision"] == UNDATED, "it has no date")),
        leave_out(messages[placed & ~worded], "none of its words is in the vocabulary"),
    ]
    return corpus, pd.concat(left_out).sort_index().reset_index(drop=True)


def regrouped(corpus: Corpus, days: NDArray[np.int64], interval: Interval) -> Corpus:
    """Regroup the same messages by a longer interval. `days` has the day of each of the corpus's rows."""
    numbers = interval_numbers(days, interval)
    starts = _starts(np.arange(numbers[0], numbers[-1] + 1), interval)
    return replace(corpus, intervals=numbers - numbers[0], starts=starts, interval=interval)


def _modelled_text(batch: pd.DataFrame, settings: Settings) -> pd.Series:
    # The full stop keeps a phrase from running out of the subject into the text.
    return batch["subject"] + " .\n" + batch["text"] if settings.include_subject else batch["text"]


def _starts(numbers: NDArray[np.int64], interval: Interval) -> list[str]:
    return [format_date(day, "day") for day in first_days(numbers, interval)]


def _require_intervals(
    archive: Archive, all_numbers: NDArray[np.int64], chosen: NDArray[np.bool_], interval: Interval | None
) -> None:
    """Refuse a timeline that the chosen messages would make too short or too long."""
    name = archive.name
    numbers = all_numbers[chosen]
    if not len(numbers):
        raise InputError(f"{name} has no date precise enough for a fit by {interval}. Choose a longer interval.")
    if numbers.min() == numbers.max():
        cause = f"{name} has all its messages in one {interval or 'interval'}, so there are no two to compare."
        if interval in (None, "day"):
            raise InputError(f"{cause} Add messages from other dates.")
        raise InputError(cause, Remedy("Add messages from other dates, or choose a shorter interval", "interval"))
    span = numbers.max() - (numbers.min() if interval else 0) + 1
    if span > MAX_INTERVALS:
        stray = archive.messages[chosen].iloc[np.argmax(np.abs(numbers - np.median(numbers)))]
        written = format_date(stray["day"], stray["precision"])
        where = place_of(stray["file"], stray["row"])
        raise InputError(
            f"{name} spans {span:,} {interval or 'interval'}s, and the limit is {MAX_INTERVALS:,}. The date farthest "
            f"from the rest is {written}, at {where}.",
            Remedy("A mistyped date can be corrected or left out", "date_corrections"),
            Remedy("Or choose a longer interval", "interval"),
        )


def _senders(authors: pd.Series, fewest: int) -> pd.Series:
    authors = authors.replace("", UNKNOWN_SENDER)
    return authors.mask(authors.map(authors.value_counts()) < fewest, RARE_SENDERS) if fewest else authors
