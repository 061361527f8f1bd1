"""Each kind of mend, on an archive that is not saved."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.archive.amending import amend, with_warnings
from engine.archive.formats.sorting import sort_files
from engine.archive.mending.applying import apply_mends, unmended
from engine.archive.mending.mends import as_file, from_file
from engine.archive.reading import assemble
from engine.archive.unpacking import File
from engine.errors import InputError
from engine.settings import Settings
from engine.workbench import KeptMends, MendingDesk

LETTERS = [
    {"date": "1850-03-04", "from": "Ann", "to": "Tom", "text": "Ice.\n\nThaw.\nRain.", "heading": "No. 1", "box": "7"},
    {"date": "1850-04-05", "from": "Tom", "to": "Ann", "text": "Hail.\nAnn was then ill.", "editor's notes": "Torn."},
    {"date": "", "from": "Jo", "text": "Snow.", "dateline": "Tuesday"},
    {"date": "1850-06-07", "from": "Ann", "text": "Fog."},
]


def entry(date, carried="year", **cells):
    return {"date": date, "text": f"Written on {date}.", "carried": carried, **cells}


def yearless(day_and_month):
    return entry("", text=f"Written on {day_and_month}.", **{"day and month": day_and_month})


def test_a_date_and_the_parties_are_changed_and_the_change_is_recorded(mender):
    reader = mender(*LETTERS)
    reader.change(3, date="7 May 1850", sender=" Jo  Roe", recipient="Ann")
    reader.change(4, date="n.d.")
    assert reader.column("date") == ["1850-03-04", "1850-04-05", "1850-05-07", ""]
    assert (reader.column("author")[2], reader.column("recipient")[2]) == ("Jo Roe", "Ann")
    assert reader.column("how it was dated")[2] == "You changed it from no date."
    assert reader.column("mended")[:2] == ["", ""]
    with pytest.raises(InputError, match="cannot be read as one date"):
        reader.change(1, date="03/04/1850", sender="Nobody")
    assert reader.column("author")[0] == "Ann"


def test_a_date_that_the_source_does_give_is_not_marked_as_inferred(mender):
    reader = mender(entry("1851-03-04", dateline="4 March 1850", **{"how it was dated": "From its neighbours."}))
    reader.change(1, date="1850-03-04")
    assert reader.column("how it was dated") == [""]
    assert reader.column("carried") == [""]


@pytest.mark.parametrize(
    ("new", "carry", "expected"),
    [
        ("1870-11-30", False, ["1890-12-30", "1891-01-02", "1891-01-09"]),
        ("1870-11-30", True, ["1870-12-30", "1871-01-02", "1871-01-09"]),
        ("1870-12-01", True, ["1870-12-30", "1871-01-02", "1871-01-09"]),
    ],
)
def test_the_dates_carried_from_one_move_with_it_if_asked(mender, new, carry, expected):
    reader = mender(
        entry("1890-11-30", ""),
        entry("1890-12-30"),
        entry("", ""),
        entry("1891-01-02"),
        entry("1891-01-09", "month and year"),
        entry("1872-02-01", ""),
        entry("1872-02-02"),
    )
    assert reader.desk.carried_from(reader.desk.at(0)) == 3
    reader.change(1, date=new, carry=carry)
    assert reader.column("date") == [new, expected[0], "", *expected[1:], "1872-02-01", "1872-02-02"]


def test_a_typed_date_or_a_split_neither_ends_nor_lengthens_a_run_of_carried_dates(mender):
    days = ["1890-03-01", "1890-03-02", "1890-03-03", "1890-03-04", "1871-01-01", "1871-01-02"]
    rows = [entry(day, "" if day in (days[0], days[4]) else "year") for day in days]
    rows[2]["text"] += "\nPostscript."
    reader = mender(*rows)
    reader.change(2, date="1870-03-02")
    reader.do("split", 3, 1)
    reader.change(5, date="1871-01-02")
    assert reader.desk.carried_from(reader.desk.at(0)) == 2
    reader.do("set_first_year", 1, "1870")
    assert [date[:4] for date in reader.column("date")] == ["1870"] * 5 + ["1871"] * 2


def test_days_follow_a_changed_month_and_a_corrected_new_year_is_not_counted_twice(mender):
    reader = mender(entry("1864-03-13", ""), *(entry(day, "month and year") for day in ("1864-03-30", "1864-04-02")))
    reader.change(1, date="1864-05-13", carry=True)
    assert reader.column("date") == ["1864-05-13", "1864-05-30", "1864-06-02"]
    reader = mender(entry("1862-12-30", ""), entry("1863-01-05"))
    reader.change(1, date="1863-01-02", carry=True)
    assert reader.column("date") == ["1863-01-02", "1863-01-05"]


def test_a_diary_with_no_year_is_refused_until_its_first_year_is_set(mender):
    reader = mender(*map(yearless, ["11-14", "12-31", "12-30", "01-02", "02-29", "10-01", "06-01"]))
    with pytest.raises(InputError, match="its year is not known"):
        amend(reader.archive, Settings())
    assert [(doubt.cause, doubt.messages) for doubt in reader.desk.doubts] == [("no year", 7)]
    desk = reader.desk
    desk.set_first_year(desk.opener_of(desk.at(4)), "1861")
    dates = ["1861-11-14", "1861-12-31", "1861-12-30", "1862-01-02", "1862-02", "1862-10-01", "1863-06-01"]
    assert reader.column("date") == dates
    assert [doubt.position for doubt in reader.desk.doubts] == [4, 6]
    reader.change(2, date="1861-12-29")
    reader.do("set_first_year", 1, "1863")
    assert reader.column("date")[:5] == ["1863-11-14", "1861-12-29", "1863-12-30", "1864-01-02", "1864-02-29"]
    with pytest.raises(InputError, match="not a year"):
        reader.do("set_first_year", 1, "63")


def test_a_split_shifts_no_id_and_the_new_message_claims_no_heading(mender):
    reader = mender(*LETTERS)
    reader.do("split", 1, 2)
    reader.do("split", 1, 1)
    assert [name.removeprefix("book.txt:") for name in reader.column("id")] == ["1", "1~2", "1~3", "2", "3", "4"]
    assert reader.column("text")[:3] == ["Ice.", "Thaw.", "Rain."]
    assert reader.column("heading")[:3] == ["No. 1", "", ""]
    assert reader.column("box")[:3] == ["7"] * 3
    reader.change("1~2", date="1850-03-09", sender="Jo")
    assert reader.column("date")[:3] == ["1850-03-04", "1850-03-09", "1850-03-09"]
    assert reader.column("author")[:3] == ["Ann", "Jo", "Jo"]

    reader.do("join", "1~2")
    assert reader.column("text")[:2] == ["Ice.\n\nThaw.", "Rain."]
    assert [mend.kind for mend in reader.kept.mends() if mend.id in reader.desk.unapplied] == ["date", "sender"]


def test_a_footnote_goes_with_the_words_that_it_quotes(mender):
    notes = "Torn.\n“the mill”: At Brede.\n“the ferry”: At Rye."
    reader = mender({"date": "1850", "text": "I saw the mill.\nI took the ferry.", "editor's notes": notes})
    reader.do("split", 1, 1)
    assert reader.column("editor's notes") == ["Torn.\n“the mill”: At Brede.", "“the ferry”: At Rye."]


def test_a_printed_diary_with_no_year_is_dated_by_its_first(shown, tmp_path):
    days = ["November 14th", "December 2nd", "December 30th", "January 3rd", "February 9th"]
    diary = "\n\n".join(f"{day}. We cleared the ditch below the orchard, and it rained." for day in days)
    archive = assemble(sort_files([File("diary.txt", diary.encode())], Settings()), Settings())
    kept = KeptMends(None, tmp_path / "mends.json")
    desk = MendingDesk(archive, [], Settings(), kept)
    desk.set_first_year(desk.opener_of(desk.at(3)), "1861")
    dates = ["1861-11-14", "1861-12-02", "1861-12-30", "1862-01-03", "1862-02-09"]
    assert shown(amend(archive, Settings(), kept.mends()), "date") == [(date,) for date in dates]


def test_a_join_keeps_the_first_id_and_both_texts_and_a_split_there_undoes_it(mender):
    reader = mender(*LETTERS)
    reader.do("join", 2)
    reader.do("join", 3)
    assert reader.column("id") == ["book.txt:1", "book.txt:4"]
    assert reader.column("text")[0] == "Ice.\n\nThaw.\nRain.\nHail.\nAnn was then ill.\nSnow."
    assert reader.column("editor's notes")[0] == "Torn."
    assert reader.column("made from")[0] == "book.txt:1\nbook.txt:2\nbook.txt:3"
    assert reader.desk.message("book.txt:3").id == "book.txt:1"
    reader.do("split", 1, 3)
    assert reader.column("text")[1] == "Hail.\nAnn was then ill.\nSnow."
    assert len(reader.kept.mends()) == 1
    with pytest.raises(InputError, match="first message"):
        reader.do("join", 1)


def test_the_editors_stretch_leaves_the_text_and_stands_beside_it(mender):
    reader = mender(*LETTERS)
    reader.do("give_to_editor", 2, 1, 1)
    reader.do("give_to_editor", 3, 0, 0)
    assert reader.column("text") == ["Ice.\n\nThaw.\nRain.", "Hail.", "Fog."]
    assert reader.column("editor's notes")[1] == "Torn.\nAnn was then ill.\nSnow."
    assert reader.desk.archive.left_out[["id", "reason"]].to_numpy().tolist() == [
        ["book.txt:3", "it was marked as the editor's"]
    ]


def test_what_is_shown_and_not_modelled_is_cut_with_the_text(mender):
    reader = mender({"date": "2001-03-04", "text": "Yes.\nNo.", "original text": "> Ice?\nYes.\n> Thaw?\nNo.\n-- Ann"})
    reader.do("split", 1, 1)
    assert reader.column("original text") == ["> Ice?\nYes.\n> Thaw?", "No.\n-- Ann"]


def test_doubts_come_most_harmful_first_and_go_once_they_are_checked(mender):
    reader = mender(
        entry("", "", dateline="Tuesday"),
        entry("1850-03-04", "", doubt="It was no Friday."),
        entry("1850-03-05", "", doubt="Its year is smudged."),
        entry("1850-03-06"),
        entry("9108-03-07", ""),
        entry("1850-03-08", ""),
    )
    assert [(doubt.position, doubt.messages) for doubt in reader.desk.doubts] == [(4, 1), (2, 2), (1, 1), (0, 1)]
    reader.do("accept", 1)
    reader.do("accept", 2)
    reader.change(5, date="1850-03-07")
    assert [doubt.why for doubt in reader.desk.doubts] == ["Its year is smudged."]


def test_a_double_click_makes_one_mend(mender):
    reader = mender(*LETTERS)
    desk = reader.desk
    for _ in range(2):
        desk.join(desk.at(1))
    assert len(reader.kept.mends()) == 1


RAIN = [{"date": f"1850-03-0{day}", "text": "Rain."} for day in (1, 2, 3)]


@pytest.mark.parametrize(
    ("made_on", "row", "read_later", "lands_on"),
    [
        (LETTERS, 2, LETTERS[1:], 0),
        (LETTERS, 2, [LETTERS[0], *LETTERS[2:]], None),
        (LETTERS, 2, [LETTERS[0], LETTERS[1] | {"text": "Hail.\nAnn was then well"}], None),
        (LETTERS, 2, [LETTERS[0], LETTERS[1] | {"date": "1850-05-04"}], 1),
        (LETTERS, 2, [LETTERS[1] | {"date": "1851-05-04"}], None),
        (RAIN, 2, [LETTERS[0], *RAIN], 2),
        (RAIN, 2, [RAIN[0], RAIN[2]], None),
        ([RAIN[0], RAIN[0]], 2, [RAIN[0]], None),
    ],
)
def test_a_mend_finds_its_own_message_or_is_listed(mender, book, made_on, row, read_later, lands_on):
    reader = mender(*made_on)
    reader.change(row, sender="Mended")
    later = with_warnings(amend(book(*read_later), Settings(), reader.kept.mends()))
    assert later.messages.index[later.messages["author"] == "Mended"].tolist() == [lands_on][: lands_on is not None]
    assert any("does not apply" in remark for remark in later.remarks) == (lands_on is None)


def test_a_join_never_reaches_another_neighbour(mender, book):
    reader = mender(*LETTERS)
    reader.do("join", 2)
    for rows in ([LETTERS[0], LETTERS[3], LETTERS[1]], [LETTERS[3], LETTERS[1]]):
        later = apply_mends(book(*rows), reader.kept.mends()).archive
        assert len(later.messages) == len(rows)
        assert len(later.mending.unapplied) == 1


def test_a_period_goes_by_the_mended_dates_and_undoing_brings_the_rest_back(mender):
    reader = mender(entry("1850-01-01", ""), entry("1890-11-30", ""), entry("1891-01-02"), entry("1871-05-01", ""))
    reader.change(2, date="1870-11-30", carry=True)
    narrow = amend(reader.archive, Settings(first_date="1871"), reader.kept.mends())
    assert narrow.messages["row"].tolist() == [3, 4]
    assert unmended(narrow).messages["row"].tolist() == [2, 3, 4]
    assert unmended(narrow).left_out["row"].tolist() == [1]


ACTS = st.tuples(st.sampled_from(["split", "join", "editor", "date", "undo"]), st.integers(0, 9), st.integers(0, 9))


@given(st.lists(ACTS, max_size=6))
def test_no_run_of_mends_loses_a_word_and_all_can_be_taken_off(mender, acts):
    reader = mender(*LETTERS)
    for act, which, number in acts:
        desk = reader.desk
        message = desk.at(which % len(desk.archive.messages))
        paragraph = number % len(desk.paragraphs(message))
        if act == "split" and paragraph:
            desk.split(message, paragraph)
        elif act == "join" and message.position:
            desk.join(message)
        elif act == "editor" and len(desk.archive.messages) > 1:
            desk.give_to_editor(message, paragraph, paragraph)
        elif act == "date":
            desk.change(message, f"185{number}", message.author, message.recipient, carry=True)
        elif act == "undo" and desk.mends:
            desk.undo(desk.mends[number % len(desk.mends)])

    def words(archive):
        return sorted(" ".join([*archive.messages["text"], *archive.metadata["editor's notes"]]).split())

    mended = reader.desk.archive
    assert words(mended) == words(reader.archive)
    assert mended.messages["id"].is_unique
    pd.testing.assert_frame_equal(unmended(mended).messages, reader.archive.messages)
    pd.testing.assert_frame_equal(unmended(mended).metadata, reader.archive.metadata)
    assert unmended(mended).left_out.empty
    assert from_file("mends.json", as_file(reader.kept.mends())) == reader.kept.mends()


@pytest.mark.parametrize(
    "damage",
    [
        {"kind": "burn"},
        {"value": "1850-02-30"},
        {"paragraph": "1"},
        {"message": {}},
        {"kind": "join"},
        {"paragraph": -1},
        {"vaule": "1850"},
        {"id": "\ud800"},
    ],
)
def test_a_damaged_file_of_mends_is_refused(mender, damage):
    reader = mender(*LETTERS)
    reader.change(1, date="1851")
    saved = json.loads(reader.desk.as_file())
    saved["mends"][0] |= damage
    with pytest.raises(InputError, match="not a file of mends"):
        from_file("mends.json", json.dumps(saved).encode())
