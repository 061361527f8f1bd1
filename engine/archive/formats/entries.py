"""Split one document into its dated entries."""

from collections import ChainMap
from collections.abc import Callable

from engine.archive.editions.book import split_edition
from engine.archive.formats.chats import split_sigtop, split_stamped_chat
from engine.archive.formats.documents import Document, Entries, Split
from engine.archive.formats.news.factiva import split_factiva
from engine.archive.formats.news.nexis import split_nexis
from engine.archive.formats.news.proquest import split_proquest
from engine.archive.wording import first_and_more
from engine.errors import Remark, Remedy

# A splitter is given a document and its lines, and answers None unless the document is of its kind.
Splitter = Callable[[Document, list[str]], Entries | None]
# The first that answers is believed, so the strictest layouts come first.
SPLITTERS: list[Splitter] = [
    split_stamped_chat,
    split_sigtop,
    split_nexis,
    split_factiva,
    split_proquest,
    split_edition,
]


def split_document(document: Document) -> Entries | None:
    """The messages of a chat, the articles of a news download or the entries of a diary. None if it is one text."""
    lines = document.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for splitter in SPLITTERS:
        if entries := splitter(document, lines):
            return entries
    return None


def splitting_remarks(splits: list[Split]) -> list[Remark]:
    """Say, for each kind of entry, which documents were split, and what was inferred on the way."""
    remarks = []
    for kind in dict.fromkeys(entries.kind for _, entries in splits):
        alike = [split for split in splits if split.entries.kind == kind]
        names = list(dict.fromkeys(name for name, _ in alike))
        count = sum(len(entries.fields) for _, entries in alike)
        which = f"{first_and_more(names)} {'were' if len(names) > 1 else 'was'}"
        inferred = ChainMap(*(entries.inferred for _, entries in alike))  # the first document's sentences come first
        cause = " ".join([f"{which} split into {count:,} {kind}.", *inferred.values()])
        remarks.append(Remark(cause, Remedy("A document can be kept whole", "split_entries"), kind="guess"))
    return remarks
