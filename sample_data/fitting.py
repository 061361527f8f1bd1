"""Fit the sample, and write the run that the dashboard opens and the timeline of its first screen."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

import engine
from engine.archive.reading import read_archive
from engine.jobs import RunFolder, fit_saved
from engine.runs.packing import pack_run
from engine.workbench import Workbench
from sample_data import ARCHIVE, FITTED, TIMELINE


def unfitted_sample(path: Path) -> RunFolder:
    settings = engine.Settings(perspective="camp")
    archive = replace(read_archive(ARCHIVE, settings), name="The Selvane Isles, 1908–10 (an invented sample)")
    return RunFolder.create(path, archive, settings)


def timeline_of(run: RunFolder) -> pd.DataFrame:
    episodes = Workbench.open(run).standing_episodes
    labels = {episode.peak: ", ".join(episode.terms[:2]) for episode in reversed(episodes)}
    events = engine.Run(run.path).table("events")[["start", "strength"]].round(1)
    return events.assign(label=events["start"].map(labels).fillna(""))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        fit_saved(run := unfitted_sample(Path(scratch) / "run"))
        timeline_of(run).to_csv(TIMELINE, index=False)
        with FITTED.open("wb") as packed:
            pack_run(run, packed)


if __name__ == "__main__":
    main()
