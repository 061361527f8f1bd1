"""The text of an HTML or XHTML page, with its notes apart, and without its navigation and front and back matter."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.documents import Document, credited, marked_document, matter_reason
from engine.archive.formats.markup import Element, Layout, html_layout, parse_html, parse_xml, text_of
from engine.archive.formats.web.footnotes import find_footnotes
from engine.archive.formats.web.roles import CALLS, NOTE_LISTS, is_furniture, kinds_of, matter_of, roles_of
from engine.errors import InputError

_PAGE_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_HEADINGS = [f"{{*}}h{level}" for level in range(1, 7)]
_LIFETIME = re.compile(r", [\d?]{3,5}-[\d?]{0,5}")
_UNCALLED = "notes that nothing refers to"
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# An article may say when it was written, changed and commented on. More dates than that are entries in it.
_MOST_ARTICLE_DATES = 2


class WebpageReader(Reader):
    document_suffixes = (".html", ".htm", ".xhtml")

    def claims(self, file: OpenedFile) -> bool:
        return file.suffix in self.document_suffixes or bool(_PAGE_START.match(file.head))

    def read(self, file: OpenedFile) -> Iterator[Found]:
        root = parse_page(file.name, file.text)
        document = document_of(file.name, root, link_targets({posixpath.basename(file.name): root}))
        if not document.text:
            problem = "has no text but front matter, notes or navigation"
            raise InputError.about(file.name, problem, "Give the pages that hold its text.")
        titles = [*_described(root, "dc.title"), root.findtext("{*}head/{*}title", "")]
        creators = [_LIFETIME.sub("", name) for name in _described(root, "dc.creator")]
        authors = creators or [name for name in _described(root, "author") if credited(name, document.text)]
        yield replace(document, title=" ".join(titles[0].split()), author="; ".join(authors))


def parse_page(name: str, markup: str) -> Element:
    """XHTML closes tags as HTML may not, as in <title/>. Many pages only claim to be XHTML."""
    if markup.lstrip().startswith("<?xml"):
        with suppress(InputError):
            return parse_xml(name, markup.partition("?>")[2].encode("utf-8", "replace"))
    return parse_html(name, markup)


def link_targets(pages: Mapping[str, Element]) -> dict[Element, Element]:
    """The element to which each link leads, within these pages. They are given by their paths."""
    named = {}
    for path, page in pages.items():
        for element in page.iter("{*}*"):
            named.update({(path, name): element for name in (element.get("id"), element.get("name")) if name})
    targets = {}
    for path, page in pages.items():
        for link in page.iter("{*}a"):
            other, _, name = unquote(link.get("href", "")).partition("#")
            where = posixpath.normpath(posixpath.join(posixpath.dirname(path), other)) if other else path
            if (where, name) in named:
                targets[link] = named[where, name]
    return targets


def document_of(
    name: str, root: Element, targets: Mapping[Element, Element], matter: Mapping[Element, str] = {}
) -> Document:
    """`matter` names front and back matter that the pages do not name themselves."""
    notes = find_footnotes(root, targets)
    left_out: dict[Element, str] = {}

    def layout_of_matter(element: Element) -> Layout:
        if element in notes.not_text or is_furniture(element) or kinds_of(element) & CALLS:
            return "skip"
        return html_layout(element)

    def layout(element: Element) -> Layout:
        if kinds_of(element) & NOTE_LISTS or "notes" in roles_of(element):
            left_out[element] = _UNCALLED
        elif kind := matter.get(element) or matter_of(element):
            # "Front matter" says less than the name of what it holds.
            inner = (matter_of(child) for child in element.iterchildren("{*}*") if kind.endswith("matter"))
            left_out[element] = next(filter(None, inner), kind)
        return "skip" if element in left_out else layout_of_matter(element)

    document = marked_document(name, root, layout, notes.by_anchor, list(root.iter(*_HEADINGS)), _dates(root))
    parts = [(kind, text_of(part, layout_of_matter)) for part, kind in left_out.items()]
    # All that remains of a list whose notes were placed is its heading.
    reasons = matter_reason([(kind, text) for kind, text in parts if kind != _UNCALLED or len(text.split()) > 2])
    return replace(document, set_aside=reasons)


def _described(root: Element, field: str) -> list[str]:
    metas = (meta for meta in root.iter("{*}meta") if meta.get("name", "").lower() == field)
    return [content for meta in metas if (content := meta.get("content", "").strip())]


def _dates(root: Element) -> dict[Element, str]:
    """Each <time> of a day. An article takes over its own, so that its headline goes with it."""
    dates = {time: day[0] for time in root.iter("{*}time") if (day := _DAY.match(time.get("datetime", "")))}
    for article in root.iter("{*}article") if dates else ():
        if article.find(".//{*}article") is not None:
            continue
        own = [time for time in article.iter("{*}time") if time in dates]
        is_entry = any("entry" in role for role in roles_of(article))
        if is_entry or len({dates[time] for time in own}) <= _MOST_ARTICLE_DATES:
            days = [dates.pop(time) for time in own]
            dates[article] = days[0] if days else ""
    return dates
