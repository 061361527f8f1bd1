import pyarrow as pa

import engine
from engine.runs import formats
from engine.workbench.exports.tables import TABLE_NAMES


def test_a_fit_from_mapped_files_gives_the_same_and_never_writes_to_them(small, monkeypatch):
    """A change to a mapped array would be lost when its pages are released."""
    settings, mapped, original = engine.Settings(max_iter=3, hierarchy_iterations=10), [], formats.mapped_array
    expected, pool = engine.fit(small, settings), pa.default_memory_pool()

    def noting(path):
        mapped.append((array := original(path), array.copy()))
        return array

    def check_on_release():
        assert all((array == saved).all() for array, saved in mapped)
        return pool

    monkeypatch.setattr(formats, "MAPPED_BYTES", 1000)
    monkeypatch.setattr(formats, "mapped_array", noting)
    monkeypatch.setattr(pa, "default_memory_pool", check_on_release)
    run = engine.fit(small, settings)
    assert len(mapped) > 10
    for name in set(TABLE_NAMES) - {"progress"}:
        assert run.table(name).equals(expected.table(name)), name
