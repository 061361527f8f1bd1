"""Find room for a chart's labels, since Plotly lets them overlap. All measures are in pixels."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

# Labels are placed for a plot of this width, which is what a screen 1,280 wide gives it.
WIDTH = 1130
LETTER_WIDTH = 6.8
LINE_HEIGHT = 18
_PADDING = 4

Anchor = Literal["center", "left", "right"]
_SHARE_LEFT_OF_ANCHOR = {"left": 0, "center": 0.5, "right": 1}


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


def across(place: float, count: int) -> float:
    """Give the x of one of `count` evenly spaced marks, which are numbered from 0."""
    return (place + 0.5) / count * WIDTH


def label_box(text: str, x: float, bottom: float, anchor: Anchor) -> Box:
    width = len(text) * LETTER_WIDTH
    left = x - width * _SHARE_LEFT_OF_ANCHOR[anchor]
    return Box(left - _PADDING, left + width + _PADDING, bottom, bottom + LINE_HEIGHT)


class Room:
    """What is taken of a plot. Labels claim their room in turn, so the most important go first."""

    def __init__(self, taken: Sequence[Box] = ()) -> None:
        self._taken = np.reshape(taken, (-1, 4))

    def claim(self, *boxes: Box) -> bool:
        """Take all of these boxes if they are free and within the plot's width, or else none."""
        lefts, rights, bottoms, tops = self._taken.T
        for box in boxes:
            overlaps = (box.left < rights) & (box.right > lefts) & (box.bottom < tops) & (box.top > bottoms)
            if overlaps.any() or box.left < -_PADDING or box.right > WIDTH + _PADDING:
                return False
        self._taken = np.vstack([self._taken, *boxes])
        return True
