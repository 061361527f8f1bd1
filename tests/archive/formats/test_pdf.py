"""A PDF's paragraphs, footnotes and running heads, from its lines and their places."""

import io

import pypdf
import pytest
from pypdf.generic import ContentStream, DictionaryObject, NameObject

FULL = "we spent the whole forenoon clearing the ditch below the orchard"
FONT = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Times-Roman"}


def pdf(*pages, author=""):
    """A page is a list of pieces of text, each with its height and perhaps its indent and size."""
    writer = pypdf.PdfWriter()
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in FONT.items()})
    for pieces in pages:
        page = writer.add_blank_page(420, 600)
        page[NameObject("/Resources")][NameObject("/Font")] = DictionaryObject({NameObject("/F"): font})
        content = ContentStream(None, writer)
        content.set_data("\n".join(drawn(*piece) for piece in pieces).encode())
        page.replace_contents(content)
    writer.add_metadata({"/Author": author})
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def drawn(text, y, indent=0, size=10):
    return f"BT /F {size} Tf {50 + indent} {y} Td ({text}) Tj ET"


def lines_of(document):
    return document.text.split("\n")


def test_a_paragraph_runs_over_lines_and_pages_without_their_heads_and_numbers(document):
    def page(number, *pieces):
        return [("A FARM DIARY" if number % 2 else f"{number} SPRING", 560), *pieces, (f"- {number} -", 30, 150)]

    pages = [
        page(11, ("March", 520, 100, 14), (f"Then {FULL}", 500, 15), (f"{FULL} at Up-", 488)),
        page(12, ("per Lydbury.", 520), (f"Later {FULL}.", 508, 15), (f"March 15th. And {FULL}", 496, 15)),
        page(13, (f"{FULL}.", 520), ("Lucy came.", 508), ("Rain.", 496, 15)),
        page(14, ("Sun.", 520, 15)),
        page(15, ("Snow.", 520, 15)),
    ]
    found = document("a.pdf", pdf(*pages))
    assert lines_of(found) == [
        "March",
        f"Then {FULL} {FULL} at Upper Lydbury.",
        f"Later {FULL}.",
        f"March 15th. And {FULL} {FULL}. Lucy came.",
        *("Rain.", "Sun.", "Snow."),
    ]
    assert found.headings == {0}
    assert "“A FARM DIARY”" in found.set_aside[0]


def test_where_nothing_sets_off_a_paragraph_a_date_still_starts_a_line(document):
    page = [(f"March 14th. Then {FULL}", 520), (f"{FULL} again.", 508), ("March 15th. Rain.", 496)]
    assert lines_of(document("a.pdf", pdf(page)))[1] == "March 15th. Rain."


def test_a_hyphen_stays_in_a_word_that_is_always_written_with_one(document):
    page = [(f"To-morrow {FULL}, and to-", 520), ("morrow again.", 508)]
    assert document("a.pdf", pdf(page)).text == f"To-morrow {FULL}, and to-morrow again."


@pytest.mark.parametrize("heading", ["{} March 1862", "March {}", "1862-03-{}"])
def test_a_date_at_the_top_of_each_page_is_no_running_head(document, heading):
    pages = [[(heading.format(day), 560), (f"Rain for {day} hours.", 500)] for day in range(11, 17)]
    assert lines_of(document("a.pdf", pdf(*pages)))[::2] == [heading.format(day) for day in range(11, 17)]


@pytest.mark.parametrize(("top", "size", "kept"), [("Dear Tom,", 10, 3), ("Ann to Tom", 12, 3), ("4 May 1862", 10, 1)])
def test_a_repeated_greeting_heading_or_first_date_is_kept(document, top, size, kept):
    pages = [[(top, 560, 0, size), (f"Then {FULL} {day}.", 500)] for day in "abc"]
    assert document("a.pdf", pdf(*pages)).text.count(top) == kept


