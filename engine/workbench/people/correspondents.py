"""Who writes to whom. Senders and recipients go by their names in the index, so a merge there joins their letters."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.archive.dates.days import format_date
from engine.archive.messages import NO_DAY
from engine.archive.senders import parties_in
from engine.workbench.bench import Workbench
from engine.workbench.messages.rankings import Ranking, by_date
from engine.workbench.people.index import Name, index_of
from engine.workbench.periods import Periods, periods_between

_MOST_PERIODS = 110
# Letters written at random would leave a gap this many times the mean once in twenty.
_LONG_GAP = 3
_SHORTEST_SILENCE = 7  # days


class Pair(NamedTuple):
    """`first` wrote at least as many as `second`."""

    first: Name
    second: Name
    there: int
    back: int


class Silence(NamedTuple):
    after: int  # the place in the exchange of the message that it follows
    days: int
    first_day: int  # those of the messages on either side
    last_day: int
    unplaced: int  # the messages of the exchange that might fall in it, if their dates were known better


class Exchange(NamedTuple):
    pair: Pair
    messages: Ranking  # by date
    silences: list[Silence]


def parties_of(bench: Workbench, role: str) -> pd.DataFrame:
    """Tabulate each `position` with the `name` (its number) of each of its senders, or recipients."""
    index = index_of(bench)
    if role not in index.tables:
        cells = bench.results.messages.category(role)
        named = [
            (code, name.number)
            for code, cell in enumerate(cells.categories)
            for name in dict.fromkeys(map(index.of, parties_in(cell)))
            if name
        ]
        messages = pd.DataFrame({"position": np.arange(len(cells)), "cell": cells.codes.astype(np.int64)})
        index.tables[role] = messages.merge(pd.DataFrame(named, columns=["cell", "name"], dtype=np.int64)).drop(
            columns="cell"
        )
    return index.tables[role]


def messages_as(bench: Workbench, name: Name, *roles: str) -> Ranking:
    """List by date the messages in which a name has one of these roles."""
    tables = (parties_of(bench, role) for role in roles)
    positions = np.unique(np.concatenate([table["position"][table["name"] == name.number] for table in tables]))
    return by_date(bench, Ranking.unscored(positions.tolist()))


def letters_of(bench: Workbench) -> pd.DataFrame:
    """Tabulate the `position`, `sender` and `recipient` of the messages in view, once for each pair of them."""
    index = index_of(bench)
    if "letters" not in index.tables:
        senders = parties_of(bench, "author").rename(columns={"name": "sender"})
        recipients = parties_of(bench, "recipient").rename(columns={"name": "recipient"})
        index.tables["letters"] = senders.merge(recipients).query("sender != recipient")
    letters = index.tables["letters"]
    return letters if bench.chosen is None else letters[bench.chosen[letters["position"]]]


def pairs_of(bench: Workbench, among: Sequence[Name] | None = None) -> list[Pair]:
    """List the busiest first. With `among`, each pair has one of those."""
    names = index_of(bench).names
    letters = letters_of(bench)
    if among is not None:
        letters = letters[letters[["sender", "recipient"]].isin([name.number for name in among]).any(axis=1)]
    counts = letters.groupby(["sender", "recipient"]).size().to_dict()
    pairs = [
        Pair(names[sender], names[recipient], there, back)
        for (sender, recipient), there in counts.items()
        if (there, recipient) > ((back := counts.get((recipient, sender), 0)), sender)
    ]
    return sorted(pairs, key=lambda pair: -pair.there - pair.back)


def traffic(bench: Workbench, pairs: Sequence[Pair]) -> tuple[Periods, pd.DataFrame]:
    """Count the `messages` of each `pair` (its place) by `period` and by whether they went `back`."""
    periods = periods_between(*bench.days_in_view, bench.interval, _MOST_PERIODS)
    ways = [
        (place, back, *(name.number for name in (pair.first, pair.second)[:: -1 if back else 1]))
        for place, pair in enumerate(pairs)
        for back in (False, True)
    ]
    letters = letters_of(bench).merge(pd.DataFrame(ways, columns=["pair", "back", "sender", "recipient"]))
    letters = letters[bench.results.corpus_rows[letters["position"]] >= 0]
    period = np.searchsorted(periods.last_days, bench.results.messages.days[letters["position"]])
    counts = letters.assign(period=period).groupby(["pair", "back", "period"]).size()
    return periods, counts.reset_index(name="messages")


def exchange_of(bench: Workbench, one: Name, other: Name) -> Exchange:
    letters = letters_of(bench)
    there, back = (
        letters["position"][(letters["sender"] == sender.number) & (letters["recipient"] == recipient.number)]
        for sender, recipient in ((one, other), (other, one))
    )
    messages = by_date(bench, Ranking.unscored(np.union1d(there, back).tolist()))
    return Exchange(Pair(one, other, len(there), len(back)), messages, _silences(bench, messages))


def _silences(bench: Workbench, messages: Ranking) -> list[Silence]:
    """A silence lies between two messages whose days are known."""
    saved = bench.results.messages
    days, last_days = saved.days[messages.positions], saved.last_days[messages.positions]
    exact = np.flatnonzero((days == last_days) & (days != NO_DAY))
    if bench.interval is None or len(exact) < 2:
        return []
    least = max(_LONG_GAP * np.diff(days[exact]).mean(), _SHORTEST_SILENCE)
    silences = []
    for earlier, later in pairwise(exact.tolist()):
        first, last = int(days[earlier]), int(days[later])
        if last - first >= least:
            unplaced = ((days != last_days) & (days < last) & (last_days > first)) | (days == NO_DAY)
            silences.append(Silence(earlier, last - first, first, last, int(unplaced.sum())))
    return silences


def spans_of(bench: Workbench, table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Give the dates of the `first` and the `last` dated message of each group of a table's `position`s."""
    saved = bench.results.messages
    dated = table.assign(day=saved.days[table["position"]]).query(f"day != {NO_DAY}")
    ends = dated.sort_values("day", kind="stable").groupby(keys)["position"].agg(["first", "last"])
    precisions = saved.category("precision")
    return ends.map(lambda position: format_date(int(saved.days[position]), precisions[position]))


def correspondents_table(bench: Workbench) -> pd.DataFrame:
    names = index_of(bench).names
    letters = letters_of(bench)
    counts = letters.groupby(["sender", "recipient"]).size().to_frame("messages")
    table = counts.join(spans_of(bench, letters, ["sender", "recipient"])).fillna("").reset_index()
    table = table.sort_values("messages", ascending=False, kind="stable", ignore_index=True)
    numbers = {f"{role}_number": table[role] for role in ("sender", "recipient")}
    named = {role: pd.array([names[number].name for number in table[role]], "str") for role in ("sender", "recipient")}
    return table.assign(**numbers, **named)
