"""The store of runs that a reader is visiting, and the run that she has open."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

from dashboard.components.address import choose_run, current, go
from dashboard.state.views import ArchiveView, FitView, View
from engine.jobs import RunFolder, RunStore
from engine.settings import Settings
from engine.workbench import Workbench


@dataclass
class Visit:
    store: RunStore
    sample: Callable[[], RunFolder]

    def chosen_run(self) -> RunFolder | None:
        if not (run_id := current(View).run):
            return None
        run = self.store.open(run_id)
        choose_run(run.path.name)
        return run

    def run(self) -> RunFolder:
        """The chosen run, or else the newest."""
        run = self.chosen_run() or next(iter(self.store.runs()), None)
        if run is None:
            go(ArchiveView.link())
        choose_run(run.path.name)
        return run

    def workbench(self) -> Workbench:
        """A run without results leads to the Fit page, which says why."""
        run = self.run()
        if not run.has("tables"):
            go(FitView.link(of="run"))
        return Workbench.open(run)

    def refit(self, run: RunFolder, settings: Settings) -> NoReturn:
        go(FitView.link(run=self.store.start_fit(run, settings).path.name, of="run"))
