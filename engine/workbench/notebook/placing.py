"""Describe a fit's events and topics so that another fit can know them again, and find what a note is about."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.terms import KEPT_TERMS, SHOWN_TERMS
from engine.errors import InputError
from engine.runs.message_anchors import find_message
from engine.runs.notes import About, Note
from engine.runs.results import Results
from engine.runs.saved_hierarchy import SavedHierarchy

# Of the ten leading terms. An event must agree in its dates too, so it needs fewer than a topic.
_TERMS_OF_SAME_EVENT = 3
_TERMS_OF_SAME_TOPIC = 7
# A refit reorders a topic's terms, so this many will do among its first twenty. Seven there took some wrong topics.
_TERMS_OF_REORDERED_TOPIC = 8


class Place(NamedTuple):
    """A thing of one fit. `kind` is a note's or, for a topic, its family. A message's `key` is its position.

    The families are "general", and "hierarchy" and "parent" of the tree that is shown.
    """

    kind: str
    key: int | str


def about_interval(results: Results, interval: int) -> About:
    event = results.table("events").iloc[interval]
    return {"start": event["start"], "days": [int(event["first_day"]), int(event["last_day"])]}


def about_story(results: Results, number: int) -> About:
    story = results.table("stories").iloc[number]
    return about_interval(results, story["interval"]) | {"terms": list(story["terms"][:SHOWN_TERMS])}


def about_quiet(results: Results, number: int) -> About:
    quiet = _quiet_episodes(results).iloc[number - 1]
    days = [int(quiet["first_day"]), int(quiet["last_day"])]
    terms = list(quiet["terms"][:SHOWN_TERMS])
    return {"sender": quiet["sender"], "start": quiet["start"], "days": days, "terms": terms}


def episode_at(results: Results, about: About) -> int | None:
    """Find the episode that holds a story."""
    place = place_of_note(results, Note("episode", about, "name", ""))
    return None if place is None else int(place.key)


def place_of_note(results: Results, note: Note, tree: SavedHierarchy | None = None) -> Place | None:
    """Find the thing that a note is about, if this fit has it. A move to a storyline needs that too."""
    if note.kind == "topic" and note.about["family"] != "general":
        with suppress(InputError):  # a damaged tree must not keep the other notes from opening
            if tree and note.about["model"] == tree.digest:
                return Place(note.about["family"], note.about["number"])
        return None
    if note.field in ("storyline", "joins"):
        targets = note.value if note.field == "joins" else [note.value]
        if not any(episode_at(results, target) for target in targets):
            return None
    key = ("place", note.kind, str(note.about), note.field == "hidden")
    return results.remembered(key, lambda: _place(results, note))


def _place(results: Results, note: Note) -> Place | None:
    about = note.about
    stories = results.table("stories")
    kind = note.kind
    key: int | str | None
    match kind:
        case "message":
            key = find_message(results.messages, about)
        case "interval":
            key = _same_interval(results, about)
            if note.field != "hidden" and len(inside := stories["episode"][stories["interval"] == key]):
                kind = "episode"
                key = int(inside.iloc[0])
        case "story":
            key = _same_story(results, about)
        case "episode":
            story = _same_story(results, about)
            key = None if story is None else int(stories["episode"][story])
        case "storyline":
            episode = episode_at(results, about)
            key = None if episode is None else int(results.storyline_numbers[episode - 1])
        case "quiet":
            quiet = _at_that_time(about, _quiet_episodes(results)).set_index("episode")
            key = _most_alike(about, quiet[quiet["sender"] == about["sender"]], _TERMS_OF_SAME_EVENT)
        case "topic":
            kind = "general"
            key = _same_general_topic(results, about)
        case "sender":
            key = about["sender"] if about["sender"] in results.corpus.entity_names else None
        case _:
            key = about.get("part", "")
    return None if key is None else Place(kind, key)


def _same_interval(results: Results, about: About) -> int | None:
    """A week is not the month that holds it."""
    events = results.table("events")
    first, last = about["days"]
    return next(iter(events.index[(events["first_day"] == first) & (events["last_day"] == last)].tolist()), None)


def _same_story(results: Results, about: About) -> int | None:
    """One that begins at that time is preferred to one that lasts until then."""
    events = results.table("events")
    stories = results.table("stories")
    begun = stories.join(events["first_day"], "interval")
    for end in ("interval", "last_interval"):
        story = _most_alike(about, _at_that_time(about, begun.join(events["last_day"], end)), _TERMS_OF_SAME_EVENT)
        if story is not None:
            return story
    return None


def _same_general_topic(results: Results, about: About) -> int | None:
    """Topic 3 of another fit is another topic, but a topic may come out again under another number."""
    general = results.general_topics
    if about["model"] == results.digest_of_general_topics and about["number"] in general.index:
        return about["number"]
    number = _most_alike(about, general, _TERMS_OF_SAME_TOPIC)
    return number or _most_alike(about, general, _TERMS_OF_REORDERED_TOPIC, among_first=KEPT_TERMS)


def _quiet_episodes(results: Results) -> pd.DataFrame:
    events = results.table("events").set_index("start")
    return results.table("quiet_episodes").join(events["first_day"], "start").join(events["last_day"], "end")


def _at_that_time(about: About, table: pd.DataFrame) -> pd.DataFrame:
    first, last = about["days"]
    return table[(table["first_day"] <= last) & (table["last_day"] >= first)]


def _most_alike(about: About, candidates: pd.DataFrame, enough: int, among_first: int = SHOWN_TERMS) -> int | None:
    terms = set(about["terms"])
    shared = [len(terms.intersection(listed[:among_first])) for listed in candidates["terms"]]
    if not terms or max(shared, default=0) < min(enough, len(terms)):
        return None
    return int(candidates.index[np.argmax(shared)])
