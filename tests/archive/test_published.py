"""Editions, exports and mail in the shapes in which they are published."""

import io
import json
from datetime import date, timedelta

import openpyxl
import pandas as pd
import pytest

from engine.archive.reading import assemble, read_archive
from engine.archive.rereading import as_parsed
from engine.errors import DateOrderError, InputError, LimitError
from engine.settings import Settings

SENT = '<persName>Ann</persName><date when="1850-03-04"/>'
HEADERS = "From: Ann <ann@example.org>\nDate: Mon, 14 May 2001 09:15:00 -0700\nMessage-ID: <1@example.org>\n"


def tei(text="<body><p>Ice.</p></body>", sent=SENT, titles="<title>To Tom</title>"):
    letter = f'<correspDesc><correspAction type="sent">{sent}</correspAction></correspDesc>' if sent else ""
    header = f"<teiHeader><titleStmt>{titles}</titleStmt>{letter}</teiHeader>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text>{text}</text></TEI>'


def csv(dates):
    return "date,text\n" + "".join(f"{day},Ice\n" for day in dates)


@pytest.mark.parametrize(
    "body",
    [
        'The har-<pb/>\n <lb break="no"/>bour is shut',
        'The har¬<lb type="inWord"/>bour<space/>is shut',
        "The har<pb/>bour is <metamark>[</metamark>sh<metamark>]</metamark>ut",
        "The h<choice>\n <unclear>a</unclear>\n <unclear>o</unclear>\n </choice>rbour is shut",
        "The harbour <app><rdg>was</rdg><lem>is</lem></app> s<subst> <del>o</del> <add>hu</add> </subst>t",
        "The harbour <app><rdg>is</rdg><rdg>was</rdg></app><gap><desc>a blot</desc></gap>shut",
    ],
)
def test_tei_keeps_words_whole_and_apart(read, body):
    assert read(tei(f"<body><p>{body}</p></body>"), "a.xml").messages["text"][0] == "The harbour is shut"


def test_tei_models_the_writers_words_and_shows_the_address(read):
    text = (
        '<front><div type="opener">Dear Tom</div><div type="introduction">On Ann</div></front><body>'
        '<div type="summary">In short</div><div type="normalized">Ice.</div><div type="original">Yce.</div>'
        '<div type="address"><address><addrLine>Mill Lane</addrLine><addrLine>Saltby</addrLine></address></div>'
        "</body><back><postscript>Write soon.</postscript><listPerson><person>Tom</person></listPerson></back>"
    )
    archive = read(tei(text), "a.xml")
    assert archive.messages["text"][0] == "Dear Tom\nYce.\nWrite soon."
    assert archive.metadata["original text"][0] == "Dear Tom\nYce.\nMill Lane\nSaltby\nWrite soon."
    assert read(tei('<body><div type="translation">Ice.</div></body>'), "a.xml").messages["text"][0] == "Ice."


def test_tei_names_and_titles_are_settled_across_files(read, shown):
    sent = '<persName ref="people.xml#{}"/><date when="1850-03-04"/>'
    files = {f"{n}.xml": tei(sent=sent.format(n), titles=f"<title>Papers</title><title>No. {n}</title>") for n in "ab"}
    files["people.xml"] = tei('<listPerson><person xml:id="a"><persName>Ann Roe</persName></person></listPerson>', "")
    assert shown(read(files), "author subject") == [("Ann Roe", "No. a"), ("b", "No. b")]
    both = tei(sent=f"<persName>Tom</persName>{SENT}", titles="<title>Ann to Tom</title>")
    assert shown(read(both, "a.xml"), "author recipient") == [("Ann", "Tom")]


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        ('<date when="1850-03-04"/><date when="1850-03-09"/>', "1850-03"),
        ('<date when="1850-03-04" corresp="s1"/><date when="1850-03-09" corresp="s2"/>', "1850-03-04"),
    ],
)
def test_alternative_dates_are_no_exact_day(read, shown, dates, expected):
    assert shown(read(tei(sent=dates), "a.xml"), "date") == [(expected,)]


@pytest.mark.parametrize(
    "entry",
    [
        '<div type="entry"><head><date when="{0}">4th</date></head><p>{1}</p></div>',
        '<div type="entry" n="{0}"><p>{1}</p></div>',
        '<p><date when="{0}">4th</date>. {1}</p>',
    ],
)
def test_a_tei_diary_in_one_file(read, shown, entry):
    said = 'Wrote on <date when="1849-01-01">Monday</date>.'
    body = entry.format("1850-03-04", said) + entry.format("1850-03-05", "Rain.")
    diary = tei(f'<body><div type="month"><head>March</head>{body}</div></body>', "", "<author>Ann</author>")
    assert shown(read(diary, "a.xml")) == [("1850-03-04", "Ann", "Wrote on Monday."), ("1850-03-05", "Ann", "Rain.")]


@pytest.mark.parametrize("other", ["Release date", "created", "Date of creation", "Cataloguing date", "published"])
def test_a_documents_own_date_wins_despite_its_blanks(read, shown, other):
    archive = read(f"{other},Letter date,text\n2024-05-01,1850-03-04,a\n2024-05-02,,b\n2024-05-03,,c\n")
    assert shown(archive, "date") == [("1850-03-04",), ("",), ("",)]


