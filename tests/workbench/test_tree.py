from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from dashboard.report.document import report_html
from engine.analysis.topics.parents import parents_table
from engine.analysis.topics.profiles import profiles
from engine.files import read_json, write_json
from engine.jobs import fit_run_hierarchy, save_hierarchy_settings
from engine.workbench import ASIDE, Workbench
from engine.workbench.exports.tables import exported_table
from engine.workbench.topics import overview


def refit(results, *, stop=False, **changes):
    save_hierarchy_settings(results.run, replace(Workbench(results).settings, **changes))
    fit_run_hierarchy(results.run, lambda _: stop)
    return Workbench(results)


def test_a_stopped_refit_does_not_replace_a_finished_tree_and_every_tree_stays_reachable(results):
    first = exported_table(Workbench(results), "hierarchy")
    stopped = refit(results, hierarchy_topics=5, stop=True)
    pd.testing.assert_frame_equal(exported_table(stopped, "hierarchy"), first)
    assert [summary["stopped"] for summary in stopped.tree.versions().values()] == [False, True]
    stopped.tree.switch_to("2")
    assert len(Workbench(results).tree.topics) == 5
    assert all(len(parent.terms) for parent in Workbench(results).tree.parents.values())

    finished = refit(results, hierarchy_topics=6)
    assert len(finished.tree.topics) == 6
    finished.tree.switch_to("1")
    pd.testing.assert_frame_equal(exported_table(Workbench(results), "hierarchy"), first)
    with pytest.raises(engine.InputError, match="no tree 9"):
        finished.tree.switch_to("9")


def test_the_settings_are_those_that_made_the_tree_shown(results):
    run = engine.Run(results.run.path)
    first = run.settings
    assert first.hierarchy_topics is None
    refit(results, hierarchy_topics=5, perspective="time")
    assert (run.settings.hierarchy_topics, run.settings.perspective) == (5, "time")
    assert b"perspective" in report_html(Workbench(results))

    save_hierarchy_settings(results.run, replace(first, hierarchy_topics=7, sprite_model="sage"))  # and then killed
    reopened = engine.Run(results.run.path).settings
    assert (reopened.hierarchy_topics, reopened.sprite_model, reopened.perspective) == (5, "full", "time")
    assert b"sage" not in report_html(Workbench(results)).replace(b"ssage", b"")
    Workbench(results).tree.switch_to("1")
    assert run.settings == first


def test_a_run_of_an_earlier_format_that_did_not_store_common_works_it_out(results):
    stored = {name: exported_table(Workbench(results), name) for name in ("topics", "hierarchy")}
    for path in (
        results.run.stage("tables") / "topics.parquet",
        results.run.stage("hierarchy") / "1/hierarchy.parquet",
    ):
        pd.read_parquet(path).drop(columns="common").to_parquet(path)
    manifest = results.run.path / "run.json"
    write_json(manifest, read_json(manifest) | {"format": 1})
    earlier = engine.Run(results.run.path)
    pd.testing.assert_frame_equal(earlier.table("topics"), stored["topics"])
    assert earlier.table("hierarchy")["common"].dtype == bool


@pytest.mark.parametrize("name", ["full", "dag", "factored"])
def test_a_topics_several_parents_are_listed(results, name):
    tree = refit(results, sprite_model=name).tree
    links = pd.DataFrame(tree.links)
    assert links.empty == (name == "full")
    if name != "full":
        heaviest = links.query("factor == 1").sort_values("weight").groupby("topic")["parent"].last()
        assert heaviest.to_dict() == {topic.topic: topic.parent for topic in tree.subjects}
    if name == "factored":
        further = set(links.query("factor == 2")["parent"])
        assert len(further) == 2
        assert further.isdisjoint(tree.parents)
        assert all(tree.linked_terms(parent) for parent in further)


def test_the_reader_names_a_parent_and_moves_topics_and_each_tree_keeps_its_own(results):
    def table(name):
        return exported_table(Workbench(results), name).set_index("topic" if name == "hierarchy" else name[:-1])

    tree, fitted, fitted_parents = Workbench(results).tree, table("hierarchy"), table("parents")
    tree.parent_slot(2).save(results.run, "name", "The sea")
    leaving = [topic.topic for topic in tree.topics.values() if topic.parent == 1]
    for topic in leaving:
        tree.move(topic, 2)
    parents = table("parents")
    assert set(table("hierarchy")["parent"][leaving]) == {2}
    assert parents["name"].tolist()[:2] == ["", "The sea"]
    assert parents["share"].tolist()[:2] == pytest.approx([0, fitted_parents["share"][[1, 2]].sum()])
    assert parents["terms"][2] != fitted_parents["terms"][2]
    assert 1 not in [parent.parent for parent in Workbench(results).tree.branches]
    assert b"The sea" in report_html(Workbench(results))

    assert set(exported_table(refit(results, hierarchy_topics=9), "parents")["name"]) == {""}
    tree.switch_to("1")
    Workbench(results).tree.move(1, ASIDE)
    assert (table("hierarchy")["common"][1], table("parents")["name"][2]) == (True, "The sea")
    for topic in leaving:
        Workbench(results).tree.move(topic, tree.fitted_place(topic))
    pd.testing.assert_frame_equal(table("hierarchy"), fitted)


def test_a_parent_is_named_by_what_sets_its_subjects_apart():
    rows = [
        (1, False, ["government", "nasser", "canal"]),
        (1, False, ["government", "jordan", "nasser"]),
        (1, True, ["asked", "told", "felt"]),
        (2, False, ["government", "berlin", "soviets"]),
        (2, False, ["government", "nato", "berlin"]),
    ]
    topics = pd.DataFrame(rows, columns=["parent", "common", "terms"]).assign(share=0.2, lean=0.0)
    parents = parents_table(topics.assign(weights=[[3, 2, 1]] * 5))
    assert [terms[0] for terms in parents["terms"]] == ["nasser", "berlin"]
    assert "asked" not in parents["terms"][0]


def test_burstiness_and_peaks_are_not_fooled_by_thin_periods_or_rare_senders():
    totals = np.array([1.0, 100, 100, 100, 100, 0])
    steady, bursty, rare = totals / 2, [1, 2, 60, 2, 2, 0], [0, 0, 0, 0, 1, 0]
    found = profiles(np.array([steady, bursty, rare]), totals, np.arange(12) // 2)
    assert found.peaks[1:].tolist() == [4, 8]
    assert found.burstiness[0] == pytest.approx(0, abs=1e-12)
    assert found.burstiness[1] > 10 * found.burstiness[2] > 0


def test_the_overview_has_everything_in_each_order(results):
    bench = Workbench(results)
    for glances, things in ((overview.of_topics, bench.topics), (overview.of_senders, bench.senders)):
        assert {len(glances(bench, order)) for order in overview.ORDERS} == {len(things)}
        peaks = [glance.peak for glance in glances(bench, "peak date")]
        assert peaks == sorted(peaks) != sorted(peaks, reverse=True)
    assert [glance.topic.topic for glance in overview.of_topics(bench, "size")] == list(bench.topics)
