import csv
import gzip
import io
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.archive.formats import delimited
from engine.archive.reading import read_archive
from engine.errors import InputError
from engine.settings import Settings

CLEAN = """date,author,text
1945-01-29,NA,The strike has spread.
1945-03-01,Zürich,Café owners say the frontier will close.
"""


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace(".\n", ".,\n").encode(),
        ("Consular letters,,\n,,\n" + CLEAN).encode(),
        CLEAN.replace("date,author,text", "Written on,Sender name,What it says").encode(),
        ("Sent,,Content\n" + CLEAN).encode(),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        unicodedata.normalize("NFD", CLEAN),
        "sep=|\n" + CLEAN.replace(",", "|"),
        f"```csv\n{CLEAN}```\n",
        "Exported by,Jo,2024-05-01\nRows,2,\n" + CLEAN,
        CLEAN.replace(",NA,", ', "NA" , '),
        CLEAN.replace(",NA,", ',"=""NA""",'),
        CLEAN.replace("date,author,text", "Дата,Автор,Текст"),
        CLEAN.replace("date", "Year,Month,Day").replace("-01-", ",Jan,").replace("-03-0", ",3,"),
        CLEAN.replace("date", "Date added,sentOn").replace("\n1945", "\n2024-05-01,1945"),
    ],
)
def test_the_usual_ways_of_saving_give_the_same_messages(read, content):
    columns = ["day", "author", "text"]
    pd.testing.assert_frame_equal(read(content).messages[columns], read(CLEAN).messages[columns])
    assert read(content).messages["author"].tolist() == ["NA", "Zürich"]


def test_every_unusable_row_is_listed_by_its_spreadsheet_row(read):
    archive = read(
        'date,text,box\n1945-01-29,"two\nlines",7\nn.d.,undated,8\n\n1945-01-30,,9\n'
        "1945-01-31,a stray, comma,10\ndate,text,box\n1945-02-01,last,011\n"
    )
    assert archive.messages["id"].tolist() == ["in.csv:2", "in.csv:3", "in.csv:8"]
    assert archive.messages["text"].tolist() == ["two\nlines", "undated", "last"]
    assert archive.metadata["box"].tolist() == ["7", "8", "011"]
    assert archive.left_out["row"].tolist() == [5, 6, 7]
    for reason, cause in zip(archive.left_out["reason"], ["no text", "more cells", "header"], strict=True):
        assert cause in reason


def test_ids_are_kept_and_made_unique(read):
    archive = read("id,date,text\n007,1945-01-29,a\n007,1945-01-29,b\n007#2,1945-01-29,c\n,1945-01-29,d\n")
    assert archive.messages["id"].tolist() == ["007", "007#2", "007#2#2", "in.csv:5"]


def test_any_column_can_stand_in_for_the_sender(read):
    content = "date,from,to,text\n1945-01-29,Eliza,Mother,Dear mother\n"
    assert read(content, author_column="to").messages["author"].tolist() == ["Mother"]
    assert read(content, author_column="").messages["author"].tolist() == [""]


def test_a_full_date_wins_over_a_year_column(read):
    assert read("year,written,text\n1945,1945-01-29,Dear mother\n").columns["date"] == "written"


