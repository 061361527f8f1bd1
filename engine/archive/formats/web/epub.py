"""An EPUB book: its chapters in reading order, as one document."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from lxml import etree

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.formats.encodings import decode
from engine.archive.formats.markup import Element, parse_xml
from engine.archive.formats.web.pages import document_of, link_targets, parse_page
from engine.archive.formats.web.roles import matter_named
from engine.errors import InputError

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


class EpubReader(Reader):
    document_suffixes = (".epub",)

    def claims(self, file: OpenedFile) -> bool:
        return _CONTAINER in file.parts

    def read(self, file: OpenedFile) -> Iterator[Found]:
        rootfile = parse_xml(file.name, file.part(_CONTAINER)).find(".//{*}rootfile")
        path = "" if rootfile is None else rootfile.get("full-path", "")
        package = parse_xml(file.name, file.part(path))
        with file.unzipping():
            chapters = _chapters(package, posixpath.dirname(path))
        locked = file.part(_ENCRYPTION) if _ENCRYPTION in file.parts else b""
        if any(f'{posixpath.basename(chapter)}"'.encode() in locked for chapter in chapters):
            raise InputError.about(file.name, "is locked against copying (DRM)", "Give a copy that is not.")

        pages = {chapter: parse_page(file.name, decode(file.name, file.part(chapter)).text) for chapter in chapters}
        targets = link_targets(pages)
        book = etree.Element("div")
        for page in pages.values():
            etree.SubElement(book, "div").append(page)
        matter = {pages[chapter]: kind for chapter, kind in chapters.items() if kind}
        document = document_of(file.name, book, targets, matter)
        title = " ".join(package.findtext(".//{*}title", "").split())
        yield replace(document, title=title, author="; ".join(_authors(package)))


def _chapters(package: Element, folder: str) -> dict[str, str]:
    """The path of each, with its name if the package says that it is no part of the book's own text."""
    links = {item.get("id"): item.get("href", "") for item in package.iterfind("{*}manifest/{*}item")}
    guide = {link.get("href"): link.get("type") for link in package.iterfind("{*}guide/*")}
    chapters = {}
    for item in package.iterfind("{*}spine/{*}itemref"):
        link = links[item.get("idref")]
        is_aside = item.get("linear") == "no" or guide.get(link) == "notes"
        kind = matter_named({guide.get(link, "")}) or ("pages outside the reading order" if is_aside else "")
        chapters[posixpath.normpath(posixpath.join(folder, unquote(link)))] = kind
    return chapters


def _authors(package: Element) -> list[str]:
    """An editor or a translator may be listed as a creator too."""
    roles = {meta.get("refines"): meta.text for meta in reversed(package.findall(".//{*}meta[@property='role']"))}
    authors = []
    for creator in package.iterfind(".//{*}creator"):
        role = creator.get("{http://www.idpf.org/2007/opf}role") or roles.get(f"#{creator.get('id')}") or "aut"
        name = (creator.text or "").strip()
        if role == "aut" and name:
            authors.append(name)
    return authors
