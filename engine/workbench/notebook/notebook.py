"""An archive's notebook, set against one fit: the notes on each of its things, and its tables with their names."""

import time
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.terms import SHOWN_TERMS
from engine.runs.message_anchors import about_message
from engine.runs.note_files import load_notes
from engine.runs.notes import INDEX, MEND, ROW, TAG, About, Note
from engine.runs.results import Results
from engine.runs.saved_hierarchy import shown_hierarchy
from engine.runs.schema import Message
from engine.workbench.exports.citations import PARTS, Citation, Citing, Source, citation, guess_citing
from engine.workbench.notebook.placing import (
    Place,
    about_interval,
    about_quiet,
    about_story,
    place_of_note,
)
from engine.workbench.notebook.slots import MOVES, Slot, split_by_subject
from engine.workbench.notebook.tags import Tags
from engine.workbench.notebook.ties import Ties

_WRITTEN = ("name", "note", "starred", "hidden", *MOVES)


class Notebook:
    """The notes as they were at the time `read_at`.

    A name or a note belongs to a whole episode, so it is the same on each of its stories and on the spikes that they
    lead. An episode, one story or one interval can be hidden, each with all that it holds.
    """

    def __init__(self, results: Results) -> None:
        self.results = results
        self.read_at = time.time()
        self.hierarchy = shown_hierarchy(results.run)
        stored = load_notes(results.run).current
        self.row_notes = {key: note for key, note in stored.items() if note.kind == ROW}
        self.index_notes = {key: note for key, note in sorted(stored.items()) if note.kind == INDEX}
        self.tags = Tags(results, {key: note for key, note in sorted(stored.items()) if note.kind == TAG})
        # The Archive page lists the mends, and the Chronology the rows.
        notes = {key: note for key, note in stored.items() if note.kind not in (MEND, ROW, INDEX, TAG)}
        self.ties = Ties(notes, partial(place_of_note, results, tree=self.hierarchy))
        self._placed: dict[Place | None, dict[str, Note]] = defaultdict(dict)
        for note_id, note in notes.items():
            if note.field != "tie":
                self._placed[self.ties.place(note_id, note)][note_id] = note

    def message(self, message: Message) -> Slot:
        return self._slot("message", message.position, about_message(self.results.messages, message))

    def written_on(self, message: Message) -> dict[str, Any]:
        """Give the entry of a message's slot without describing the message, which is too slow for a list."""
        return self._slot("message", message.position, {}).entry

    def event(self, interval: int, story: int | None) -> Slot:
        """Give the slot for the name of a story, or of a whole interval."""
        slots = self._around(interval, story)
        return slots.get("episode", slots["interval"])

    def hidings(self, interval: int, story: int | None) -> dict[str, Slot]:
        """Give, by kind, what can be hidden from a story or a whole interval, and whatever hides it now."""
        slots = self._around(interval, story)
        stories = self.results.table("stories")
        offered = {"interval"} if story is None else {"episode"}
        if story is not None and (stories["episode"] == stories["episode"][story]).sum() > 1:
            offered.add("story")
        return {kind: slot for kind, slot in slots.items() if kind in offered or slot.entry.get("hidden")}

    def interval(self, number: int) -> Slot:
        return self._slot("interval", number, about_interval(self.results, number))

    def story(self, number: int) -> Slot:
        return self._slot("story", number, about_story(self.results, number))

    def episode(self, number: int) -> Slot:
        peak = self.results.table("episodes")["story"][number - 1]
        return self._slot("episode", number, about_story(self.results, peak))

    def storyline(self, numbers: Sequence[int]) -> Slot:
        """Give the slot of storylines that are joined into one. It is known again by its strongest episode."""
        strongest = int(np.argmax(self.results.storyline_numbers == min(numbers))) + 1
        notes = {key: note for n in numbers for key, note in self._placed.get(Place("storyline", n), {}).items()}
        return Slot("storyline", self.episode(strongest).about, dict(sorted(notes.items())))

    def values(self, kind: str, field: str) -> dict[int, Any]:
        """Give one field of all the numbered things of a kind that have it."""
        return {int(key): entry[field] for key, entry in sorted(self._entries(kind).items()) if field in entry}

    def quiet_episode(self, number: int) -> Slot:
        return self._slot("quiet", number, about_quiet(self.results, number))

    def topic(self, family: str, number: int, terms: Sequence[str]) -> Slot:
        """`family` is "general" or, in the tree that is shown, "hierarchy" or "parent"."""
        tree = None if family == "general" else self.hierarchy
        model = tree.digest if tree else self.results.digest_of_general_topics
        shown_terms = [term.lower() for term in terms[:SHOWN_TERMS]]
        about = {"model": model, "family": family, "number": int(number), "terms": shown_terms}
        return Slot("topic", about, self._placed.get(Place(family, number), {}))

    def sender(self, sender: str) -> Slot:
        return self._slot("sender", sender, {"sender": sender})

    def citation_part(self, part: str) -> Slot:
        return self._slot("citing", part, {"part": part})

    def chronology(self) -> Slot:
        return self._slot("chronology", "", {})

    def row(self, row: str) -> Slot:
        """Give the slot of a row of the reader's own chronology."""
        return Slot(ROW, {"row": row}, {key: note for key, note in self.row_notes.items() if note.about["row"] == row})

    def everything(self) -> list[tuple[Place | None, Slot]]:
        """List all that is written, with its place. What this fit does not have has none."""
        slots: list[tuple[Place | None, Slot]] = [(None, slot) for slot in split_by_subject(self._placed.get(None, {}))]
        for place, notes in self._placed.items():
            if place:
                first = next(iter(notes.values()))
                slots.append((place, Slot(first.kind, first.about, notes)))
        slots = [(place, slot) for place, slot in slots if not slot.entry.keys().isdisjoint(_WRITTEN)]
        return sorted(slots, key=lambda found: found[1].about.get("start") or found[1].about.get("date") or "~")

    @cached_property
    def citing(self) -> Citing:
        columns = self.results.messages.metadata
        citing = guess_citing(columns)
        for part in PARTS:
            chosen = self.citation_part(part).entry
            column = chosen["column"] if chosen.get("column") in ("", "id", *columns) else citing[part].column
            citing[part] = Source(column, chosen.get("text", ""))
        return citing

    def citation(self, message: Message) -> Citation:
        return citation(vars(message) | message.metadata, self.citing)

    def footnote(self, message: Message) -> str:
        return self.citation(message).text

    def events(self) -> pd.DataFrame:
        table = self.named(self.results.table("events"), "interval", "interval")
        leading = self.stories().query("rank == 1").set_index("interval")[["name", "note", "hidden"]]
        table.loc[leading.index, leading.columns] = leading
        return table

    def stories(self) -> pd.DataFrame:
        table = self.named(self.results.table("stories"), "episode", "episode")
        for kind in ("story", "interval"):
            table["hidden"] |= self.named(table, kind, kind)["hidden"]
        return table

    def episodes(self) -> pd.DataFrame:
        table = self.named(self.results.episodes(), "episode", "episode")
        shown = self.stories().query("not hidden")["episode"]
        return table.assign(hidden=~table["episode"].isin(shown))

    def quiet_episodes(self) -> pd.DataFrame:
        return self.named(self.results.table("quiet_episodes"), "quiet", "episode")

    def topics(self) -> pd.DataFrame:
        topics = self.results.table("topics")
        general = self._entries("general")
        senders = self._entries("sender")
        entries = [
            general.get(int(topic), {}) if kind == "general" else senders.get(topic, {})
            for kind, topic in zip(topics["kind"].tolist(), topics["topic"].tolist(), strict=True)
        ]
        return _with_notes(topics, entries)

    def messages(self) -> pd.DataFrame:
        """List those of this run with a star or a note, by date."""
        entries = {place.key: slot.entry for place, slot in self.everything() if place and place.kind == "message"}
        messages = self.results.messages.at(sorted(map(int, entries))).sort_values("day", kind="stable")
        return messages.assign(
            starred=np.array([entries[position].get("starred", False) for position in messages.index], bool),
            note=pd.array([entries[position].get("note", "") for position in messages.index], "str"),
            footnote=pd.array([citation(one, self.citing).text for one in messages.to_dict("records")], "str"),
        )

    def named(self, table: pd.DataFrame, kind: str, column: str) -> pd.DataFrame:
        """Add `name`, `note` and `hidden` to a table of things of one kind, whose keys are in `column`."""
        entries = self._entries(kind)
        return _with_notes(table, [entries.get(key, {}) for key in table[column].tolist()])

    def _entries(self, kind: str) -> dict[int | str, dict[str, Any]]:
        return {place.key: self._slot(*place, {}).entry for place in self._placed if place and place.kind == kind}

    def _around(self, interval: int, story: int | None) -> dict[str, Slot]:
        """The slots of a story's episode, itself and its interval. With no story, the interval's leading one."""
        stories = self.results.table("stories")
        slots = {"interval": self.interval(interval)}
        if story is None:
            story = next(iter(stories.index[stories["interval"] == interval].tolist()), None)
        if story is None:
            return slots
        return {"episode": self.episode(int(stories["episode"][story])), "story": self.story(story), **slots}

    def _slot(self, kind: str, key: int | str, about: About) -> Slot:
        return Slot(kind, about, self._placed.get(Place(kind, key), {}))


def _with_notes(table: pd.DataFrame, entries: list[dict[str, Any]]) -> pd.DataFrame:
    texts = {field: pd.array([entry.get(field, "") for entry in entries], "str") for field in ("name", "note")}
    return table.assign(**texts, hidden=np.array([entry.get("hidden", False) for entry in entries], bool))
