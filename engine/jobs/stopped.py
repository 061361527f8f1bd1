"""A fit that was stopped has tables to read meanwhile, and can be continued to the result that it would have had."""

import shutil
import uuid

from engine.errors import InputError
from engine.files import move, read_json
from engine.runs.folder import RunFolder, Stage
from engine.runs.results import close_files


def was_stopped(run: RunFolder) -> bool:
    with run.reading():
        return run.has("capsule") and read_json(run.stage("capsule") / "ending.json") == "stopped"


def reopen_if_stopped(run: RunFolder) -> None:
    """Take away a stopped fit's model and tables, which leaves an interrupted fit. Notes and trees stay."""
    if not was_stopped(run):
        return
    if run.job("hierarchy").status().active or run.job("trust").status().active:
        raise InputError("Other work on this run needs its fit as it is. Stop that, or wait for it, and then continue.")
    close_files(run.path)
    _remove(run, "trust")
    _remove(run, "tables")
    run.renew()  # only now, or a page could keep the old tables as the new fit's
    _remove(run, "capsule")  # last, so that after a kill all this is done again


def _remove(run: RunFolder, stage: Stage) -> None:
    """The stage vanishes at once, so that no half of it is left."""
    if run.has(stage):
        gone = run.path / f".{stage}.{uuid.uuid4().hex[:8]}.tmp"
        move(run.stage(stage), gone)
        shutil.rmtree(gone, ignore_errors=True)
