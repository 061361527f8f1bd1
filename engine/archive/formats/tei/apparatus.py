"""What the editors of a TEI text add to it: their notes, and their word on how sure its date is."""

import re
from collections.abc import Iterable, Iterator

from engine.archive.formats.documents import Note
from engine.archive.formats.markup import Element, local_name, marked_text, text_of
from engine.archive.formats.tei.text import DIVISIONS, XML_ID, is_editorial, layout, within, words
from engine.archive.messages import DATE_REASON, DATELINE

_SUMMARIES = ("{*}abstract", "{*}msContents/{*}summary", "{*}note[@type='summary']")
# FRUS says this in `ana`, and other editions in `evidence` or `type`.
_INFERRED = re.compile(r"inferred|conjectur|supplied|external|typo")


class Apparatus:
    """The notes of one file. A note may stand in the text, or elsewhere with a pointer to it in the text."""

    def __init__(self, root: Element, shown_apart: Iterable[Element] = ()) -> None:
        self._shown_apart = set(shown_apart)
        self._by_pointer = {f"#{note.get(XML_ID)}": note for note in root.iter("{*}note") if note.get(XML_ID)}
        self._numbers: dict[Element, str] = {}
        for division in root.iterfind(".//{*}div[@type='footnotes']"):
            self._numbers.update({note: str(place) for place, note in enumerate(division.iterfind("{*}note"), 1)})

    def notes_of(self, part: Element, header: Element = None) -> str:
        """A letter's summary, its footnotes and then its other notes, one a line."""
        summaries = [] if header is None else [one for path in _SUMMARIES for one in header.iterfind(f".//{path}")]
        lines = [f"Summary: {text}" for summary in summaries if (text := words(summary))]
        anchors = {} if part is None else self.anchors(part)
        leads = marked_text(part, layout, {}, anchors).leads if anchors else {}
        placed = [(note, leads.get(anchor, "")) for anchor, notes in anchors.items() for note in notes]
        # The first footnote may be called from the title, and so be met last.
        if self._numbers:
            placed.sort(key=lambda pair: int(pair[0].number or len(self._numbers) + 1))
        return "\n".join(lines + [note.line(lead) for note, lead in placed])

    def anchors(self, part: Element) -> dict[Element, list[Note]]:
        """The notes, by the element at whose place in the text they belong."""
        places: dict[Element, Element] = {}
        for anchor, element in self._anchored(part):
            places.setdefault(element, anchor)
        return {anchor: [note] for element, anchor in places.items() if (note := self._note(element))}

    def _anchored(self, part: Element) -> Iterator[tuple[Element, Element]]:
        for element in part.iter("{*}note", "{*}argument", "{*}ref", "{*}ptr", *DIVISIONS):
            if any(map(_is_note, element.iterancestors("{*}note", "{*}argument", *DIVISIONS))):
                continue
            if _is_note(element):
                yield element, element
            elif element.get("target") in self._by_pointer:
                yield element, self._by_pointer[element.get("target")]

    def _note(self, note: Element) -> Note | None:
        is_the_writers = note.get("hand") or note.get("type") == "authorial"
        if is_the_writers or note in self._shown_apart:
            return None
        text = text_of(note, lambda part: " " if local_name(part) == "note" else layout(part))
        number = note.get("n", "") if re.fullmatch(r"\d{1,4}", note.get("n", "")) else self._numbers.get(note, "")
        return Note(number, text) if text else None


def _is_note(element: Element) -> bool:
    """A division of the editors' prose is one note. One that only lists notes is not."""
    name = local_name(element)
    if name.startswith("div"):
        return is_editorial(element) and element.find("{*}p") is not None
    return name in ("note", "argument")


def dating(dates: list[Element], dateline: Element = None) -> dict[str, str]:
    """The source's own words for a date, and what its editors say of it if they supplied it or doubt it."""
    written = words(dateline) or " or ".join(filter(None, map(words, dates)))
    own_words = " ".join(map(words, dates)) or written
    marks = " ".join(date.get(name, "") for date in dates for name in ("ana", "evidence", "type"))
    supplied = any(within(date, "{*}supplied") is not None for date in dates)
    if any(date.get("exclude") for date in dates):
        reason = "The editors give more than one possible date."
    elif "?" in own_words or any(date.get("cert") in ("low", "medium", "unknown") for date in dates):
        reason = "The editors doubt this date."
    elif "[" in own_words or f"[{own_words}" in written or supplied or _INFERRED.search(marks):
        reason = "The editors supplied this date, or a part of it."
    else:
        reason = ""
    return {DATELINE: written, DATE_REASON: reason}
