"""The Archive page: upload or sample, and earlier runs."""

import pandas as pd
import streamlit as st

import sample_data
from dashboard.charts.timeline import sample_figure
from dashboard.components import widgets
from dashboard.components.address import follow
from dashboard.components.reading_report import show_saved_reading
from dashboard.components.visit import Visit
from dashboard.markup import tag
from dashboard.pages.archive import frus, held_files, upload
from dashboard.pages.archive.run_list import list_runs
from engine.errors import InputError
from engine.jobs import KEPT_HOURS, VISITOR_UPLOAD_BYTES

_LISTED_RUNS = 4
_WHAT_IT_IS = (
    "Give Capsule Explorer your dated letters, diaries or telegrams. It shows when something out of the ordinary was "
    "written about, and takes you to the messages, with your notes and footnotes. Here is what it finds in the sample."
)
_PUBLIC = (
    "This is a public demo. What you upload leaves your computer and is kept on this server, so upload nothing "
    f"confidential. Others cannot see it or your notes, and both are deleted {KEPT_HOURS} hours after you leave."
)


def show(visit: Visit) -> None:
    st.title("Find the events in an archive")
    widgets.text(tag("p", _WHAT_IT_IS, css="lead"))
    if not (held_files.held() or st.query_params.get("correct")):
        widgets.chart(sample_figure(pd.read_csv(sample_data.TIMELINE, keep_default_na=False)), "example")
    if public := visit.store.public:
        widgets.notice(_PUBLIC, "warning")
    own, sample = st.columns([3, 2], gap="large")
    with own:
        whole_folder = st.session_state.get("whole-folder", False)
        uploader = "folder-uploader" if whole_folder else "files-uploader"
        uploaded = st.file_uploader(
            "Your messages: a spreadsheet with a date and a text a row, a zip of letters, a diary, a mailbox, "
            "a chat or a TEI edition.",
            accept_multiple_files="directory" if whole_folder else True,
            key=uploader,
            on_change=held_files.hold_upload,
            args=(uploader, whole_folder),
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                "CSV, Excel, JSON, Word, PDF, text, HTML, EPUB, mbox, Zotero, Tropy."
                + " Files stay on the computer that runs this." * (not public)
            )
            st.toggle("A whole folder", key="whole-folder")
    with sample:
        st.write("Or look around first: three years of despatches from fifteen offices of an invented island state.")
        with st.container(horizontal=True):
            if st.button("Open the sample", key="open-sample", type="secondary" if held_files.held() else "primary"):
                run = visit.sample()
                visit.go("events" if run.has("tables") else "fit", run=run.path.name)
            wanted = None if public else frus.ask()
    if (uploaded or wanted) and "correct" in st.query_params:
        follow({"correct": None})
    if wanted and (volumes := frus.download(visit.store, wanted)):
        held_files.hold_paths(volumes)
    try:
        chosen = visit.chosen_run()
    except InputError as error:
        chosen = None
        if not held_files.held():
            widgets.notice(error.remark.plain, "warning")
    if chosen and st.query_params.get("correct"):
        upload.show_saved(visit, chosen)
        return
    if held := held_files.held():
        in_view = bool(uploaded) or held.comes_before(chosen)
        if held.names != [file.name for file in uploaded]:
            held_files.show_held(held, in_view)
        if public and held.size > VISITOR_UPLOAD_BYTES:
            raise InputError(f"The demo takes up to {VISITOR_UPLOAD_BYTES // 1024**2} MB in all. Remove some files.")
        if in_view:
            upload.show(visit, held.key, held.files)
            return
    if runs := visit.store.runs():
        st.header("Earlier runs")
        list_runs(runs, chosen, _LISTED_RUNS)
    if chosen:
        show_saved_reading(visit, chosen)
