"""What the pages of general topics, senders and the hierarchy share."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.charts.timeline import share_figure
from dashboard.components import controls, widgets
from dashboard.components.visit import Visit
from dashboard.components.words import offer_to_ignore
from dashboard.markup import tag, term_bar, term_target
from dashboard.state.views import PersonView, TopicsView
from dashboard.wording import plural
from engine.runs.schema import CapsuleTopic, HierarchyTopic
from engine.settings import Interval
from engine.workbench import Workbench
from engine.workbench.search.answers import uses_of_phrase

Key = TypeVar("Key")
Thing = TypeVar("Thing")
COMMON = " · common language"
_WHY_FOLDED = "These seem to be a manner of writing and not a subject: greetings, formulas and turns of phrase."
_SHOWN_TERMS = 18
_MEANINGS = {
    "Frequent terms": "The words that it uses most, and how often. A phrase is counted in all the archive.",
    "Distinctive terms": "The words that are most nearly its own.",
}


def in_address(name: str, asked: str, things: Mapping[Key, Thing]) -> Thing | None:
    """Find the thing that the address asks for, and say so if the run has no such thing."""
    found = next((thing for key, thing in things.items() if str(key) == asked), None)
    if asked and found is None:
        widgets.notice(f"The address names a {name} that is not here, “{asked[:80]}”. The first is shown.", "warning")
    return found


def folded(common: Sequence[CapsuleTopic | HierarchyTopic], *parts: object, unfolded: bool = False) -> Markup:
    """Fold away the topics of common language, which `parts` show."""
    if not common:
        return Markup()
    size = f"{plural(len(common), 'topic')}, {sum(topic.share for topic in common):.0%} of all words"
    summary = tag("summary", "Common language ", tag("span", size, css="faint"))
    why = tag("p", _WHY_FOLDED, css="faint")
    return tag("details", summary, why, *parts, css="folded", open="" if unfolded else None)


def show_terms(visit: Visit, bench: Workbench, topic: CapsuleTopic, state: TopicsView | PersonView) -> None:
    if sum(topic.weights) < 1:
        widgets.notice("The other topics explain these messages, so this one was given no words of its own.")
        return
    line = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    with line:
        kind = controls.segments("Terms", state, "terms", {kind: kind for kind in _MEANINGS})
        st.caption(_MEANINGS[kind])
    frequent = kind == "Frequent terms"
    terms = (topic.terms if frequent else topic.distinctive_terms)[:_SHOWN_TERMS]
    weights = (topic.weights if frequent else topic.distinctive_weights)[:_SHOWN_TERMS]
    with line:
        offer_to_ignore(visit, bench, terms)
    buttons = (
        term_bar(term_target(term), term, _uses(bench, term, weight) if frequent else "", weight / weights[0])
        for term, weight in zip(terms, weights, strict=True)
    )
    widgets.linked("terms", tag("div", *buttons, css="bars"))


def _uses(bench: Workbench, term: str, weight: float) -> str:
    """The model counts no phrase: the weight of one is that of one of its words."""
    if " " not in term:
        return f"{weight:,.0f}"
    return f"{uses:,} in all" if (uses := uses_of_phrase(bench, term)) else ""


def show_share(shares: pd.DataFrame, interval: Interval | None) -> None:
    widgets.chart(share_figure(shares, interval), "share", shares, "Its share of all the words written at each time.")
