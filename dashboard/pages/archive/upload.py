"""What was understood of uploaded files, with the guesses open to correction."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from dashboard.components import mend_list, widgets
from dashboard.components.address import follow
from dashboard.components.reading_report import show_reading
from dashboard.components.visit import Visit
from dashboard.markup import tag
from dashboard.pages.archive.amendments import ask_amendments, find_doubts
from dashboard.wording import language_name
from engine.archive import (
    APPARATUS,
    CODE_PAGES,
    Archive,
    File,
    ParsedFiles,
    Table,
    assemble,
    corrected,
    guess_columns,
    in_period,
    sort_files,
    with_warnings,
)
from engine.errors import CenturyError, DateOrderError, InputError
from engine.jobs import RunFolder
from engine.settings import Settings
from engine.workbench import KeptMends, MendingDesk, Preview, saved_table

T = TypeVar("T")
_LABELS = {
    "date": "Date",
    "text": "Text",
    "author": "Sender",
    "recipient": "Recipient",
    "subject": "Subject",
    "id": "Id",
}
_ORDERS = {True: "Day first", False: "Month first"}
_SENDER_HELP = (
    "Each sender's habits are learned and set aside. If one person wrote most of the archive, "
    "the recipient or any other column can stand in."
)


def show(visit: Visit, upload: str, files: Callable[[], Iterable[File]]) -> None:
    """`upload` tells one set of files from another, so that answers about the last set are not carried over."""
    state = st.session_state
    keys = {name: f"{name}-{upload}" for name in ("encoding", "sheet", "split_entries")}
    settings = Settings(**{name: state[key] for name, key in keys.items() if key in state})
    st.header("Check what was read")
    try:
        with st.spinner("Reading"):
            parsed = _kept(
                "parsed", (upload, settings), lambda: sort_files(files(), settings, visit.store.unpacked_bytes)
            )
    except InputError:
        for key in keys.values():  # or there would be no way back from a wrong choice
            state.pop(key, None)
        raise
    _ask_source(parsed, settings, upload)
    _check(visit, parsed, settings, f"{upload}-{settings.sheet}-{settings.encoding}-{settings.split_entries}")


def show_saved(visit: Visit, run: RunFolder) -> None:
    """The same questions about a saved run's messages. The answers make a new run."""
    widgets.text(tag("h2", "Correct the columns of ", run.name))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("This run is kept. Continuing makes a new one, with your notes.", width="content")
        st.button("Cancel", key="cancel-correction", on_click=follow, args=({"correct": None},))
    with st.spinner("Reading"):
        parsed, settings = _kept("parsed", run.path.name, lambda: saved_table(run))
    _check(visit, parsed, settings, run.path.name, run)


def _check(
    visit: Visit, parsed: ParsedFiles, settings: Settings, upload: str, earlier: RunFolder | None = None
) -> None:
    settings = _ask_columns(_main_table(parsed), settings, upload)
    # Answers about dates belong to the column that raised the question.
    understood = _read(parsed, settings, f"{upload}-{st.session_state[f'date-{upload}']}")
    if understood is None:
        return
    archive, settings = understood
    kept = KeptMends.of_upload(visit.store.folder, archive, earlier or _earlier_run(visit, archive, settings, upload))
    mends = kept.mends()
    doubts = _kept("doubts", (upload, settings, mends), lambda: find_doubts(archive, mends))
    settings = ask_amendments(archive, doubts, settings, upload)

    def open_desk() -> MendingDesk:
        latest = kept.mends()
        version = (upload, settings, latest, kept.place)
        return _kept("desk", version, lambda: MendingDesk(corrected(archive, settings), latest, settings, kept))

    desk, version = open_desk(), (upload, settings, mends)
    try:
        amended = _kept("amended", version, lambda: with_warnings(in_period(desk.archive, settings)))
    except InputError as error:  # such as a diary with no year, which a mend can supply
        widgets.notice(error.remark.plain, "error")
        mend_list.show(open_desk)
        return
    if st.button("Continue to the fit", key="continue", type="primary"):
        # Back and Continue again lead to the same run, unless something has changed.
        made = _kept("made", version, list[Path])
        if not made or not made[-1].exists():
            run = visit.store.add(amended, settings, earlier.notebook if earlier else None)
            kept.move_to(run)
            made.append(run.path)
        visit.go("fit", run=made[-1].name)
    # The warnings about dates are beside their remedies.
    remarks = [remark for remark in amended.remarks if remark.kind != "doubt"]
    show_reading(Preview.of_archive(amended)._replace(remarks=remarks), lambda: mend_list.show(open_desk))


