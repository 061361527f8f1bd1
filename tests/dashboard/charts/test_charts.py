from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.charts import labels, tree
from dashboard.charts.lanes import draw_lanes
from dashboard.charts.senders import map_figure
from dashboard.charts.spikes import spike_labels
from dashboard.charts.style import ORANGE

PLACES = pd.DataFrame(
    [("Paris", 48.9, 2.4, 90), ("Versailles", 48.8, 2.1, 5), ("Cairo", 30.0, 31.2, 2)],
    columns=["sender", "latitude", "longitude", "messages"],
)


@pytest.mark.parametrize(
    ("chosen", "labels"), [("Cairo", ("Paris", "", "Cairo")), ("Versailles", ("", "Versailles", "Cairo"))]
)
def test_of_two_close_senders_the_map_labels_the_chosen_or_else_the_busier(chosen, labels):
    assert map_figure(PLACES, chosen).data[1].text == labels


@given(st.lists(st.floats(0, 0.8), min_size=2, max_size=150), st.data())
def test_no_label_crosses_a_bar_a_leader_line_or_another_label(heights, data):
    spikes = data.draw(st.lists(st.integers(0, len(heights) - 1), max_size=10, unique=True))
    drawn = spike_labels(dict.fromkeys(spikes, "Hungarian, Nagy"), range(len(heights)), np.array(heights), 1, 120)
    places = {label["x"]: (label["xanchor"], label["yshift"]) for label in drawn if label["text"]}
    xs, width = (np.arange(len(heights)) + 0.5) / len(heights) * labels.WIDTH, 15 * labels.LETTER_WIDTH
    tops = {at: 120 * height + (places[at][1] if at in places else 0) for at, height in enumerate(heights)}
    lefts = {at: xs[at] - width * {"left": 0, "center": 0.5, "right": 1}[anchor] for at, (anchor, _) in places.items()}
    for at, left in lefts.items():
        assert all(top <= tops[at] for other, top in tops.items() if left < xs[other] < left + width)
        beside = [other for other in lefts if other != at and abs(lefts[other] - left) < width]
        assert all(abs(tops[other] - tops[at]) >= labels.LINE_HEIGHT for other in beside)


def test_tiles_are_sized_as_in_the_worked_example_of_squarified_treemaps():
    sizes = tree._tile_sizes([1, 6, 6, 4, 3, 2, 2], 6, 4)
    expected = [(0.6, 5 / 3), (3, 2), (3, 2), (12 / 7, 7 / 3), (9 / 7, 7 / 3), (1.2, 5 / 3), (1.2, 5 / 3)]
    np.testing.assert_allclose(sizes, expected)
    assert tree._tile_sizes([], 6, 4) == []


@pytest.mark.parametrize(
    ("width", "height", "label"),
    [
        (200, 200, "<b>16</b> Pakistan<br>India<br>Nehru"),
        (50, 65, "<b>16</b> <br>Paki…<br>India"),
        (130, 25, "<b>16</b> Pakistan, India"),
        (15, 15, "<b>16</b> "),
    ],
)
def test_a_label_is_cut_to_its_tile(width, height, label):
    topic = SimpleNamespace(topic=16, name="", terms=["Pakistan", "India", "Nehru"])
    assert tree._label(topic, width, height) == label


@pytest.mark.parametrize(("chosen", "drawn"), [(None, [1, 2, 3]), (2, [1, 2, 3]), (4, [1, 2, 4])])
def test_the_open_storyline_has_a_lane_even_if_others_would_take_its_room(chosen, drawn):
    steps = [SimpleNamespace(interval=10), SimpleNamespace(interval=60)]
    lanes = [SimpleNamespace(storyline=n, name="A matter", stories=steps, peak=steps[0]) for n in range(1, 5)]
    traces = {lane.storyline: lane.trace for lane in draw_lanes(lanes, range(100), 0, chosen)}
    assert list(traces) == drawn
    assert chosen is None or traces[chosen].line.color == ORANGE


def test_of_two_close_high_spikes_both_are_named():
    heights = np.zeros(500)
    heights[[300, 313]] = 100, 92
    labels = spike_labels({300: "fleet, fight", 313: "fire, goods"}, range(500), heights, 125, 110)
    assert [label["text"] for label in labels if label["text"]] == ["fleet, fight", "fire, goods"]
