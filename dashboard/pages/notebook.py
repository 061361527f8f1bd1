"""The Notebook page: everything that the reader has named, starred or noted, and the ways to take it away."""

import io
import zipfile

import streamlit as st
from markupsafe import Markup

from dashboard.components import widgets
from dashboard.components.messages import show_messages
from dashboard.components.visit import Visit
from dashboard.markup import badge, joined, link, note, tag
from dashboard.noted import Noted, noted_things
from dashboard.report.document import report_html
from engine.workbench import Ranking, Workbench
from engine.workbench.exports import as_csv, as_workbook, exported_tables, starred_as_ris
from engine.workbench.reading import marks_of_words


def show(visit: Visit) -> None:
    bench = visit.workbench()
    messages = bench.notebook.messages()
    widgets.heading("Notebook", bench.run)
    st.caption("Every run of this archive shares this notebook.")
    _offer_downloads(bench, any_starred=bool(messages["starred"].any()))
    things = list(noted_things(bench))
    named, starred = st.columns([3, 7], gap="medium")
    with named:
        st.subheader("Events and topics")
        if lines := [_line(noted) for noted in things if noted.target]:
            widgets.linked("noted", *lines)
        else:
            widgets.notice("Nothing yet. Open an event or a topic, and choose Name and note.")
    with starred:
        st.subheader("Starred and noted messages")
        if messages.empty:
            widgets.notice("Nothing yet. Open a message and tick Star, and it will be here with its footnote.")
        else:
            show_messages(bench, Ranking.unscored(messages.index), marks_of_words(bench, {}))
        if lines := [_line(noted) for noted in things if not noted.target]:
            st.subheader("Written on something that this fit does not have")
            widgets.text(*lines)


def _offer_downloads(bench: Workbench, *, any_starred: bool) -> None:
    def tables_as_zip() -> bytes:
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
            for name, table in exported_tables(bench).items():
                packed.writestr(f"{name}.csv", as_csv(table, for_excel=True))
        return content.getvalue()

    with st.container(horizontal=True):
        st.download_button(
            "Download the report", lambda: report_html(bench), "report.html", on_click="ignore", type="primary"
        )
        st.download_button(
            "Tables for Excel", lambda: as_workbook(exported_tables(bench)), "tables.xlsx", on_click="ignore"
        )
        st.download_button("Tables as CSV", tables_as_zip, "tables.zip", on_click="ignore")
        st.download_button(
            "Starred messages for Zotero",
            lambda: starred_as_ris(bench),
            "starred.ris",
            on_click="ignore",
            disabled=not any_starred,
        )


def _line(noted: Noted) -> Markup:
    title = link(noted.target, noted.title) if noted.target else noted.title
    about = tag("div", noted.about, css="faint", dir="auto")
    return tag("div", tag("p", joined(" ", [title, *map(badge, noted.remarks)])), about, note(noted.note))
