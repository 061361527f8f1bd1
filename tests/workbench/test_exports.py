import io

import openpyxl
import pandas as pd
import pytest

import engine
from engine.workbench.exports.spreadsheets import as_workbook


@pytest.mark.parametrize("note", ["x" * 32_767, "x" * 32_768, "word " * 20_000 + "end", "a" + "𐐀" * 20_000], ids=len)
def test_a_text_too_long_for_one_of_excels_cells_goes_on_in_further_columns(note):
    table = pd.DataFrame({"note": ["Short", note], "placed": [True, False]})
    sheet = openpyxl.load_workbook(io.BytesIO(as_workbook({"notes": table})))["notes"]
    headings, short, long = sheet.iter_rows(values_only=True)
    pieces = [long[0], *long[2:]]
    assert "".join(pieces) == note
    assert max(len(piece.encode("utf-16-le")) // 2 for piece in pieces) <= 32_767
    assert headings == ("note", "placed", *(f"note (part {number})" for number in range(2, len(pieces) + 1)))
    assert (short[:2], long[1], any(short[2:])) == (("Short", True), False, False)


@pytest.mark.parametrize(
    ("name", "content"),
    [("events.csv", "date,label\n1908,Mine\n"), ("notes.csv", "name,note\n"), ("tables.xlsx", "Mine")],
)
def test_an_export_does_not_replace_a_file_of_the_readers_own(small_run, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(engine.InputError, match=f"{name} is not as an export left it"):
        small_run.export(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


def test_an_export_replaces_an_earlier_one_unless_the_reader_has_added_a_column(small_run, tmp_path):
    small_run.export(tmp_path)
    notes = tmp_path / "notes.csv"
    notes.write_text("kind,about,name,note,starred,hidden,placed\r\n")  # as the last release wrote it
    small_run.export(tmp_path)
    assert "moved" in notes.read_text()
    pd.read_csv(notes).assign(checked="yes").to_csv(notes, index=False)
    with pytest.raises(engine.InputError, match=r"notes\.csv"):
        small_run.export(tmp_path)
