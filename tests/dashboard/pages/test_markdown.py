"""Streamlit parses labels as Markdown, where `![x](url)` makes the browser contact that host."""

import pytest

import engine
from engine.jobs import RunStore
from tests.dashboard.rendering import Page

MARK = "![x](y)"
PARSED = ("label", "help", "body", "content", "text", "captions")
PAGES = {
    "contrast": {"a_by": f"metadata:box {MARK}", "a_is": f"1 {MARK}", "b_by": "author", "q": f"the OR {MARK}"},
    "events": {"view": "breakdown", "by": f"metadata:box {MARK}", "is": f"1 {MARK}"},
    "search": {"q": f"the OR {MARK}", "view": "breakdown", "split": f"metadata:box {MARK}"},
    "people": {"find": "x y", "tab": "mend"},
    "correspondents": {},
    "trends": {"q": f"the OR {MARK}"},
    **{page: {} for page in ("coverage", "topics", "entities", "hierarchy", "notebook", "runs", "fit", "compare")},
}


@pytest.fixture(scope="module")
def home(small, tmp_path_factory):
    marked = small.assign(author=small["author"] + f" {MARK}", recipient=small["recipient"] + f" {MARK}")
    marked[f"box {MARK}"] = small["id"].str[-1] + f" {MARK}"
    store = RunStore(folder := tmp_path_factory.mktemp("marked"))
    engine.fit(marked, engine.Settings(max_iter=1, hierarchy_iterations=5)).save(store.folder / "marked")
    store.open("marked").rename(f"Letters {MARK}")
    return folder


def markdown_in(message):
    """Every text of an element that Streamlit parses. The options of a select box are plain."""
    if (kind := message.DESCRIPTOR.name) == "Html":
        return
    for field, value in message.ListFields():
        values = value if field.is_repeated else [value]
        if field.message_type:
            yield from (text for part in values if hasattr(part, "ListFields") for text in markdown_in(part))
        elif field.name in PARSED or (kind, field.name) == ("Radio", "options"):
            yield from values


@pytest.mark.parametrize("name", PAGES)
def test_none_of_an_archives_text_reaches_a_page_as_markdown(home, name):
    elements = Page(home, name, run="marked", **PAGES[name]).elements
    assert any(MARK in str(element) for element in elements)
    assert [text for element in elements for text in markdown_in(element) if MARK in str(text)] == []
