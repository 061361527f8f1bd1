import pandas as pd
import pytest

from engine.workbench.exports.citations import Source, as_ris, footnote, guess_citing

LETTER = {"id": "7", "day": 715_000, "precision": "day", "author": "Ann", "recipient": "Tom", "subject": "Rain"}
OPENING = "Ann to Tom, “Rain”, 9 August 1958, "


def cited(**columns):
    columns = {f"metadata:{name.replace('_', ' ')}": value for name, value in columns.items()}
    return LETTER | columns, guess_citing(list(columns))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({}, "7."),
        (
            {"source": "Source: Files of J. Roe, 783A.00/6–2058. Secret. To Cairo.", "Volume": "XI", "document": "101"},
            "Files of J. Roe, 783A.00/6–2058, XI, document 101.",
        ),
        ({"source": "[Extract.]", "volume": "1862", "document": "3"}, "1862, document 3."),
        (
            {"Archive": "Bodleian Library", "Collection": "Harrack Papers", "Box": "4", "Folder": "5"},
            "Bodleian Library, Harrack Papers, box 4, folder 5.",
        ),
        ({"collection": "Harrack Papers", "box": "Box 4", "source": "Bodleian"}, "Bodleian, Harrack Papers, Box 4."),
    ],
)
def test_a_footnote_takes_what_the_columns_offer(columns, expected):
    assert footnote(*cited(**columns)) == OPENING + expected


def test_a_subject_that_names_the_parties_stands_for_them():
    assert footnote(LETTER | {"subject": "From Ann to Tom"}, guess_citing([])) == "From Ann to Tom, 9 August 1958, 7."


def test_a_fixed_text_serves_where_no_column_does():
    message, citing = cited(box="4")
    citing["volume"] = Source("", "The Harrack Letters")
    assert footnote(message, citing) == OPENING + "box 4, The Harrack Letters."


def test_ris_has_a_line_for_each_sender_and_zoteros_tags_for_the_archive_and_the_call_number():
    message, citing = cited(source="Bodleian", Call_Number="MS 12")
    message |= {"author": "Roe, Ann; Doe, Jo", "date": "1958-08-09", "note": "", "footnote": ""}
    lines = as_ris(pd.DataFrame([message]), citing).decode().splitlines()
    assert {"AU  - Roe, Ann", "AU  - Doe, Jo", "DB  - Bodleian", "CN  - MS 12"} <= set(lines)
