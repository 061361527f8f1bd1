from pathlib import Path

import pytest

import dashboard
from dashboard.state.parameters import as_parameters
from dashboard.state.views import VIEWS, ContrastView, EventsView, GroupB, Part, TrendsView


def test_an_address_gives_typed_fields():
    state = EventsView.parse({"story": ["0"], "is": ["Ann", "Bob"], "from": ["1908"], "p": ["3"], "message": ["m1"]})
    assert (state.story, state.interval, state.listing.p, state.listing.opened.message) == (0, None, 3, "m1")
    assert state.part == Part(is_=("Ann", "Bob"), from_="1908")


@pytest.mark.parametrize("text", ["-1", "x", "²", "1.5", "9" * 5000])
def test_a_value_that_a_field_cannot_hold_gives_its_default(text):
    assert EventsView.parse({"story": [text], "measure": [text], "p": [text]}) == EventsView()


def test_two_parts_of_a_kind_have_their_own_parameters():
    state = ContrastView.parse(as_parameters(GroupB.change(is_=["Ann"], to=1909) | Part.change(to=1910)))
    assert (state.a.to, state.b.to, state.b.is_, state.part.to) == ("", "1909", ("Ann",), "1910")


def test_a_link_cannot_name_a_field_that_its_view_lacks():
    assert TrendsView.link(as_="count") == {"page": "trends", "as": "count"}
    with pytest.raises(TypeError, match="no field story"):
        TrendsView.link(story=1)


@pytest.mark.parametrize("view", VIEWS.values())
def test_no_two_fields_of_a_view_share_a_parameter(view):
    assert sorted(view.parameters()) == sorted({*view.parameters()} - {"page"})


def test_one_file_touches_the_address():
    files = Path(dashboard.__file__).parent.rglob("*.py")
    assert [path.name for path in files if "query_params" in path.read_text(encoding="utf-8")] == ["address.py"]
