"""The uploader, and the list of the files in hand."""

import io
from collections import Counter
from functools import partial

import streamlit as st

from dashboard.components import controls, widgets, work
from dashboard.components.address import follow
from dashboard.markup import tag
from dashboard.state.views import ArchiveView, View
from dashboard.wording import plural
from engine.archive import File
from engine.errors import InputError
from engine.jobs import Hand, RunStore, Upload, is_packed_run

# A link to the upload in hand. It clears the choices that were made among another archive's messages.
TO_UPLOAD = {name: None for name in ArchiveView.parameters() if name not in View.parameters()}
_PAGE = 5
_FIRST = "Your messages: a spreadsheet of dates and texts, a zip of letters, a diary, mail or a chat."
_FORMATS = "CSV, Excel, JSON, Word, PDF, text, HTML, EPUB, mbox, TEI, Zotero, Tropy"


def ask(store: RunStore, *, adding: bool) -> None:
    whole_folder = st.session_state.get("whole-folder", False)
    # Files go straight to disk, and a new key then empties the uploader.
    key = f"uploader-{st.session_state.setdefault('uploads', 0)}-{whole_folder}"

    def receive() -> None:
        given = [File(file.name, file.getvalue(), inside=whole_folder) for file in st.session_state[key]]
        if given:
            st.session_state["uploads"] += 1
            _take(store, given)

    st.file_uploader(
        "More files of the same archive" if adding else _FIRST,
        accept_multiple_files="directory" if whole_folder else True,
        key=key,
        on_change=widgets.guarded(receive),
    )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(f"{_FORMATS}." if store.public else f"{_FORMATS}, or a saved run. Files stay on this computer.")
        st.toggle("A whole folder", key="whole-folder")


def _take(store: RunStore, given: list[File]) -> None:
    """Keep the files of messages in hand, and open any saved run among them."""
    messages: list[File] = []
    packed: list[File] = []
    for file in given:
        (packed if is_packed_run(file.content) else messages).append(file)
    Hand(store).add(messages)
    follow(TO_UPLOAD)
    for file in packed:
        if store.public:
            raise InputError(f"{file.name} is a saved run, which the demo does not open. Open it on your own computer.")
        follow(work.opening(store.add_packed(file.name, io.BytesIO(file.content))))


def show(hand: Hand, upload: Upload, state: ArchiveView) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.text(tag("h2", "Check what was read"))
        with st.popover("Discard", key=f"discarding-{upload.id}"):
            st.write("This discards the upload in hand and its corrections. Your own files and runs are not touched.")
            st.button("Discard the upload", on_click=widgets.guarded(partial(hand.discard, upload.id)))
    if upload.run:
        widgets.text("In hand: the saved messages of a run. That run is kept, and a fit makes another with your notes.")
        return
    counts = Counter(file.source for file in upload.files)
    folders = {file.source for file in upload.files if file.inside}
    places, paging = controls.paged(len(counts), _PAGE, "file", state, "files")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        for source in list(counts)[places]:
            with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
                size = f" ({plural(counts[source], 'file')})" if source in folders else None
                with st.container(width="content"):
                    widgets.text(tag("bdi", source), size)
                remove = widgets.guarded(partial(hand.remove, source))
                st.button("Remove", key=f"remove-{source}", type="tertiary", icon=":material/close:", on_click=remove)
    if len(counts) > _PAGE:
        widgets.linked("files-paging", paging)
