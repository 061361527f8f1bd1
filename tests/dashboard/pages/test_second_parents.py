import pytest

import engine
from engine.workbench import ASIDE, Workbench
from tests.dashboard.rendering import rendered


@pytest.fixture
def forest(small, store):
    settings = engine.Settings(max_iter=1, hierarchy_iterations=30, sprite_model="factored")
    engine.fit(small, settings).save(store.folder / "forest")
    return Workbench.open(store.open("forest")).tree


def test_a_second_parent_opens_with_its_topics(forest, tmp_path):
    link = next(link for link in forest.links if link.factor == 2)
    shown = "".join(map(str, rendered(tmp_path, "hierarchy", run="forest", parent=link.parent)))
    assert "not here" not in shown
    assert "Second parent:" in shown


def test_the_parents_are_still_drawn_after_a_topic_is_set_aside(forest, tmp_path):
    forest.move(forest.subjects[0].topic, ASIDE)
    assert any("plotly" in element.DESCRIPTOR.name.lower() for element in rendered(tmp_path, "hierarchy", run="forest"))
