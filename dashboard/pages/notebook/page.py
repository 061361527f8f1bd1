"""The Notebook page: everything that the reader has named, starred or noted, and the ways to take it away."""

import io
import zipfile
from collections.abc import Callable

import streamlit as st

from dashboard.components import widgets, work
from dashboard.components.messages import show_messages
from dashboard.components.visit import Visit
from dashboard.markup import link
from dashboard.noted import noted_things
from dashboard.pages.notebook import tags
from dashboard.pages.notebook.attaching import noted_line, show_attached, show_unplaced
from dashboard.report.document import report_html
from dashboard.report.word import as_word
from dashboard.state.views import ChronologyView, NotebookView
from dashboard.wording import plural
from engine.jobs import RunFolder
from engine.workbench import Ranking, Workbench
from engine.workbench.chronology.own import row_ids
from engine.workbench.exports.spreadsheets import as_csv, as_workbook
from engine.workbench.exports.tables import exported_tables, starred_as_ris
from engine.workbench.messages.reading import NO_MARKS


def show(visit: Visit, state: NotebookView) -> None:
    bench = visit.workbench()
    messages = bench.notebook.messages()
    widgets.heading(state, bench.run)
    st.caption("Every run of this archive shares this notebook.")
    if work.may_download(bench.run):
        _offer_downloads(bench.run, any_starred=bool(messages["starred"].any()))
    things = list(noted_things(bench))
    named, starred = st.columns([3, 7], gap="medium")
    with named:
        if count := len(row_ids(bench)):
            widgets.linked("own", link(ChronologyView.link(), f"My chronology, {plural(count, 'row')} ›"))
        st.subheader("Events and topics")
        if lines := [noted_line(noted) for noted in things if noted.target]:
            widgets.linked("noted", *lines)
        else:
            widgets.notice("Nothing yet. Open an event or a topic, and choose Name and note.")
        tags.show_list(bench, state)
    with starred:
        if state.tag in bench.notebook.tags.names:
            tags.show_tagged(bench, state)
            return
        st.subheader("Starred and noted messages")
        if messages.empty:
            widgets.notice("Nothing yet. Open a message and tick Star, and it will be here with its footnote.")
        else:
            show_messages(bench, Ranking.unscored(messages.index), NO_MARKS, state.listing)
        show_unplaced(bench, [noted for noted in things if not noted.target], state)
        show_attached(bench)


def _offer_downloads(run: RunFolder, *, any_starred: bool) -> None:
    def offer(label: str, file_name: str, make: Callable[[Workbench], bytes], *, primary: bool = False) -> None:
        # The notes are read at the click, since another tab may have written since this page was drawn.
        widgets.download(label, lambda: make(Workbench.open(run)), file_name, primary=primary)

    with st.container(horizontal=True):
        offer("Download the report", "report.html", report_html, primary=True)
        offer("The report for Word", "report.docx", lambda bench: as_word(report_html(bench)))
        offer("Tables for Excel", "tables.xlsx", lambda bench: as_workbook(exported_tables(bench)))
        offer("Tables as CSV", "tables.zip", _tables_as_zip)
        if any_starred:
            offer("Starred messages for Zotero", "starred.ris", starred_as_ris)


def _tables_as_zip(bench: Workbench) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, table in exported_tables(bench).items():
            packed.writestr(f"{name}.csv", as_csv(table, for_excel=True))
    return content.getvalue()
