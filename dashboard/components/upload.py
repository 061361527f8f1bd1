"""What was understood of uploaded files, with the guesses open to correction."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from dashboard.components import frus, widgets
from dashboard.components.amendments import ask_amendments, find_doubts
from dashboard.components.reading_report import show_reading
from dashboard.components.visit import Visit
from dashboard.wording import language_name
from engine.archive import (
    CODE_PAGES,
    Archive,
    File,
    ParsedFiles,
    Table,
    amend,
    assemble,
    guess_columns,
    sort_files,
    with_warnings,
)
from engine.errors import CenturyError, DateOrderError, InputError
from engine.settings import Settings
from engine.workbench import Preview

T = TypeVar("T")
_LABELS = {
    "date": "Date",
    "text": "Text",
    "author": "Sender",
    "recipient": "Recipient",
    "subject": "Subject",
    "id": "Id",
}
_SENDER_HELP = (
    "Each sender's habits are learned and set aside. If one person wrote most of the archive, "
    "the recipient or any other column can stand in."
)


def show(visit: Visit, upload: str, files: Callable[[], Iterable[File]]) -> None:
    """`upload` tells one set of files from another, so that answers about the last set are not carried over."""
    state = st.session_state
    settings = Settings(encoding=state.get(f"encoding-{upload}"), sheet=state.get(f"sheet-{upload}"))
    st.header("Check what was read")
    try:
        with st.spinner("Reading"):
            delivery = _kept(
                "delivery", (upload, settings), lambda: sort_files(files(), settings, visit.store.unpacked_bytes)
            )
    except InputError:
        state.pop(f"encoding-{upload}", None)  # or there would be no way back from a wrong choice
        state.pop(f"sheet-{upload}", None)
        raise
    table = max(delivery.tables, key=lambda table: (table.roles is not None, len(table.cells)))
    _ask_source(delivery, table, upload)
    upload = f"{upload}-{settings.sheet}-{settings.encoding}"
    understood = _read(delivery, _ask_columns(table, settings, upload), upload)
    if understood is None:
        return
    archive, settings = understood
    doubts = _kept("doubts", (upload, settings), lambda: find_doubts(archive.messages))
    settings = ask_amendments(archive, doubts, settings, upload)
    amended = _kept("amended", (upload, settings), lambda: with_warnings(amend(archive, settings)))
    if st.button("Continue to the fit", type="primary"):
        frus.forget()
        visit.go("fit", run=visit.store.add(amended, settings).path.name)
    # The warnings about dates are above, beside their remedies.
    remarks = [remark for remark in amended.remarks if remark.kind != "doubt"]
    show_reading(Preview.of_archive(amended)._replace(remarks=remarks))


def _ask_source(delivery: ParsedFiles, table: Table, upload: str) -> None:
    with st.container(horizontal=True):
        if len(table.sheets) > 1:
            st.selectbox("Sheet", table.sheets, None, key=f"sheet-{upload}", placeholder="As guessed", width=240)
        if delivery.guessed_encodings or st.session_state.get(f"encoding-{upload}"):
            st.selectbox(
                "Encoding",
                CODE_PAGES,
                None,
                format_func=_name_code_page,
                key=f"encoding-{upload}",
                placeholder="As guessed",
                width=340,
            )


def _name_code_page(page: str) -> str:
    return f"{page}: {', '.join(map(language_name, CODE_PAGES[page].split()[:3]))}"


def _ask_columns(table: Table, settings: Settings, upload: str) -> Settings:
    guessed = _kept("guess", upload, lambda: guess_columns(table, Settings()))
    options = ["", *table.cells.columns]
    chosen = {
        role: place.selectbox(
            label,
            options,
            options.index(guessed.get(role, "")),
            format_func=lambda name: name or "(none)",
            key=f"{role}-{upload}",
            help=_SENDER_HELP if role == "author" else None,
        )
        for place, (role, label) in zip(st.columns(len(_LABELS)), _LABELS.items(), strict=True)
    }
    # An untouched guess is left open, so that each of several files gets its own.
    untouched = chosen == {role: guessed.get(role, "") for role in chosen}
    columns: dict[str, Any] = {} if untouched else {f"{role}_column": name for role, name in chosen.items()}
    return replace(settings, **columns)


def _read(delivery: ParsedFiles, settings: Settings, upload: str) -> tuple[Archive, Settings] | None:
    """The archive, once the reader has answered whatever its dates leave open."""
    while True:
        try:
            return _kept("archive", (upload, settings), partial(assemble, delivery, settings)), settings
        except CenturyError as error:
            widgets.notice(error.remark.plain, "warning")
            century = st.selectbox("Century", range(2000, 900, -100), None, format_func="{}s".format, width=240)
            if century is None:
                return None
            settings = replace(settings, century=century)
        except DateOrderError as error:
            widgets.notice(error.remark.plain, "warning")
            order = st.radio("Order of the dates", ["Day first", "Month first"], None, horizontal=True)
            if order is None:
                return None
            settings = replace(settings, day_first=order == "Day first")


def _kept(name: str, version: object, make: Callable[[], T]) -> T:
    """Reading a large file again on every click would be slow. Only the latest version is kept."""
    key = f"upload-{name}"
    if key not in st.session_state or st.session_state[key][0] != version:
        st.session_state[key] = (version, make())
    return st.session_state[key][1]
