"""What the markup calls each part of a page: in EPUB's and ARIA's words, or by Project Gutenberg's classes."""

from engine.archive.formats.markup import Element, local_name

_ATTRIBUTES = ("{http://www.idpf.org/2007/ops}type", "epub:type", "role")
# What surrounds a book's own text, and what the list of things left out calls it.
_MATTER = {
    "cover": "cover",
    "titlepage": "title page",
    "title-page": "title page",
    "halftitlepage": "title page",
    "copyright-page": "copyright page",
    "imprint": "imprint",
    "toc": "contents",
    "loi": "list of illustrations",
    "foreword": "foreword",
    "preface": "preface",
    "introduction": "introduction",
    "glossary": "glossary",
    "bibliography": "bibliography",
    "index": "index",
    "colophon": "colophon",
    "frontmatter": "front matter",
    "backmatter": "back matter",
}
_MATTER_CLASSES = {"toc": "contents", "pg-boilerplate": "distributor's notices", "transnote": "transcriber's notes"}
NOTE_LISTS = {"footnotes", "endnotes", "rearnotes"}
NOTES = {"footnote", "endnote", "rearnote"}
CALLS = {"noteref", "fnanchor", "footnote-ref", "sdfootnoteanc", "sdendnoteanc"}


def roles_of(element: Element) -> set[str]:
    return {role.removeprefix("doc-") for name in _ATTRIBUTES for role in element.get(name, "").split()}


def classes_of(element: Element) -> set[str]:
    return set(element.get("class", "").lower().split())


def kinds_of(element: Element) -> set[str]:
    return roles_of(element) | classes_of(element) if element.attrib else set()


def matter_named(roles: set[str]) -> str:
    return next((name for role, name in _MATTER.items() if role in roles), "")


def matter_of(element: Element) -> str:
    """The name of the front or back matter that the element is, or ""."""
    if not element.attrib:
        return ""
    by_class = (name for kind, name in _MATTER_CLASSES.items() if kind in classes_of(element))
    return matter_named(roles_of(element)) or next(by_class, "")


def is_furniture(element: Element) -> bool:
    """Page numbers and navigation, which nobody misses."""
    is_navigation = local_name(element) == "nav" or "navigation" in roles_of(element)
    return is_navigation or bool(kinds_of(element) & {"pagenum", "pagebreak"})
