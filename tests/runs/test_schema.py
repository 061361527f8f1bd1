from dataclasses import MISSING, fields
from typing import get_args

import pytest

from engine.runs import schema
from engine.workbench import Workbench

ROWS = {
    "events": schema.Event,
    "stories": schema.Story,
    "episodes": schema.Episode,
    "quiet_episodes": schema.QuietEpisode,
    "topics": schema.GeneralTopic,
}
HIERARCHY_ROWS = {"hierarchy": schema.HierarchyTopic, "parents": schema.Parent, "sides": schema.Side}


@pytest.mark.parametrize(("name", "kind"), [*ROWS.items(), *HIERARCHY_ROWS.items()])
def test_every_declared_field_is_stored(results, name, kind):
    table = results.table(name) if name in ROWS else Workbench(results).tree.saved.table(name)
    assert {field.name for field in fields(kind) if field.default is MISSING} <= set(table.columns)


def test_every_stored_table_and_summary_is_declared(results):
    tree = Workbench(results).tree.saved
    for folder, names in ((results.run.stage("tables"), schema.TableName), (tree.folder, schema.HierarchyTableName)):
        assert {path.stem for path in folder.glob("*.parquet")} == set(get_args(names))
    summaries = [(results.summary, schema.FitSummary), (tree.summary, schema.HierarchySummary)]
    for summary, kind in [*summaries, (results.messages.about, schema.ArchiveSummary)]:
        assert set(summary) == set(kind.__annotations__)
