"""The reader's notes, set against one fit: each table with its names, and where a new note goes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.terms import SHOWN_TERMS
from engine.runs.results import Results
from engine.runs.saved_hierarchy import latest_hierarchy
from engine.runs.schema import Message
from engine.workbench.citations import Citing, footnote, guess_citing
from engine.workbench.notes import Entry, Kind, load_notes, save_note

_SHARED_TERMS = 3
# An interval, and one of its stories or None for the whole of it.
Spot = tuple[int, int | None]
# The keys of the notes on each row of a table.
Keys = dict[int, list[str]]


class Slot(NamedTuple):
    """Where one thing's name and note are kept, and what is there now."""

    kind: Kind
    key: str
    entry: Entry
    about: Entry


class Notebook:
    """The notes as they were when it was made."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self._notes = load_notes(results.run)

    def save(self, slot: Slot, field: str, value: object) -> None:
        save_note(self.results.run, slot.kind, slot.key, field, value, slot.entry.get(field), slot.about)

    def entries(self, kind: Kind) -> dict[str, Entry]:
        return self._notes.get(kind, {})

    def message(self, message_id: str) -> Slot:
        return self._slot("messages", message_id, {})

    def citation_part(self, part: str) -> Slot:
        return self._slot("citing", part, {})

    def topic(self, kind: str, topic: object, terms: Sequence[str]) -> Slot:
        return self._slot("topics", self._topic_key(kind, topic), {"terms": list(terms[:SHOWN_TERMS])})

    def event(self, interval: int, story: int | None) -> Slot:
        """A story is known again by its date and its terms, and an interval by its date."""
        event = self.results.table("events").iloc[interval]
        terms = [] if story is None else list(self.results.table("stories")["terms"].iloc[story][:SHOWN_TERMS])
        about = {"start": event["start"], "days": [int(event["first_day"]), int(event["last_day"])], "terms": terms}
        placed = self.placed_events.get((interval, story), [])
        return self._slot("events", placed[0] if placed else " ".join([event["start"], *terms]), about)

    def quiet_episode(self, number: int) -> Slot:
        """It is known again by its sender, its dates and its terms."""
        episode = self._quiet.iloc[number - 1]
        terms, days = list(episode["terms"][:SHOWN_TERMS]), [int(episode["first_day"]), int(episode["last_day"])]
        about = {"sender": episode["sender"], "start": episode["start"], "days": days, "terms": terms}
        placed = self.placed_quiet.get(number - 1, [])
        return self._slot("quiet", placed[0] if placed else " ".join([about["start"], about["sender"], *terms]), about)

    @cached_property
    def placed_quiet(self) -> Keys:
        placed = defaultdict(list)
        for key, entry in self.entries("quiet").items():
            own = self._quiet[self._quiet["sender"] == entry["sender"]]
            if (row := _same_matter(entry, _at_that_time(entry, own))) is not None:
                placed[row].append(key)
        return dict(placed)

    @cached_property
    def placed_events(self) -> dict[Spot, list[str]]:
        """The keys of the notes at each spot. Those dated outside this fit have none."""
        placed = defaultdict(list)
        for key, entry in self.entries("events").items():
            if spot := self._place(entry):
                placed[spot].append(key)
        return dict(placed)

    @cached_property
    def citing(self) -> Citing:
        columns = self.results.messages.metadata
        chosen = {part: entry["column"] for part, entry in self.entries("citing").items()}
        return guess_citing(columns) | {part: name for part, name in chosen.items() if name in ("", "id", *columns)}

    def footnote(self, message: Message) -> str:
        return footnote(vars(message) | message.metadata, self.citing)

    def events(self) -> pd.DataFrame:
        """An interval without a name of its own goes by its leading story's, and is hidden with it."""
        ranks = self.results.table("stories")["rank"]
        keys: Keys = defaultdict(list)
        for (interval, story), own in sorted(self.placed_events.items(), key=lambda item: item[0][1] is not None):
            keys[interval] += own * (story is None or bool(ranks.iloc[story] == 1))
        return self._annotated(self.results.table("events"), keys)

    def stories(self) -> pd.DataFrame:
        return self._annotated(self.results.table("stories"), self._story_keys)

    def episodes(self) -> pd.DataFrame:
        """An episode has the notes of all its stories, its peak's first."""
        episodes, numbers = self.results.episodes(), self.results.table("stories")["episode"]
        keys: Keys = defaultdict(list)
        peaks = set(episodes["story"])
        for story in sorted(self._story_keys, key=lambda story: story not in peaks):
            keys[numbers.iloc[story] - 1] += self._story_keys[story]
        return self._annotated(episodes, keys)

    def quiet_episodes(self) -> pd.DataFrame:
        return self._annotated(self.results.table("quiet_episodes"), self.placed_quiet, "quiet")

    def topics(self) -> pd.DataFrame:
        topics = self.results.table("topics")
        return self._named(topics, list(map(self._topic_key, topics["kind"].tolist(), topics["topic"].tolist())))

    def branches(self, topics: pd.DataFrame, number: str) -> pd.DataFrame:
        """The topics of the hierarchy that has this number."""
        return self._named(topics, [self._topic_key(f"hierarchy-{number}", topic) for topic in topics["topic"]])

    def messages(self) -> pd.DataFrame:
        """Those of this run with a star or a note, by date."""
        saved, entries = self.results.messages, self.entries("messages")
        positions = saved.ids.get_indexer(list(entries)) if entries else np.zeros(0, int)
        messages = saved.at(positions[positions >= 0].tolist()).sort_values("day", kind="stable")
        return messages.assign(
            starred=np.array([bool(entries[own].get("starred")) for own in messages["id"]], bool),
            note=pd.array([entries[own].get("note", "") for own in messages["id"]], "str"),
            footnote=pd.array([footnote(message, self.citing) for message in messages.to_dict("records")], "str"),
        )

    def topic_of(self, key: str) -> tuple[str, str, bool]:
        """The kind and the topic that a key names, and whether this run shows that topic."""
        if key.startswith("entity "):
            return (
                "entity",
                key.removeprefix("entity "),
                key.removeprefix("entity ") in self.results.corpus.entity_names,
            )
        fit, kind, topic = key.split(" ")
        latest = latest_hierarchy(self.results.run)
        return kind, topic, fit == self._fit and kind in ("general", latest and f"hierarchy-{latest.number}")

    @property
    def _fit(self) -> str:
        return self.results.run.created.isoformat()

    @cached_property
    def _quiet(self) -> pd.DataFrame:
        quiet, events = self.results.table("quiet_episodes"), self.results.table("events").set_index("start")
        return quiet.join(events["first_day"], "start").join(events["last_day"], "end")

    @cached_property
    def _story_keys(self) -> Keys:
        """An interval's name and note go to its leading story too, and hiding it hides them all."""
        stories = self.results.table("stories")
        keys: Keys = defaultdict(list)
        for (interval, story), own in sorted(self.placed_events.items(), key=lambda item: item[0][1] is None):
            inside = stories.index[stories["interval"] == interval] if story is None else [story]
            for place, number in enumerate(inside):
                keys[number] += [key for key in own if not place or self.entries("events")[key].get("hidden")]
        return keys

    def _place(self, entry: Entry) -> Spot | None:
        events, stories = self.results.table("events"), self.results.table("stories")
        if (near := _at_that_time(entry, events)).empty:
            return None
        if (story := _same_matter(entry, stories[stories["interval"].isin(near.index)])) is not None:
            return int(stories["interval"].iloc[story]), story
        return int(near["strength"].idxmax()), None

    def _topic_key(self, kind: str, topic: object) -> str:
        """Topic 3 of another fit is another topic, but a sender is the same sender."""
        return f"entity {topic}" if kind == "entity" else f"{self._fit} {kind} {topic}"

    def _slot(self, kind: Kind, key: str, about: Entry) -> Slot:
        return Slot(kind, key, self.entries(kind).get(key, {}), about)

    def _named(self, table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
        entries = [self.entries("topics").get(key, {}) for key in keys]
        return table.assign(**{f: pd.array([entry.get(f, "") for entry in entries], "str") for f in ("name", "note")})

    def _annotated(self, table: pd.DataFrame, keys: Keys, kind: Kind = "events") -> pd.DataFrame:
        names, notes, hidden = [""] * len(table), [""] * len(table), np.zeros(len(table), bool)
        for row, own in keys.items():
            entries = [self.entries(kind)[key] for key in dict.fromkeys(own)]
            names[row] = next((entry["name"] for entry in entries if entry.get("name")), "")
            notes[row] = "\n\n".join(entry["note"] for entry in entries if entry.get("note"))
            hidden[row] = any(entry.get("hidden") for entry in entries)
        return table.assign(name=pd.array(names, "str"), note=pd.array(notes, "str"), hidden=hidden)


def _at_that_time(entry: Entry, table: pd.DataFrame) -> pd.DataFrame:
    first, last = entry["days"]
    return table[(table["first_day"] <= last) & (table["last_day"] >= first)]


def _same_matter(entry: Entry, candidates: pd.DataFrame) -> int | None:
    """The row that shares the most terms with a note, if it shares enough."""
    terms = set(entry["terms"])
    shared = [len(terms.intersection(own[:SHOWN_TERMS])) for own in candidates["terms"]]
    enough = terms and max(shared, default=0) >= min(_SHARED_TERMS, len(terms))
    return int(candidates.index[np.argmax(shared)]) if enough else None