def test_two_columns_of_dates_that_disagree_are_named(read):
    assert "not from “Received”" in read("Sent,Received,text\n1850-03-04,1850-04-01,a\n").remarks[0]
    assert read("created,due date,text\n1850-03-04,1850-04-01,a\n").columns["date"] == "created"
    assert read("Sent,Received,text\n1850-03-04,4 March 1850,a\n").remarks == []


@pytest.mark.parametrize("prefix", ["dc:", "dcterms:", "dc.", "Dublin Core:"])
def test_dublin_core(read, shown, prefix):
    names = ",".join(prefix + name for name in ("subject", "title", "creator", "date", "rights", "description"))
    row = "Mills,To Tom,Ann,1850-03-04,Ask the county library before you copy any of this,The mill has burned down"
    assert shown(read(f"{names}\n{row}"), "date author subject text") == [
        ("1850-03-04", "Ann", "To Tom", "The mill has burned down")
    ]


def test_a_frame_of_whole_emails(shown):
    frame = pd.DataFrame({"raw": [f"{HEADERS}Content-Type: text/plain; charset=latin1\n\nCafé shut.\n> Is it open?"]})
    assert shown(read_archive(frame, Settings()), "id date author text") == [
        ("DataFrame:2", "2001-05-14", "Ann", "Café shut.")
    ]


def test_an_archives_columns_can_be_chosen_again(read, shown):
    first = read("date,written,from,to,text\n2024-05-01,1850-03,Ann,Tom,Ice\n2024-05-02,1850-04,Jo,Tom,\n")
    again = assemble(as_parsed(first), Settings(date_column="written", author_column="to", recipient_column="from"))
    assert shown(again, "id date author recipient text") == [("in.csv:2", "1850-03", "Tom", "Ann", "Ice")]
    assert again.metadata.to_dict("list") == {"date": ["2024-05-01"]}
    assert again.checksums == first.checksums
    pd.testing.assert_frame_equal(again.left_out, first.left_out)
    pd.testing.assert_frame_equal(assemble(as_parsed(first), Settings()).messages, first.messages)


def test_each_file_has_its_own_order_of_day_and_month(read, shown):
    files = {"a.csv": csv(["04/01/1909", "18/01/1909", "06/25/1909"]), "b.csv": csv(["03/16/1909", "03/04/1909"])}
    with pytest.raises(DateOrderError, match=r"^a\.csv"):
        read(files)
    expected = [("1909-01-04",), ("1909-01-18",), ("",), ("1909-03-16",), ("1909-03-04",)]
    for answer in ({"day_first": True}, {"date_orders": {"a.csv": "day-first"}}):
        archive = read(files, **answer)
        assert shown(archive, "date") == expected
        assert "b.csv: dates were read with the month first" in archive.remarks[0]
    assert shown(read(files["b.csv"], day_first=True), "date") == [("",), ("1909-04-03",)]
    with pytest.raises(InputError, match="No file named “c"):
        read(files, date_orders={"c.csv": "day-first"})


def test_one_mistyped_cell_does_not_turn_the_others(read, shown):
    monthly = [f"0{1 + month % 3}/{month:02}/{year}" for year in range(1900, 1917) for month in range(1, 13)]
    with pytest.raises(DateOrderError, match="may be mistyped"):
        read(csv([*monthly, "01/13/1917"]))
    with pytest.raises(DateOrderError):
        read({"a.csv": csv(monthly), "b.csv": csv(["03/16/1909"])})
    assert shown(read(csv([*monthly, "13/01/1917"])), "date")[0] == ("1900-01-02",)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Mon Jan 05 19:44:30 +0000 2015", "2015-01-05"),
        ("Mon Jan  5 23:44:30 EST 2015", "2015-01-05"),
        ("Mon Jan 05 2015 23:44:30 GMT+0100", "2015-01-05"),
        ("1552564800.000100", "2019-03-14"),
        ("-13805", "1862-03-14"),
    ],
)
def test_dates_as_programs_write_them(read, shown, cell, expected):
    assert shown(read(csv([cell])), "date") == [(expected,)]


@pytest.mark.parametrize("colour", ["4183C4", "1850e1", "1920x10"])
def test_a_code_is_no_date(read, colour):
    with pytest.raises(InputError, match="no date column"):
        read(f"colour,text\n{colour},Some words\n")


def test_a_workbook_with_a_margin_an_early_day_and_a_stray_cell(read, shown):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet["B3"], sheet["C3"], sheet["B4"], sheet["C4"], sheet["C200000"] = "date", "text", -13804.5, "Ice", "x"
    sheet["B4"].number_format = "yyyy-mm-dd"
    book.save(file := io.BytesIO())
    archive = read(file.getvalue(), "in.xlsx")
    assert shown(archive, "id date") == [("in.xlsx:4", "1862-03-14"), ("in.xlsx:200000", "")]
    sheet["BZ1048576"] = "x"
    book.save(file := io.BytesIO())
    with pytest.raises(LimitError, match="column BZ and row 1,048,576"):
        read(file.getvalue(), "in.xlsx")