def test_a_footnote_goes_to_the_paragraph_that_calls_it_though_it_runs_over(document):
    first = [
        *[(f"Then {FULL}.", 520 - 24 * row) for row in range(3)],
        ("The mill", 400),
        ("7", 404, 34, 6),
        (" burned.", 400, 37),
        ("7 At Lydbury, where it had stood since", 80, 0, 8),
    ]
    second = [("The wheel* turns.", 520), ("the year of the flood.", 90, 0, 8), ("* It was new.", 80, 0, 8)]
    found = document("a.pdf", pdf(first, second))
    assert lines_of(found)[3:] == ["The mill burned.", "The wheel turns."]
    assert found.notes == {
        3: ["7. “The mill”: At Lydbury, where it had stood since the year of the flood."],
        4: ["“The wheel”: It was new."],
    }


def test_small_type_that_nothing_calls_is_text(document):
    found = document("a.pdf", pdf([(f"Then {FULL}.", 520), ("14 March 1862", 80, 0, 8), ("Ann Roe", 70, 0, 8)]))
    assert (lines_of(found)[1:], found.notes) == (["14 March 1862", "Ann Roe"], {})


@pytest.mark.parametrize(
    ("byline", "author"), [("By Ann Roe", "Ann Roe"), ("Transcribed by Ann Roe", ""), ("Rain", "")]
)
def test_the_author_in_the_properties_counts_only_if_the_text_credits_her(document, byline, author):
    assert document("a.pdf", pdf([("A diary", 520), (byline, 490)], author="Ann Roe")).author == author


def test_a_browsers_footer_is_dropped(document):
    pages = [[(f"Rain on {day}.", 500), (f"example.org/diary {n}/2", 30)] for n, day in ((1, "Monday"), (2, "Friday"))]
    assert lines_of(document("a.pdf", pdf(*pages))) == ["Rain on Monday.", "Rain on Friday."]


def test_a_layer_of_recognised_text_is_read_once(document):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf([("The mill burned.", 500)])))
    page = writer.pages[0]
    layer = page["/Contents"]
    layer.update({NameObject("/Subtype"): NameObject("/Form"), NameObject("/Resources"): page["/Resources"]})
    forms = DictionaryObject({NameObject("/Layer"): layer.indirect_reference})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/XObject"): forms})
    del page["/Contents"]
    content = ContentStream(None, writer)
    content.set_data(b"/Layer Do")
    page.replace_contents(content)
    writer.write(saved := io.BytesIO())
    assert document("a.pdf", saved.getvalue()).text == "The mill burned."


@pytest.mark.parametrize(
    ("page", "paragraphs"),
    [
        ([("The har-", 520), ("bour is shut.", 508)], 1),
        ([(f"Then {FULL}", 520), ("and the hedge.", 508, 15)], 1),
        ([("Lydbury, 14 March 1862", 520, 190), (f"Then {FULL}", 508), ("again.", 496)], 2),
    ],
    ids=["narrow column", "hanging indent", "dateline on the right"],
)
def test_a_line_goes_on_only_where_its_layout_says_so(document, page, paragraphs):
    assert len(lines_of(document("a.pdf", pdf(page)))) == paragraphs


def test_a_head_of_two_lines_is_dropped(document):
    pages = [[(f"Page {n} of 3", 570), ("A FARM DIARY", 558), (f"Rain for {n} days.", 500)] for n in (1, 2, 3)]
    assert lines_of(document("a.pdf", pdf(*pages))) == [f"Rain for {n} days." for n in (1, 2, 3)]


def test_a_footnote_may_run_over_after_a_full_stop(document):
    first = [(f"Then* {FULL}.", 520), ("* In May.", 80, 0, 8)]
    second = [(f"Again* {FULL}.", 520), ("Or June.", 90, 0, 8), ("* In July.", 80, 0, 8)]
    assert document("a.pdf", pdf(first, second)).notes[0] == ["“Then”: In May. Or June."]


def test_a_page_that_gives_no_size_is_read(document):
    sizeless = pdf([("Rain.", 520)]).replace(b"/MediaBox", b"/Unneeded")
    assert document("a.pdf", sizeless).text == "Rain."
