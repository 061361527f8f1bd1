"""The dashboard's pages, over the store of runs that it is handed."""

import logging
import os
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from dashboard.components import address, drafts, mend_panel, widgets, work
from dashboard.components.visit import Visit
from dashboard.markup import tag
from dashboard.pages import glossary
from dashboard.pages.archive import coverage, runs
from dashboard.pages.archive import page as archive
from dashboard.pages.events import chronology
from dashboard.pages.events import page as events
from dashboard.pages.fit import compare
from dashboard.pages.fit import page as fit
from dashboard.pages.notebook import page as notebook
from dashboard.pages.people import correspondents, names, senders
from dashboard.pages.search import contrast, trends
from dashboard.pages.search import page as search
from dashboard.pages.topics import general, hierarchy
from dashboard.state import views
from dashboard.wording import explain
from engine.errors import InputError
from engine.jobs import JobName, RunFolder, RunStore

_DRAWN_BY: dict[type[views.View], Callable[[Visit, Any], None]] = {
    views.ArchiveView: archive.show,
    views.CoverageView: coverage.show,
    views.RunsView: runs.show,
    views.FitView: fit.show,
    views.CompareView: compare.show,
    views.EventsView: events.show,
    views.ChronologyView: chronology.show,
    views.TopicsView: general.show,
    views.HierarchyView: hierarchy.show,
    views.PeopleView: names.show,
    views.SendersView: senders.show,
    views.CorrespondentsView: correspondents.show,
    views.SearchView: search.show,
    views.TrendsView: trends.show,
    views.ContrastView: contrast.show,
    views.NotebookView: notebook.show,
    views.GlossaryView: glossary.show,
}
_WITHOUT_A_FIT = (views.ArchiveView, views.RunsView, views.GlossaryView)
_SHOWN_IN_FULL: dict[type[views.View], JobName] = {
    views.FitView: "fit",
    views.HierarchyView: "hierarchy",
    views.CompareView: "suggest",
}
_FAULT = (
    "This page could not be drawn: the run may be damaged, or the fault may be Capsule Explorer's own. Your messages "
    "and notes are untouched. Try another page or another run; the terminal has the details."
)


def render(store: RunStore, sample: Callable[[], RunFolder]) -> None:
    st.set_page_config(page_title="Capsule Explorer", layout="wide")
    address.read()
    widgets.load_styles()
    visit = Visit(store, sample)
    pages = {
        view: st.Page(
            partial(show, view, visit), title=view.title, url_path=view.path or "archive", default=not view.path
        )
        for view in views.VIEWS.values()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    drafts.receive(store)
    _show_navigation(pages, views.VIEWS[page.url_path])
    if not address.lead_browser():
        page.run()


def _show_navigation(pages: dict[type[views.View], st.Page], current: type[views.View]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="navigation"):
        st.html(tag("span", "Capsule Explorer", css="brand"), width="content")
        for entry, own in views.ENTRIES.items():
            with st.container(key="current-page" if current in own else None, width="content"):
                st.page_link(pages[own[0]], label=entry)


def show(view: type[views.View], visit: Visit) -> None:
    try:
        widgets.show_refusal()
        jobs = st.container(key="jobs")
        above = st.container()  # filled last, since a page may choose the run
        _DRAWN_BY[view](visit, address.current(view))
        with jobs:
            work.show_jobs(visit.store, apart_from=_SHOWN_IN_FULL.get(view))
        if view not in _WITHOUT_A_FIT:
            with above:
                mend_panel.say_if_unfitted(visit)
    except (InputError, OSError) as error:
        widgets.notice(explain(error).replace(f"{visit.store.folder}{os.sep}", ""), "error")
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        widgets.text(tag("div", _FAULT, css="notice error fault", role="alert"))
