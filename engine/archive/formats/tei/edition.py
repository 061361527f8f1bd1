"""Read the TEI files of an edition. Names and titles are settled last, since one file may explain another."""

from collections import Counter
from collections.abc import Iterator

from engine.archive.formats.contract import ROLES, Found, OpenedFile, Reader
from engine.archive.formats.documents import Split
from engine.archive.formats.entries import split_document
from engine.archive.formats.markup import Element, local_name
from engine.archive.formats.tei import diaries, speeches
from engine.archive.formats.tei.apparatus import Apparatus
from engine.archive.formats.tei.frus import read_volume
from engine.archive.formats.tei.letters import Fields, name_of, read_letters
from engine.archive.formats.tei.names import POINTER, marked_names_of_parts, told_apart, with_listed_names
from engine.archive.formats.tei.text import XML_ID, layout, prepare, words
from engine.archive.messages import MARKED_NAMES
from engine.archive.table import WHOLE_FILE, Fault, Record

# A file that is titled with one day may quote a few others.
_MOST_QUOTED_DAYS = 10
_TEXT_ROOTS = ("TEI", "TEI.2", "teiCorpus")
_LIST_ROOTS = ("listPerson", "listOrg", "listPlace", "taxonomy")
_NAME_TAGS = ("{*}persName", "{*}orgName", "{*}placeName", "{*}name")


class TeiReader(Reader):
    """A record's row is its place in its file."""

    roles = ROLES | {"subject": "heading"}

    def __init__(self) -> None:
        self._splits: list[Split] = []
        self._records: list[Record] = []
        self._titled: list[tuple[Fields, list[str]]] = []
        self._names: dict[str, str] = {}

    def claims(self, file: OpenedFile) -> bool:
        return file.root_name in (*_TEXT_ROOTS, *_LIST_ROOTS)

    def read(self, file: OpenedFile) -> Iterator[Found]:
        name = file.name
        root = file.xml
        prepare(root)
        documents = root.findall(".//{*}div[@type='document']")
        if documents and root.find(".//{*}correspDesc") is None:
            volume = list(read_volume(name, root, documents))
            records = [found for found in volume if isinstance(found, Record)]
            _put_names([record.fields for record in records], _listed_names(root), last_try=False)
            self._records += records
            yield from (found for found in volume if isinstance(found, Fault))
            return
        texts = list(root.iter("{*}TEI", "{*}TEI.2"))
        messages = [fields for tei in texts for fields in self._messages(file, tei)]
        if not texts:
            yield Fault(name, WHOLE_FILE, "it describes the other TEI files")
        if any(map(speeches.is_sitting, texts)):
            yield from speeches.other_copies(name)
        self._records += (Record(name, row, fields) for row, fields in enumerate(messages, 1))
        # An id such as "p1" may mean someone else in the next file.
        pointing = any(
            POINTER in fields["from"] + fields.get("to", "") + fields.get(MARKED_NAMES, "") for fields in messages
        )
        names = _listed_names(root) if pointing or not any(fields["date"] for fields in messages) else {}
        _put_names(messages, names, last_try=False)
        self._names.update(names)

    def finish(self) -> Iterator[Found]:
        _put_names([record.fields for record in self._records], self._names, last_try=True)
        # A title that most files share is the edition's, whatever it is marked as.
        uses = Counter(title for _, titles in self._titled for title in set(titles))
        for fields, titles in self._titled:
            fields["heading"] = next((t for t in titles if uses[t] <= max(1, len(self._titled) / 2)), titles[0])
        yield from self._records
        yield from self._splits

    def _messages(self, file: OpenedFile, tei: Element) -> Iterator[Fields]:
        name = file.name
        apparatus = Apparatus(tei)
        if file.settings.split_entries and speeches.is_sitting(tei):
            yield from speeches.read_speeches(tei, apparatus)
            return
        titles = _titles(tei)
        imprint = _imprint(tei)
        letters = [fields | imprint for fields in read_letters(tei, next(iter(titles), ""), apparatus)]
        if tei.find("{*}teiHeader//{*}correspDesc") is None:
            authors = "; ".join(filter(None, map(name_of, tei.findall("{*}teiHeader//{*}titleStmt/{*}author"))))
            document = diaries.as_document(name, tei, apparatus)
            day = diaries.titled_day(name, tei)
            is_one_day = day and len(set(document.stamps.values())) <= _MOST_QUOTED_DAYS
            entries = split_document(document) if file.settings.split_entries and not is_one_day else None
            if entries:
                self._splits.append(Split(name, entries))
                names_in = marked_names_of_parts(tei.find("{*}text"), layout)
                for fields in entries.fields:
                    yield {"from": authors} | fields | imprint | {MARKED_NAMES: names_in(fields["text"])}
                return
            stated = letters[0]["date"]
            if not (stated[:4].isdecimal() and len(stated) >= len("1945-01-29")):
                letters[0]["date"] = day or diaries.written_day(name, tei, document) or stated
            letters[0]["from"] = authors
        if len(letters) == 1 and titles:
            self._titled.append((letters[0], titles))
        yield from letters


