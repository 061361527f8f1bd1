"""The Runs page: reopen, name, delete, download, and bring one from another computer."""

import io
import re
import secrets

import streamlit as st

from dashboard.components import widgets
from dashboard.components.address import follow
from dashboard.components.visit import Visit
from dashboard.markup import tag
from dashboard.pages.archive.run_list import first_page, run_line
from engine.jobs import RunFolder
from engine.workbench import runs_with_notes_of

_LONGEST_FILE_NAME = 80


def show(visit: Visit) -> None:
    store = visit.store
    widgets.heading("Runs")
    runs = store.runs()
    wanted = st.query_params.get("run") or st.session_state.get("run")
    chosen = next((run for run in runs if run.path.name == wanted), next(iter(runs), None))
    listing, panel = st.columns([3, 2], gap="large")
    with listing:
        lines = (run_line(run, len(runs) - place, chosen, opening=False) for place, run in enumerate(runs))
        widgets.choices("runs", lines)
        if not runs:
            widgets.notice("There is no run yet. Start one on the Archive page.")
        for run_id, why in store.unopened().items():
            widgets.notice(why, "warning")
            if store.holds_a_run(run_id):
                _offer_deletion(visit, run_id)
    with panel:
        if chosen:
            st.session_state["run"] = chosen.path.name
            _manage(visit, chosen)
        if store.public:
            return
        st.subheader("From another computer")
        if file := st.file_uploader("A run that was downloaded from this page, with its notes.", key="packed"):
            visit.go("events", run=store.add_packed(file.name, file).path.name)


def _manage(visit: Visit, run: RunFolder) -> None:
    key = f"name-{run.path.name}"
    widgets.text(tag("h2", run.name, css="one-line", dir="auto"))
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
        wanted = st.button("Download", help=about, disabled=not run.has("tables"))
        fate = "This is the archive's only run, so your notes go with it. Download it first to keep them."
        if runs_with_notes_of(run):
            fate = "Your notes stay, in the archive's other runs."
        _offer_deletion(visit, run.path.name, fate)
    if wanted:
        with st.spinner("Packing"):
            visit.store.pack(run, packed := io.BytesIO())
        plain_name = " ".join(re.sub(r'[\\/:*?"<>|]', " ", run.name).split())[:_LONGEST_FILE_NAME].strip(". ")
        _start_download(packed, f"{plain_name or 'run'}.capsule.zip")


def _start_download(content: io.BytesIO, file_name: str) -> None:
    """Streamlit's own button settles its file when it is drawn, which is before a name that was just typed is saved."""
    key = f"unseen-download-{secrets.token_hex(4)}"
    with st.container(key=key):
        st.download_button("Save", content, file_name, on_click="ignore")
        press = f"const button = document.querySelector('.st-key-{key} button'); button?.click()"
        script = f"(function wait() {{ {press}; button || setTimeout(wait, 50) }})()"
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _offer_deletion(visit: Visit, run_id: str, fate_of_notes: str = "Any notes that it alone holds go too.") -> None:
    def delete() -> None:
        visit.store.delete(run_id)
        st.session_state.pop("run", None)
        follow({"run": None})

    with st.popover("Delete", key=f"delete-{run_id}"):
        is_link = (visit.store.folder / run_id).is_symlink()
        removed = "the link to the run, and leaves the run where it is" if is_link else "the run for good"
        st.write(f"This removes {removed}. {fate_of_notes} Your original files are not touched.")
        st.button("Delete this run", key=f"confirm-{run_id}", on_click=widgets.guarded(delete))
