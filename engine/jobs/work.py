"""Which jobs are at work on a run, and what the run lacks meanwhile."""

from pathlib import Path
from typing import NamedTuple

from engine.runs.folder import RunFolder
from engine.runs.job_state import Job, JobName


class Doing(NamedTuple):
    sentence: str
    result: str


WORK: dict[JobName, Doing] = {
    "fit": Doing("This run is being fitted", "the events"),
    "hierarchy": Doing("This run's hierarchy is being fitted", "that hierarchy"),
    "trust": Doing("This run is being checked with other seeds", "that check"),
    "suggest": Doing("Suggest is at work on this run", "its suggestion"),
}


def active_jobs(folder: Path) -> list[JobName]:
    """List the jobs that are waiting or running in a run's folder. The run need not open."""
    return [name for name in WORK if Job(folder, name).status().active]


def lacking(run: RunFolder) -> str:
    """Say what a copy or an export made now would lack, or nothing."""
    work = [WORK[name] for name in active_jobs(run.path)]
    return " ".join(f"{own.sentence}, so what is saved now lacks {own.result}." for own in work)
