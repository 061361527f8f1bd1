"""The dashboard's pages, over the store of runs that it is handed."""

import logging
import os
from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboard.components import drafts, mend_list, navigation, widgets
from dashboard.components.visit import Visit, remember_parameters
from dashboard.markup import tag
from dashboard.pages import glossary
from dashboard.pages.archive import coverage, runs
from dashboard.pages.archive import page as archive
from dashboard.pages.events import page as events
from dashboard.pages.fit import compare
from dashboard.pages.fit import page as fit
from dashboard.pages.notebook import page as notebook
from dashboard.pages.people import senders as entities
from dashboard.pages.search import contrast, trends
from dashboard.pages.search import page as search
from dashboard.pages.topics import general as topics
from dashboard.pages.topics import hierarchy
from engine.errors import InputError
from engine.jobs import RunFolder, RunStore

View = Callable[[Visit], None]
# By what the reader is doing.
_GROUPS: dict[str, dict[str, View]] = {
    "Prepare": {"archive": archive.show, "fit": fit.show, "coverage": coverage.show},
    "Read": {"events": events.show, "search": search.show, "trends": trends.show, "contrast": contrast.show},
    "Browse": {"topics": topics.show, "entities": entities.show, "hierarchy": hierarchy.show},
    "Keep": {"notebook": notebook.show, "runs": runs.show},
    "Check": {"compare": compare.show, "glossary": glossary.show},
}
_WITHOUT_A_FIT = (archive.show, runs.show, glossary.show)
_FAULT = (
    "This page could not be drawn: the run may be damaged, or the fault may be Capsule Explorer's own. Your messages "
    "and notes are untouched. Try another page or another run; the terminal has the details."
)


def render(store: RunStore, sample: Callable[[], RunFolder]) -> None:
    st.set_page_config(page_title="Capsule Explorer", layout="wide")
    remember_parameters()
    widgets.load_styles()
    visit = Visit(store, sample)
    pages = {
        name: st.Page(
            partial(_show, view, visit), title=name.title(), url_path=name, default=name == navigation.FIRST_PAGE
        )
        for group in _GROUPS.values()
        for name, view in group.items()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    drafts.receive(store)
    _show_navigation(pages, page.title)
    if not navigation.lead_browser():
        page.run()


def _show_navigation(pages: dict[str, st.Page], current: str) -> None:
    """Streamlit's own puts groups in menus, which would hide every page behind a second click."""
    with st.container(horizontal=True, vertical_alignment="center", key="navigation"):
        st.html(tag("span", "Capsule Explorer", css="brand"), width="content")
        for group, names in _GROUPS.items():
            with st.container(horizontal=True, gap=None, width="content", key=f"group-{group}"):
                st.html(tag("span", group, css="group"), width="content")
                for name in names:
                    with st.container(key="current-page" if name.title() == current else None, width="content"):
                        st.page_link(pages[name])


def _show(view: View, visit: Visit) -> None:
    try:
        widgets.show_refusal()
        above = st.container()  # filled last, since a page may choose the run
        view(visit)
        if view not in _WITHOUT_A_FIT:
            with above:
                mend_list.say_if_unfitted(visit)
    except (InputError, OSError) as error:
        widgets.notice(widgets.explain(error).replace(f"{visit.store.folder}{os.sep}", ""), "error")
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        widgets.text(tag("div", _FAULT, css="notice error fault", role="alert"))
