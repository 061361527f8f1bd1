"""Workbooks, JSON, Parquet and catalogues."""

import csv
import gzip
import io
import json
from contextlib import suppress
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError, LimitError

LETTERS = [("1945-01-29", "Lisbon", "The strike has spread."), ("1945-03-01", "Zürich", "The frontier will close.")]
RECORDS = [dict(zip(("date", "author", "text"), letter, strict=True)) for letter in LETTERS]
FRAME = pd.DataFrame(RECORDS)


def saved(frame, kind):
    file = io.BytesIO()
    writers = {
        "csv": lambda: frame.to_csv(file, index=False),
        "xlsx": lambda: frame.to_excel(file, index=False, startrow=2, startcol=1),
        "ods": lambda: frame.to_excel(file, index=False, engine="odf"),
        "json": lambda: frame.to_json(file, orient="records"),
        "jsonl": lambda: frame.to_json(file, orient="records", lines=True),
        "parquet": lambda: frame.to_parquet(file),
    }
    writers[kind]()
    return file.getvalue()


def workbook(merged=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save(file := io.BytesIO())
    return file.getvalue()


KINDS = ["csv", "xlsx", "ods", "json", "jsonl", "parquet"]
WORDS = st.text("abé ,;\"'北я", min_size=1, max_size=12).map(lambda text: f"w{' '.join(text.split())}w")


@given(
    st.lists(st.tuples(st.dates().map(date.isoformat), WORDS, WORDS), min_size=1, max_size=4), st.sampled_from(KINDS)
)
def test_any_table_comes_back_from_any_format(read, shown, letters, kind):
    archive = read(saved(pd.DataFrame(letters, columns=["date", "subject", "text"]), kind), f"in.{kind}")
    assert shown(archive, "date subject text") == letters


@pytest.mark.parametrize("kind", [*KINDS, "csv.gz"])
@given(st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_is_read_or_refused(read, kind, where, junk, cut):
    content = gzip.compress(saved(FRAME, "csv")) if kind == "csv.gz" else saved(FRAME, kind)
    at = int(where * len(content))
    with suppress(InputError):
        assert len(read(content[:at] + junk + content[at + 4 :] * (not cut), f"in.{kind}").messages) <= 2


def test_the_sheets_of_messages_are_found_among_others(read, shown):
    header = ["Date", "From", "Text"]
    content = workbook(
        Notes=[["Date", "Note"], [datetime(2024, 5, 1), "Checked"]],
        Early=[header, [datetime(1945, 1, 29), *LETTERS[0][1:]]],
        Late=[["Letter book"], header, LETTERS[1]],
    )
    archive = read(content, "in.xlsx")
    assert shown(archive) == LETTERS
    assert archive.messages["id"].tolist() == ["in.xlsx [Early]:2", "in.xlsx [Late]:3"]
    assert "not “Notes”" in archive.remarks[0]
    assert shown(read(content, "in.xlsx", sheet="Late")) == LETTERS[1:]
    with pytest.raises(InputError, match=r"no sheet “Box”.*“Early”"):
        read(content, "in.xlsx", sheet="Box")


def test_a_date_merged_down_serves_each_row(read, shown):
    content = workbook("A2:A3", Letters=[["date", "text", "box"], ["1945-01-29", "a", 7.0], [None, "b", 8]])
    archive = read(content, "in.xlsx")
    assert shown(archive, "date") == [("1945-01-29",)] * 2
    assert archive.metadata["box"].tolist() == ["7", "8"]


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "date", "x"
    book.save(file := io.BytesIO())
    with pytest.raises(LimitError, match="XFD"):
        read(file.getvalue(), "in.xlsx")


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"exported": "2024-05-01", "tags": [{"name": "x"}], "data": {"letters": RECORDS}}),
        json.dumps([{"meta": {"date": d}, "from": {"id": 1, "name": a}, "body": [t]} for d, a, t in LETTERS]),
        json.dumps([{"author": a, "date": "1900-01-02", "letters": [{"date": d, "text": t}]} for d, a, t in LETTERS]),
        json.dumps([{"date": d, "author": a, "pages": [{"text": t}]} for d, a, t in LETTERS]),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
        *(FRAME.to_json(orient=orient) for orient in ("index", "columns", "split", "table")),
        FRAME.assign(date=[-786499200000, -783820800000]).to_json(orient="records"),
        json.dumps([["date", "author", "text"], *LETTERS]),
    ],
)
def test_json_is_unwrapped(read, shown, content):
    assert shown(read(content, "in.json")) == LETTERS


def test_a_bad_line_of_json_costs_only_itself(read, shown):
    lines = [json.dumps(RECORDS[0]), "", '{"date": "1945-', json.dumps(RECORDS[1] | {"note": "\ud83d"})]
    archive = read("\n".join(lines), "in.jsonl")
    assert shown(archive) == LETTERS
    assert archive.left_out["row"].tolist() == [3]


@pytest.mark.parametrize("depth", [100, 100_000])
def test_endless_nesting_is_refused(read, depth):
    with pytest.raises(LimitError, match="nested"):
        read("[" * depth + "]" * depth, "in.json")


def test_parquet_keeps_the_senders_own_day(read, shown):
    late = pd.to_datetime(["2001-01-29 23:30"]).tz_localize("America/New_York")
    assert shown(read(saved(pd.DataFrame({"sent": late, "text": "a"}), "parquet"), "in.parquet"), "date") == [
        ("2001-01-29",)
    ]


def as_csv(*rows):
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue()


def test_zotero(read, shown):
    archive = read(
        as_csv(
            ["Key", "Item Type", "Author", "Title", "Date", "Date Added", "Archive Location", "Notes"],
            [
                "K1",
                "letter",
                "Roe, Ann",
                "To Tom",
                "1850-03",
                "2024-05-01 10:00:00",
                "MS 4",
                "<p>A &amp; B</p>; <p>C</p>",
            ],
            ["K2", "letter", "Roe, Ann", "Undated", "", "2024-05-01 10:00:00", "MS 5", "<p>D</p>"],
        )
    )
    assert shown(archive, "id date author text") == [
        ("K1", "1850-03", "Roe, Ann", "A & B\nC"),
        ("K2", "", "Roe, Ann", "D"),
    ]
    assert archive.metadata["Archive Location"].tolist() == ["MS 4", "MS 5"]


def test_tropy(read, shown):
    dc, tropy = "http://purl.org/dc/elements/1.1/", "https://tropy.org/v1/tropy#"
    photo = [f"{tropy}path", f"{dc}date", f"{tropy}note"]
    archive = read(
        as_csv(
            [f"{dc}title", f"{dc}creator", f"{dc}date", f"{tropy}box", *photo, *photo],
            ["One", "Ann", "1850-03-04", "7", "1.jpg", "2024-05-01", "A --- B", "2.jpg", "2024-05-01", "C"],
            ["Two", "Tom", "1850-04-05", "7", "3.jpg", "2024-05-01", "D"],
            ["Two", "Tom", "1850-04-05", "7", "4.jpg", "2024-05-02", "E"],
            ["Three", "Tom", "", "7", "5.jpg", "2024-05-01", "F"],
        )
    )
    assert shown(archive) == [("1850-03-04", "Ann", "A\nB\nC"), ("1850-04-05", "Tom", "D\nE"), ("", "Tom", "F")]
    assert archive.metadata["box"].tolist() == ["7", "7", "7"]
