"""Layouts that real editions and exports have, and that the sample inputs do not."""

import json

import pytest

from engine.archive.messages import DATE_REASON, EDITORS_NOTES, ORIGINAL_TEXT
from engine.errors import InputError

SENT = '<correspDesc><correspAction type="sent">{}</correspAction></correspDesc>'


def tei(text, header=""):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text>{text}</text></TEI>'


def test_an_address_is_modelled_only_within_a_sentence(read, shown):
    text = "<p>Write to <address>Quay Street</address> soon.</p><address>Mr Lane, Ulvay</address>"
    archive = read(tei(text, SENT.format('<date when="1850-03-04"/>')), "a.xml")
    assert shown(archive, "text") == [("Write to Quay Street soon.",)]
    assert archive.metadata[ORIGINAL_TEXT][0].endswith("Mr Lane, Ulvay")


def test_a_letter_with_only_an_earliest_date_is_undated(read, shown):
    dates = {"a.xml": 'when="1850-03-04"', "b.xml": 'notBefore="1850-03-04"'}
    archive = read({name: tei("<p>Rain.</p>", SENT.format(f"<date {date}/>")) for name, date in dates.items()})
    assert shown(archive, "date") == [("1850-03-04",), ("",)]


def test_a_frus_paper_without_a_date_has_the_editors_only_if_that_is_one_day(read, shown):
    paper = (
        '<div type="document" xmlns:frus="http://history.state.gov/frus/ns/1.0" frus:doc-dateTime-min="1958-07-14T00" '
        'frus:doc-dateTime-max="{}T23"><head>Draft Paper</head><p>Rain.</p></div>'
    )
    archive = read(tei(paper.format("1958-07-14") + paper.format("1958-07-20")), "a.xml")
    assert shown(archive, "date") == [("1958-07-14",), ("",)]
    assert archive.metadata[DATE_REASON][0] == "It has no date of its own, and the editors place it on this day."


def test_a_month_that_is_headed_by_its_first_day_does_not_date_its_entries(read, shown):
    entries = (
        '<div type="entry" n="1850-03-04"><p>Rain.</p></div><div type="entry" n="1850-03-05"><p>Hail.</p></div>'
        '<div type="entry"><p><date when="1850-03-06">6 March.</date> Snow.</p></div>'
    )
    archive = read(tei(f'<div type="month" n="1850-03-01">{entries}</div>'), "a.xml")
    assert shown(archive, "date text") == [("1850-03-04", "Rain."), ("1850-03-05", "Hail."), ("1850-03-06", "Snow.")]


def test_a_footnote_goes_on_in_the_paragraphs_that_are_styled_as_it_is(read, shown):
    page = '<p>The weir broke.<sup>1</sup></p><p class="note">[1] At Saltby.</p><p class="note">It was rebuilt.</p>'
    archive = read(page, "1850-03-04.html")
    assert shown(archive, "text") == [("The weir broke.",)]
    assert archive.metadata[EDITORS_NOTES][0] == "1. “The weir broke”: At Saltby. It was rebuilt."


def test_a_page_region_without_lines_has_its_own_text(read, shown):
    region = "<TextRegion><TextEquiv><Unicode>The weir\nbroke.</Unicode></TextEquiv></TextRegion>"
    assert shown(read(f"<PcGts><Page>{region}</Page></PcGts>", "1850-03-04.xml"), "text") == [("The weir broke.",)]


def test_a_zotero_export_without_notes_has_its_titles_for_text(read, shown):
    archive = read("Key,Item Type,Date Added,Date,Title\nK1,letter,2020-01-01,1850-03-04,The weir\n")
    assert shown(archive, "date text") == [("1850-03-04", "The weir")]
    assert "Tick “Export Notes”" in archive.remarks[0]


def test_a_chat_has_its_short_years_first_if_only_that_puts_it_in_order(read, shown):
    chat = "".join(f"{day}, 10:00 - Ann: Rain\n" for day in ("21/03/28", "21/04/02", "22/01/15"))
    assert shown(read(chat, "chat.txt"), "date") == [("2021-03-28",), ("2021-04-02",), ("2022-01-15",)]


def test_a_bad_line_of_a_signal_export_costs_only_itself(read, shown):
    line = json.dumps({"date": "2021-03-28T10:00:00", "sender": "Ann", "body": "Rain"})
    archive = read(f"{line}\n{line[:30]}", "data.json")
    assert shown(archive) == [("2021-03-28", "Ann", "Rain")]
    assert archive.left_out[["row", "reason"]].to_numpy().tolist() == [[2, "it is not a readable message"]]


@pytest.mark.parametrize("more", [{}, {"tags": [{"name": "weather"}]}])
def test_a_json_file_may_be_one_message(read, shown, more):
    assert shown(read(json.dumps({"date": "1850-03-04", "text": "Rain"} | more), "a.json")) == [
        ("1850-03-04", "", "Rain")
    ]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as .docx"),
        ("a.xml", "<letters/>", "is XML but not TEI"),
        ("a.html", "<nav>Home</nav>", "has no text but front matter"),
    ],
)
def test_a_file_that_cannot_be_read_says_what_to_do(read, name, content, said):
    with pytest.raises(InputError, match=said):
        read(content, name)
