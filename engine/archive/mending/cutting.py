"""The mends that move paragraphs: a split, a join, and a stretch that is the editor's."""

import re
from functools import cache

from engine.archive.mending.draft import Draft, Place
from engine.archive.messages import (
    CARRIED,
    DATE_REASON,
    DATELINE,
    DAY_AND_MONTH,
    DOUBT,
    EDITORS_NOTES,
    MADE_FROM,
    MARKED_NAMES,
    MENDED,
    ORIGINAL_TEXT,
)

_CATCHWORDS = re.compile(r"“(.+?)”: ")
_PARAGRAPH = re.compile(r"\n*[^\n]*")
# These speak of a message's opening, so they are untrue of a piece that is split from it.
_OF_THE_OPENING = (
    *("subject", "heading", "printed heading", "number", "place", "named"),
    *(DATELINE, DATE_REASON, DOUBT, CARRIED, DAY_AND_MONTH, EDITORS_NOTES, MENDED),
)
SPLIT_OFF = "It was split from the message before."
_SAME_DATE = "It was split from the message before, and has that one's date."


def paragraphs_of(text: str) -> list[str]:
    """Cut a text into its lines that are not blank. Each keeps the blank lines above it, so they join again."""
    paragraphs = []
    blank = ""
    for line in _PARAGRAPH.findall(text):
        if line.strip():
            paragraphs.append(blank + line)
            blank = ""
        else:
            blank += line
    return paragraphs


class Cutter:
    """Splits come first, then the editor's stretches, `drop_empty`, the joins and `finish`."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.contents: dict[Place, list[Place]] = {}  # the paragraphs of each message that has been cut
        self._written = cache(self._paragraphs_as_read)
        self._shown = cache(self._paragraphs_as_shown)

    def has_paragraph(self, place: Place) -> bool:
        return place.paragraph < len(self._written(place.position))

    def split(self, place: Place) -> None:
        draft = self._draft
        if place in draft:
            return
        first = next(draft.before(place))
        paragraphs = self._content(first)
        self.contents[first] = [paragraph for paragraph in paragraphs if paragraph < place]
        self.contents[place] = [paragraph for paragraph in paragraphs if paragraph >= place]
        draft.add(place)
        for column in _OF_THE_OPENING:
            draft.set(place, column, "")
        draft.set(place, "id", self._new_id(place))
        draft.set(place, DATE_REASON, _SAME_DATE)
        draft.set(place, DOUBT, _SAME_DATE)
        self._share_notes(first, place)
        draft.set(first, DOUBT, _SAME_DATE if first.paragraph else "")
        draft.record(first, "Its end was split off.")
        draft.record(place, SPLIT_OFF)
        for piece in (first, place):
            draft.set(piece, MADE_FROM, self._id_as_read(place.position))

    def give_to_editor(self, first: Place, count: int) -> None:
        for piece in self._draft.pieces(first.position):
            paragraphs = self._content(piece)
            stretch = [place for place in paragraphs if 0 <= place.paragraph - first.paragraph < count]
            if stretch:
                self.contents[piece] = [place for place in paragraphs if place not in stretch]
                lines = (self._written(place.position)[place.paragraph].strip() for place in stretch)
                self._draft.append(piece, EDITORS_NOTES, "\n".join(lines))
                self._draft.record(piece, "A stretch of it was marked as the editor's.")

    def drop_empty(self) -> list[Place]:
        """Remove the messages that are wholly the editor's, and give them. Each stands beside the message before."""
        draft = self._draft
        empty = sorted(piece for piece, paragraphs in self.contents.items() if not paragraphs)
        for piece in empty:
            draft.remove(piece)
            del self.contents[piece]
        for piece in empty:
            neighbour = next(draft.before(piece), None) or next(draft.after(piece), None)
            if neighbour:
                draft.append(neighbour, EDITORS_NOTES, draft.get(piece, EDITORS_NOTES))
                draft.record(neighbour, "A stretch beside it was marked as the editor's.")
        return empty

    def join(self, piece: Place, before: int) -> bool:
        """Join a message to the one before, if that one still ends with the message read at `before`."""
        draft = self._draft
        first = next(draft.before(piece), None)
        if piece not in draft or first is None or self._reaches(first) > before or before >= piece.position:
            return False
        self.contents[first] = self._content(first) + self._content(piece)
        self.contents.pop(piece, None)
        draft.remove(piece)
        draft.append(first, EDITORS_NOTES, draft.get(piece, EDITORS_NOTES))
        draft.append(first, MARKED_NAMES, draft.get(piece, MARKED_NAMES))
        sources = dict.fromkeys([first.position, *(place.position for place in self.contents[first])])
        draft.set(first, MADE_FROM, "\n".join(map(self._id_as_read, sources)))
        draft.record(first, "The next message was joined to it.")
        return True

    def finish(self) -> None:
        for piece, places in self.contents.items():
            text = self._text(piece)
            shown = _joined([self._shown(position)[number] for position, number in places])
            self._draft.set(piece, "text", text)
            self._draft.set(piece, ORIGINAL_TEXT, "" if shown == text else shown)

    def _share_notes(self, first: Place, second: Place) -> None:
        """A footnote goes with the words that it quotes. Any other note stays with the first piece."""
        earlier, later = (" ".join(self._text(piece).split()) for piece in (first, second))
        staying = []
        for note in self._draft.get(first, EDITORS_NOTES).split("\n"):
            quoted = _CATCHWORDS.match(note)
            if quoted and quoted[1] in later and quoted[1] not in earlier:
                self._draft.append(second, EDITORS_NOTES, note)
            else:
                staying.append(note)
        self._draft.set(first, EDITORS_NOTES, "\n".join(staying))

    def _text(self, piece: Place) -> str:
        return _joined([self._written(position)[number] for position, number in self._content(piece)])

    def _reaches(self, piece: Place) -> int:
        return self._content(piece)[-1].position

    def _content(self, piece: Place) -> list[Place]:
        whole = [Place(piece.position, number) for number in range(len(self._written(piece.position)))]
        return self.contents.get(piece, whole)

    def _id_as_read(self, position: int) -> str:
        return self._draft.archive.messages["id"].iat[position]

    def _new_id(self, place: Place) -> str:
        """It depends on no other split, so that it never shifts."""
        new_id = f"{self._id_as_read(place.position)}~{place.paragraph + 1}"
        while (self._draft.archive.messages["id"] == new_id).any():
            new_id += "~"
        return new_id

    def _paragraphs_as_read(self, position: int) -> list[str]:
        return paragraphs_of("\n" + self._draft.archive.messages["text"].iat[position])

    def _paragraphs_as_shown(self, position: int) -> list[str]:
        """Each paragraph with the lines after it that are shown and not modelled, such as a quoted reply."""
        written = self._written(position)
        metadata = self._draft.archive.metadata
        original = metadata[ORIGINAL_TEXT].iat[position] if ORIGINAL_TEXT in metadata else ""
        shown = [""] * len(written)
        found = 0
        for line in paragraphs_of("\n" + original):
            if found < len(written) and line.split() == written[found].split():
                found += 1
            shown[max(found - 1, 0)] += line
        return shown if found == len(written) else written


def _joined(paragraphs: list[str]) -> str:
    return "".join(paragraphs).strip()
