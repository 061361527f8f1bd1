"""A run's saved hierarchies. Each fit has a numbered folder, and the last is the one shown."""

import pandas as pd

from engine.files import read_json
from engine.runs.folder import RunFolder
from engine.runs.schema import HierarchySummary, HierarchyTableName


class SavedHierarchy:
    def __init__(self, run: RunFolder, number: int) -> None:
        self.run, self.folder = run, run.stage("hierarchy") / str(number)
        with run.reading():
            self.summary: HierarchySummary = read_json(self.folder / "summary.json")

    @property
    def number(self) -> str:
        return self.folder.name

    def table(self, name: HierarchyTableName) -> pd.DataFrame:
        with self.run.reading():
            return pd.read_parquet(self.folder / f"{name}.parquet")


def latest_hierarchy(run: RunFolder) -> SavedHierarchy | None:
    numbers = hierarchy_numbers(run)
    return SavedHierarchy(run, max(numbers)) if numbers else None


def hierarchy_numbers(run: RunFolder) -> list[int]:
    return [int(path.name) for path in run.stage("hierarchy").glob("[0-9]*")]
