"""A harvest by the Trove Newspaper Harvester: results.csv describes the articles, and text/ holds their words."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from engine.archive.formats.contract import Found, OpenedFile, Reader, Withdrawn
from engine.archive.formats.delimited import read_delimited
from engine.archive.formats.documents import Document
from engine.archive.headings import plain
from engine.archive.table import Record, Table
from engine.errors import Remark

_HEADINGS = ("article id", "title", "date", "newspaper id", "newspaper title")
_KEPT = ("page", "category", "url")
_TEXT_PATH = re.compile(r"(?:^|/)\d{8}-\d+-(?P<article>\d+)\.txt$")
_DESCRIPTIONS = ("results.ndjson", "harvester_config.json", "ro-crate-metadata.json", "metadata.json")


class TroveReader(Reader):
    def __init__(self) -> None:
        self._results: list[Table] = []
        self._texts: list[Document] = []

    def claims(self, file: OpenedFile) -> bool:
        if file.suffix != ".csv":
            return bool(_TEXT_PATH.search(file.name))
        lines = file.head.decode("ascii", "ignore").splitlines()
        return any(set(map(plain, re.split("[,;\t]", line))).issuperset(_HEADINGS) for line in lines)

    def read(self, file: OpenedFile) -> Iterator[Found]:
        if file.suffix == ".txt":
            self._texts.append(Document(file.name, file.text))
            return
        table = read_delimited(file.name, file.text)
        self._results.append(replace(table, cells=table.cells.rename(columns=plain)))
        yield from table.faults

    def finish(self) -> Iterator[Found]:
        texts = {_article_of(document): document.text for document in self._texts}
        listed: set[str] = set()
        for table in self._results:
            yield from _articles(table, texts)
            listed.update(table.cells.get("article id", ()))
        yield from (document for document in self._texts if _article_of(document) not in listed)


def _article_of(document: Document) -> str:
    return _TEXT_PATH.findall(document.path)[0]


def _articles(table: Table, texts: dict[str, str]) -> Iterator[Found]:
    folder = posixpath.dirname(table.name)
    snippets = 0
    for row, cells in table.cells.to_dict("index").items():
        article, title, date, newspaper_id, newspaper = (cells.get(heading, "") for heading in _HEADINGS)
        snippets += article not in texts
        text = texts.get(article, cells.get("snippet", ""))
        fields = {"id": article, "date": date, "from": newspaper, "subject": title, "text": text}
        yield Record(table.name, row, fields | {heading: cells.get(heading, "") for heading in _KEPT})
        pdf = f"pdf/{date.replace('-', '')}-{newspaper_id}-{article}.pdf"
        yield Withdrawn(posixpath.join(folder, pdf), "it repeats an article of the harvest")
    yield from (Withdrawn(posixpath.join(folder, name), "it describes the harvest") for name in _DESCRIPTIONS)
    if snippets:
        cause = f"{table.name}: articles that came without a text file ({snippets:,}) have only their snippets."
        yield Remark(f"{cause} Harvest with --text, and give the whole folder.")
