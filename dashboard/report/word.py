"""Turn one of the report's pages into a Word file, whose notes are real footnotes. The chart is left out."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from lxml import html

from dashboard.report.document import TEMPLATES
from engine.workbench.exports.tables import UNEDITED

_PARTS = {
    "[Content_Types].xml": "content_types.xml",
    "_rels/.rels": "package_relations.xml",
    "word/_rels/document.xml.rels": "relations.xml",
    "word/document.xml": "document.xml",
    "word/footnotes.xml": "footnotes.xml",
    "word/settings.xml": "settings.xml",
    "word/styles.xml": "styles.xml",
}
_STYLES = {"h1": "Title", "h2": "Heading1", "h3": "Heading2"}
_BLOCKS = ("p", "div", *_STYLES)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Run(NamedTuple):
    """Some text, or the call to a footnote."""

    text: str
    bold: bool = False
    italic: bool = False
    footnote: int = 0


class Paragraph(NamedTuple):
    style: str
    runs: list[Run]


class Table(NamedTuple):
    rows: list[list[list[Paragraph]]]
    widths: list[int]  # by column, in fiftieths of a percent


def as_word(page: bytes) -> bytes:
    body = html.document_fromstring(_NOT_IN_XML.sub(" ", page.decode("utf-8"))).body
    footnotes = [list(_runs(item)) for item in body.xpath("section[@class='footnotes']//li")]
    for left_out in body.xpath("section[@class='footnotes'] | .//*[@class='chart'] | svg"):
        left_out.drop_tree()
    blocks = list(_blocks(body))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.comment = UNEDITED
        for name, template in _PARTS.items():
            packed.writestr(
                name, TEMPLATES.get_template(f"word_parts/{template}").render(blocks=blocks, footnotes=footnotes)
            )
    return content.getvalue()


def _blocks(parent: html.HtmlElement) -> Iterator[Paragraph | Table]:
    for element in parent:
        if element.tag == "table":
            yield _table(element)
        elif element.tag in _BLOCKS:
            yield _paragraph(element)
        else:
            yield from _blocks(element)


def _paragraph(element: html.HtmlElement) -> Paragraph:
    style = _STYLES.get(element.tag) or ("Small" if "faint" in element.classes else "Normal")
    return Paragraph(style, list(_runs(element, bold=element.tag == "th", italic="note" in element.classes)))


def _table(element: html.HtmlElement) -> Table:
    """A cell's own text is its first paragraph. A column's width goes by the root of its longest cell."""
    rows = []
    for line in element.iter("tr"):
        cells = ([_paragraph(part) for part in [cell, *cell.iterchildren(*_BLOCKS)]] for cell in line)
        rows.append([[one for one in cell if any(run.text.strip() for run in one.runs)] or cell[:1] for cell in cells])
    lengths = ([len(cell.text_content().strip()) for cell in line] for line in element.iter("tr"))
    roots = [(4 + max(column)) ** 0.5 for column in zip(*lengths, strict=True)]
    return Table(rows, [int(5000 * root / sum(roots)) for root in roots])


def _runs(element: html.HtmlElement, *, bold: bool = False, italic: bool = False) -> Iterator[Run]:
    """Only the reader's own notes keep their lines."""

    def run(text: str | None) -> Run:
        keeps_lines = not {"note", "own-words"}.isdisjoint(element.classes)
        return Run((text or "") if keeps_lines else re.sub(r"\s+", " ", text or ""), bold, italic)

    yield run(element.text and element.text.lstrip("\n "))
    for child in element:
        if child.tag == "sup":
            yield Run("", footnote=int(child.text_content()))
        elif child.tag not in _BLOCKS:
            yield from _runs(child, bold=bold or child.tag == "strong", italic=italic or child.tag == "cite")
        yield run(child.tail)
