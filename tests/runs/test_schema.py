from dataclasses import MISSING, fields

from engine.runs import schema
from engine.workbench import Workbench


def test_every_declared_column_is_stored(results):
    for source, tables in ((results, schema.FIT_TABLES), (Workbench(results).tree.saved, schema.HIERARCHY_TABLES)):
        for name, table in tables.items():
            declared = {field.name for field in fields(table.row) if field.default is MISSING} if table.row else set()
            if table.key:
                declared |= {"rank", "position", table.key, table.score}
            assert declared <= set(source.table(name).columns), name


def test_every_stored_table_and_summary_is_declared(results):
    tree = Workbench(results).tree.saved
    for folder, tables in ((results.run.stage("tables"), schema.FIT_TABLES), (tree.folder, schema.HIERARCHY_TABLES)):
        assert {path.stem for path in folder.glob("*.parquet")} == set(tables)
    summaries = [(results.summary, schema.FitSummary), (tree.summary, schema.HierarchySummary)]
    for summary, kind in [*summaries, (results.messages.about, schema.ArchiveSummary)]:
        assert set(summary) == set(kind.__annotations__)
