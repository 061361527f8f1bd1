from datetime import date, timedelta

import pytest

from engine.corpus.building import build_corpus
from engine.errors import InputError
from engine.settings import Settings

DAYS = [date(1955, 1, 2) + timedelta(7 * n) for n in range(300)]


def table(*extra):
    return "date,text\n" + "".join(f"{day},letter {n}\n" for n, day in enumerate([*DAYS, *extra]))


def test_ordinary_dates_and_a_busy_day_raise_no_doubt(read):
    assert read(table(*["1958-07-14"] * 30)).remarks == []


@pytest.mark.parametrize(
    ("extra", "said"),
    [
        (["1858-07-14"], "row 302: the date 1858-07-14 is far"),
        (["1985-07-14", "2958-07-14"], "row 302: the date 1985-07-14 is far"),
        (["1900-01-01"] * 40, "1900-01-01 may stand for an unknown date"),
        (["1958-01-01"] * 12, "1958-01-01 may stand for an unknown date"),
        ([f"{year}-01-01" for year in range(1955, 1961)] * 2, "--placeholders year"),
        ([f"{year}-{month:02}-01" for year in range(1955, 1961) for month in range(1, 13)], "--placeholders month"),
    ],
)
def test_a_doubtful_date_is_named(read, extra, said):
    assert said in " ".join(read(table(*extra)).remarks)


def test_a_date_can_be_corrected_left_out_or_made_vague(read, shown):
    content = table("1858-07-14", "1900-01-01", "1958-01-01", "1958-03-01")
    archive = read(content, date_corrections={"1858-07-14": "14 July 1958", "1900-01-01": ""}, placeholders="month")
    assert shown(archive, "date")[-3:] == [("1958-07-14",), ("1958-01",), ("1958-03",)]
    assert archive.left_out["row"].tolist() == [303]
    with pytest.raises(InputError, match=r"No message.*1859"):
        read(content, date_corrections={"1859": ""})


def test_a_period_includes_the_whole_of_its_last_date(read):
    archive = read(table(), first_date="1956", last_date="1956-02")
    assert archive.messages["day"].tolist() == [d.toordinal() for d in DAYS if d.year == 1956 and d.month <= 2]
    assert len(archive.messages) + len(archive.left_out) == len(DAYS)


def test_senders_are_unified_and_merged(read):
    names = ["j. smith", "J. Smith", "J.Smith", " J. Smith", "Smith, J.", "JS", "Roe"]
    content = "date;from;text\n" + "".join(f"1945-01-29;{name};a\n" for name in names)
    assert read(content).messages["author"].tolist() == ["J. Smith"] * 4 + names[4:]
    merged = read(content, merged_senders={"JS": "Smith, J.", "smith, j.": "J. SMITH"})
    assert merged.messages["author"].tolist() == ["J. Smith"] * 6 + ["Roe"]
    with pytest.raises(InputError, match="No message is from “Doe”"):
        read(content, merged_senders={"Doe": "Roe"})


def test_exact_duplicates_are_counted_and_kept(read):
    archive = read("date,text\n1945-01-29,a\n1945-01-29,b\n1945-01-30,a\n1945-01-29,a\n")
    assert len(archive.messages) == 4
    assert "text): 1, the first at in.csv, row 5" in archive.remarks[0]


def test_a_placeholder_for_the_month_keeps_january(read, shown):
    content = "date,text\n1958-01-01,a\n1958-02-01,b\n"
    assert shown(read(content, placeholders="month"), "date") == [("1958-01",), ("1958-02",)]
    assert shown(read(content, placeholders="year"), "date") == [("1958",), ("1958-02-01",)]


@pytest.mark.parametrize(("witness", "right"), [("25/12/1955", "1956-04-03"), ("12/25/1955", "1956-03-04")])
def test_a_right_date_is_read_in_its_files_order(read, shown, witness, right):
    archive = read(f"date,text\n{witness},a\n05/05/1856,b\n", date_corrections={"1856-05-05": "03/04/1956"})
    assert shown(archive, "date")[1] == (right,)
    with pytest.raises(InputError, match="cannot be read as one date"):
        read("date,text\n1856-05-05,b\n", date_corrections={"1856-05-05": "03/04/1956"})


def test_a_date_that_stretches_the_timeline_too_far_is_refused_with_its_row(read):
    with pytest.raises(InputError, match=r"9108-07-14, at in\.csv, row 302"):
        build_corpus(read(table("9108-07-14")), Settings(interval="week"))