def _earlier_run(visit: Visit, archive: Archive, settings: Settings, upload: str) -> RunFolder | None:
    """Find a run of the same archive, whose notebook holds its mends."""
    runs = visit.store.runs()
    version = (upload, settings, [run.path for run in runs])
    notebook = _kept("notebook", version, lambda: visit.store.notebook_of(archive, settings))
    return next((run for run in runs if run.notebook == notebook), None)


def _main_table(parsed: ParsedFiles) -> Table:
    return max(parsed.tables, key=lambda table: (table.roles is not None, len(table.cells)))


def _ask_source(parsed: ParsedFiles, settings: Settings, upload: str) -> None:
    kept: dict[str, Any] = {"placeholder": "As guessed", "persist_state": "session"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(sheets := _main_table(parsed).sheets) > 1:
            st.selectbox("Sheet", sheets, None, key=f"sheet-{upload}", width=240, **kept)
        if parsed.guessed_encodings or settings.encoding:
            st.selectbox("Encoding", CODE_PAGES, None, _name_code_page, key=f"encoding-{upload}", width=340, **kept)
        was_split = any(remedy.setting == "split_entries" for remark in parsed.remarks for remedy in remark.remedies)
        if was_split or not settings.split_entries:
            st.toggle("Split into dated entries", True, key=f"split_entries-{upload}", persist_state="session")


def _name_code_page(page: str) -> str:
    return f"{page}: {', '.join(map(language_name, CODE_PAGES[page].split()[:3]))}"


def _ask_columns(table: Table, settings: Settings, upload: str) -> Settings:
    guessed = _kept("guess", upload, lambda: guess_columns(table, Settings()))
    options = ["", *(name for name in table.cells if name not in APPARATUS or name in guessed.values())]
    chosen = {
        role: place.selectbox(
            label,
            options,
            options.index(guessed.get(role, "")),
            format_func=lambda name: name or "(none)",
            key=f"{role}-{upload}",
            help=_SENDER_HELP if role == "author" else None,
            persist_state="session",
        )
        for place, (role, label) in zip(st.columns(len(_LABELS)), _LABELS.items(), strict=True)
    }
    # An untouched guess is left open, so that each of several files gets its own.
    untouched = chosen == {role: guessed.get(role, "") for role in chosen}
    columns: dict[str, Any] = {} if untouched else {f"{role}_column": name for role, name in chosen.items()}
    return replace(settings, **columns)


def _read(parsed: ParsedFiles, settings: Settings, upload: str) -> tuple[Archive, Settings] | None:
    """The archive, once the reader has answered whatever its dates leave open. An inferred order can be changed."""
    state = st.session_state
    century_key, order_key = f"century-{upload}", f"order-{upload}"
    file_orders: dict[str, str] = state.setdefault(f"file-orders-{upload}", {})
    day_first = state.get(order_key)
    settings = replace(
        settings, century=state.get(century_key), day_first=day_first, date_orders=tuple(file_orders.items())
    )
    archive, question = None, None
    with st.container():  # so that the controls below keep their place
        try:
            archive = _kept("archive", (upload, settings), partial(assemble, parsed, settings))
        except (CenturyError, DateOrderError) as error:
            question = error
            widgets.notice(error.remark.plain, "warning")
    orders = archive.day_first if archive else {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if orders or day_first is not None or isinstance(question, DateOrderError):
            st.radio(
                "Order of the dates",
                _ORDERS,
                None,
                _ORDERS.__getitem__,
                key=order_key,
                horizontal=True,
                persist_state="session",
            )
        if settings.century is not None or isinstance(question, CenturyError):
            st.selectbox(
                "Century",
                range(2000, 900, -100),
                None,
                "{}s".format,
                key=century_key,
                width=240,
                persist_state="session",
            )
        if len(orders) > 1:
            _ask_file_order(orders, file_orders, upload)
    return None if archive is None else (archive, settings)


def _ask_file_order(orders: dict[str, bool], chosen: dict[str, str], upload: str) -> None:
    with st.popover("The order in one file", key="file-order"):
        name = st.selectbox("File", orders, key=f"ordered-file-{upload}", width=420)
        other = "month-first" if orders[name] else "day-first"
        widgets.text(f"Its dates are read with the {_ORDERS[orders[name]].lower()}.")
        st.button("Read it the other way", key="other-order", on_click=chosen.update, args=({name: other},))


def _kept(name: str, version: object, make: Callable[[], T]) -> T:
    """Reading a large file again on every click would be slow. Only the latest version is kept."""
    key = f"upload-{name}"
    if key not in st.session_state or st.session_state[key][0] != version:
        st.session_state[key] = (version, make())
    return st.session_state[key][1]
