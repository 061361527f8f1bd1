"""Name a timeline's spikes, so that no label crosses a bar, a leader line or another label."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from dashboard.charts.style import GREY
from dashboard.markup import chart_text

# Labels are placed for a plot of about this many pixels, which is what a screen 1,280 wide gives it.
WIDTH, LETTER_WIDTH, LINE_HEIGHT = 1130, 6.8, 18
_LABEL = {"showarrow": False, "font_size": 14, "borderpad": 0, "yanchor": "bottom"}
_LEADER = {"text": "", "ax": 0, "arrowcolor": GREY, "arrowwidth": 1, "arrowhead": 0}


def label_annotations(
    labels: Mapping[int, str], times: Sequence[object], values: np.ndarray, top: float, pixels: float
) -> list[dict[str, object]]:
    annotations: list[dict[str, object]] = []
    for at, (anchor, up) in place_labels(labels, values / top, pixels).items():
        spike = {"x": times[at], "y": values[at]}
        annotations.append({**spike, **_LABEL, "text": chart_text(labels[at]), "xanchor": anchor, "yshift": up})
        if up > LINE_HEIGHT / 2:
            annotations.append({**spike, **_LEADER, "ay": -up - 2})
    return annotations


def place_labels(labels: Mapping[int, str], heights: np.ndarray, pixels: float) -> dict[int, tuple[str, float]]:
    """Give each label that has room its anchor, and its height in pixels above its spike.

    A leader line goes straight up, so it is enough that no label lies on a bar, on another label or on a line.
    """
    xs, ys = (np.arange(len(heights)) + 0.5) / len(heights) * WIDTH, heights * pixels
    boxes: list[tuple[float, float, float]] = []  # left, right, bottom
    reached, places = ys.copy(), {}  # the top of each bar, or of its leader line
    for at, label in labels.items():
        width = len(label) * LETTER_WIDTH + 8
        lefts = {"center": xs[at] - width / 2, "left": xs[at] - 4, "right": xs[at] - width + 4}
        for up, (anchor, left) in product(range(1, int(pixels - ys[at] - LINE_HEIGHT) + 2, 6), lefts.items()):
            right, bottom = left + width, ys[at] + up
            on_bar = reached[(xs > left - 2) & (xs < right + 2)].max(initial=0) > bottom
            on_label = any(
                left < east and right > west and abs(bottom - south) < LINE_HEIGHT for west, east, south in boxes
            )
            through_label = any(
                west < xs[at] < east and south < bottom and south + LINE_HEIGHT > ys[at] for west, east, south in boxes
            )
            if left >= 0 and right <= WIDTH and not (on_bar or on_label or through_label):
                boxes.append((left, right, bottom))
                reached[at], places[at] = bottom, (anchor, float(up))
                break
    return places
