"""The Runs view: reopen, name, download and delete."""

import io
import re

import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets, work
from dashboard.components.address import choose_run, follow
from dashboard.components.visit import Visit
from dashboard.markup import badge, joined, link, tag
from dashboard.state.parameters import Target
from dashboard.state.views import ArchiveView, RunsView
from dashboard.wording import describe_settings
from engine.errors import InputError
from engine.jobs import RunFolder, RunStore
from engine.workbench import runs_with_notes_of

_NEWEST = 4
_LONGEST_FILE_NAME = 80
_MADE_NAME = re.compile(r"(\d{8}-\d{6}|sample)-[0-9a-f]+")
_STATES = {"new": "not fitted yet", "waiting": "being fitted", "running": "being fitted", "stopped": "stopped early"}


def show(visit: Visit, state: RunsView) -> None:
    store = visit.store
    widgets.heading(state)
    runs = store.runs()
    chosen = next((run for run in runs if run.path.name == state.run), None)
    if runs and not state.run:
        chosen = runs[0]
    listing, panel = st.columns([3, 2], gap="large")
    with listing:
        targets = [state.change(run=run.path.name) for run in runs]
        widgets.choices("runs", _lines(runs, targets, chosen))
        if not runs:
            widgets.notice("There is no run yet. Start one on the Archive page.")
        for run_id, why in store.unopened().items():
            widgets.notice(why, "warning")
            if store.holds_a_run(run_id):
                _offer_deletion(store, run_id, run_id, "Any notes that it alone holds go too.")
        if not store.public:
            uploader = link(ArchiveView.link(), "Archive")
            widgets.linked("packed", tag("p", "To open a downloaded run, upload it on ", uploader, ".", css="faint"))
    with panel:
        if chosen:
            choose_run(chosen.path.name)
            _manage(store, chosen)
        elif runs:
            widgets.notice("That run does not open on this computer. Choose one from the list.", "warning")


def show_newest(store: RunStore, chosen: RunFolder | None) -> None:
    """List a few runs, which a click opens."""
    if runs := store.runs():
        lines = _lines(runs, [work.opening(run) for run in runs[:_NEWEST]], chosen)
        if len(runs) > _NEWEST:
            lines.append(widgets.choice(RunsView.link(), "", f"All {len(runs):,} runs…", None))
        st.header("Earlier runs")
        widgets.choices("runs", lines)


def _lines(runs: list[RunFolder], targets: list[Target], chosen: RunFolder | None) -> list[Markup]:
    """Make a line for each run that has a target. The oldest run is number 1."""
    return [
        widgets.choice(
            target, len(runs) - place, run.name, _details(run), current=bool(chosen and chosen.path == run.path)
        )
        for place, (run, target) in enumerate(zip(runs, targets, strict=False))
    ]


def _details(run: RunFolder) -> Markup:
    details = [f"{run.created.astimezone():%d %b %Y, %H:%M}"]
    try:
        if run.has("corpus"):
            details.append(describe_settings(run.settings))
    except InputError:
        details.append("damaged")
    if not _MADE_NAME.fullmatch(run.path.name):  # nothing else tells a copy apart
        details.append(f"in “{run.path.name}”")
    state = run.job("fit").status().state
    if state != "done":
        return joined(" ", [" · ".join(details), badge(_STATES.get(state, state))])
    is_growing = run.job("hierarchy").status().active
    return joined(" ", [" · ".join(details), badge("hierarchy being fitted") if is_growing else None])


def _manage(store: RunStore, run: RunFolder) -> None:
    def rename(name: str) -> None:
        run.rename(name.strip() or run.name)

    widgets.text(tag("h2", run.name, css="one-line", dir="auto"))
    st.text_input("Name", **widgets.showing(f"name-{run.path.name}", run.name, rename))
    with st.container(horizontal=True):
        st.button("Open", type="primary", on_click=follow, args=(work.opening(run),))
        _offer_download(store, run)
        fate = "This is the archive's only run, so your notes go with it. Download it first to keep them."
        if runs_with_notes_of(run):
            fate = "Your notes stay, in the archive's other runs."
        _offer_deletion(store, run.path.name, joined("", [f"“{run.name}” (", _details(run), ")"]), fate)


def _offer_download(store: RunStore, run: RunFolder) -> None:
    def pack() -> bytes:
        packed = io.BytesIO()
        store.pack(run, packed)
        return packed.getvalue()

    with st.popover("Download", key=f"download-{run.path.name}", disabled=not run.has("tables")):
        st.write("One file with the messages, the fit and your notes.")
        if run.has("tables") and work.may_download(run):
            words = re.sub(r'[\\/:*?"<>|]', " ", run.name).split()
            stem = " ".join(words)[:_LONGEST_FILE_NAME].strip(". ") or "run"
            widgets.download("Save the run", pack, f"{stem}.capsule.zip", primary=True)


def _offer_deletion(store: RunStore, run_id: str, name: str, fate_of_notes: str) -> None:
    def delete() -> None:
        store.delete(run_id)
        choose_run("")

    with st.popover("Delete", key=f"delete-{run_id}"):
        is_link = (store.folder / run_id).is_symlink()
        removed = "the link to the run, and leaves the run where it is" if is_link else "the run for good"
        widgets.text(tag("strong", "Delete ", tag("bdi", name), "?"))
        st.write(f"This removes {removed}. {fate_of_notes} Your original files are not touched.")
        st.button("Delete this run", key=f"confirm-{run_id}", on_click=widgets.guarded(delete))
