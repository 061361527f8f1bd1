"""What was understood of the upload in hand, with the guesses open to correction."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from dashboard.components import widgets
from dashboard.components.address import go
from dashboard.pages.archive import amendments, mend_list, report
from dashboard.state.views import ArchiveView, FitView
from dashboard.wording import language_name
from engine.archive import APPARATUS, CODE_PAGES
from engine.errors import CenturyError, DateOrderError, InputError
from engine.jobs import Hand, Reading
from engine.workbench import MendingDesk, Preview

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


def show(hand: Hand, state: ArchiveView) -> None:
    reading = hand.reading()
    _ask_source(hand, reading)
    _ask_columns(hand, reading)
    if not _ask_dates(hand, reading):
        return
    amendments.ask(hand, reading, state)
    reading.corrected()  # a wrong correction is refused here, under its control
    open_desk = partial(_desk, hand)
    try:
        archive = reading.archive()
    except InputError as error:  # such as a diary with no year, which a mend can supply
        widgets.notice(error.remark.plain, "error")
        mend_list.show(open_desk, state)
        return
    if st.button("Continue to the fit", key="continue", type="primary"):
        go(FitView.link())
    # The warnings about dates are beside their remedies.
    remarks = [remark for remark in archive.remarks if remark.kind != "doubt"]
    preview = Preview.of_archive(archive)._replace(remarks=remarks)
    report.show_summary(preview)
    mend_list.show(open_desk, state)
    report.show_messages(preview)


def _desk(hand: Hand) -> MendingDesk:
    reading = hand.reading()
    return reading.from_mended(
        "desk", lambda: MendingDesk(reading.corrected(), reading.mends, reading.settings(), reading.kept_mends)
    )


def _ask_source(hand: Hand, reading: Reading) -> None:
    """A choice stays on the page even if it makes the files unreadable, so that it can be taken back."""
    settings = reading.upload.settings
    sheets = [settings.sheet] if settings.sheet else []
    was_guessed = was_split = False
    with st.spinner("Reading"), suppress(InputError):
        parsed = reading.parsed()
        sheets = reading.main_table().sheets or sheets
        was_guessed = bool(parsed.guessed_encodings)
        was_split = any(remedy.setting == "split_entries" for remark in parsed.remarks for remedy in remark.remedies)

    def bound(name: str) -> dict[str, Any]:
        # Other tables will come of it, to which the orders of single files do not apply.
        return amendments.bound(hand, settings, name, date_orders=())

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(sheets) > 1 or settings.sheet:
            st.selectbox("Sheet", sheets, None, placeholder="As guessed", width=240, **bound("sheet"))
        if was_guessed or settings.encoding:
            st.selectbox(
                "Encoding", CODE_PAGES, None, _name_code_page, placeholder="As guessed", width=340, **bound("encoding")
            )
        if was_split or not settings.split_entries:
            st.toggle("Split into dated entries", **bound("split_entries"))


def _name_code_page(page: str) -> str:
    return f"{page}: {', '.join(map(language_name, CODE_PAGES[page].split()[:3]))}"


def _ask_columns(hand: Hand, reading: Reading) -> None:
    def choose(role: str, name: str) -> None:
        # The other roles keep the columns that they show. One that has none stays open for another file.
        columns = hand.reading().columns() | {role: name}
        changes: dict[str, Any] = {f"{own}_column": column for own, column in columns.items()}
        if role == "date":  # the answers about dates were about another column
            changes |= {"day_first": None, "date_orders": (), "century": None}
        hand.choose(**changes)

    columns = reading.columns()
    options = ["", *(name for name in reading.main_table().cells if name not in APPARATUS or name in columns.values())]
    for place, (role, label) in zip(st.columns(len(_LABELS)), _LABELS.items(), strict=True):
        place.selectbox(
            label,
            options,
            format_func=lambda name: name or "(none)",
            help=_SENDER_HELP if role == "author" else None,
            **widgets.showing(f"upload-{role}", columns.get(role, ""), partial(choose, role)),
        )


def _ask_dates(hand: Hand, reading: Reading) -> bool:
    """Ask whatever the dates leave open, and say whether they can be read. An inferred order can be changed."""
    settings = reading.upload.settings
    orders: dict[str, bool] = {}
    question = None
    with st.container():  # so that the controls below keep their place
        try:
            orders = reading.as_read().day_first
        except InputError as error:
            question = error
            widgets.notice(
                error.remark.plain, "warning" if isinstance(error, CenturyError | DateOrderError) else "error"
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if orders or settings.day_first is not None or isinstance(question, DateOrderError):
            order = amendments.bound(hand, settings, "day_first", date_orders=())
            st.radio("Order of the dates", _ORDERS, None, _ORDERS.__getitem__, horizontal=True, **order)
        if settings.century is not None or isinstance(question, CenturyError):
            century = amendments.bound(hand, settings, "century")
            st.selectbox("Century", range(2000, 900, -100), None, "{}s".format, width=240, **century)
        if len(orders) > 1:
            _ask_file_order(hand, orders)
    return question is None


def _ask_file_order(hand: Hand, orders: dict[str, bool]) -> None:
    with st.popover("The order in one file", key="file-order"):
        name = st.selectbox("File", orders, key="ordered-file", width=420)
        widgets.text(f"Its dates are read with the {_ORDERS[orders[name]].lower()}.")
        other = "month-first" if orders[name] else "day-first"
        turn = widgets.guarded(partial(hand.answer, "date_orders", {name: other}))
        st.button("Read it the other way", key="other-order", on_click=turn)
