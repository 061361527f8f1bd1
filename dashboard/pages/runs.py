"""The Runs page: reopen, name, delete, download, and bring one from another computer."""

import io

import streamlit as st

from dashboard.components import widgets
from dashboard.components.run_list import first_page, run_line
from dashboard.components.visit import Visit
from dashboard.markup import tag
from engine.jobs import RunFolder, pack_run


def show(visit: Visit) -> None:
    store = visit.store
    st.title("Runs")
    runs = store.runs()
    wanted = st.query_params.get("run") or st.session_state.get("run")
    chosen = next((run for run in runs if run.path.name == wanted), next(iter(runs), None))
    listing, panel = st.columns([1, 1], gap="large")
    with listing:
        lines = (run_line(run, len(runs) - place, chosen, opening=False) for place, run in enumerate(runs))
        widgets.choices("runs", lines)
        if not runs:
            widgets.notice("There is no run yet. Start one on the Archive page.")
        for run_id, why in store.unopened().items():
            widgets.notice(why, "warning")
            _offer_deletion(visit, run_id)
    with panel:
        if chosen:
            st.session_state["run"] = chosen.path.name
            _manage(visit, chosen)
        if store.public:
            return
        st.subheader("From another computer")
        if file := st.file_uploader("A run that was downloaded from this page, with its notes."):
            visit.go("events", run=store.add_packed(file.name, file).path.name)


def _manage(visit: Visit, run: RunFolder) -> None:
    def packed() -> io.BytesIO:
        pack_run(run, content := io.BytesIO())
        return content

    key = f"name-{run.path.name}"
    widgets.text(tag("h2", run.name, dir="auto"))
    st.text_input(
        "Name",
        run.name,
        key=key,
        on_change=widgets.guarded(lambda: run.rename(st.session_state[key].strip() or run.name)),
    )
    with st.container(horizontal=True):
        if st.button("Open", type="primary"):
            visit.go(first_page(run), run=run.path.name)
        about = "One file with the messages, the fit and your notes."
        st.download_button(
            "Download",
            packed,
            f"{run.path.name}.capsule.zip",
            on_click="ignore",
            help=about,
            disabled=not run.has("tables"),
        )
        _offer_deletion(visit, run.path.name)


def _offer_deletion(visit: Visit, run_id: str) -> None:
    def delete() -> None:
        visit.store.delete(run_id)
        st.session_state.pop("run", None)
        st.query_params.clear()

    with st.popover("Delete", key=f"delete-{run_id}"):
        st.write("This removes the run and its notes for good. Your original files are not touched.")
        st.button("Delete this run and its notes", key=f"confirm-{run_id}", on_click=widgets.guarded(delete))
