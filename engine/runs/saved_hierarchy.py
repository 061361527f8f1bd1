"""A run's saved hierarchies. Each fit has a numbered folder, and all are kept."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.files import read_json, write_json
from engine.runs.folder import RunFolder
from engine.runs.schema import HIERARCHY_TABLES, HierarchySummary
from engine.settings import HIERARCHY_SETTINGS, Settings
from engine.sprite.hierarchy import default_sizes

_CHOICE = "shown.json"


class SavedHierarchy:
    def __init__(self, run: RunFolder, number: int) -> None:
        self.run = run
        self.number = str(number)
        self.folder = run.stage("hierarchy") / self.number
        self.summary: HierarchySummary = run.json("hierarchy", f"{number}/summary")

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.summary["settings"])

    @cached_property
    def digest(self) -> str:
        """Identify the tree by itself, whichever run holds it and under whatever number."""
        return digest_of_topics(self.table("hierarchy"))

    def table(self, name: str) -> pd.DataFrame:
        return self.run.table("hierarchy", f"{self.number}/{name}")

    def arrays(self, *names: str) -> dict[str, np.ndarray]:
        """Load those of these arrays that the model has."""
        with self.run.reading(), np.load(self.folder / "model.npz") as model:
            return {name: model[name] for name in names if name in model}

    def require_whole(self) -> None:
        self.arrays("document_topics", "topic_terms")
        for name in HIERARCHY_TABLES:
            self.table(name)


def digest_of_topics(topics: pd.DataFrame) -> str:
    """Digest the terms of a model's topics, in their order, and their parents if they have any."""
    content = [list(map(list, topics["terms"])), topics["parent"].tolist() if "parent" in topics else []]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def hierarchy_numbers(run: RunFolder) -> list[int]:
    return sorted(int(path.name) for path in run.stage("hierarchy").glob("[0-9]*") if path.name.isdecimal())


def saved_hierarchies(run: RunFolder) -> list[SavedHierarchy]:
    """Oldest first."""
    return [SavedHierarchy(run, number) for number in hierarchy_numbers(run)]


def shown_hierarchy(run: RunFolder) -> SavedHierarchy | None:
    """Open the one that the reader went back to, or else the last that was not stopped, or else the last."""
    saved = {hierarchy.number: hierarchy for hierarchy in saved_hierarchies(run)}
    with suppress(OSError, ValueError, KeyError, TypeError):
        return saved[read_json(run.stage("hierarchy") / _CHOICE)]
    finished = [hierarchy for hierarchy in saved.values() if not hierarchy.summary["stopped"]]
    return next(reversed(finished or saved.values()), None)


def shown_settings(run: RunFolder) -> Settings:
    """Give the settings behind what the run shows. Those of a tree that was stopped do not count.

    Sizes that were left to the archive stay so if they can.
    """
    latest = run.settings
    saved = shown_hierarchy(run)
    if saved is None or saved.summary["stopped"] or not run.has("tables"):
        return latest
    used = replace(latest, hierarchy=True, **{name: getattr(saved.settings, name) for name in HIERARCHY_SETTINGS})
    messages = run.json("tables", "summary")["messages"]
    if default_sizes(messages, latest) == (used.hierarchy_topics, used.parents):
        return replace(used, hierarchy_topics=latest.hierarchy_topics, parents=latest.parents)
    return used


def choose_hierarchy(run: RunFolder, number: str | None) -> None:
    """Show and export this one from now on. None undoes the choice."""
    if number is None:
        (run.stage("hierarchy") / _CHOICE).unlink(missing_ok=True)
    elif number in map(str, hierarchy_numbers(run)):
        write_json(run.stage("hierarchy") / _CHOICE, number)
    else:
        raise InputError(f"This run has no tree {number}.")