def _titles(tei: Element) -> list[str]:
    """The text's own title first, and those of its series or its book last."""

    def rank(title: Element) -> int:
        if title.get("level") in ("s", "m", "j") or title.get("type") in ("series", "edition", "collection"):
            return 3
        if title.get("level") == "a":
            return 0
        return 2 if title.get("type") == "iso-date" else 1

    return list(filter(None, map(words, sorted(tei.findall("{*}teiHeader//{*}titleStmt/{*}title"), key=rank))))


def _imprint(tei: Element) -> Fields:
    """What the header says of the edition, for a footnote."""
    about = tei.find("{*}teiHeader/{*}fileDesc")
    if about is None:
        return {}
    titles = ("{*}seriesStmt/{*}title", "{*}titleStmt/{*}title[@level='s']", "{*}titleStmt/{*}title[@level='m']")
    numbers = about.findall("{*}publicationStmt/{*}idno")
    fields = {
        "edition": next(filter(None, (words(about.find(path)) for path in titles)), ""),
        "editor": " and ".join(filter(None, map(name_of, about.findall("{*}titleStmt/{*}editor")))),
        "volume": next((words(one) for one in about.findall("{*}seriesStmt/{*}biblScope") if _is_volume(one)), ""),
        "url": next((url for url in map(words, numbers) if url.startswith(("http://", "https://"))), ""),
    }
    return {name: value for name, value in fields.items() if value and (fields["edition"] or name == "url")}


def _is_volume(scope: Element) -> bool:
    return scope.get("unit", "").startswith("vol")


def _listed_names(root: Element) -> dict[str, str]:
    names = {}
    for party in root.iter("{*}person", "{*}org", "{*}place", "{*}personGrp", "{*}persName", "{*}orgName"):
        named = party if local_name(party).endswith("Name") else next(party.iterchildren(*_NAME_TAGS), None)
        if party.get(XML_ID) and named is not None:
            name = name_of(named)
            if not name.startswith(POINTER):
                names[party.get(XML_ID)] = name
    return names


def _put_names(messages: list[Fields], names: dict[str, str], *, last_try: bool) -> None:
    """Put names in place of pointers. In the end, a pointer that leads nowhere still tells one sender from another."""

    def named(party: str) -> str:
        if not party.startswith(POINTER):
            return party
        target = party.removeprefix(POINTER).rpartition("#")[2]
        return names.get(target) or (target if last_try else party)

    distinct = told_apart(names)
    for fields in messages:
        for role in ("from", "to"):
            if POINTER in fields.get(role, ""):
                fields[role] = "; ".join(map(named, fields[role].split("; ")))
        if cell := fields.pop(MARKED_NAMES, ""):  # an edition that marks no names has no such column
            fields[MARKED_NAMES] = with_listed_names(cell, distinct, last_try=last_try)
