"""What a refit keeps, and what it leaves behind when it fails."""

import errno
import os
import shutil
import stat
from dataclasses import replace
from pathlib import Path

import pytest

import engine
from engine.files import is_writable
from engine.jobs import RunFolder, fit_run_hierarchy, fit_saved, refit, save_hierarchy_settings
from engine.workbench import Workbench
from tests.noting import noted, on_message, write


@pytest.fixture
def first(small_run, tmp_path):
    small_run.save(tmp_path / "first")
    run = RunFolder(tmp_path / "first")
    write(run, on_message("invented-0001"), note="Mine")
    return run


def quick(run):
    return replace(run.settings, tau=2, max_iter=1)


def test_a_refit_has_its_notes_from_the_moment_that_it_exists(first, tmp_path, monkeypatch):
    rename = Path.replace

    def die_once_it_is_there(source, target):
        rename(source, target)
        if target == tmp_path / "again":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", die_once_it_is_there)
        refit(first, replace(quick(first), hierarchy=False), tmp_path / "again")
    fit_saved(again := RunFolder(tmp_path / "again"))
    assert noted(again) == {"invented-0001": "Mine"}


def test_a_refit_or_a_copy_of_a_read_only_run_can_be_written_to(first, tmp_path):
    """The modes are checked, since an administrator is refused nothing."""
    paths = [first.path, *first.path.rglob("*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    try:
        again = refit(first, quick(first), tmp_path / "again")
        engine.Run(first.path).save(tmp_path / "copy")
    finally:
        for path in paths:
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["again", "copy", "first"]
    assert [path for path in tmp_path.rglob("*") if not path.stat().st_mode & stat.S_IWUSR] == []
    assert noted(again) == {"invented-0001": "Mine"}


def test_a_refit_on_a_full_disk_says_so_in_a_sentence_and_leaves_nothing(capsule, first, tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", full)
    refused = capsule("refit", first.path, "--out", tmp_path / "again")
    assert (refused.returncode, "(No space left on device)." in refused.stderr) == (2, True)
    assert "[" not in refused.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["first"]


def test_a_folder_is_writable_only_if_a_file_can_be_made_there(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: True)  # as on Windows
    assert (is_writable(tmp_path), list(tmp_path.iterdir())) == (True, [])
    assert not is_writable(tmp_path / "missing")


def test_a_refit_keeps_the_covariates_of_the_tree_that_is_shown(capsule, first, tmp_path):
    for covariates in (("box",), ()):
        save_hierarchy_settings(first, replace(first.settings, covariates=covariates))
        fit_run_hierarchy(first)
    Workbench.open(first).tree.switch_to("2")
    assert capsule("refit", first.path, "--out", tmp_path / "again", "--tau", 2, "--max-iter", 1).returncode == 0
    again = engine.Run(tmp_path / "again")
    assert again.settings.covariates == ("box",)
    assert again.table("effects").equals(engine.Run(first.path).table("effects"))
