import io
import zipfile

import numpy as np
import pytest

import engine
from engine.runs.packing import pack_run
from engine.runs.results import Results
from engine.workbench.bench import Workbench
from engine.workbench.exports.tables import exported_table
from tests.noting import on_episode, write


def repacked(run, change):
    pack_run(run, packed := io.BytesIO())
    with zipfile.ZipFile(packed) as source, zipfile.ZipFile(changed := io.BytesIO(), "w") as target:
        for name, content in ({name: source.read(name) for name in source.namelist()} | change).items():
            target.writestr(name, content)
    return changed


def test_a_packed_run_opens_whole_and_brings_nothing_else(results, store):
    write(results.run, on_episode("strike"), note="Mine")
    copy = store.add_packed("a.zip", repacked(results.run, {"../outside.json": "{}", "read/code.py": ""}))
    for name in ("events", "hierarchy", "progress"):
        assert exported_table(Workbench(Results(copy)), name).equals(exported_table(Workbench(results), name))
    assert [path for path in store.folder.parent.rglob("*") if path.name in ("outside.json", "code.py")] == []


@pytest.mark.parametrize("array", [np.array([10**9] * 9), np.array([{"a": 1}]), None])
def test_an_unsound_run_is_refused_and_leaves_nothing(results, store, array):
    if array is None:
        array = np.load(results.run.stage("corpus") / "counts.indices.npy") + 10**6
    np.save(content := io.BytesIO(), array)
    with pytest.raises(engine.InputError, match=r"a\.zip is not a saved run"):
        store.add_packed("a.zip", repacked(results.run, {"corpus/counts.indices.npy": content.getvalue()}))
    assert [path.name for path in store.folder.iterdir() if path.is_dir()] == ["small"]
