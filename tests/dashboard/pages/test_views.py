"""Every view is drawn, on the sample and on a run in which nothing stands out."""

import shutil

import pytest

import engine
from dashboard.state.views import VIEWS
from engine.jobs import RunStore
from engine.workbench import Workbench
from tests.dashboard.rendering import Page

ADDRESSES = [
    *((path, {}) for path in VIEWS),
    ("events", {"measure": "eventness"}),
    *(("events", {"list": name}) for name in ("storylines", "quiet", "known")),
    *(("events", {"view": name}) for name in ("days", "breakdown")),
    ("events", {"interval": 3, "message": "invented-0001"}),
    ("topics", {"view": "overview"}),
    ("entities", {"view": "overview"}),
    *(("entities", {"tab": name}) for name in ("letters", "mend")),
    *(("people", {"kind": kind, "tab": "mend"}) for kind in ("place", "other")),
    ("people", {"find": "nobody at all"}),
    ("correspondents", {"find": "nobody at all"}),
    ("search", {"like": "invented-0001"}),
    ("hierarchy", {"topic": 1}),
    *(("search", {"q": "harbour", "view": name}) for name in ("messages", "lines", "words", "breakdown", "episodes")),
    ("trends", {"q": "harbour; strike"}),
    ("contrast", {"a_to": "1908-05", "word": "harbour"}),
]


@pytest.fixture(scope="module")
def home(sample_home, small, tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    shutil.copytree(RunStore(sample_home).runs()[0].path, folder / "runs" / "sample")
    shuffled = small.assign(date=small["date"].sample(frac=1, random_state=0).to_numpy())
    engine.fit(shuffled, engine.Settings(hierarchy_iterations=5)).save(folder / "runs" / "eventless")
    assert not Workbench.open(RunStore(folder).open("eventless")).standing_episodes
    return folder


@pytest.mark.parametrize("run", ["sample", "eventless"])
@pytest.mark.parametrize(("path", "parameters"), ADDRESSES, ids=str)
def test_a_view_is_drawn_without_an_error(home, run, path, parameters):
    page = Page(home, path, run=run, **parameters)
    assert f"<h1>{VIEWS[path].title}</h1>" in page.markup
    assert "notice error" not in page.markup


@pytest.mark.parametrize("path", VIEWS)
def test_an_address_full_of_nonsense_is_no_fault(home, path):
    nonsense = dict.fromkeys(VIEWS[path].parameters(), "99999") | {"run": "sample"}
    assert Page(home, path, **nonsense).path == path


@pytest.mark.parametrize(
    ("path", "label", "destination"),
    [
        ("search", "Its trend", "trends"),
        ("search", "Contrast two groups", "contrast"),
        ("trends", "the (", "search"),
        ("trends", "Contrast", "contrast"),
        ("contrast", "Search", "search"),
    ],
)
def test_a_link_keeps_the_narrowing_and_the_search(home, path, label, destination):
    senders = list(Workbench.open(RunStore(home).open("sample")).senders)[:2]
    kept = {"run": "sample", "q": "the", "by": "author", "is": senders, "from": "1908", "to": "1909"}
    page = Page(home, path, **kept).click(label)
    assert (page.path, page.parameters) == (destination, kept)
    assert f"Only sender {senders[0]} or {senders[1]}, from 1908 to 1909" in page.text


def test_a_link_takes_no_narrowing_to_a_view_that_has_none(home):
    page = Page(home, "search", run="sample", q="harbour", to="1909").follow(VIEWS["topics"].link(topic=2))
    assert page.parameters == {"run": "sample", "topic": "2"}
