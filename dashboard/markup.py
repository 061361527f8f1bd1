"""The only way that an archive's text reaches a page. Streamlit would parse it as Markdown anywhere else."""

import html
import json
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from markupsafe import Markup, escape

from dashboard.state.parameters import Target
from dashboard.state.views import SearchView
from engine.workbench import Piece
from engine.workbench.chronology.own import OwnRow
from engine.workbench.chronology.rows import Row
from engine.workbench.exports.citations import Citation
from engine.workbench.search.query import query_for

_INNER_MARKS = str.maketrans("“”", "‘’")


@cache
def asset(name: str) -> str:
    return (files("dashboard") / "assets" / name).read_text(encoding="utf-8")


@cache
def glossary() -> dict[str, str]:
    return tomllib.loads(asset("glossary.toml"))


def explained(word: str) -> Markup:
    """Give a word that shows its meaning when it is pointed at, if the glossary has it."""
    for words, meaning in glossary().items():
        if word.lower() in words.lower().split(", "):
            return tag("abbr", word, title=meaning)
    return escape(word)


def tag(name: str, *children: object, css: str = "", **attributes: object) -> Markup:
    """An element. Every child and value is escaped unless it is already markup; None is skipped."""
    given = {"class": css or None} | {key.replace("_", "-"): value for key, value in attributes.items()}
    written = "".join(f' {key}="{escape(value)}"' for key, value in given.items() if value is not None)
    return Markup(f"<{name}{written}>{''.join(escape(child) for child in children if child is not None)}</{name}>")


def link(target: Target, *children: object, css: str = "link", current: bool = False) -> Markup:
    return tag("button", *children, css=css, data_target=json.dumps(target), aria_current="true" if current else None)


def act(name: str, *arguments: object, label: str, **attributes: object) -> Markup:
    """Make a link that calls one of the `acts` of `widgets.linked`."""
    return tag("button", label, css="link", data_act=json.dumps([name, *arguments]), **attributes)


def joined(separator: str, parts: Iterable[object]) -> Markup:
    return escape(separator).join(escape(part) for part in parts if part)


def marked(pieces: Iterable[Piece]) -> Markup:
    passage = Markup().join(tag("mark", piece.text) if piece.matches else piece.text for piece in pieces)
    return passage.replace(" …", "\N{NO-BREAK SPACE}…")  # or it may take a line of its own


def term_chips(terms: Iterable[str]) -> Markup:
    return tag(
        "div", joined(" ", (link(term_target(term), tag("bdi", term), css="term") for term in terms)), css="terms"
    )


def term_target(term: str) -> Target:
    return SearchView.link(q=query_for(term))


def fact(name: str, *values: object) -> Markup | None:
    """A labelled line of links, or nothing if there are none."""
    return tag("p", tag("span", explained(name), ": ", css="faint"), joined(" · ", values)) if any(values) else None


def with_share(value: object, share: float) -> Markup:
    return joined(" ", [value, tag("span", f"{share:.0%}", css="faint")])


def bar(share: float) -> dict[str, str]:
    """The attributes of an element that is shaded this far across."""
    return {"css": "bar", "style": f"--share: {share:.1%}"}


def term_bar(target: Target, term: object, detail: str, share: float, *, current: bool = False) -> Markup:
    """A link in a list of terms, shaded by its share of the first one's weight."""
    parts = tag("bdi", term), tag("span", detail, css="faint whole")
    return tag("button", *parts, data_target=json.dumps(target), aria_current="true" if current else None, **bar(share))


def quoted(line: Row | OwnRow) -> str:
    """Put a row's words in quotation marks, with an ellipsis where their sentence was cut."""
    text = line.quotation
    # A speech of several sentences has one of its marks outside this one.
    if "”" not in text:
        text = text.removeprefix("“")
    if "“" not in text:
        text = text.removesuffix("”")
    text = text.translate(_INNER_MARKS)
    return f"“{'' if line.begins else '…'}{text}{'' if line.ends else '…'}”"


def cited(citation: Citation) -> Markup:
    before, title, after = citation.text.rpartition(citation.title) if citation.title else ("", "", citation.text)
    return joined("", [before, title and tag("cite", title), after])


def note(text: str) -> Markup | None:
    return tag("p", text, css="note", dir="auto") if text else None


def badge(text: str, kind: str = "caution") -> Markup:
    return tag("span", explained(text), css=f"badge {kind}")


def table(headings: Iterable[str], rows: Iterable[Markup], css: str = "") -> Markup:
    cells = [tag("th", explained(heading)) for heading in headings]
    head = tag("thead", tag("tr", *cells)) if cells else None
    return tag("table", head, tag("tbody", *rows), css=f"rows {css}".strip())


def row(*cells: object, target: Target | None = None) -> Markup:
    return tag("tr", *(tag("td", cell, dir="auto") for cell in cells), data_target=target and json.dumps(target))


def chart_text(text: str) -> str:
    """Plotly parses a subset of HTML in labels."""
    return html.escape(text, quote=False)
