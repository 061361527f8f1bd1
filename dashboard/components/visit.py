"""Where a reader is. The run and the selection live in the URL, so that a reload finds them again."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st

from dashboard.markup import Target
from engine.jobs.store import RunStore
from engine.runs.folder import RunFolder
from engine.runs.results import Results
from engine.workbench.notebook import Notebook


@dataclass
class Visit:
    store: RunStore
    sample: Callable[[], RunFolder]
    pages: dict[str, Any] = field(default_factory=dict)

    def chosen_run(self) -> RunFolder | None:
        """Changing page clears the URL, so the session remembers the run too."""
        run_id = st.query_params.get("run") or st.session_state.get("run")
        return self._choose(self.store.open(run_id)) if run_id else None

    def run(self) -> RunFolder:
        """The chosen run, or else the newest."""
        run = self.chosen_run() or next(iter(self.store.runs()), None)
        if run is None:
            self.go("archive")
        return self._choose(run)

    def results(self) -> Results:
        """A run without results leads to the Fit page, which says why."""
        run = self.run()
        if not run.has("tables"):
            self.go("fit", run=run.path.name)
        return open_results(run)

    def notebook(self) -> Notebook:
        return Notebook(self.results())

    def go(self, page: str, **parameters: object) -> NoReturn:
        given = {"run": st.session_state.get("run")} | parameters
        st.switch_page(self.pages[page], query_params=_as_parameters(given))

    def follow_pending_link(self) -> None:
        if target := st.session_state.pop("pending-link", None):
            self.go(**target)

    def _choose(self, run: RunFolder) -> RunFolder:
        st.session_state["run"] = run.path.name
        if st.query_params.get("run") != run.path.name:
            st.query_params["run"] = run.path.name
        return run


def follow(target: Target) -> None:
    """Follow a link from a callback, in which Streamlit cannot change page."""
    if "page" in target:
        st.session_state["pending-link"] = dict(target)
    else:
        current = {name: st.query_params.get_all(name) for name in st.query_params}
        # A new choice closes the message and starts its list from the first page.
        closed = {} if "message" in target else {"message": None, "p": None}
        st.query_params.from_dict(_as_parameters({**current, **closed, **target}))


def _as_parameters(target: Target) -> dict[str, list[str]]:
    lists = {name: value if isinstance(value, list) else [value] for name, value in target.items()}
    return {name: kept for name, own in lists.items() if (kept := [str(v) for v in own if v not in (None, "")])}


def number_in_url(name: str, allowed: range) -> int | None:
    value = st.query_params.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 12 and int(value) in allowed else None


def open_results(run: RunFolder) -> Results:
    results = _cached_results(run.path, run.created)
    results.run.name = run.name  # it may have been renamed
    return results


@st.cache_resource(max_entries=8, show_spinner=False)
def _cached_results(path: Path, created: datetime) -> Results:
    return Results(RunFolder(path))


def forget_results() -> None:
    _cached_results.clear()
