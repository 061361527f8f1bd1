"""One document that holds many dated entries."""

import pytest

from engine.errors import DateOrderError, InputError
from tests.archive.test_documents import pdf

DAYS = ["1862-12-30", "1862-12-31", "1863-01-02"]
TEXTS = ["The mill burned.", "Rain all day.", "The wheel turns."]
ENTRIES = list(zip(DAYS, TEXTS, strict=True))
CARRIED = "1862\nDecember\n30th. {}\n31st. {}\nJanuary\n2nd. {}".format(*TEXTS)


def paragraphs(text, form="<p>{}</p>"):
    return "".join(map(form.format, text.split("\n")))


@pytest.mark.parametrize(
    "form",
    [
        "30 December 1862\n{}\n\n31 December 1862\n{}\n\n2 January 1863\n{}",
        "A diary\r\n\r\n# 1862-12-30\r\n{}\r\n\r\n# 1862-12-31\r\n{}\r\n\r\n# 1863-01-02\r\n{}",
        "1862\n\nDecember\n\n30th. {}\n\n31st. {}\n\nJanuary\n\n2nd. {}",
        "DECEMBER 1862\n30. {}\n31. {}\nJANUARY 1862-63\n2. {}",
        "_Tuesday, Dec. 30th, 1862._—{}\nWednesday 31st.—{}\nFriday, 2d.—{}",
        "Dec. 30. {}\nDec. 31. {}\nJan. 2, 1863. {}",
        "Journal for 1862\n\nSaltby, December 30th.\n{}\n\nDecember 31st, Wednesday.\n{}\n\n[Ann, January 2]\n{}",
        "Dienstag, 30. Dezember 1862\n{}\n31. Dezember\n{}\n2. Januar\n{}",
        "Le 30 décembre 1862. {}\n31 décembre. {}\n2 janvier. {}",
        "30/12/1862: {}\n31/12/1862: {}\n02/01/1863: {}",
        "Tuesday 12/30/1862 - {}\nWednesday 12/31/1862 - {}\n1/2/1863 - {}",
        "1862-12-30 {}\n1862-12-31 {}\n1863-01-02 {}",
        "December 1862\n30th. {}\n31st. {}\nJanuary 2nd and 3rd. {}",
        "1862年12月30日\n{}\n1862年12月31日\n{}\n1863年1月2日\n{}",
    ],
)
def test_a_diary_is_split_however_it_heads_its_entries(read, shown, form):
    archive = read(form.format(*TEXTS), "diary.txt")
    assert shown(archive, "date text") == ENTRIES
    assert archive.messages["id"].tolist() == ["diary.txt:1", "diary.txt:2", "diary.txt:3"]
    assert "split into 3 dated entries" in archive.remarks[0]


def test_word_pdf_html_and_tei_share_the_split(read, shown, zipped):
    word = paragraphs(CARRIED, "<w:p><w:r><w:t>{}</w:t></w:r></w:p>")
    files = {
        "a.docx": zipped({"word/document.xml": f'<w:document xmlns:w="w">{word}</w:document>'}),
        "a.pdf": pdf(CARRIED.replace("\n", ") Tj 0 -14 Td (")),
        "a.html": f"<nav>1 May 2020</nav>{paragraphs(CARRIED)}",
        "pre.html": f"<pre>{CARRIED}</pre>",
        "a.xml": f"<TEI><text><body>{paragraphs(CARRIED)}</body></text></TEI>",
    }
    for name, content in files.items():
        assert shown(read(content, name), "date text") == ENTRIES


def test_two_days_whole_months_and_letters_dated_at_the_foot(read, shown):
    assert shown(read("4 May 1850\nIce.\n6 May 1850\nFog.", "a.txt"), "date") == [("1850-05-04",), ("1850-05-06",)]
    assert shown(read("May 1850\nIce.\nJune\nFog.\nJuly\nHail.", "a.txt"), "date text")[2] == ("1850-07", "Hail.")
    letters = "".join(f"Dear Tom,\n{text}\n{day}\n\n" for day, text in ENTRIES)
    assert shown(read(letters, "a.txt"), "date text") == [(day, f"Dear Tom,\n{text}") for day, text in ENTRIES]


def test_the_split_can_be_turned_off(read, shown):
    assert shown(read(CARRIED, "1862.txt", split_entries=False), "id date text") == [("1862.txt", "1862", CARRIED)]


@pytest.mark.parametrize(
    "text",
    [
        "3 March 1850\nDear Tom,\nOur plan:\n4 March 1850: Saltby.\n5 March 1850: Ulvay.\n6 March 1850: home.\nAnn",
        "3 March 1850\nI wrote on\n2 January 1850 and on\n9 February 1850, and again on\n1 March 1850 to no end.",
        "3 March 1850\nMy reasons are three.\n1st. The ice.\n2nd. The cost.\n3rd. The mill.",
        "3 March 1850\nThe ice holds.\n\nMarch 4th. It has broken.",
    ],
)
def test_a_letter_that_mentions_dates_stays_whole(read, shown, text):
    assert shown(read(text, "letter.txt"), "date text") == [("1850-03-03", text)]


def test_a_footnote_a_list_or_a_running_head_misdates_nothing(read):
    days = [f"{day}th. Rain." for day in range(4, 29)]
    days[5] += "\n\nJuly 6th, 1665. So says a note.\n\n1st. A reason.\n\n2nd. Another.\n\nMARCH 1660\n\nAnd so on."
    text = "\n\n".join(["1893", "A preface.", "MARCH 1659-60", *days, "APRIL 1660", "1st. Fog.", "NOTES", "1. A note."])
    archive = read(text, "diary.txt")
    assert archive.messages["day"].diff().dropna().tolist() == [1] * 24 + [4]
    assert archive.messages["text"][5].split("\n")[-1] == "And so on."
    assert archive.messages["text"].iloc[-1] == "Fog."
    assert "July 6th, 1665" in archive.metadata["doubt"][5]
    assert [reason.split()[2] for reason in archive.left_out["reason"]] == ["before", "after"]