def test_a_stray_cell_in_an_ods_sheet_is_refused(read, zipped):
    gap = '<table:table-row table:number-rows-repeated="1048575"/>'
    cells = '<table:table-cell table:number-columns-repeated="60"/><table:table-cell office:value-type="string"/>'
    content = f"<table:table>{gap}<table:table-row>{cells}</table:table-row></table:table>"
    with pytest.raises(LimitError, match="column BI and row 1,048,576"):
        read(zipped({"content.xml": content}), "in.ods")


def test_records_that_share_no_fields_are_refused(read):
    with pytest.raises(LimitError, match="nearly empty"):
        read("\n".join(json.dumps({f"k{n}": 1}) for n in range(3000)), "in.jsonl")


def test_a_slack_export(read, shown, zipped):
    said = {"type": "message", "user": "U01", "ts": "1552564800.000100", "text": "<@U02> see <http://x|it> &amp; go"}
    files = {
        "harbour/2019-03-14.json": [said, said | {"subtype": "channel_join"}],
        "mill/2019-03-14.json": [said | {"user": "U02", "text": "Ice", "files": [{"timestamp": 5, "text": "a" * 99}]}],
        "users.json": [{"id": "U01", "real_name": "Ann", "color": "4183C4"}, {"id": "U02", "name": "tom"}],
        "channels.json": [{"id": "C1", "created": 1500000000, "purpose": {"value": "All about the old harbour"}}],
    }
    archive = read(zipped({name: json.dumps(value) for name, value in files.items()}), "slack.zip")
    assert shown(archive) == [("2019-03-14", "Ann", "@tom see it & go"), ("2019-03-14", "tom", "Ice")]
    assert archive.metadata["channel"].tolist() == ["harbour", "mill"]


def test_json_files_that_are_alike_make_one_table(read, shown):
    days = [date(1850, 3, 1) + timedelta(n) for n in range(3)]
    files = {f"{day}.json": json.dumps([{"date": str(day), "text": "Ice", str(day.day): "x"}]) for day in days}
    archive = read(files | {"z.json": json.dumps([{"sent": "1851-01-01", "body": "Rain"}])})
    assert shown(archive, "id date") == [*((f"{day}.json:1", str(day)) for day in days), ("z.json:1", "1851-01-01")]


@pytest.mark.parametrize(
    "quoted",
    [
        "Ben Orr\n05/11/2001 04:02 PM\nTo: Ann/SAL/Port@Port\ncc:\nSubject: Dredger\n\nFor sale.",
        "\tBen Orr@PORT\n\tSent by: Jo\n\t05/11/2001 04:02 PM\n\t\t\n\t\t To: Ann\n\t\t Subject: Dredger\n\nFor sale.",
        "Ben Orr <ben@example.org> on 05/11/2001 04:02:11 PM\nTo: Ann\ncc:\nSubject: Dredger\n\nFor sale.",
        "----- Forwarded by Ann Roe/SAL/Port on 05/14/2001\n09:14 AM -----\n\nFor sale.",
        "On 11 May 2001, Ben Orr\n<ben@example.org> wrote:\nFor sale.",
        "____________________\nFrom: Ben\nSent: Friday\n\nFor sale.",
    ],
)
def test_quoted_mail_is_not_the_senders(read, quoted):
    own = "We sail on\n05/20/2001 10:00 AM"
    assert read(f"{HEADERS}\n{own}\n{chr(10) * 16}{quoted}", "a.eml").messages["text"][0] == own


def test_an_envelope_dates_a_mail_without_other_dates(read, shown):
    box = "From ann Thu Mar 14 12:00:38 2019\nFrom: ann at example.org\n\nIce\n"
    assert shown(read(box, "a.mbox")) == [("2019-03-14", "ann@example.org", "Ice")]


def test_a_floating_picture_leaves_no_text(read, zipped):
    run = "<w:r><w:drawing><w:posOffset>914400</w:posOffset><w:align>left</w:align></w:drawing><w:t>Ice</w:t></w:r>"
    content = zipped({"word/document.xml": f'<w:document xmlns:w="w"><w:p>{run}</w:p></w:document>'})
    assert read(content, "1850-03-04.docx").messages["text"][0] == "Ice"


@pytest.mark.parametrize("whole", ["", 'SUBS_CONTENT="harbour"'])
def test_alto_joins_a_broken_word(read, whole):
    first = f'<String CONTENT="The"/><String CONTENT="har" SUBS_TYPE="HypPart1" {whole}/><HYP CONTENT="-"/>'
    second = f'<String CONTENT="bour" SUBS_TYPE="HypPart2" {whole}/><String CONTENT="froze"/>'
    page = f"<alto><TextBlock><TextLine>{first}</TextLine><TextLine>{second}</TextLine></TextBlock></alto>"
    assert read(page, "18500304_1.xml").messages["text"][0] == "The harbour froze"
