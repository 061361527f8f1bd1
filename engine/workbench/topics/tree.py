"""The hierarchy that is shown: as it was fitted, with the reader's names, notes and moves."""

from functools import cached_property
from typing import Protocol

import pandas as pd

from engine.analysis.topics.parents import links_table, parents_table, shared_terms
from engine.errors import InputError
from engine.runs import schema
from engine.runs.results import Results
from engine.runs.saved_hierarchy import SavedHierarchy, choose_hierarchy, saved_hierarchies
from engine.runs.schema import rows_of
from engine.workbench.notebook.notebook import Notebook
from engine.workbench.notebook.slots import Slot

# In place of a parent's number: among the topics of common language.
ASIDE = -1


class RowMaker(Protocol):
    def __call__(self, kind: type[schema.Row], table: pd.DataFrame, /) -> list[schema.Row]: ...


class Tree:
    """`tables` hold the same rows, for export."""

    def __init__(self, saved: SavedHierarchy, results: Results, notebook: Notebook, rows: RowMaker) -> None:
        self.saved = saved
        self.summary = saved.summary
        self._run = results.run
        self._notebook = notebook
        self._fitted = saved.table("hierarchy")
        self._fitted_parents = saved.table("parents")
        topics = self._with_moves(notebook.named(self._fitted, "hierarchy", "topic"))
        parents = notebook.named(self._following(topics), "parent", "parent")
        self.tables = {"hierarchy": topics, "parents": parents}
        self.tables |= {"sides": saved.table("sides"), "effects": saved.table("effects")}
        self.topics = {row.topic: row for row in rows(schema.HierarchyTopic, topics.astype({"general_topic": int}))}
        self.parents = {parent.parent: parent for parent in rows(schema.Parent, parents)}
        self.sides = rows(schema.Side, self.tables["sides"])
        self.effects = rows_of(schema.Effect, self.tables["effects"])

    @property
    def subjects(self) -> list[schema.HierarchyTopic]:
        return [topic for topic in self.topics.values() if not topic.common]

    @property
    def common(self) -> list[schema.HierarchyTopic]:
        return [topic for topic in self.topics.values() if topic.common]

    @property
    def branches(self) -> list[schema.Parent]:
        """The parents that have a subject."""
        return [parent for parent in self.parents.values() if self.children(parent)]

    def children(self, parent: schema.Parent) -> list[schema.HierarchyTopic]:
        """List its subjects."""
        return [topic for topic in self.subjects if topic.parent == parent.parent]

    @cached_property
    def links(self) -> list[schema.Link]:
        """Each subject's parents as they were fitted, or nothing where none has more than one."""
        weights = self.saved.arrays("parents", "parents_2")
        if "parents" not in weights or self.summary["settings"]["sprite_model"] in ("full", "hierarchy"):
            return []
        return rows_of(schema.Link, links_table(self._fitted, weights))

    def linked_terms(self, parent: int) -> list[str]:
        """Describe a parent that only `links` has."""
        children = self._fitted["topic"].isin([link.topic for link in self.links if link.parent == parent])
        return shared_terms(self._fitted[children], self._fitted)[0]

    def versions(self) -> dict[str, schema.HierarchySummary]:
        """Describe every tree of the run, by number."""
        return {saved.number: saved.summary for saved in saved_hierarchies(self._run)}

    def switch_to(self, number: str) -> None:
        choose_hierarchy(self._run, number)

    def topic_slot(self, topic: int) -> Slot:
        return self._notebook.topic("hierarchy", topic, self._fitted["terms"][topic - 1])

    def parent_slot(self, parent: int) -> Slot:
        """It is described by its terms as fitted, which no move changes."""
        terms = self._fitted_parents["terms"][parent - 1]
        return self._notebook.topic("parent", parent, terms)

    def fitted_place(self, topic: int) -> int:
        """Give the parent that the model chose, or ASIDE."""
        return ASIDE if self._fitted["common"][topic - 1] else int(self._fitted["parent"][topic - 1])

    def move(self, topic: int, place: int) -> None:
        """Put a topic under a parent, which makes it a subject, or ASIDE. The model's own choice undoes a move."""
        if place != ASIDE and place not in self.parents:
            raise InputError(f"This tree has no parent {place}.")
        if place == ASIDE and [subject.topic for subject in self.subjects] == [topic]:
            raise InputError("This is the tree's last subject, so it cannot be set aside.")
        self.topic_slot(topic).save(self._run, "parent", 0 if place == self.fitted_place(topic) else place)

    def _with_moves(self, topics: pd.DataFrame) -> pd.DataFrame:
        places = pd.Series([self.topic_slot(topic).entry.get("parent", 0) for topic in topics["topic"]])
        adopted = places.isin(self._fitted_parents["parent"])
        common = (topics["common"] | (places == ASIDE)) & ~adopted
        if common.all():  # two tabs may each have set one of the last two aside
            common = topics["common"]
        return topics.assign(parent=topics["parent"].mask(adopted, places), common=common)

    def _following(self, topics: pd.DataFrame) -> pd.DataFrame:
        """Describe afresh the parents that a move has touched. One left without children keeps its terms."""
        moved = (topics[["parent", "common"]] != self._fitted[["parent", "common"]]).any(axis=1)
        if not moved.any():
            return self._fitted_parents
        touched = {*topics["parent"][moved], *self._fitted["parent"][moved]}
        fitted = self._fitted_parents
        afresh = parents_table(topics)
        emptied = fitted["share"].where(fitted["parent"].isin(afresh["parent"]), 0.0)
        both = pd.concat([afresh[afresh["parent"].isin(touched)], fitted.assign(share=emptied)])
        return both.drop_duplicates("parent").sort_values("parent", ignore_index=True)
