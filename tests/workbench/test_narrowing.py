import pandas as pd
import pytest

from engine.jobs.pipeline import fit_saved
from engine.runs.results import Results
from engine.workbench import Narrowing, Workbench


def test_the_parts_of_a_timeline_add_up_and_a_part_can_be_fitted(results, store):
    whole, boxes = results.table("events"), results.messages.category("metadata:box").categories
    parts = [pd.DataFrame(Narrowing("metadata:box", (box,)).events(Workbench(results))) for box in boxes]
    assert sum(part["strength"] for part in parts).to_numpy() == pytest.approx(whole["strength"].to_numpy())
    spring = Narrowing("metadata:box", ("1", "2"), "1908-03", "1908-05")
    part = store.add_part(results.run, spring.chosen(Workbench(results)), "spring")
    fit_saved(part)
    messages = Results(part).messages
    assert set(messages.category("metadata:box")) == {"1", "2"}
    assert len(messages.days) + len(messages.left_out()) == len(results.messages.days)
