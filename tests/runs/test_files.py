"""A run's files: damaged, too many for macOS, or open when Windows is to move them."""

import errno
import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import engine
from engine import files
from engine.jobs import replace_run
from engine.runs import formats
from engine.runs.results import Results
from engine.workbench import Workbench
from engine.workbench.events import comparing
from engine.workbench.exports.tables import exported_files, exported_tables
from tests.noting import on_message, write


def read_everything(run):
    bench = Workbench(Results(run))
    return exported_tables(bench), bench.results.corpus, bench.results.model, bench.tree, comparing.suggestion(bench)


def test_any_one_file_cut_short_gives_one_clear_message_or_is_not_needed(results):
    run = results.run
    write(run, on_message("invented-0001"), note="Mine")
    for stage, name in (("trust", "episodes"), ("suggest", "settings")):
        run.stage(stage).mkdir()
        (run.stage(stage) / f"{name}.parquet").write_bytes(b"PAR1")
        with pytest.raises(engine.InputError, match="damaged"):
            read_everything(run)
        shutil.rmtree(run.stage(stage))
    refused = set()
    for path in [path for path in run.path.rglob("*.*") if path.is_file()]:
        content = path.read_bytes()
        path.write_bytes(content[: len(content) // 2])
        try:
            read_everything(run)
        except engine.InputError as error:
            assert "damaged" in str(error)
            refused.add(path.relative_to(run.path).as_posix())
        path.write_bytes(content)
    assert {"read/left_out.parquet", "corpus/left_out.parquet", "hierarchy/1/parents.parquet"} <= refused


def test_a_checkpoint_that_was_cut_short_is_passed_over(capsule, results):
    expected = results.table("events")
    for stage in ("capsule", "tables"):
        shutil.rmtree(results.run.stage(stage))
    results.run.workspace.mkdir()
    (results.run.workspace / "checkpoint.npz").write_bytes(b"PK\x03\x04 and no more")
    assert capsule("fit", "--resume", "--out", results.run.path).returncode == 0
    assert Results(results.run).table("events")["strength"].equals(expected["strength"])


def test_an_export_needs_no_temporary_disk(results, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "mkstemp", full)
    assert exported_files(Workbench(results))["tables.xlsx"].startswith(b"PK")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_a_dozen_runs_stay_open_under_the_limit_of_macos(results):
    script = f"""
import resource, pathlib
from engine.runs.results import Results, RunFolder
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
opened = [Results(RunFolder(pathlib.Path({str(results.run.path)!r}))) for _ in range(12)]
assert all(results.corpus and results.model for results in opened)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_too_many_open_files_are_not_called_damage(results):
    with pytest.raises(OSError, match="Too many"), results.run.reading():
        raise OSError(errno.EMFILE, "Too many open files")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the process's maps")
def test_no_file_of_a_run_is_open_when_its_folder_is_moved(results, small_run, store, monkeypatch):
    def open_in(folder):
        process = psutil.Process()
        return [file.path for file in [*process.open_files(), *process.memory_maps()] if f"{folder}/" in file.path]

    def replace_as_windows_does(source, target, replace=Path.replace):
        assert open_in(source) == []
        return replace(source, target)

    monkeypatch.setattr(formats, "MAPPED_BYTES", 0)
    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    store.pack(results.run, packed := io.BytesIO())
    copy = store.add_packed("copy.zip", packed)
    held = [Workbench.open(run) for run in (results.run, copy)]  # as a page's callbacks hold them
    assert all(bench.results.model and bench.results.corpus and open_in(bench.run.path) for bench in held)
    replace_run(results.run.path, small_run.save)
    store.delete(copy.path.name)
    assert [run.path.name for run in store.runs()] == ["small"]


def test_a_reader_waits_while_windows_replaces_the_file(tmp_path, monkeypatch):
    files.write_json(tmp_path / "a.json", 7)
    refusals = [PermissionError(), PermissionError()]

    def read_bytes(path, read=Path.read_bytes):
        if refusals:
            raise refusals.pop()
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", read_bytes)
    assert files.read_json(tmp_path / "a.json") == 7


def test_a_writer_waits_while_windows_lets_a_reader_finish(tmp_path, monkeypatch):
    files.write_json(tmp_path / "a.json", 7)
    refusals = [PermissionError(), PermissionError()]

    def replace(source, target, replace=Path.replace):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    files.write_json(tmp_path / "a.json", 8)
    assert (files.read_json(tmp_path / "a.json"), refusals) == (8, [])
