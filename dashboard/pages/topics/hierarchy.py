"""The Hierarchy page: SPRITE's tree, and the parent or topic chosen from it."""

from collections.abc import Iterator

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from dashboard.charts.tree import effects_figure, lean_figure, links_figure, tree_figure
from dashboard.components import widgets
from dashboard.components.links import episode_links, sender_links, topic_link
from dashboard.components.messages import show_messages_of
from dashboard.components.noting import titled
from dashboard.components.topic_parts import COMMON, folded, in_address, show_share
from dashboard.components.visit import Visit, follow
from dashboard.markup import Target, fact, joined, link, tag, term_chips, with_share
from dashboard.pages.topics import hierarchy_fit
from dashboard.wording import describe_hierarchy, feature_label, headline, title_of
from engine.runs.schema import HierarchyTopic, Parent
from engine.workbench import ASIDE, Tree, Workbench, series
from engine.workbench.exports.tables import exported_table

_WHY_BOTH = (
    "The Topics page shows what is left once events and senders' habits are set aside. This is a second model, SPRITE, "
    "which reads every word, crises included, and learns which themes are kin and which side favours each."
)
_EFFECTS = (
    "×2.0 means that the topic is twice as likely as usual, other things being equal. “Higher” is by one standard "
    "deviation. This shows what goes together, not what causes what."
)
_SHOWN_TERMS, _SHOWN_EFFECTS = 15, 4
_NOTABLE_RATIO = 1.2


def show(visit: Visit) -> None:
    bench = visit.workbench()
    widgets.heading("Hierarchy", bench.run)
    st.caption(_WHY_BOTH)
    if bench.run.job("hierarchy").status().active:
        hierarchy_fit.watch(bench.run)
        return
    hierarchy_fit.ask(visit, bench)
    if (tree := bench.tree) is None:
        return
    topic = in_address("topic", tree.topics)
    numbers = {number: number for number in [*tree.parents, *(own.parent for own in tree.links)]}
    parent = topic.parent if topic else in_address("parent", numbers) or tree.branches[0].parent
    box = f"topic-{topic.topic}" if topic else f"parent-{parent}"

    _show_chart(bench, tree, box)
    poles = tree.summary["poles"]
    side, panel = st.columns([3, 7] if not poles else [4, 7], gap="medium")
    with side:
        lines = (_topic_line(common, box) for common in tree.common)
        aside = folded(tree.common, *lines, unfolded=bool(topic and topic.common))
        if poles:
            words = (tag("strong", "Words of the side “", s.side, "”") + term_chips(s.terms[:12]) for s in tree.sides)
            widgets.linked("sides", *words)
            reading = "The longer a bar, the more one side favours the topic."
            _clickable(lean_figure(tree, poles), "lean", exported_table(bench, "hierarchy"), reading)
            widgets.linked("common", aside)
        else:
            widgets.choices("branches", [*_branch_lines(tree, box), aside])
    with panel:
        if topic:
            _show_topic(bench, tree, topic)
        elif parent in tree.parents:
            _show_parent(bench, tree, tree.parents[parent])
        else:
            _show_second_parent(bench, tree, parent)


def _show_chart(bench: Workbench, tree: Tree, box: str) -> None:
    offered = {"links": ("Each topic's parents", tree.links), "tiles": ("Tiles", True)}
    offered["effects"] = "What each column does", tree.effects
    views = {name: label for name, (label, possible) in offered.items() if possible}
    view = st.query_params["view"] if st.query_params.get("view") in views else next(iter(views))
    if len(views) > 1:
        tabs = (link({"view": name}, label, css="", current=name == view) for name, label in views.items())
        widgets.linked("views", tag("div", *tabs, css="views"))
    about = describe_hierarchy(tree.summary, bench.summary["messages"])
    if view == "effects":
        widgets.chart(effects_figure(tree), "effects", exported_table(bench, "effects"), _EFFECTS)
    elif view == "links":
        reading = f"Click a dot. A line leads to each parent that the model gave a topic, as thick as its part. {about}"
        _clickable(links_figure(tree, box), "links", pd.DataFrame(tree.links), reading)
    else:
        poles = tree.summary["poles"]
        colour = f"its lean, from {poles[0]} (blue) to {poles[1]} (orange)" if poles else "its parent"
        reading = f"Click a topic or a parent. Area is its share of the words, and colour is {colour}. {about}"
        _clickable(tree_figure(tree, box), "tree", exported_table(bench, "hierarchy"), reading)


def _box(kind: str, number: object) -> Target:
    return {"topic": None, "parent": None, kind: int(str(number))}


def _clickable(figure: go.Figure, name: str, table: pd.DataFrame, reading: str) -> None:
    state = st.session_state
    key = f"{name}-{state.setdefault('tree-clicks', 0)}"  # each click draws the chart afresh, which undoes a zoom

    def clicked() -> None:
        state["tree-clicks"] += 1
        for point in state[key].selection.points[:1]:
            kind, _, number = str(point.get("id") or point.get("customdata")).partition("-")
            if kind in ("topic", "parent") and number.isdecimal():
                follow(_box(kind, number))

    widgets.chart(figure, name, table, reading, drawing=key, on_select=clicked, selection_mode="points")


