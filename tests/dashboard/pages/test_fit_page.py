from dataclasses import replace

import pytest

from dashboard.charts.fitting import climb_table, sketch_table
from engine.archive import File
from engine.jobs import Hand, Watcher, fit_saved
from engine.jobs import store as store_module
from tests.dashboard.rendering import Page


@pytest.fixture
def home(store):
    return store.folder.parent


@pytest.fixture
def queued(monkeypatch):
    """Jobs wait in the queue, and no worker takes them."""
    places = []
    monkeypatch.setattr(store_module, "dispatch", lambda run, name: places.append(run.job(name).queue()))
    yield places
    for place in places:
        place.release()


def labelled(widgets, label):
    return next(widget for widget in widgets if label in widget.label)


def press(page, label):
    labelled(page.app.button, label).click()
    return page.run()


def test_settings_outlast_another_page_and_a_reload_and_start_one_fit(home, store, results, queued):
    page = Page(home, "fit", run="small")
    labelled(page.app.number_input, "lingers").set_value(9)
    labelled(page.app.text_input, "Also ignore").set_value("ship; the harbour")
    page.run().open("topics", run="small")
    tabs = [page.open("fit", run="small"), Page(home, "fit", run="small")]
    for tab in tabs:
        assert labelled(tab.app.number_input, "lingers").value == 9
    for tab in tabs:
        press(tab, "Start the fit")
    newest, _ = store.runs()
    assert newest.settings == replace(results.settings, tau=9, stop_words=("ship", "the harbour"))
    assert ({tab.parameters["run"] for tab in tabs}, len(queued)) == ({newest.path.name}, 1)


def test_a_named_time_scale_sets_both_and_a_bad_tau_is_refused(home, store, results):
    page = Page(home, "fit", run="small")
    labelled(page.app.radio, "kind of event").set_value("slow-burning")
    labelled(page.run().app.number_input, "lingers").set_value(0)
    assert "at least 1" in page.run().text
    assert (labelled(page.app.radio, "fades").value, labelled(page.app.number_input, "lingers").value) == ("step", 12)
    press(page, "Undo these changes")
    assert press(page, "Start the fit").path == "events"
    assert len(store.runs()) == 1


def test_an_upload_in_hand_is_taken_up_and_becomes_a_run_only_when_it_is_fitted(home, store, results, small, queued):
    Hand(store).add([File("letters.csv", small.head(200).to_csv(index=False).encode())])
    page = Page(home, "fit", run="small")
    assert "200 messages" in page.text
    labelled(page.app.radio, "fades").set_value("linear")
    assert "has settled" in page.run().click("earlier fit").text
    assert len(store.runs()) == 1
    tabs = [Page(home, "fit", run="small"), Page(home, "fit", run="small")]
    (run_id,) = {press(tab, "Start the fit").parameters["run"] for tab in tabs}  # as in a slow double click
    run = store.open(run_id)
    assert (len(store.runs()), len(queued)) == (2, 1)
    assert (run.settings.decay, run.job("fit").status().active, Hand(store).upload()) == ("linear", True, None)


def test_an_upload_with_an_open_question_leads_back_to_it(home, store):
    Hand(store).add([File("letters.csv", b"date,text\n01/02/1945,The ship came in.\n03/04/1945,The mail was late.")])
    assert Page(home, "fit").click("Answer it").path == ""


def test_a_stopped_fit_is_called_unfinished_and_is_continued_in_place(home, store, results, queued):
    run = store.add(results.run, results.settings)
    fit_saved(run, Watcher(lambda _: True))
    page = Page(home, "events", run=run.path.name)
    assert "unfinished" in page.text
    assert 'badge good">firm' not in page.markup
    press(page, "Continue the fit")
    assert (page.path, page.parameters["run"], len(queued)) == ("fit", run.path.name, 1)


@pytest.mark.parametrize(("path", "file"), [("notebook", "tables.xlsx"), ("runs", ".capsule.zip")])
def test_a_hierarchy_in_the_background_is_shown_and_holds_a_download_back(home, results, path, file):
    with results.run.job("hierarchy").running():
        page = Page(home, path, run="small")
        assert "hierarchy being fitted" in Page(home, "runs").text
        assert "hierarchy is being fitted" in page.app.get("progress")[0].proto.text
        assert ("lacks that hierarchy" in page.text, file in page.markup) == (True, False)
        labelled(page.app.checkbox, "Download without it").check()
        assert file in page.run().markup
    page = Page(home, path, run="small")
    assert (file in page.markup, page.app.get("progress")) == (True, [])


def test_the_drawn_elbo_never_falls(results):
    steps = results.run.job("fit").progress()
    assert steps[14].objective > steps[15].objective  # the warm-up's last, and the first after it
    for done in range(1, len(steps) + 1):
        drawn = climb_table(steps[:done])["objective"]
        assert drawn.is_monotonic_increasing
        assert drawn.tolist() == [step.objective for step in steps[done - len(drawn) : done]]
    assert len(drawn) == len(steps) - 16


def test_a_long_live_timeline_keeps_its_spikes():
    strengths = [0.0] * 5000
    strengths[3333] = 7.0
    table = sketch_table({"iteration": 1, "starts": list(map(str, range(5000))), "strengths": strengths}, None)
    assert (len(table) <= 400, table["strength"].sum(), table["period"].is_unique) == (True, 7, True)
