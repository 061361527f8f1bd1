"""A list of runs to choose from."""

import re

from markupsafe import Markup

from dashboard.components import widgets
from dashboard.markup import badge, joined
from dashboard.wording import describe_settings
from engine.errors import InputError
from engine.jobs import RunFolder

_MADE_NAME = re.compile(r"(\d{8}-\d{6}|sample)-[0-9a-f]+")
_STATES = {"new": "not fitted yet", "waiting": "being fitted", "running": "being fitted", "stopped": "stopped early"}


def list_runs(runs: list[RunFolder], chosen: RunFolder | None, most: int) -> None:
    """The newest few. A click opens one."""
    lines = [run_line(run, len(runs) - place, chosen, opening=True) for place, run in enumerate(runs[:most])]
    widgets.choices("runs", lines + [widgets.choice({"page": "runs"}, "", "All runs…", None)] * (len(runs) > most))


def run_line(run: RunFolder, number: int, chosen: RunFolder | None, *, opening: bool) -> Markup:
    state = run.job("fit").status().state
    details = [
        f"{run.created.astimezone():%d %b %Y, %H:%M}",
        _settings_of(run),
        "" if _MADE_NAME.fullmatch(run.path.name) else f"in “{run.path.name}”",  # nothing else tells a copy apart
    ]
    marked = joined(" ", [joined(" · ", details), None if state == "done" else badge(_STATES.get(state, state))])
    target = {"run": run.path.name} | ({"page": first_page(run)} if opening else {})
    return widgets.choice(target, number, run.name, marked, current=bool(chosen and chosen.path == run.path))


def first_page(run: RunFolder) -> str:
    return "events" if run.has("tables") else "fit"


def _settings_of(run: RunFolder) -> str:
    try:
        return describe_settings(run.settings) if run.has("corpus") else ""
    except InputError:
        return "damaged"
