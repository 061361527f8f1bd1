"""Download a real archive: volumes of Foreign Relations of the United States."""

from pathlib import Path

import streamlit as st

from dashboard.components import widgets
from engine.archive import SETS, download_volumes, volume_ids
from engine.errors import InputError
from engine.jobs import RunStore


def ask() -> str | None:
    """The volumes that the reader has just asked for."""
    with st.popover("Download a real archive", key="frus"):
        st.write("*Foreign Relations of the United States*: diplomatic papers, in the public domain.")
        chosen = st.radio("A set", SETS, format_func=lambda name: SETS[name][0], key="frus-set")
        typed = st.text_input(
            "Or volumes by id, as in their addresses at history.state.gov", placeholder="frus1958-60v12", key="frus-ids"
        )
        st.caption("They come from the Office of the Historian's repository on GitHub. Nothing of yours is sent.")
        return (typed.strip() or chosen) if st.button("Download", key="frus-download", type="primary") else None


def download(store: RunStore, wanted: str) -> list[Path]:
    """The volumes, or none if they could not be had."""
    bar = st.progress(0.0, "Connecting")

    def show(volume: str, received: int, size: int | None) -> None:
        bar.progress(min(1, received / size) if size else 0.0, f"{volume}: {received / 1e6:.1f} MB")

    try:
        return download_volumes(volume_ids(wanted), store.downloads, show)
    except InputError as error:
        widgets.notice(error.remark.plain, "error")
        return []
    finally:
        bar.empty()
