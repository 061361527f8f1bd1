"""All topics, or all senders, at a glance: a card for each, with its terms and a small chart over time."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import streamlit as st
from markupsafe import Markup

from dashboard.components import controls
from dashboard.markup import link, tag
from dashboard.state.parameters import Target
from dashboard.state.views import Listing, SendersView, TopicsView
from dashboard.wording import headline, period
from engine.runs.schema import CapsuleTopic
from engine.workbench import Workbench
from engine.workbench.topics.overview import ORDERS, Glance, Order

Topic = TypeVar("Topic", bound=CapsuleTopic)
_MEANINGS = {
    "size": "The largest first.",
    "peak date": "The earliest peak first.",
    "burstiness": "First those that are most confined to a few periods.",
}
_SHOWN_TERMS = 7
_CHART_HEIGHT = 30


def is_open(state: TopicsView | SendersView, caption: str) -> bool:
    """Offer the two views, and say whether the address asks for the overview."""
    return controls.tabs(state, "view", {"": "One by one", "overview": "All at a glance"}, aside=caption) == "overview"


def ask_order(listing: Listing, charted: str) -> Order:
    with st.container(horizontal=True, vertical_alignment="center"):
        order = controls.segments("Order", listing, "order", {order: f"By {order}" for order in ORDERS})
        st.caption(f"{_MEANINGS[order]} Each chart shows a share of all the {charted} over time, to its own scale.")
    return order


def cards(
    bench: Workbench, glances: Iterable[Glance[Topic]], describe: Callable[[Topic], tuple[Target, str, str]]
) -> Markup:
    """`describe` gives where a card leads, its title and its size."""

    def card(glance: Glance[Topic]) -> Markup:
        target, title, size = describe(glance.topic)
        peak = f"peak near {period(glance.peak, bench.interval)}" if any(glance.shares) else ""
        return link(
            {**target, "view": None, "order": None},
            tag("span", tag("strong", title, dir="auto"), " ", tag("span", size, css="faint whole")),
            tag("span", headline(glance.topic.terms, _SHOWN_TERMS), dir="auto"),
            _small_chart(glance.shares),
            tag("span", peak, css="faint"),
            css="card",
        )

    return tag("div", *map(card, glances), css="cards")


def _small_chart(shares: Sequence[float]) -> Markup:
    highest = max(shares) or 1
    heights = (_CHART_HEIGHT * (1 - share / highest) for share in shares)
    steps = " ".join(f"V{height:.1f}h1" for height in heights)
    outline = tag("path", d=f"M0 {_CHART_HEIGHT} {steps} V{_CHART_HEIGHT}z")
    box = f"0 0 {len(shares)} {_CHART_HEIGHT}"
    return tag("svg", outline, viewBox=box, preserveAspectRatio="none", aria_hidden="true")
