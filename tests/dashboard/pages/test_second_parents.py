import pytest

import engine
from engine.workbench import ASIDE, Workbench
from tests.dashboard.rendering import Page


@pytest.fixture
def forest(small, store):
    settings = engine.Settings(max_iter=1, hierarchy_iterations=30, sprite_model="factored")
    engine.fit(small, settings).save(store.folder / "forest")
    return Workbench.open(store.open("forest")).tree


def test_a_second_parent_opens_with_its_topics(forest, tmp_path):
    link = next(link for link in forest.links if link.factor == 2)
    shown = Page(tmp_path, "hierarchy", run="forest", parent=link.parent).text
    assert "not here" not in shown
    assert "Second parent:" in shown


def test_the_parents_are_still_drawn_after_a_topic_is_set_aside(forest, tmp_path):
    forest.move(forest.subjects[0].topic, ASIDE)
    assert Page(tmp_path, "hierarchy", run="forest").app.get("plotly_chart")
