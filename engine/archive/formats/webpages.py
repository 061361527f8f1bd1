"""The text of an HTML or XHTML page, or of an EPUB book, without its navigation, front matter and notes."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.documents import Document
from engine.archive.formats.encodings import decode
from engine.archive.formats.markup import Element, Layout, html_layout, marked_text, parse_html, parse_xml
from engine.errors import InputError

EPUB_CONTAINER = "META-INF/container.xml"
_PAGE_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_ROLES = ("{http://www.idpf.org/2007/ops}type", "epub:type", "role")
# EPUB's and ARIA's words for what surrounds a book's own text.
_APPARATUS = {
    *("frontmatter", "backmatter", "cover", "titlepage", "title-page", "halftitlepage", "copyright-page", "imprint"),
    *("toc", "loi", "index", "glossary", "bibliography", "colophon", "foreword", "preface", "introduction"),
    *("endnotes", "endnote", "footnotes", "footnote", "rearnotes", "notes", "noteref", "pagebreak", "navigation"),
}
_APPARATUS_CLASSES = {"footnote", "footnotes", "endnotes", "fnanchor", "pagenum", "toc", "pg-boilerplate"}
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# An article may say when it was written, changed and commented on. More dates than that are entries in it.
_MOST_ARTICLE_DATES = 2


class WebpageReader(Reader):
    document_suffixes = (".html", ".htm", ".xhtml")

    def claims(self, file: OpenedFile) -> bool:
        return file.suffix in self.document_suffixes or bool(_PAGE_START.match(file.head))

    def read(self, file: OpenedFile) -> Iterator[Found]:
        document = _document(file.name, _parse(file.name, file.text))
        if not document.text:
            problem = "has no text but front matter, notes or navigation"
            raise InputError.about(file.name, problem, "Give the pages that hold its text.")
        yield document


class EpubReader(Reader):
    document_suffixes = (".epub",)

    def claims(self, file: OpenedFile) -> bool:
        return EPUB_CONTAINER in file.parts

    def read(self, file: OpenedFile) -> Iterator[Found]:
        with file.unzipping():
            yield _book(file.name, file)


def _book(name: str, file: OpenedFile) -> Document:
    """The chapters in reading order, as one document."""
    rootfile = parse_xml(name, file.part(EPUB_CONTAINER)).find(".//{*}rootfile")
    path = "" if rootfile is None else rootfile.get("full-path", "")
    package = parse_xml(name, file.part(path))
    links = {item.get("id"): item.get("href", "") for item in package.iterfind("{*}manifest/{*}item")}
    apparatus = {link.get("href") for link in package.iterfind("{*}guide/*") if link.get("type") in _APPARATUS}
    order = [links[item.get("idref")] for item in package.iterfind("{*}spine/*") if item.get("linear") != "no"]
    locked = file.part("META-INF/encryption.xml") if "META-INF/encryption.xml" in file.parts else b""
    if order and posixpath.basename(order[-1]).encode() in locked:
        raise InputError.about(name, "is locked against copying (DRM)", "Give a copy that is not.")
    lines: list[str] = []
    stamps = {}
    for link in dict.fromkeys(link for link in order if link not in apparatus):
        content = file.part(posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link))))
        chapter = _document(name, _parse(name, decode(name, content).text))
        stamps.update({len(lines) + line: date for line, date in chapter.stamps.items()})
        lines += chapter.text.split("\n") if chapter.text else []
    return Document(name, "\n".join(lines), stamps, (package.findtext(".//{*}creator") or "").strip())


def _parse(name: str, markup: str) -> Element:
    """XHTML closes tags as HTML may not, as in <title/>. Many pages only claim to be XHTML."""
    if markup.lstrip().startswith("<?xml"):
        with suppress(InputError):
            return parse_xml(name, markup.partition("?>")[2].encode("utf-8", "replace"))
    return parse_html(name, markup)


def _document(name: str, root: Element) -> Document:
    return Document(name, *marked_text(root, _layout, _dates(root))[:2])


def _layout(element: Element) -> Layout:
    roles = {role.removeprefix("doc-") for attribute in _ROLES for role in element.get(attribute, "").split()}
    if roles & _APPARATUS or _APPARATUS_CLASSES.intersection(element.get("class", "").split()):
        return "skip"
    return "skip" if element.tag.endswith("nav") else html_layout(element)


def _dates(root: Element) -> dict[Element, str]:
    """Each <time> of a day. An article takes over its own, so that its headline goes with it."""
    dates = {time: day[0] for time in root.iter("{*}time") if (day := _DAY.match(time.get("datetime", "")))}
    for article in root.iter("{*}article") if dates else ():
        if article.find(".//{*}article") is not None:
            continue
        own = [time for time in article.iter("{*}time") if time in dates]
        is_entry = any("entry" in article.get(attribute, "") for attribute in _ROLES)
        if is_entry or len({dates[time] for time in own}) <= _MOST_ARTICLE_DATES:
            days = [dates.pop(time) for time in own]
            dates[article] = days[0] if days else ""
    return dates
