"""What the editors of TEI add is kept beside a letter, and out of its text."""

import pytest

from engine.archive.messages import DATE_REASON, DATELINE, EDITORS_NOTES

DATE = '<date when="1850-03-04">4 March 1850</date>'


def tei(header, text):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text>{text}</text></TEI>'


def described(date=DATE):
    return f'<correspDesc><correspAction type="sent"><persName>Ann</persName>{date}</correspAction></correspDesc>'


def test_a_letter_has_its_summary_footnotes_and_commentary(read, shown):
    body = """<body><div type="letter"><p>The harbour<ref target="#foot.1">1</ref> is shut.<note>In pencil.</note></p>
    </div><div type="commentary"><p>Never</p><p>sent.</p></div>
    <div type="footnotes"><note xml:id="foot.1">At Port
    Sable.</note></div></body>"""
    archive = read(tei(described() + "<abstract><p>On the strike.</p></abstract>", body), "1.xml")
    assert shown(archive, "text") == [("The harbour is shut.",)]
    notes = [
        "Summary: On the strike.",
        "1. “The harbour”: At Port Sable.",
        "“harbour is shut”: In pencil.",
        "Never sent.",
    ]
    assert archive.metadata[EDITORS_NOTES][0].split("\n") == notes


def test_each_of_several_letters_has_the_notes_that_it_points_to(read):
    letters = "".join(f'<div type="letter"><p>Words<ptr target="#{name}"/></p></div>' for name in "ba")
    back = '<back><note xml:id="a">On the second.</note><note xml:id="b">On the first.</note></back>'
    archive = read(tei(described() * 2, f"<body>{letters}</body>{back}"), "1.xml")
    assert archive.metadata[EDITORS_NOTES].tolist() == ["“Words”: On the first.", "“Words”: On the second."]


@pytest.mark.parametrize(
    ("date", "dateline", "reason"),
    [
        (DATE, "4 March 1850", ""),
        ('<date when="1850-03-04" cert="high">4 March 1850</date>', "4 March 1850", ""),
        ('<date when="1850-03-04">4 March [1850]</date>', "4 March [1850]", "supplied"),
        ('<date when="1850-03-04">4 March <supplied>1850</supplied></date>', "4 March 1850", "supplied"),
        ('<date when="1850-03-04">[4? March 1850]</date>', "[4? March 1850]", "doubt"),
        ('<date when="1850-03-04" cert="low"/>', "", "doubt"),
    ],
)
def test_a_date_that_the_editors_supplied_or_doubt_says_so(read, date, dateline, reason):
    about = read(tei(described(date), "<body><p>Words</p></body>"), "1.xml").metadata.iloc[0]
    assert about.get(DATELINE, "") == dateline
    assert reason in about[DATE_REASON] if reason else DATE_REASON not in about


def test_a_frus_document_has_its_own_footnotes(read, shown):
    def document(number, date):
        return f"""<div type="document" n="{number}">
        <head>Telegram<note n="1" type="source">File {number}.</note></head>
        <dateline><placeName>Port Sable [?]</placeName>, <date when="1900-03-04">{date}</date></dateline>
        <p>The strike<note n="2">Not printed.</note> has spread.</p></div>"""

    archive = read(tei("", document(7, "March 4, 1900") + document(8, "March 4, [1900]")), "v.xml")
    assert shown(archive, "text") == [("The strike has spread.",)] * 2
    assert archive.metadata[EDITORS_NOTES].tolist() == ["2. “The strike”: Not printed."] * 2
    assert archive.metadata["source"].tolist() == ["File 7.", "File 8."]
    assert archive.metadata[DATELINE][1] == "Port Sable [?], March 4, [1900]"
    assert [bool(reason) for reason in archive.metadata[DATE_REASON]] == [False, True]


def test_each_entry_of_a_diary_has_its_own_notes(read, shown):
    notes = {14: "<note>Not so.</note>", 15: "", 16: "<note>At last.</note>"}
    days = (f'<p><date when="1862-03-{day}">March {day}</date>. Rain{note} fell.</p>' for day, note in notes.items())
    archive = read(tei("", f"<body>{''.join(days)}</body>"), "diary.xml")
    assert shown(archive, "date text") == [(f"1862-03-{day}", "Rain fell.") for day in notes]
    assert [line.rpartition(": ")[2] for line in archive.metadata[EDITORS_NOTES]] == ["Not so.", "", "At last."]


def test_a_sitting_is_read_once_beside_its_other_copies(read, shown, zipped):
    setting = '<settingDesc><setting><date when="2019-03-14"/></setting></settingDesc>'
    speech = (
        '<u who="#Ann"><seg>Order.</seg><note>Laughter</note><vocal><desc>Cries</desc></vocal><seg>order.</seg></u>'
    )
    sitting = tei(setting, f"<body><div><head>Ferries</head>{speech}</div></body>")
    files = {"P.TEI/2019/a.xml": sitting, "P.TEI.ana/2019/a.ana.xml": sitting, "P.txt/2019/a.txt": "u1\tOrder."}
    archive = read(zipped(files), "P.zip")
    assert shown(archive, "date author subject text") == [("2019-03-14", "Ann", "Ferries", "Order.\norder.")]
    assert archive.metadata[EDITORS_NOTES].tolist() == ["“Order”: Laughter"]
