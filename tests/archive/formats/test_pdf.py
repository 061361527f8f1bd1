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