def _branch_lines(tree: Tree, box: str) -> Iterator[Markup]:
    for parent in tree.branches:
        title, number = tag("strong", title_of(parent, 4)), parent.parent
        yield widgets.choice(_box("parent", number), "", title, None, current=box == f"parent-{number}")
        yield from (_topic_line(topic, box) for topic in tree.children(parent))


def _topic_line(topic: HierarchyTopic, box: str = "") -> Markup:
    title = joined(" ", [title_of(topic, 5), tag("span", f"{topic.share:.1%}", css="faint")])
    return widgets.choice(_box("topic", topic.topic), topic.topic, title, None, current=box == f"topic-{topic.topic}")


def _show_parent(bench: Workbench, tree: Tree, parent: Parent) -> None:
    children = tree.children(parent)
    facts = f"{sum(topic.share for topic in children):.1%} of all words"
    titled(bench, tree.parent_slot(parent.parent), f"Parent: {title_of(parent, 4)}", facts)
    if not children:
        widgets.notice("No subject is under this parent now. You can move one here.")
        return
    widgets.linked(
        "branch",
        tag("p", "These terms set its topics apart from the others:", css="faint"),
        term_chips(parent.terms[:_SHOWN_TERMS]),
        *map(_topic_line, children),
    )
    show_share(series.branch_over_time(tree, children), bench.interval)


def _show_second_parent(bench: Workbench, tree: Tree, number: int) -> None:
    """It is no topic's first parent, so the tables have no row for it."""
    terms = bench.spelled(tree.linked_terms(number))
    children = [tree.topics[own.topic] for own in tree.links if own.parent == number]
    widgets.linked(
        "branch",
        tag("h2", f"Second parent: {headline(terms, 4)}", dir="auto"),
        tag("p", "These terms set its topics apart from the others:", css="faint"),
        term_chips(terms[:_SHOWN_TERMS]),
        *map(_topic_line, children),
    )
    show_share(series.branch_over_time(tree, children), bench.interval)


def _show_topic(bench: Workbench, tree: Tree, topic: HierarchyTopic) -> None:
    slot = tree.topic_slot(topic.topic)
    facts = f"{topic.share:.1%} of all words{COMMON if topic.common else ''}"
    titled(bench, slot, f"Hierarchy topic {topic.topic}: {title_of(topic, 3)}", facts)
    widgets.linked(
        "branch",
        term_chips(topic.terms[:_SHOWN_TERMS]),
        None if topic.common else fact("Parent", _parent_link(tree, topic.parent)),
        fact("The model's parents", *_linked_parents(tree, topic)),
        *_effects_on(tree, topic),
        sender_links(topic),
        fact("Nearest general topic", topic_link(bench.topics[topic.general_topic])),
        fact("Peaks in", *episode_links(bench, (bench.episodes[number] for number in topic.episodes))),
    )
    _offer_move(tree, topic)
    show_share(series.branch_over_time(tree, [topic]), bench.interval)
    show_messages_of(bench, topic)


def _offer_move(tree: Tree, topic: HierarchyTopic) -> None:
    places = {number: f"{number}. {title_of(parent, 4)}" for number, parent in tree.parents.items()}
    places[ASIDE] = "Common language"
    places[tree.fitted_place(topic.topic)] += " (the model's choice)"
    state, key = st.session_state, f"move-{tree.saved.number}-{topic.topic}"
    state[key] = ASIDE if topic.common else topic.parent
    st.selectbox(
        "Move it to another parent",
        list(places),
        format_func=places.__getitem__,
        key=key,
        on_change=widgets.guarded(lambda: tree.move(topic.topic, state[key])),
        width=480,
    )


def _parent_link(tree: Tree, number: int) -> Markup:
    title = title_of(tree.parents[number], 4) if number in tree.parents else headline(tree.linked_terms(number), 4)
    return link(_box("parent", number), title)


def _linked_parents(tree: Tree, topic: HierarchyTopic) -> list[Markup]:
    links = sorted((own for own in tree.links if own.topic == topic.topic), key=lambda own: -own.weight)
    return [with_share(_parent_link(tree, own.parent), own.weight) for own in links] if len(links) > 1 else []


def _effects_on(tree: Tree, topic: HierarchyTopic) -> Iterator[Markup | None]:
    effects = sorted((effect for effect in tree.effects if effect.topic == topic.topic), key=lambda e: e.ratio)
    more = [effect for effect in reversed(effects) if effect.ratio > _NOTABLE_RATIO]
    less = [effect for effect in effects if effect.ratio < 1 / _NOTABLE_RATIO]
    for name, notable in (("More likely with", more), ("Less likely with", less)):
        yield fact(name, *(f"{feature_label(effect)} ×{effect.ratio:.1f}" for effect in notable[:_SHOWN_EFFECTS]))
