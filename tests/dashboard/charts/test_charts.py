import pandas as pd
import pytest

from dashboard.charts.senders import map_figure

PLACES = pd.DataFrame(
    [("Paris", 48.9, 2.4, 90), ("Versailles", 48.8, 2.1, 5), ("Cairo", 30.0, 31.2, 2)],
    columns=["sender", "latitude", "longitude", "messages"],
)


@pytest.mark.parametrize(
    ("chosen", "labels"), [("Cairo", ("Paris", "", "Cairo")), ("Versailles", ("", "Versailles", "Cairo"))]
)
def test_of_two_close_senders_the_map_labels_the_chosen_or_else_the_busier(chosen, labels):
    assert map_figure(PLACES, chosen).data[1].text == labels