def test_a_diary_needs_a_year_and_an_order(read, shown):
    text = "Dec. 30. {}\nDec. 31. {}\nJan. 2. {}".format(*TEXTS)
    with pytest.raises(InputError, match="diary's first year"):
        read(text, "diary.txt")
    assert shown(read(text, "diary 1862.txt"), "date text") == ENTRIES
    with pytest.raises(DateOrderError):
        read("1/2/1862\nIce.\n3/2/1862\nRain.\n4/2/1862\nSun.", "diary.txt")


def test_newest_first_crosses_the_year_backwards(read, shown):
    text = "2 January 1863\n{2}\n31 December\n{1}\n30 December\n{0}".format(*TEXTS)
    assert shown(read(text, "diary.txt"), "date text") == ENTRIES[::-1]


def test_an_epub_is_dated_by_its_markup_and_loses_its_apparatus(read, shown, zipped):
    def page(kind, body):
        spaces = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
        return f'<?xml version="1.0"?><html {spaces}><head><title/></head><body epub:type="{kind}">{body}</body></html>'

    entry = '<article><p><time datetime="{}">{}th</time>. {}<a epub:type="noteref">1</a></p></article>'
    entries = [entry.format(day, 10 + place, text) for place, (day, text) in enumerate(ENTRIES)]
    pages = {
        "front": page("frontmatter", "<p>1 May 1893. A preface.</p>"),
        "b": page("bodymatter", "<h2>December</h2>" + "".join(entries[:2])),
        "a": page("bodymatter", "<h2>January</h2>" + entries[2]),
        "notes": page("backmatter", entry.format("1700-04-08", 8, "A note.")),
    }
    items = "".join(f'<item id="{name}" href="{name}.xhtml"/>' for name in sorted(pages))
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    book = {f"o/{name}.xhtml": content for name, content in pages.items()} | {
        "META-INF/container.xml": '<container><rootfile full-path="o/book.opf"/></container>',
        "o/book.opf": f"<package><creator>Ada</creator><manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    archive = read(zipped(book), "diary.epub")
    assert shown(archive) == [(day, "Ada", text) for day, text in ENTRIES]
    assert "dates in the markup" in archive.remarks[0]


def test_a_headline_stays_with_its_article(read, shown):
    page = "".join(f'<article><h2>News</h2><time datetime="{d}T10:00"></time><p>{t}</p></article>' for d, t in ENTRIES)
    assert shown(read(page, "blog.html"), "date text") == [(day, f"News\n{text}") for day, text in ENTRIES]


@pytest.mark.parametrize(
    "form",
    [
        "14/03/19, 09:00 - Ann: {}\n14/03/19, 09:01 - Tom left\n02/04/19, 10:00 - Jo Roe: {}",
        "\u200e[3/14/19, 9:00:07\u202fAM] Ann: {}\n[4/2/19, 1:00:00 PM] Ann: \u200eimage omitted\n"
        "[4/2/19, 1:00:09 PM] Jo Roe: {}",
        "14.03.19, 09:00 - Ann: {}\n15.03.19, 09:00 - Ann: <Medien ausgeschlossen>\n02.04.19, 10:00 - Jo Roe: {}",
        "[2019-03-14 09:00] Ann: {}\n[2019-04-02 10:00] Jo Roe: {}",
        "Conversation: Ann\n\nFrom: Ann (+100)\nType: incoming\nSent: Thu, 14 Mar 2019 09:00:00 +0100\n\n{}\n\n"
        "From: Jo Roe\nType: outgoing\nSent: Tue, 2 Apr 2019 10:00:00 +0100\n\n{}",
    ],
)
def test_whatsapp_and_signal(read, shown, form):
    assert shown(read(form.format("Note: shut\n1 May 2019", "Open."), "_chat.txt")) == [
        ("2019-03-14", "Ann", "Note: shut\n1 May 2019"),
        ("2019-04-02", "Jo Roe", "Open."),
    ]


@pytest.mark.parametrize(
    "article",
    [
        "Bridge shut\nThe Courier\nMarch 14, 2019 Thursday 9:20 AM GMT\nByline: Ida Roe\nBody\nIt is shut.\n"
        "Load-Date: June 1, 2020\nEnd of Document\n",
        "1 of 2 DOCUMENTS\nThe Courier\nMarch 14, 2019 Thursday\nBridge shut\nBYLINE: Ida Roe\nLENGTH: 3 words\n"
        "It is shut.\nLOAD-DATE: June 1, 2020\n",
        "Bridge shut\nBy Ida Roe\n3 words\n14 March 2019\n09:20\nThe Courier\nCOUR\nEnglish\n(c) 2019 The Courier\n"
        "It is shut.\nDocument COUR000020190314\n",
        "HD Bridge shut\nBY Ida Roe\nWC 3 words\nPD 14 March 2019\nSN The Courier\nLP\nIt is shut.\nNS gcat : News\n"
        "AN Document COUR000020190314\n",
    ],
)
def test_nexis_and_factiva(read, shown, article):
    archive = read("Date and Time: Monday, June 5, 2023\n" + article * 2, "2023-06-05.txt")
    assert shown(archive, "date author subject text") == [("2019-03-14", "Ida Roe", "Bridge shut", "It is shut.")] * 2
    assert archive.metadata["publication"][0] == "The Courier"
