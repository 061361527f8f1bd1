"""The dashboard's pages, over the store of runs that it is handed."""

import logging
import os
from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboard.components import drafts, widgets
from dashboard.components.visit import Visit
from dashboard.markup import tag
from dashboard.pages import archive, compare, entities, events, fit, glossary, hierarchy, notebook, runs, search, topics
from engine.errors import InputError
from engine.jobs import RunFolder, RunStore

View = Callable[[Visit], None]
_VIEWS: dict[str, View] = {
    "archive": archive.show,
    "fit": fit.show,
    "events": events.show,
    "topics": topics.show,
    "entities": entities.show,
    "hierarchy": hierarchy.show,
    "search": search.show,
    "notebook": notebook.show,
    "compare": compare.show,
    "runs": runs.show,
    "glossary": glossary.show,
}
_FAULT = (
    "This page could not be drawn: the run may be damaged, or the fault may be Capsule Explorer's own. Your messages "
    "and notes are untouched. Try another page or another run; the terminal has the details."
)


def render(store: RunStore, sample: Callable[[], RunFolder]) -> None:
    st.set_page_config(page_title="Capsule Explorer", layout="wide")
    widgets.load_styles()
    visit = Visit(store, sample)
    for name, view in _VIEWS.items():
        visit.pages[name] = st.Page(
            partial(_show, view, visit), title=name.title(), url_path=name, default=name == "archive"
        )
    page = st.navigation(list(visit.pages.values()), position="top")
    visit.follow_pending_link()
    drafts.receive(store)
    page.run()


def _show(view: View, visit: Visit) -> None:
    try:
        widgets.show_refusal()
        view(visit)
    except (InputError, OSError) as error:
        widgets.notice(widgets.explain(error).replace(f"{visit.store.folder}{os.sep}", ""), "error")
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        widgets.text(tag("div", _FAULT, css="notice error fault", role="alert"))
