"""A table and the documents beside it."""

import pytest

SENDERS = ["Lisbon", "Bern", "Oslo"]


def letters(heading):
    rows = (f"{n},1945-01-{n:02},{SENDERS[n % 3]},The words of letter {n}.\n" for n in range(1, 31))
    return f"id,date,author,{heading}\n" + "".join(rows)


@pytest.mark.parametrize("heading", ["text", "What it says"])
@pytest.mark.parametrize("stray", ["Lisbon.txt", "7.txt", "1945-01-07.txt"])
def test_a_stray_file_that_matches_a_cell_is_not_a_rows_text(read, heading, stray):
    archive = read({"letters.csv": letters(heading), stray: "A note to myself."})
    assert archive.messages["text"].tolist()[:30] == [f"The words of letter {n}." for n in range(1, 31)]


def test_a_row_without_a_document_keeps_its_own_text(read):
    table = "file,date,text\na.txt,1945-01-01,See file\n,1945-01-02,Typed in\nlost.txt,1945-01-03,\n"
    archive = read({"letters.csv": table, "a.txt": "Transcribed"})
    assert archive.messages["text"].tolist() == ["Transcribed", "Typed in"]
    assert archive.left_out["row"].tolist() == [4]


def test_a_catalogue_may_list_more_items_than_were_transcribed(read, shown):
    files = {f"{n}.txt": f"Transcription {n}" for n in (2, 4, 6)}
    archive = read({"catalogue.csv": letters("description")} | files)
    assert shown(archive, "date text") == [(f"1945-01-0{n}", f"Transcription {n}") for n in (2, 4, 6)]
