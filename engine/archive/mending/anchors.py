"""Know a mend's message again by its text and its marks. A row number alone could lead to another message."""

import hashlib
from functools import cached_property

import numpy as np
import pandas as pd

from engine.archive.dates.days import format_date
from engine.archive.mending.mends import Anchor

_OPENING_CHARACTERS = 80


class Anchors:
    """Describes and finds the messages of one archive, as it was read."""

    def __init__(self, messages: pd.DataFrame) -> None:
        self._messages = messages

    def of(self, position: int) -> Anchor:
        message = self._messages.iloc[position]
        text = message["text"]
        return Anchor(
            message["id"],
            *self._marks(position),
            opening=" ".join(text[:_OPENING_CHARACTERS].split()),
            digest=_digest(text),
            characters=len(text),
            copies=len(self._with_text(_digest(text), len(text))),
        )

    def find(self, anchor: Anchor) -> int | None:
        """Give the message's position, unless it is gone, has another text, or cannot be told from a copy."""
        ids = self._messages["id"]
        same_text = self._with_text(anchor.digest, anchor.characters)
        alike = [at for at in same_text if self._marks(at) == (anchor.date, anchor.author, anchor.recipient)]
        for position in alike:
            if ids.iat[position] == anchor.id:
                return position
        # Its row has moved, or its file has another name. If a copy has gone, this one may be that copy's twin.
        if len(alike) == 1 and len(same_text) >= anchor.copies:
            return alike[0]
        # Its date or its sender is now read in another way.
        if len(same_text) == anchor.copies == 1:
            (position,) = same_text
            if ids.iat[position] == anchor.id or self._marks(position)[0] == anchor.date:
                return position
        return None

    @cached_property
    def _lengths(self) -> np.ndarray:
        return self._messages["text"].str.len().to_numpy()

    def _with_text(self, digest: str, characters: int) -> list[int]:
        positions = np.flatnonzero(self._lengths == characters)
        texts = self._messages["text"].iloc[positions]
        return [at for at, text in zip(positions.tolist(), texts, strict=True) if _digest(text) == digest]

    def _marks(self, position: int) -> tuple[str, str, str]:
        message = self._messages.iloc[position]
        return format_date(message["day"], message["precision"]), message["author"], message["recipient"]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
