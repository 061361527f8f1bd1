import pandas as pd

import engine
from dashboard.server.sample import sample_run as opened_sample
from engine.jobs.store import RunStore
from engine.workbench.exports.tables import TABLE_NAMES
from sample_data import TIMELINE
from sample_data.fitting import timeline_of
from tests.noting import noted, on_message, write


def test_the_sample_ships_as_a_fresh_fit_gives_it(sample_run, sample_home, tmp_path):
    """If this fails after a change to the fit, run `python -m sample_data.fitting`. Processors round differently."""
    shipped = engine.Run(opened_sample(RunStore(tmp_path)).path)
    assert shipped.settings == sample_run.settings
    for name in TABLE_NAMES:
        assert list(shipped.table(name)) == list(sample_run.table(name)), name
    ours, fresh = (timeline_of(opened_sample(RunStore(home))) for home in (tmp_path, sample_home))
    pd.testing.assert_frame_equal(pd.read_csv(TIMELINE, keep_default_na=False), ours)
    assert ours["strength"].corr(fresh["strength"]) > 0.99
    assert (ours["label"] != "").equals(fresh["label"] != "")


def test_the_sample_is_unpacked_once_and_keeps_its_notes(tmp_path):
    write(opened_sample(RunStore(tmp_path)), on_message("invented-0001"), note="Mine")
    assert noted(opened_sample(RunStore(tmp_path))) == {"invented-0001": "Mine"}
