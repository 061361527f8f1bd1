"""The text of XML and HTML. No entity is ever resolved, and nothing is fetched."""

import re
from collections.abc import Callable, Iterator
from html.entities import html5
from typing import Any, Literal

from lxml import etree, html

from engine.errors import InputError

Element = Any
# What an element adds around its content, or "skip" to drop the content too.
Layout = Literal["skip", "", " ", "\n", "join"]
_JOIN = "\0"
_HTML_BLOCKS = {"p", "div", "br", "li", "tr", "blockquote", "pre", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}


def parse_xml(name: str, content: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, collect_ids=False)
    try:
        return etree.fromstring(content.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML ({error.msg}). Mend it, or download it again.") from None


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element, layout: Callable[[Element], Layout]) -> str:
    """An element's text, one paragraph a line. The source's own line breaks and indents are only white space."""
    text = re.sub(rf"\s*{_JOIN}\s*", "", "".join(_pieces(element, layout)))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def html_text(markup: str, skip: Callable[[Element], bool] = lambda _: False) -> str:
    def layout(element: Element) -> Layout:
        if element.tag in ("script", "style", "head") or skip(element):
            return "skip"
        return "\n" if element.tag in _HTML_BLOCKS else " " if element.tag in ("td", "th") else ""

    try:
        root = html.document_fromstring(markup.encode("utf-8", "replace"), html.HTMLParser(encoding="utf-8"))
    except etree.ParserError:  # nothing but comments or white space
        return ""
    return text_of(root, layout)


def _pieces(element: Element, layout: Callable[[Element], Layout]) -> Iterator[str]:
    yield (element.text or "").replace("\n", " ")
    for child in element:
        if child.tag is etree.Entity:
            yield html5.get(f"{child.name};", child.text)  # a standard name's letter, or else the name as written
        elif isinstance(child.tag, str) and (around := layout(child)) != "skip":
            edge = _JOIN if around == "join" else around
            yield from (edge, *_pieces(child, layout), edge)
        yield (child.tail or "").replace("\n", " ")
