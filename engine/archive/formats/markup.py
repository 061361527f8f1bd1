"""The text of XML and HTML. No entity is ever resolved, and nothing is fetched."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from html.entities import html5
from typing import Any, Literal, NamedTuple

from lxml import etree, html

from engine.archive.wording import word_set
from engine.errors import InputError

Element = Any
# What an element adds around its content, or "skip" to drop the content too. "join" closes up a word that the
# end of a line broke, and "seam" is a space only where two words would otherwise run together.
Layout = Literal["skip", "", " ", "\n", "join", "seam"]
LayoutRule = Callable[[Element], Layout]
# The date that the markup gives to each line that opens an entry, or "" for an entry that it does not date.
Stamps = dict[int, str]

# XML cannot hold these characters, so they are free to mark places in its text.
_JOIN = "\0"
_SEAM = "\1"
_STAMP = "\2"
_MARK = "\3"
_RESERVED = re.compile("[\0-\3]")  # HTML can hold them
_LEAD_LETTERS = 200
_EDGES = {"join": _JOIN, "seam": _SEAM}
_HYPHENS = ("-", "‐", "¬", "⸗", "=", "\xad")
_STAMPED = re.compile(rf"{_STAMP}([\d-]*){_STAMP}")
# Only newer versions of libxml2 give these errors a code of their own.
_PAST_LIMIT = re.compile(r"XML_PARSE_HUGE|huge text node|Resource limit", re.IGNORECASE)
_HTML_BLOCKS = word_set(
    "p div br li tr blockquote pre hr h1 h2 h3 h4 h5 h6 article section header footer dt dd caption figcaption "
    "address center"
)


def parse_xml(name: str, content: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, collect_ids=False)
    try:
        return etree.fromstring(content.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        if _PAST_LIMIT.search(error.msg):
            problem = f"is past a limit for XML at line {error.lineno}: 256 levels of tags, or 10 MB of text in one"
            raise InputError.about(name, problem, "Divide it, or save its text as a table or a plain file.") from None
        raise InputError.about(
            name, f"is not well-formed XML ({error.msg})", "Mend it, or download it again."
        ) from None


def parse_html(name: str, markup: str) -> Element:
    # Old pages never close their tags, which nests them deeply.
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        root = html.document_fromstring(markup.encode("utf-8", "replace"), parser)
    except etree.ParserError:  # nothing but comments or white space
        return html.Element("html")
    if parser.error_log.filter_from_fatals():  # the parser drops all that follows
        raise InputError.about(name, "has tags nested too deeply to read", "Save it from a browser as plain text.")
    return root


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


class MarkedText(NamedTuple):
    text: str
    stamps: Stamps
    spans: dict[Element, range]  # the lines of each marked element. One that has no text ends on the line before it
    leads: dict[Element, str]  # the last letters before each marked element, on its own line

    def line_of(self, element: Element) -> int:
        """The line on which an element ends."""
        return max(0, self.spans[element].stop - 1)


def skipping(elements: Container[Element], layout: LayoutRule) -> LayoutRule:
    """Make a rule that drops these elements, and lays out the others as `layout` does."""
    return lambda element: "skip" if element in elements else layout(element)


def text_of(element: Element, layout: LayoutRule) -> str:
    """An element's text, one paragraph a line. The source's own line breaks and indents are only white space."""
    return marked_text(element, layout, {}).text


def marked_text(
    element: Element, layout: LayoutRule, dates: Mapping[Element, str], marked: Container[Element] = ()
) -> MarkedText:
    """An element's text, the lines that start with one of `dates`, and where each of `marked` stands."""
    passed: list[Element] = []
    whole = _closed_seams(_joined("".join(_pieces(element, layout, dates, marked, passed))))
    edges = iter(passed)
    lines: list[str] = []
    stamps: Stamps = {}
    starts: dict[Element, int] = {}
    spans: dict[Element, range] = {}
    leads: dict[Element, str] = {}
    for with_marks in whole.split("\n"):
        number = len(lines)
        before, *rest = _STAMPED.split(with_marks.replace(_MARK, ""))
        if rest and not any(map(str.isalnum, before)):
            stamps[number] = rest[0]
        if line := " ".join("".join([before, *rest[1::2]]).split()):
            lines.append(line)
        lead = ""
        for piece in _STAMPED.sub("", with_marks).split(_MARK)[:-1]:
            edge = next(edges)
            lead = (lead + piece)[-_LEAD_LETTERS:]
            leads.setdefault(edge, lead)
            spans[edge] = range(starts.setdefault(edge, number), len(lines))
    stamps = {line: date for line, date in stamps.items() if line < len(lines)}
    return MarkedText("\n".join(lines), stamps, spans, leads)


def html_layout(element: Element) -> Layout:
    name = local_name(element)
    if name in ("script", "style", "head"):
        return "skip"
    if name in _HTML_BLOCKS:
        return "\n"
    return " " if name in ("td", "th") else ""


def html_text(markup: str, skip: Callable[[Element], bool] = lambda _: False) -> str:
    return text_of(parse_html("A text in HTML", markup), lambda part: "skip" if skip(part) else html_layout(part))


def _pieces(
    root: Element, layout: LayoutRule, dates: Mapping[Element, str], marked: Container[Element], passed: list[Element]
) -> Iterator[str]:
    """The text, with a mark at each end of each marked element. `passed` is given the element of each mark."""

    def flowed(text: str | None) -> str:
        text = _RESERVED.sub("", text) if text else ""
        return text if preformatted else text.replace("\n", " ")

    def mark(element: Element) -> str:
        if element not in marked:
            return ""
        passed.append(element)
        return _MARK

    preformatted = 0  # how many <pre> are open
    yield flowed(root.text)
    # The open elements, each with its remaining children and what closes it. Old pages nest too deeply for recursion.
    opened = [(root, iter(root), "")]
    while opened:
        _, children, _ = opened[-1]
        child = next(children, None)
        if child is None:
            closed, _, edge = opened.pop()
            preformatted -= local_name(closed) == "pre"
            if opened:
                yield mark(closed) + edge + flowed(closed.tail)
            continue
        around = layout(child) if isinstance(child.tag, str) else "skip"
        if child.tag is etree.Entity:  # a standard name's letter, or else the name as written
            yield html5.get(f"{child.name};", child.text) + flowed(child.tail)
        elif around == "skip":
            yield mark(child) + flowed(child.tail)
        else:
            edge = _EDGES.get(around, around)
            opened.append((child, iter(child), edge))
            preformatted += local_name(child) == "pre"
            stamp = f"{_STAMP}{dates[child]}{_STAMP}" if child in dates else ""
            yield edge + mark(child) + stamp + flowed(child.text)


def _joined(text: str) -> str:
    """Close up each broken word. Its hyphen stays before a capital, as in Saxe-Coburg."""
    pieces = [piece for marked in text.split(_JOIN) if (piece := marked.strip(f" \t\r\n\xa0{_SEAM}"))]
    for place, following in enumerate(pieces[1:]):
        if pieces[place].endswith(_HYPHENS) and not following[0].isupper():
            pieces[place] = pieces[place][:-1]
    return "".join(pieces)


def _closed_seams(text: str) -> str:
    pieces = []
    last = " "
    for piece in text.split(_SEAM):
        if letters := piece.strip(_MARK):
            first = letters[0]
            new_word = (last.islower() or last.isdigit()) and (first.isupper() or first.isdigit())
            if new_word or (last in ".,;:!?" and first.isalnum()):
                pieces.append(" ")
            last = letters[-1]
        pieces.append(piece)
    return "".join(pieces)
