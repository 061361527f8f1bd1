"""Download a real archive: volumes of Foreign Relations of the United States."""

import streamlit as st

from dashboard.components import widgets
from dashboard.components.address import go
from dashboard.pages.archive.files import TO_UPLOAD
from engine.archive import SETS, download_volumes, load_paths, volume_ids
from engine.errors import InputError
from engine.jobs import Hand, RunStore


def offer(store: RunStore) -> None:
    with st.popover("Download a real archive", key="frus"):
        st.write("*Foreign Relations of the United States*: diplomatic papers, in the public domain.")
        chosen = st.radio("A set", SETS, format_func=lambda name: SETS[name].title, key="frus-set")
        typed = st.text_input(
            "Or volumes by id, as in their addresses at history.state.gov", placeholder="frus1958-60v12", key="frus-ids"
        )
        st.caption("They come from the Office of the Historian's repository on GitHub. Nothing of yours is sent.")
        if st.button("Download", key="frus-download", type="primary"):
            _download(store, typed.strip() or chosen)


def _download(store: RunStore, wanted: str) -> None:
    bar = st.progress(0.0, "Connecting")

    def show(volume: str, received: int, size: int | None) -> None:
        bar.progress(min(1, received / size) if size else 0.0, f"{volume}: {received / 1e6:.1f} MB")

    try:
        Hand(store).add(load_paths(download_volumes(volume_ids(wanted), store.downloads, show)))
    except InputError as error:
        with bar:
            widgets.notice(error.remark.plain, "error")
    else:
        go(TO_UPLOAD)
