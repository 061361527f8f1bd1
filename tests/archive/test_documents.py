"""Folders and zips of documents, mail, and TEI."""

import gzip
from contextlib import suppress
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.archive import limits
from engine.archive.reading import read_archive
from engine.errors import InputError, LimitError
from engine.settings import Settings

WORD = """<w:document xmlns:w="w"><w:body><w:p><w:r><w:t>The har</w:t></w:r><w:r><w:t>bour</w:t></w:r>
<w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>
<w:p><w:r><w:t>is shut.</w:t></w:r></w:p></w:body></w:document>"""
LETTER = """<?xml version="1.0"?>{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="L1"><teiHeader>
<fileDesc><titleStmt><title>To Tom</title></titleStmt><publicationStmt><date when="2024-05-01"/></publicationStmt>
<sourceDesc><msDesc><msIdentifier><repository>Town Library</repository><idno>MS 4</idno></msIdentifier></msDesc>
</sourceDesc></fileDesc><profileDesc><correspDesc>
<correspAction type="received"><persName>Tom</persName><date when="1850-04-01"/></correspAction>
<correspAction type="sent"><persName><forename>Ann</forename><surname>Roe</surname></persName>
<date {date}/></correspAction>
</correspDesc></profileDesc></teiHeader><text><body><p>{text}</p></body></text></TEI>"""
VOLUME = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><idno type="frus">frus1900v01</idno></teiHeader><text>
<div type="document" xml:id="d1" n="1"><head>1. Telegram From the <gloss type="from">Legation in Selvane</gloss> to the
<gloss type="to">Ministry</gloss><note type="source">Source: File 7.</note></head><opener><dateline>
<placeName>Port Sable</placeName>, <date when="1900-03-04T23:00:00-05:00">March 4</date></dateline></opener>
<p>The strike<note>A footnote.</note> has <pb n="2"/>spread.</p></div>
<div type="document" xml:id="d2" n="2"><head>2. Editorial Note</head><p>On March 5, 1900, nothing.</p></div>
<div type="document" xml:id="d3" n="3"><head>3. Memorandum of a Conversation, Eastmere, March 6, 1900, 5 p.m.</head>
<p>They talked.</p></div></text></TEI>"""
MAILBOX = b"""From ann@example.org Tue Jan 30 04:30:00 2001
From: =?utf-8?q?Ann_R=C3=B6e?= <ann@example.org>
To: Tom <tom@example.org>
Date: Mon, 29 Jan 2001 23:30:00 -0500
Subject: Re: the
 ferry

On Sunday, 28 January 2001, Tom
<tom@example.org> wrote:
> Is the ferry running?

It is not.
>From Friday it will be.

From tom@example.org Tue Jan 30 10:00:00 2001
From: tom@example.org
Date: 30 Jan 2001 10:00 +0000

Thank you.

