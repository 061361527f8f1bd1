"""The command's exports, as other programs' parsers read them."""

import csv
import html

import openpyxl
import pandas as pd
import pytest
import rispy
from python_calamine import CalamineWorkbook

import engine
from engine.runs.folder import RunFolder
from engine.workbench.exports.tables import TABLE_NAMES
from tests.noting import on_episode, on_message, write

AWKWARD_NOTES = [
    '=HYPERLINK("https://example.org", "a link")',
    "One line\r\nER  - \r\n\r\nTY  - BOOK\u2028TI  - <b>Another</b> & more",
    "  007, 1e3, 1908-03-09, TRUE, _x000D_, a bell \x07 and 𐐀 Ж 港 שלום  ",
]


@pytest.fixture(scope="module")
def noted_run(small, tmp_path_factory):
    letters = (
        small.iloc[::2].reset_index(drop=True).assign(Archive="Selvane Record Office", Box="7", Shelfmark="CO 4/2")
    )
    letters.loc[1, ["date", "author", "subject"]] = ["1908-01", "Zoë Ngata; Иван Петров", "Two lines\nER  - "]
    letters.loc[2, ["date", "recipient"]] = ["", ""]
    folder = tmp_path_factory.mktemp("exports") / "run"
    engine.fit(letters, engine.Settings(max_iter=3, hierarchy_iterations=5, covariates=["time"])).save(folder)
    run = RunFolder(folder)
    for message_id, note in zip(letters["id"], AWKWARD_NOTES, strict=False):
        write(run, on_message(message_id), starred=True, note=note)
    write(run, on_message(letters["id"][3]), note="Noted, and not starred")
    write(run, on_episode("corisande"), name="-The wreck")
    return folder, letters


@pytest.fixture
def exported(capsule, noted_run, tmp_path):
    assert capsule("export", noted_run[0], "--to", tmp_path).returncode == 0
    return tmp_path


def test_a_reference_manager_reads_one_record_for_each_starred_message(noted_run, exported):
    letters = noted_run[1]
    with (exported / "starred.ris").open(encoding="utf-8") as file:
        entries = rispy.load(file)
    assert [entry["type_of_reference"] for entry in entries] == ["PCOMM"] * 3
    assert not any("unknown_tag" in entry for entry in entries)
    by_title = {entry["title"]: entry for entry in entries}
    exact, vague, undated = (
        by_title[title] for title in (letters["subject"][0], "Two lines ER -", letters["subject"][2])
    )

    assert (exact["authors"], exact["secondary_authors"]) == ([letters["author"][0]], [letters["recipient"][0]])
    assert (exact["year"], exact["date"]) == ("1908", letters["date"][0].replace("-", "/") + "/")
    assert (exact["name_of_database"], exact["call_number"]) == ("Selvane Record Office", "CO 4/2")
    assert exact["accession_number"] == "CO 4/2, box 7"
    footnote, note = map(html.unescape, exact["notes"])
    assert footnote.endswith("Selvane Record Office, CO 4/2, box 7.</p>")
    assert note == f"<p>{AWKWARD_NOTES[0]}</p>"

    assert (vague["authors"], vague["date"]) == (["Zoë Ngata", "Иван Петров"], "1908/01//")
    assert vague["notes"][1].endswith("<p>TY - BOOK</p><p>TI - &lt;b&gt;Another&lt;/b&gt; &amp; more</p>")
    assert undated.keys().isdisjoint({"year", "date", "secondary_authors"})
    assert "𐐀 Ж 港 שלום" in undated["notes"][1]


def test_the_workbook_holds_every_table_cell_for_cell(noted_run, exported):
    run, book = engine.Run(noted_run[0]), CalamineWorkbook.from_path(exported / "tables.xlsx")
    assert book.sheet_names == list(TABLE_NAMES)
    for name in TABLE_NAMES:
        table = run.table(name)
        headings, *rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        assert (headings, len(rows)) == (list(table.columns), len(table)), name
        for read, row in zip(rows, table.itertuples(index=False), strict=True):
            assert read == pytest.approx(["" if pd.isna(cell) else cell for cell in row]), name
    assert set(AWKWARD_NOTES) < set(run.table("starred")["note"])


def test_no_cell_of_the_workbook_is_a_formula_or_a_link(exported):
    cells = [cell for sheet in openpyxl.load_workbook(exported / "tables.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n", "b"}
    assert not any(cell.hyperlink for cell in cells)
    assert {AWKWARD_NOTES[0], "-The wreck"} < {cell.value for cell in cells}


def test_a_csv_file_gives_back_each_note_with_only_a_formula_marked(exported):
    with (exported / "starred.csv").open(encoding="utf-8", newline="") as file:
        notes = {row["note"] for row in csv.DictReader(file)}
    assert notes == {"'" + AWKWARD_NOTES[0], *AWKWARD_NOTES[1:], "Noted, and not starred"}