@pytest.mark.parametrize(
    ("content", "settings", "said"),
    [
        ("", {}, "is empty"),
        ("date,text\n", {}, "no messages"),
        ("author,text\nA,Some words of a letter\n", {}, "no date column.*--date-column"),
        ("date,author\n1945-01-29,A\n", {}, "no text column.*--text-column"),
        ("date,text\nsoon,Some words\n", {}, "no usable dates.*soon"),
        (CLEAN, {"text_column": "body"}, "no column “body”.*“text”"),
        ('date,text\n1945-01-29,fine\n1945-01-30,"open, and\n1945-01-31,swallowed\n', {}, "quotation mark in row 3"),
        ("Date scanned,text\n2024-05-01,Some words\n", {}, "no date column"),
        ("date,text\n1945-01-29,\n", {}, "no text column"),
        (bytes(range(256)), {}, "not a kind of file"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:30], {}, "damaged"),
        (b"PK\x03\x04", {}, "damaged"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(read, content, settings, said):
    with pytest.raises(InputError, match=f"^in.csv.*{said}"):
        read(content, **settings)


def test_a_dataframe_may_hold_real_dates_numbers_and_blanks():
    frame = pd.DataFrame(
        {
            "id": [7.0, None, 9.0],
            "date": pd.to_datetime(["1945-01-29 10:00", "1945-01-30 00:00", None]),
            "text": "Words",
        },
        index=[5, 5, 2],
    )
    archive = read_archive(frame, Settings())
    assert archive.messages["id"].tolist() == ["7", "DataFrame:3", "9"]
    assert archive.messages["precision"].tolist() == ["day", "day", "none"]


def test_several_files_each_get_their_own_guess(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "b.csv").write_text("Body;Datum;box\nA later letter;29.01.1946;4\n", encoding="utf-8")
    archive = read_archive([tmp_path / "a.csv", tmp_path / "b.csv"], Settings())
    assert archive.messages["id"].tolist() == ["a.csv:2", "a.csv:3", "b.csv:2"]
    assert archive.metadata["box"].tolist() == ["", "", "4"]


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")).filter(str.strip), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_any_text_comes_back_whole(read, texts, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("date", "text"), *(("1945-01-29", text) for text in texts)])
    assert read(file.getvalue()).messages["text"].tolist() == [
        unicodedata.normalize("NFC", text).strip().replace("\r\n", "\n").replace("\r", "\n") for text in texts
    ]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "La grève s’étend au port; les ouvriers réclament leur dû à Noël."),
        ("cp1252", "He paid £5 – “too much”."),
        ("cp1250", "Strajk w Łodzi trwa, robotnicy żądają wyższych płac."),
        ("cp1250", "Stávka v přístavu pokračuje, dělníci žádají vyšší mzdy."),
        *[(page, "Забастовка в порту продолжается, рабочие требуют хлеба.") for page in ("cp1251", "koi8-r")],
        ("cp1253", "Η απεργία στο λιμάνι συνεχίζεται και οι εργάτες ζητούν ψωμί."),
        ("cp1254", "Limandaki grev sürüyor, işçiler daha yüksek ücret istediğini söyledi."),
        ("cp1255", "השביתה בנמל נמשכת והפועלים דורשים לחם על השולחן."),
        ("cp1256", "الإضراب في الميناء مستمر والعمال يطالبون بالخبز."),
        ("gb18030", "港口的罢工仍在继续，工人们要求提高工资。"),
        ("cp932", "港のストライキは続いており、労働者は賃上げを求めている。"),
    ],
)
def test_a_code_page_is_recognised_and_named(read, encoding, text):
    archive = read(f"date\ttext\n1945-01-29\t{text}\n".encode(encoding))
    assert archive.messages["text"].tolist() == [text]
    assert encoding in archive.remarks[0]


def test_the_reader_can_name_the_encoding(read):
    content = "date,text\n1945-01-29,Streikas tęsiasi\n".encode("cp1257")
    assert read(content, encoding="cp1257").messages["text"].tolist() == ["Streikas tęsiasi"]


def test_a_stray_byte_is_reported_and_a_chosen_encoding_replaces_it(read):
    content = CLEAN.encode() + "1945-04-01,Genève,Fin\n".encode("cp1252")
    assert "--encoding" in read(content).remarks[0]
    archive = read(content, encoding="utf-8")
    assert archive.messages["author"].tolist() == ["NA", "Zürich", "Gen\ufffdve"]
    assert "do not fit its encoding (1)" in archive.remarks[0]


def test_an_accent_far_into_a_file_is_read(read):
    content = "date,text\n" + "1945-01-29,The strike has spread.\n" * 10_000 + "1945-01-30,La grève s’étend à Noël.\n"
    assert read(content.encode("cp1252")).messages["text"].iloc[-1] == "La grève s’étend à Noël."


def test_stray_quotation_marks_swallow_no_rows(read):
    archive = read('date\ttext\n1945-01-29\t"Stop, he wrote\n1945-01-30\tA gap of 12"\n1945-01-31\tEnd\n')
    assert archive.messages["text"].tolist() == ['"Stop, he wrote', 'A gap of 12"', "End"]


def test_a_file_without_a_header_keeps_its_first_row(read):
    archive = read("1945-01-29,The strike has spread to the docks.\n1945-01-30,The strike is over at last.\n")
    assert archive.messages["row"].tolist() == [1, 2]


def test_separate_date_columns_keep_their_precision(read, shown):
    archive = read("Jahr,Monat,Tag,Text\n1945,1,29,a\n1945.0,März,,b\n1945,,,c\n1945,0,7,d\n")
    assert shown(archive, "date") == [("1945-01-29",), ("1945-03",), ("1945",), ("1945",)]


def test_a_short_file_follows_the_date_order_of_the_others(read, shown):
    files = {"a.csv": "date,text\n29/01/1945,a\n", "b.csv": "date,text\n01/02/1945,b\n"}
    assert shown(read(files), "date") == [("1945-01-29",), ("1945-02-01",)]


@pytest.mark.parametrize("fault", ["", '1945-04-01,Jo,"An open quotation\n'])
def test_a_large_file_is_read_in_batches_to_the_same_result(read, monkeypatch, fault):
    content = "Letters\n" + CLEAN * 40 + "n.d.,Jo,Undated\n" + fault
    whole = read(content)
    monkeypatch.setattr(delimited, "_LARGE_BYTES", 0)
    monkeypatch.setattr(delimited, "_BATCH_ROWS", 50)
    pd.testing.assert_frame_equal(read(content).messages, whole.messages)
    pd.testing.assert_frame_equal(read(content).left_out, whole.left_out)
