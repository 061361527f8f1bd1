"""Where a reader is. The run and the selection live in the URL, so that a reload finds them again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from dashboard.components import navigation
from dashboard.markup import Target
from engine.jobs import RunFolder, RunStore
from engine.settings import Settings
from engine.workbench import Workbench


@dataclass
class Visit:
    store: RunStore
    sample: Callable[[], RunFolder]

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

    def workbench(self) -> Workbench:
        """A run without results leads to the Fit page, which says why."""
        run = self.run()
        if not run.has("tables"):
            self.go("fit", run=run.path.name)
        return Workbench.open(run)

    def refit(self, run: RunFolder, settings: Settings) -> NoReturn:
        self.go("fit", run=self.store.start_fit(run, settings).path.name)

    def go(self, page: str, **parameters: object) -> NoReturn:
        follow({"page": page, **parameters})
        redraw()

    def _choose(self, run: RunFolder) -> RunFolder:
        st.session_state["run"] = run.path.name
        if st.query_params.get("run") != run.path.name:
            st.query_params["run"] = run.path.name
            remember_parameters()
        return run


def remember_parameters() -> None:
    """A link starts from these. The browser's own can be behind, when one act comes straight after another."""
    st.session_state["parameters"] = _reported_parameters()


def redraw() -> NoReturn:
    """Draw the whole page again. A fragment's request can be behind too, and must not undo the reader's last click."""
    if st.session_state["parameters"] != _reported_parameters():
        st.query_params.from_dict(st.session_state["parameters"])
    st.rerun()


def follow(target: Target) -> None:
    """Follow a link, from the next drawing of the page on."""
    if "page" in target:
        parameters = {"run": st.session_state.get("run"), **target}
        navigation.leave_for(str(parameters.pop("page")), _as_parameters(parameters))
    else:
        # A new choice closes the message and starts its list from the first page.
        closed = {"hit": None} if "message" in target else {"hit": None, "message": None, "p": None}
        st.query_params.from_dict(_as_parameters({**st.session_state["parameters"], **closed, **target}))
        remember_parameters()


def _reported_parameters() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _as_parameters(target: Target) -> dict[str, list[str]]:
    lists = {name: value if isinstance(value, list) else [value] for name, value in target.items()}
    return {name: kept for name, own in lists.items() if (kept := [str(v) for v in own if v not in (None, "")])}


def number_in_url(name: str, allowed: range) -> int | None:
    value = st.query_params.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 12 and int(value) in allowed else None