-----Original Message-----
From: Ann
It is not.
"""


def letter(text="Dear Tom", date='when="1850-03-04"', doctype=""):
    return LETTER.format(text=text, date=date, doctype=doctype)


def pdf(text):
    stream = f"BT /F1 12 Tf 72 700 Td ({text}) Tj ET" if text else ""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources <</Font <</F1 5 0 R>> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF".encode()


def test_text_word_and_pdf_are_read_and_the_rest_accounted_for(read, shown, zipped):
    files = {
        "scans 2024-05-01/Lisbon/1945-01-29.docx": zipped({"word/document.xml": WORD}),
        "scans 2024-05-01/Bern/3 March 1945.pdf": pdf("The pass is open."),
        "scans 2024-05-01/Bern/1945-03-04.pdf": pdf(""),
        "scans 2024-05-01/Bern/1945-03-05.jpg": b"\xff\xd8\xff\xe0",
        "scans 2024-05-01/Bern/0012.txt": "No date here.",
        "scans 2024-05-01/people.csv": "name,place\nAnn,Bern\n",
        "__MACOSX/._x": b"\0",
    }
    archive = read(zipped(files), "export-2024-05-02.zip")
    assert shown(archive) == [
        ("1945-01-29", "Lisbon", "The harbour\nis shut."),
        ("1945-03-03", "Bern", "The pass is open."),
        ("", "Bern", "No date here."),
    ]
    reasons = {file.rpartition("/")[2]: reason for file, reason in archive.left_out[["file", "reason"]].to_numpy()}
    expected = {"1945-03-04.pdf": "scan", "1945-03-05.jpg": "picture", "people.csv": "no date"}
    assert {name: word for name, word in expected.items() if word in reasons[name]} == expected
    assert len(reasons) == len(expected)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("1945-01-29_Lisbon.txt", "a", ("1945-01-29", "Lisbon", "")),
        ("007 Letter from Ann Roe to Tom, 29 Jan 1945.txt", "a", ("1945-01-29", "Ann Roe", "Tom")),
        ("Lisbon_19450129_02.txt", "a", ("1945-01-29", "Lisbon", "")),
        ("Lisbon/1945/01/29.txt", "a", ("1945-01-29", "Lisbon", "")),
        ("Lisbon/1945/0012.txt", "a", ("1945", "Lisbon", "")),
        ("Lisbon/1945-01-29/page 1.txt", "a", ("1945-01-29", "Lisbon", "")),
        ("0012.txt", "Date: 29 January 1945\nFrom: Ann\n\nDear Tom", ("1945-01-29", "Ann", "")),
    ],
)
def test_a_document_is_dated_and_attributed_by_its_path(tmp_path, shown, path, text, expected):
    for name, content in {path: text, "zz/1950-01-01.txt": "b"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    assert shown(read_archive(tmp_path, Settings()), "date author recipient")[0] == expected


def test_a_table_describes_the_documents_that_it_lists(read, shown):
    table = "File,Date,Writer,Shelfmark\nA.TXT,29.01.1945,Ann,MS 4\nb,,Tom,MS 5\nlost.txt,30.01.1945,Ann,MS 6\n"
    archive = read({"list.csv": table, "a.txt": "One", "b.txt": "Date: 1945-02-01\nTwo", "1945-03-01 Jo.txt": "Three"})
    assert shown(archive, "date author") == [("1945-01-29", "Ann"), ("1945-02-01", "Tom"), ("1945-03-01", "Jo")]
    assert archive.metadata["Shelfmark"].tolist() == ["MS 4", "MS 5", ""]
    assert archive.left_out["row"].tolist() == [4]


def test_a_lone_scan_is_refused_as_one(read):
    with pytest.raises(InputError, match="scan with no text"):
        read(pdf(""), "1945-03-04.pdf")


def test_quoted_replies_are_kept_apart(read, shown):
    archive = read(MAILBOX, "Inbox")
    assert shown(archive, "date author recipient subject text") == [
        ("2001-01-29", "Ann Röe", "Tom", "Re: the ferry", "It is not.\nFrom Friday it will be."),
        ("2001-01-30", "tom@example.org", "", "", "Thank you."),
    ]
    assert "> Is the ferry running?" in archive.metadata["original text"][0]


def test_an_email_in_html_loses_its_markup_quotation_and_attachment(read, shown):
    message = EmailMessage()
    message["From"], message["Date"] = "Ann <ann@example.org>", "Mon, 29 Jan 2001 10:00:00 +0000"
    message.set_content("<p>Café shut.</p><blockquote>Is it open?</blockquote>", subtype="html", charset="cp1252")
    message.add_attachment("A menu", filename="menu.txt")
    assert shown(read(bytes(message), "one.eml")) == [("2001-01-29", "Ann", "Café shut.")]


def test_a_tei_letter(read, shown):
    text = 'The har<lb break="no"/>\n bour <del>was</del> <choice><sic>iz</sic><corr>is</corr></choice>'
    text += "<note>Ed.</note> shut"
    archive = read({"1.xml": letter(text), "2.xml": letter(date='notBefore="1850-03-01" notAfter="1850-03-20"')})
    assert shown(archive, "date author recipient text") == [
        ("1850-03-04", "Ann Roe", "Tom", "The harbour is shut"),
        ("1850-03", "Ann Roe", "Tom", "Dear Tom"),
    ]
    assert archive.metadata["shelfmark"][0] == "Town Library, MS 4"


def test_a_frus_volume(read, shown):
    archive = read(VOLUME, "v.xml")
    assert shown(archive, "id date author recipient text") == [
        ("frus1900v01/d1", "1900-03-04", "Legation in Selvane", "Ministry", "The strike has spread."),
        ("frus1900v01/d3", "1900-03-06", "", "", "They talked."),
    ]
    assert archive.metadata["source"][0] == "Source: File 7."
    assert archive.metadata["url"][0] == "https://history.state.gov/historicaldocuments/frus1900v01/d1"
    assert archive.left_out["reason"].tolist() == ["document 2 is an editorial note"]


def test_xml_resolves_no_entity(read, tmp_path):
    (tmp_path / "private").write_text("private words", encoding="utf-8")
    doctype = f'<!DOCTYPE TEI [<!ENTITY other SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY own "own words">]>'
    assert read(letter("A &other; &own;", doctype=doctype), "1.xml").messages["text"][0] == "A &other; &own;"


def test_a_zip_writes_nothing(zipped, tmp_path, monkeypatch):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    (inner / "in.zip").write_bytes(zipped({"../1945-01-29.txt": "a"}))
    assert len(read_archive("in.zip", Settings()).messages) == 1
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["in.zip", "inner"]


def test_each_limit_is_named(read, zipped, monkeypatch):
    monkeypatch.setattr(limits, "PACKING_ALLOWANCE", 100_000)
    monkeypatch.setattr(limits, "MESSAGE_CHARACTERS", 10)
    for content in (gzip.compress(b"a" * 10**6), zipped({"a.txt": "a" * 10**6})):
        with pytest.raises(LimitError, match="unpacks to more"):
            read(content, "in.zip")
    for _ in range(limits.NESTED_PACKINGS + 1):
        content = gzip.compress(content)
    with pytest.raises(LimitError, match="deep"):
        read(content)
    assert "limit of 10" in read("date,text\n1945-01-29,a\n1945-01-29,a long message\n").left_out["reason"][0]


@pytest.mark.parametrize("kind", ["pdf", "docx", "zip", "mbox", "xml"])
@given(st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_is_read_or_refused(read, zipped, kind, where, junk, cut):
    content = {
        "pdf": pdf("The pass is open."),
        "docx": zipped({"word/document.xml": WORD}),
        "zip": zipped({"1945-01-29.txt": "a", "1945-01-30.txt": "b"}),
        "mbox": MAILBOX,
        "xml": VOLUME.encode(),
    }[kind]
    at = int(where * len(content))
    with suppress(InputError):
        assert len(read(content[:at] + junk + content[at + 4 :] * (not cut), f"1945-01-29.{kind}").messages) <= 3
