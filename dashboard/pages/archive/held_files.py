"""The files that a reader has given. They are held here, since Streamlit empties an uploader that leaves the page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from dashboard.components import widgets
from engine.archive import File, load_paths
from engine.jobs import RunFolder

_HELD = "held-files"


@dataclass
class Held:
    key: str  # tells one set of files from another, so that answers about the last set are not carried over
    names: list[str]
    size: int
    files: Callable[[], Iterable[File]]
    beside_run: str | None  # the run that was chosen when they were last looked at

    def comes_before(self, chosen: RunFolder | None) -> bool:
        """A run that has been fitted or chosen since then is what the reader has come to see."""
        return chosen is None or not chosen.has("corpus") or chosen.path.name == self.beside_run


def held() -> Held | None:
    return st.session_state.get(_HELD)


def hold_upload(uploader: str, whole_folder: bool) -> None:
    uploaded = st.session_state[uploader]
    files = [File(file.name, file.getvalue(), inside=whole_folder) for file in uploaded]
    key = str(hash(tuple(file.file_id for file in uploaded)))
    _hold(key, [file.name for file in files], sum(file.size for file in uploaded), lambda: files)


def hold_paths(paths: list[Path]) -> None:
    _hold(" ".join(path.stem for path in paths), [path.name for path in paths], 0, lambda: load_paths(paths))


def show_held(files: Held, in_view: bool) -> None:
    def look_again() -> None:
        files.beside_run = st.session_state.get("run")

    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width="content"):
            others = f" and {len(files.names) - 1:,} more" if len(files.names) > 1 else ""
            widgets.text(f"In hand: {files.names[0]}{others}")
        if not in_view:
            st.button("Check them again", key="held-again", on_click=look_again)
        st.button("Put away", key="held-away", on_click=_forget)


def _hold(key: str, names: list[str], size: int, files: Callable[[], Iterable[File]]) -> None:
    _forget()
    if names:
        st.session_state[_HELD] = Held(key, names, size, files, st.session_state.get("run"))


def _forget() -> None:
    """What was read from the files goes with them, since it may be large."""
    for key in [key for key in st.session_state if key == _HELD or str(key).startswith("upload-")]:
        del st.session_state[key]
