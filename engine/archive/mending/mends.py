"""A mend, and the file that holds a list of them (docs/mending.md)."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Annotated, Any, Literal

import msgspec

from engine.errors import InputError

Kind = Literal["date", "year", "sender", "recipient", "split", "join", "editor", "accepted"]
_FORMAT = 1
_ISO_DATE = re.compile(r"\d{4}(-\d\d){0,2}")


@dataclass(frozen=True)
class Anchor:
    """A message as it was read, before any mend. `copies` is how many messages had this very text."""

    id: str
    date: str
    author: str
    recipient: str
    opening: str
    digest: str
    characters: int
    copies: int


@dataclass(frozen=True)
class Mend:
    """One change to one message. Paragraphs count from 0 in the message as it was read, so no mend moves another.

    `paragraph` is where a split falls, where the editor's stretch begins, or where the piece to be changed begins.
    """

    id: str
    kind: Kind
    message: Anchor
    paragraph: Annotated[int, msgspec.Meta(ge=0)] = 0
    value: str = ""  # an ISO date ("" for none), a year, a name, or the words that open the paragraph
    carry: bool = False  # whether the dates that are carried from this one move with it
    paragraphs: Annotated[int, msgspec.Meta(ge=1)] = 1  # the length of the editor's stretch
    before: Anchor | None = None  # the message that this one is joined to

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Any) -> "Mend":
        """Raises ValueError if it is not a mend."""
        mend = msgspec.convert(saved, cls)
        msgspec.json.encode(mend)  # JSON can hold half a character, which cannot be saved
        has_unknown_field = saved.keys() - vars(mend).keys()
        if has_unknown_field or (mend.kind == "join" and mend.before is None):
            raise ValueError(saved)
        if mend.kind == "year" or (mend.kind == "date" and mend.value):
            if not _ISO_DATE.fullmatch(mend.value) or (mend.kind == "year" and "-" in mend.value):
                raise ValueError(saved)
            date.fromisoformat(f"{mend.value}-01-01"[:10])
        return mend

    @property
    def description(self) -> str:
        match self.kind:
            case "date":
                carried = ", with the dates carried from it" if self.carry else ""
                return f"Date set to {self.value or 'n.d.'}{carried}"
            case "year":
                return f"First year set to {self.value}"
            case "sender" | "recipient":
                return f"{self.kind.title()} set to {self.value or 'nobody'}"
            case "split":
                return f"Split at “{self.value}…”"
            case "join":
                return "Joined to the message before"
            case "editor":
                length = f" ({self.paragraphs} paragraphs)" if self.paragraphs > 1 else ""
                return f"“{self.value}…”{length} marked as the editor's"
            case "accepted":
                return "Checked, and left as it was read"


def as_file(mends: Sequence[Mend]) -> bytes:
    content = {"format": _FORMAT, "mends": [mend.as_json() for mend in mends]}
    return json.dumps(content, indent=1, ensure_ascii=False).encode("utf-8")


def from_file(name: str, content: bytes) -> list[Mend]:
    """Read a file of mends, in the order in which they were made."""
    try:
        saved = json.loads(content)
        newer = saved["format"] > _FORMAT
        mends = [] if newer else list(map(Mend.from_json, saved["mends"]))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError(
            f"{name} is not a file of mends, or is damaged. Download it again from the Archive page."
        ) from None
    if newer:
        raise InputError(f"{name} was saved by a newer Capsule Explorer. Upgrade to use it.")
    return mends
