"""The notes, headings and front matter of Word, OpenDocument, HTML and EPUB."""

import pytest

from engine.archive.messages import EDITORS_NOTES

TEXT = "March\nThe mill burned.\nThe wheel turns."
WORD = {
    "word/document.xml": """<w:document xmlns:w="w"><w:body>
    <w:p><w:pPr><w:pStyle w:val="Verzeichnis1"/></w:pPr><w:r><w:t>March 3</w:t></w:r></w:p>
    <w:p><w:pPr><w:pStyle w:val="Monat"/></w:pPr><w:r><w:t>March</w:t></w:r></w:p>
    <w:p><w:del><w:r><w:footnoteReference w:id="4"/></w:r></w:del><w:r><w:t>The mill</w:t></w:r><w:r>
    <w:footnoteReference w:id="5"/></w:r><w:r><w:t> burned.</w:t></w:r></w:p>
    <w:p><w:r><w:t>The wheel turns.</w:t></w:r><w:r><w:endnoteReference w:customMarkFollows="1" w:id="5"/><w:t>*</w:t>
    </w:r></w:p></w:body></w:document>""".replace("\n    <w:foot", "<w:foot"),
    "word/styles.xml": """<w:styles xmlns:w="w"><w:style w:styleId="Verzeichnis1"><w:name w:val="toc 1"/></w:style>
    <w:style w:styleId="U1"><w:name w:val="heading 1"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>
    <w:style w:styleId="Monat"><w:name w:val="Monat"/><w:basedOn w:val="U1"/></w:style></w:styles>""",
    "word/footnotes.xml": """<w:footnotes xmlns:w="w"><w:footnote w:id="4"><w:p><w:t>Deleted.</w:t></w:p></w:footnote>
    <w:footnote w:id="5"><w:p><w:footnoteRef/><w:t>At</w:t></w:p><w:p><w:t>Lydbury.</w:t></w:p></w:footnote>
    </w:footnotes>""",
    "word/endnotes.xml": '<endnotes><endnote id="5"><t>* It was new.</t></endnote></endnotes>',
    "docProps/core.xml": "<core><title>A diary</title><creator>The typist</creator></core>",
}
OPEN_DOCUMENT = {
    "mimetype": "application/vnd.oasis.opendocument.text",
    "content.xml": """<text><table-of-content><p>March 3</p></table-of-content><h>March</h>
    <p>The mill<note><note-citation>1</note-citation><note-body><p>At</p><p>Lydbury.</p></note-body></note> burned.</p>
    <p>The wheel turns.<note><note-citation>*</note-citation><note-body><p>It was new.</p></note-body></note></p>
    </text>""",
    "meta.xml": "<meta><title>A diary</title><initial-creator>The typist</initial-creator></meta>",
}


def xhtml(body, kind="bodymatter"):
    return f"""<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
    <body epub:type="{kind}">{body}</body></html>"""


EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
    "book/content.opf": """<package><metadata><title>A diary</title><creator id="a">Ann Roe</creator>
    <creator id="e">The editor</creator><meta property="role" refines="#e">edt</meta></metadata><manifest>
    <item id="0" href="toc.xhtml"/><item id="1" href="text/1.xhtml"/><item id="2" href="notes.xhtml"/></manifest>
    <spine><itemref idref="0"/><itemref idref="1"/><itemref idref="2" linear="no"/></spine></package>""",
    "book/toc.xhtml": xhtml('<section epub:type="toc"><p>March 3</p></section>', "frontmatter"),
    "book/text/1.xhtml": xhtml("""<h2>March</h2><p>The mill<a href="../notes.xhtml#a" epub:type="noteref">1</a> burned.
    </p><p>The wheel turns.<a href="../notes.xhtml#b" epub:type="noteref">*</a></p>"""),
    "book/notes.xhtml": xhtml("""<ol epub:type="endnotes"><li id="b"><p>It was new.</p></li>
    <li id="a"><p>At</p><p>Lydbury. <a href="text/1.xhtml" epub:type="backlink">back</a></p></li></ol>"""),
}


@pytest.mark.parametrize(
    ("name", "parts", "author"), [("a.docx", WORD, ""), ("a.odt", OPEN_DOCUMENT, ""), ("a.epub", EPUB, "Ann Roe")]
)
def test_a_book_has_its_notes_on_their_lines_and_its_contents_listed(document, zipped, name, parts, author):
    found = document(name, zipped(parts))
    assert (found.text, found.headings, found.title, found.author) == (TEXT, {0}, "A diary", author)
    assert found.notes == {1: ["1. “The mill”: At Lydbury."], 2: ["“The wheel turns”: It was new."]}
    assert found.set_aside == ("its front and back matter is not read: contents (words: 2)",)


def test_a_document_that_is_not_split_shows_its_notes(read, zipped):
    archive = read(zipped(WORD), "1862-03-14.docx")
    assert archive.metadata[EDITORS_NOTES].tolist() == ["1. “The mill”: At Lydbury.\n“The wheel turns”: It was new."]
    assert "contents" in archive.left_out["reason"][0]


@pytest.mark.parametrize(
    ("call", "note"),
    [
        (
            '<a id="c"></a><a href="#n" class="fnanchor">[1]</a>',
            '<div class="footnotes"><h3>FOOTNOTES:</h3><div class="footnote"><p><a id="n"></a>'
            '<a href="#c"><span class="label">[1]</span></a>At</p><p>Lydbury.</p></div></div>',
        ),
        ('<a href="#_ftn1" name="r">[1]</a>', '<div><p><a href="#r" name="_ftn1">[1]</a> At Lydbury.</p></div>'),
        ('<sup>[<a href="#n">1</a>]</sup>', '<ol class="footnotes"><li id="n">At Lydbury. <a href="#">↩</a></li></ol>'),
        ("<sup>1</sup>", '<p class="note1">Footnote 1: At</p><p class="note2a">Lydbury.</p>'),
    ],
    ids=["Gutenberg", "saved by Word", "Markdown", "unlinked"],
)
def test_a_pages_footnote_goes_to_the_line_that_calls_it(document, call, note):
    page = f'<h2>March</h2><p>The mill{call} <span class="pagenum">[7]</span>burned.</p><p>The wheel turns.</p>{note}'
    found = document("a.html", page)
    assert (found.text, found.notes, found.set_aside) == (TEXT, {1: ["1. “The mill”: At Lydbury."]}, ())


def test_what_only_looks_like_a_note_is_text(document):
    page = """<p>See <a href="#two">[2]</a> and <a href="#two">2</a>, on 5 m<sup>2</sup>.</p>
    <p id="two">The second letter.</p><p class="note">Gone to market.</p>"""
    found = document("a.html", page)
    assert (found.text, found.notes) == ("See [2] and 2, on 5 m2.\nThe second letter.\nGone to market.", {})


def test_a_side_note_stays_beside_its_paragraph(document):
    found = document("a.html", '<p>Rain.</p><p><span class="sidenote">The fire</span>The mill burned.</p>')
    assert (found.text, found.notes) == ("Rain.\nThe mill burned.", {1: ["The fire"]})
