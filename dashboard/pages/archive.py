"""The Archive page: upload or sample, and earlier runs."""

import streamlit as st

from dashboard.components import frus, upload, widgets
from dashboard.components.reading_report import show_saved_reading
from dashboard.components.run_list import list_runs
from dashboard.components.visit import Visit
from engine.archive import File, load_paths
from engine.errors import InputError
from engine.jobs import KEPT_HOURS, VISITOR_UPLOAD_BYTES

_LISTED_RUNS = 4
_PUBLIC = (
    "This is a public demo. What you upload leaves your computer and is kept on this server, so upload nothing "
    f"confidential. Others cannot see it or your notes, and both are deleted {KEPT_HOURS} hours after you leave."
)


def show(visit: Visit) -> None:
    st.title("Find the events in an archive")
    if public := visit.store.public:
        widgets.notice(_PUBLIC, "warning")
    own, sample = st.columns([3, 2], gap="large")
    with own:
        whole_folder = st.session_state.get("whole-folder", False)
        files = st.file_uploader(
            "Your messages: a spreadsheet with a date and a text a row, a zip of letters, a mailbox or a TEI edition.",
            accept_multiple_files="directory" if whole_folder else True,
            on_change=frus.forget,
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                "CSV, Excel, JSON, Word, PDF, text, mbox, Zotero, Tropy."
                + " Files stay on the computer that runs this." * (not public)
            )
            st.toggle("A whole folder", key="whole-folder")
    with sample:
        st.write("Or look around first: three years of despatches from fifteen offices of an invented island state.")
        with st.container(horizontal=True):
            if st.button("Open the sample", type="secondary" if files else "primary"):
                run = visit.sample()
                visit.go("events" if run.has("tables") else "fit", run=run.path.name)
            wanted = None if public else frus.ask()
    if volumes := frus.download(visit.store, wanted):
        upload.show(visit, " ".join(path.stem for path in volumes), lambda: load_paths(volumes))
        return
    if public and sum(file.size for file in files) > VISITOR_UPLOAD_BYTES:
        raise InputError(f"The demo takes up to {VISITOR_UPLOAD_BYTES // 1024**2} MB in all. Remove some files.")
    if files:
        given = (File(file.name, file.getvalue(), inside=whole_folder) for file in files)
        upload.show(visit, str(hash(tuple(file.file_id for file in files))), lambda: given)
        return

    try:
        chosen = visit.chosen_run()
    except InputError as error:
        chosen = None
        widgets.notice(error.remark.plain, "warning")
    if runs := visit.store.runs():
        st.header("Earlier runs")
        list_runs(runs, chosen, _LISTED_RUNS)
    if chosen:
        show_saved_reading(chosen)
